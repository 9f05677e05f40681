"""Pickles that load quickly: a second launch spends most of its time here."""

import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from io import BytesIO
from operator import attrgetter
from typing import Any

from tracetui.locale import Phrase
from tracetui.workspace.index.jobs import Portion
from tracetui.workspace.index.state.file_state import FileState

_VALUES_OF: dict[type, Any] = {
    kind: attrgetter(*(each.name for each in fields(kind))) for kind in (FileState, Portion, Phrase)
}
_NEW_TUPLE = tuple.__new__


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, tuple) and hasattr(obj, "_fields"):  # a named tuple's own constructor is Python code
            return _NEW_TUPLE, (type(obj), tuple(obj))
        values_of = _VALUES_OF.get(type(obj))
        return (type(obj), values_of(obj)) if values_of else NotImplemented


def pickled(value: object) -> bytes:
    _Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


def unpickled(pickles: Iterable[bytes]) -> list[Any]:
    """Those that can be loaded."""
    loaded = []
    for data in pickles:
        with suppress(Exception):
            loaded.append(pickle.loads(data))
    return loaded
