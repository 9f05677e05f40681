"""`tracetui.load` and `tracetui.check`."""

import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model import Config, Dialogue, Finding, Severity
from tracetui.model.files import InputError
from tracetui.rules import diagnose
from tracetui.text.masking import Masker
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.index.setup import Setups
from tracetui.workspace.index.snapshot import doubt_about
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import scan


def load(
    path: str | os.PathLike[str],
    *,
    config: str | os.PathLike[str] | None = None,
    on_error: Callable[[InputError], object] | None = None,
) -> list[Dialogue]:
    """The dialogues in a file or folder, each with the config and tables that apply to it.

    Raises `InputError` if anything cannot be read, or if there is no dialogue. `on_error` gets each error instead.
    """
    listing, setups = scan(Path(path)), Setups(Path(config) if config else None)
    found, problems = read_dialogues([listing], needs_content=False)
    dialogues = [replace(each, config=setups.for_folder(Path(each.source).parent, listing).config) for each in found]
    errors = []
    for problem in (*problems, *setups.problems):
        if problem.state == "skipped":
            logging.getLogger(__name__).warning("%s", problem)
        else:
            errors.append(problem)
    if not dialogues and not errors:
        errors.append(Problem(str(path), phrase("load.no-dialogue")))
    if on_error:
        for problem in errors:
            on_error(InputError(str(problem)))
    elif errors:
        raise InputError("\n".join(map(str, errors)))
    return dialogues


def check(dialogue: Dialogue) -> list[Finding]:
    """What `tracetui check` finds in it, with secrets masked.

    Raises `InputError` rather than give a clean bill to a dialogue that is empty or mostly not understood.
    """
    findings = diagnose(dialogue, dialogue.config or Config())
    if dialogue.doubt and all(finding.severity is Severity.NOTE for finding in findings):
        raise InputError(str(Problem(dialogue.source, doubt_about([dialogue.id], dialogue.doubt, dialogue.unread))))
    return list(Masker.of([dialogue]).record(findings)) if findings else []
