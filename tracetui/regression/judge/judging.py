"""Judging one run by one case."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.analysis.clock import moment_of
from tracetui.analysis.turns import is_answer
from tracetui.locale import phrase
from tracetui.model import Config, Dialogue, Event, Handoff, LlmCall, ToolCall, one_line, walk
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import Case, Expectations
from tracetui.regression.expectations.relative_dates import date_of, moved_to
from tracetui.regression.expectations.run import Run
from tracetui.regression.judge.answers import answer_differences, guesses
from tracetui.regression.judge.assignment import CallIndex
from tracetui.regression.judge.calls import call_differences
from tracetui.regression.judge.fixtures import unmet_override
from tracetui.regression.judge.verdict import Difference, Verdict


def judge(case: Case, dialogue: Dialogue, config: Config) -> Verdict:
    """The verdict quotes the run as it is: mask it before sharing it."""
    run = Run(dialogue, config, case.kinds)
    today, index = date_of(run) if case.relative_dates else None, CallIndex(run)
    moved = moved_to(today, case)
    verdicts = [_by_path(moved, path, index) for path in moved.expect.alternatives()]
    verdict = min(verdicts, key=lambda verdict: (verdict.outcome == "fail", len(verdict.differences)))
    otherwise = dialogue.read_otherwise() if verdict.outcome == "fail" else None
    if otherwise and judge(case, otherwise, config).outcome != "fail":
        unsure = tuple(replace(each, state="unclear") for each in verdict.differences)
        why = Difference("run", phrase("difference.two-readings"), unsure[0].step, "unclear")
        return replace(verdict, differences=(why,), unchecked=(*unsure, *verdict.unchecked))
    if today and verdict.aspects()["arguments"] == "fail" and not moment_of(run.prompts, None):
        doubt = Difference("arguments", phrase("difference.zone-unrecorded", day=str(today)), state="not-due")
        return replace(verdict, unchecked=(*verdict.unchecked, doubt))
    return verdict


def unfit_to_judge(run: Run) -> Difference | None:
    """What keeps a run from passing any case."""
    # An error after which the agent did nothing more.
    for step in reversed(list(walk(run.dialogue.steps))):
        if isinstance(step, ToolCall | Handoff) or is_answer(step):
            break
        if (isinstance(step, Event) and step.topic == "error") or (isinstance(step, LlmCall) and step.error):
            error = step.text if isinstance(step, Event) else step.error
            return Difference("run", phrase("difference.crashed", error=one_line(error, 200)), step.id)
    if run.dialogue.doubt == "unread":
        return Difference("run", phrase("difference.not-understood"), state="unrecorded")
    if not run.has_content:
        return Difference("run", phrase("difference.no-content"), state="unrecorded")
    return None


def _by_path(case: Case, path: Expectations, index: CallIndex) -> Verdict:
    run = index.run
    unfit = unfit_to_judge(run)
    try:
        is_blank = run.dialogue.doubt is not None
        found = list(dict.fromkeys(() if is_blank else _differences(case, path, index)))
    except InputError as error:  # a pattern ran out of time
        found = [Difference("run", phrase("difference.not-judged", cause=str(error)))]
    differences = [*filter(None, [unfit]), *(each for each in found if not each.is_unchecked)]
    if not differences and (blind := next((each for each in found if each.state == "unrecorded"), None)):
        differences = [Difference("run", phrase("difference.too-little"), blind.step, "unrecorded")]
    elif not differences and (unclear := next((each for each in found if each.state == "unclear"), None)):
        differences = [Difference("run", phrase("difference.unclear"), unclear.step, "unclear")]
    return Verdict(
        case=case.id,
        source=run.dialogue.source,
        dialogue=run.dialogue.id,
        differences=tuple(differences),
        unchecked=tuple(each for each in found if each.is_unchecked),
        path=path.name,
    )


def _differences(case: Case, path: Expectations, index: CallIndex) -> Iterator[Difference]:
    if case.relative_dates:  # they would have been moved
        yield Difference("arguments", phrase("difference.date-unrecorded"), state="unrecorded")
    yield from unmet_override(case, index.run)
    yield from call_differences(case, path, index)
    yield from guesses(path.looked_up, index.run)
    yield from answer_differences(path.answer, case, index.run)
    if path.is_slight and not case.overrides:
        yield Difference("answer", phrase("difference.slight-case"), state="not-due")
