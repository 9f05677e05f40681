"""Reading recorded runs, and having them judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model import Config, Dialogue, LlmCall, walk
from tracetui.model.files import InputError
from tracetui.regression.compare.baseline import is_baseline
from tracetui.regression.expectations.run import input_of
from tracetui.regression.judge.judging import judge
from tracetui.regression.judge.results import Results, Unjudged
from tracetui.regression.judge.suite import Suite, why_unjudged
from tracetui.text.requests import from_request, is_small_talk
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import Certainty, Listing, scan
from tracetui.workspace.suites.cases import is_eval_set


@dataclass
class Recorded:
    runs: list[Dialogue] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    strangers: list[Problem] = field(default_factory=list)
    """The files that give no run and no error: they may be settings, or runs in a format that we do not know."""


def read_runs(paths: Sequence[Path]) -> Recorded:
    """Each file on its own, so that runs which reuse a session id stay apart; then the turns of a session join."""
    recorded, files = Recorded(), Listing(Path())
    seen = set()
    for root in paths:
        listing = scan(root)
        _note(listing.problems, recorded, has_runs=False)
        for name, found in sorted(listing.traces.items()):
            path = Path(name)
            # An eval set in a folder is what was expected, not what happened.
            is_expectation = is_eval_set(path) and found[1] is not Certainty.NAMED
            if not (is_expectation or path.resolve() in seen or is_baseline(path)):
                seen.add(path.resolve())
                files.traces[name] = found
                dialogues, problems = read_dialogues([Listing(listing.folder, {name: found})])
                recorded.runs += dialogues
                _note(problems, recorded, has_runs=bool(dialogues))
    recorded.runs = _with_sessions_joined(recorded.runs, files)
    return recorded


def judge_recorded(suite: Suite, recorded: Recorded, config: Config, *, skip_unrelated: bool) -> Results:
    results = Results([])
    suite = replace(suite, judges_every_run=suite.judges_every_run and not skip_unrelated)
    for run in recorded.runs:
        try:
            cases = suite.cases_for(run)
        except InputError as error:  # a pattern ran out of time
            results.unjudged.append(Unjudged(run.source, run.id, str(error), "error"))
            continue
        if len(cases) == 1:
            results.verdicts.append(judge(cases[0], run, config).masked([run]))
        elif cases:
            results.unjudged.append(Unjudged(run.source, run.id, why_unjudged(cases), "ambiguous"))
        elif not input_of(run):
            # Nothing shows that it is unrelated: it may be a run that died before it began.
            results.unjudged.append(Unjudged(run.source, run.id, phrase("unjudged.no-request"), "unmatched"))
        else:
            reason = why_unjudged(cases)
            results.unjudged.append(Unjudged(run.source, run.id, reason, "skipped" if skip_unrelated else "unmatched"))
    results.unjudged += [
        Unjudged(file.path, "", file.cause, "skipped" if skip_unrelated else "error") for file in recorded.strangers
    ]
    judged = {verdict.case for verdict in results.verdicts}
    results.cases = [case.id for case in suite.cases if case.id in judged or not case.driven]
    told = {run.source for run in results.owed()}
    results.unjudged += [file for file in unreadable(recorded.problems) if file.source not in told]
    return results


def unreadable(problems: Sequence[Problem]) -> list[Unjudged]:
    return [Unjudged(found.path, "", found.cause, "error") for found in problems if found.state != "skipped"]


def _note(problems: Sequence[Problem], recorded: Recorded, *, has_runs: bool) -> None:
    for problem in problems:
        (recorded.strangers if problem.state == "skipped" and not has_runs else recorded.problems).append(problem)


def _with_sessions_joined(runs: list[Dialogue], files: Listing) -> list[Dialogue]:
    by_trace: dict[tuple[Path, str], list[int]] = {}
    folders: dict[Path, Listing] = {}
    for number, run in enumerate(runs):
        folder = Path(run.source).parent
        for trace in run.traces:
            by_trace.setdefault((folder, trace), []).append(number)
            folders.setdefault(folder, Listing(folder)).traces[run.source] = files.traces[run.source]
    joined: dict[int, Dialogue | None] = {}
    for folder, listing in folders.items():
        for session in read_dialogues([listing])[0] if len(listing.traces) > 1 else ():
            numbers = sorted({number for trace in session.traces for number in by_trace.get((folder, trace), ())})
            if len(numbers) > 1 and _is_one_run(session, [runs[number] for number in numbers]):
                joined |= {**dict.fromkeys(numbers), numbers[0]: session}
    return [whole for number, run in enumerate(runs) if (whole := joined.get(number, run))]


def _is_one_run(session: Dialogue, parts: list[Dialogue]) -> bool:
    """Whether the files hold pieces of one conversation, and not trials that were given the same session id."""
    request = next(iter(from_request(input_of(session))), None)
    from_the_start = [said for part in parts if request in (said := input_of(part))]
    if sum(said == request for said in input_of(session)) > 1 or len(set(from_the_start)) < len(from_the_start):
        return False
    is_cut_in_a_trace = sum(len(part.traces) for part in parts) > len(session.traces)
    return session.format.startswith("langfuse") or is_cut_in_a_trace or all(_knows(request, part) for part in parts)


def _knows(request: str | None, part: Dialogue) -> bool:
    """Whether the part holds the session's first request, or sent it to the model as history. A greeting need not."""
    said = input_of(part)
    history = (message.text for step in walk(part.steps) if isinstance(step, LlmCall) for message in step.history)
    return request in said or any(text == request for text in history) or (bool(said) and all(map(is_small_talk, said)))
