"""The short ids that text output shows, and finding a dialogue or a step by an id of either kind."""

import hashlib
import os
from collections.abc import Iterable

from tracetui.locale import phrase
from tracetui.model import Dialogue, Step, walk
from tracetui.model.files import InputError
from tracetui.workspace.index.snapshot import Listed

_LENGTH = 8


def short_id(listed: Listed) -> str:
    """The same whichever folder around its file is opened, and however the file grows."""
    path = os.path.abspath(listed.summary.path)  # noqa: PTH100 - a link is a dialogue's file in its own right
    return _digest(f"{path}\n{listed.summary.id}\n{listed.number or 1}")


def short_step_id(step_id: str) -> str:
    return step_id if len(step_id) <= _LENGTH else _digest(step_id)


def dialogue_named(dialogues: Iterable[Listed], name: str) -> Listed:
    """An earlier version is found only if no current dialogue has the id. Raises `InputError`."""
    named = [listed for listed in dialogues if name == listed.id or name.strip().lower() == short_id(listed)]
    found = [listed for listed in named if not listed.replaced_by] or named
    if not found:
        raise InputError(phrase("id.no-dialogue", name=name))
    if len(found) > 1:
        choices = [f"{short_id(listed)} ({listed.summary.path})" for listed in found]
        raise InputError(phrase("id.several-dialogues", name=name, choices=choices))
    return found[0]


def step_named(dialogue: Dialogue, name: str) -> Step:
    """Raises `InputError`."""
    for step in walk(dialogue.steps):
        if name in (step.id, short_step_id(step.id)):
            return step
    raise InputError(phrase("id.no-step", dialogue=dialogue.id, step=name))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:_LENGTH]
