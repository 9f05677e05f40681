import pytest

from tracetui.ingest.receiver import Receiver


@pytest.fixture
def problems():
    return []


@pytest.fixture
def receiver(tmp_path, problems):
    with Receiver(tmp_path, port=0, on_problem=problems.append) as receiver:
        yield receiver
