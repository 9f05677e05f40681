from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from tracetui.locale import set_language

# Hypothesis times each example and the drawing of its input, and the first draw also loads its tables of characters and
# constants. On a busy machine either clock would fail a sound test.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TRACETUI_CACHE", str(tmp_path_factory.getbasetemp() / "caches" / uuid4().hex))


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("TRACETUI_LANG", "en")
    yield
    set_language("en")
