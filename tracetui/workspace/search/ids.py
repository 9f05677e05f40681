"""The short ids that text output shows, and finding a dialogue or a step by an id of either kind."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model import Dialogue, Step, walk
from tracetui.model.files import InputError
from tracetui.workspace.index.snapshot import Listed

_LENGTH = 8
_SHORT_ID = re.compile(f"[0-9a-f]{{{_LENGTH}}}")


def short_id(listed: Listed) -> str:
    """The same wherever its folder lies, and however its file grows."""
    return _id_by_path(listed, listed.short_path or Path(listed.summary.path).name)


def short_step_id(step_id: str) -> str:
    return step_id if len(step_id) <= _LENGTH else _digest(step_id)


def dialogue_named(dialogues: Sequence[Listed], name: str) -> Listed:
    """An earlier version is found only if no current dialogue has the id. Raises `InputError`."""
    short = name.strip().lower()
    named = [listed for listed in dialogues if name == listed.id or short == short_id(listed)]
    named = named or [listed for listed in dialogues if short in _ids_among_other_files(listed)]
    found = [listed for listed in named if not listed.replaced_by] or named
    if not found:
        raise InputError(phrase("id.no-dialogue", name=name))
    if len(found) > 1:
        choices = [f"{short_id(listed)} ({listed.summary.path})" for listed in found]
        raise InputError(phrase("id.several-dialogues", name=name, choices=choices))
    return found[0]


def is_id_of(listed: Listed, search: str) -> bool:
    """Whether the search is just an id that output shows. These depend on the other files, so no `Query` knows them."""
    name = search.removeprefix("id:")
    is_numbered = name.endswith(f"#{listed.number}") and name == listed.id
    return is_numbered or (_SHORT_ID.fullmatch(name) is not None and name == short_id(listed))


def step_named(dialogue: Dialogue, name: str) -> Step:
    """Raises `InputError`."""
    for step in walk(dialogue.steps):
        if name in (step.id, short_step_id(step.id)):
            return step
    raise InputError(phrase("id.no-step", dialogue=dialogue.id, step=name))


def _ids_among_other_files(listed: Listed) -> Iterator[str]:
    """How much of its path a short id is made from depends on which namesakes of its file were open."""
    parts = os.path.abspath(listed.summary.path).split(os.sep)  # noqa: PTH100, PTH206 - links are not followed
    return (_id_by_path(listed, "/".join(parts[start:])) for start in range(len(parts)))


def _id_by_path(listed: Listed, path: str) -> str:
    return _digest(f"{path.replace(os.sep, '/')}\n{listed.summary.id}\n{listed.number or 1}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:_LENGTH]
