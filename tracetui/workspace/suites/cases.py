"""Finding and loading cases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tracetui.locale import phrase, worded
from tracetui.model import Config
from tracetui.model.files import InputError
from tracetui.regression.casefile import eval_set
from tracetui.regression.casefile.case import Case
from tracetui.regression.casefile.parse import read_case
from tracetui.regression.derive.derivation import VerifiedRun
from tracetui.regression.derive.draft import shared_case
from tracetui.regression.judge.suite import Suite
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import Stamp, scan


def load_suite(files: Iterable[Path | str], config: Config | None = None) -> tuple[Suite, list[Problem]]:
    """The cases in these case files and eval sets. A case file is parsed again only when it has changed."""
    by_id: dict[str, Case] = {}
    problems = []
    for path in sorted({Path(file).resolve(): Path(file) for file in files}.values()):
        try:
            is_json = path.suffix.lower() == ".json"
            cases = _from_eval_set(path, config or Config()) if is_json else [_parsed(path, Stamp.of(path.stat()))]
        except (InputError, OSError) as error:
            problems.append(Problem(str(path), getattr(error, "strerror", None) or str(error)))
            continue
        for case in cases:
            if (first := by_id.setdefault(case.id, case)) is not case:
                problems.append(Problem(str(path), worded("casefile.id-taken", id=case.id, source=first.source)))
    return Suite(tuple(by_id.values())), problems


def suite_at(path: Path, config: Config) -> tuple[Suite, list[Problem]]:
    """What `tracetui test` takes for CASES: a folder, a case file or an ADK eval set."""
    if not path.is_dir():
        suite, problems = load_suite([path], config)
        return replace(suite, judges_every_run=len(suite.mains) == 1), problems
    listing = scan(path)
    suite, problems = load_suite(listing.cases or filter(is_eval_set, listing.traces), config)
    return suite, [*listing.problems, *problems]


def is_eval_set(path: Path | str) -> bool:
    return str(path).lower().endswith(eval_set.SUFFIXES)


@lru_cache(maxsize=1024)
def _parsed(path: Path, _stamp: Stamp) -> Case:
    return read_case(path)


def _from_eval_set(path: Path, config: Config) -> Sequence[Case]:
    dialogues, problems = read_dialogues([path])
    if problems:
        raise InputError(problems[0].cause)
    if not dialogues or any(dialogue.format != "adk-evalset" for dialogue in dialogues):
        raise InputError(phrase("casefile.stranger"))
    return [replace(shared_case([VerifiedRun(each, config)]), id=each.id, source=str(path)) for each in dialogues]
