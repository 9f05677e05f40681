"""What the agent's process is told, and what the freezer in it reports back."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tracetui.analysis.tool_kind import Guess
from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Dialogue, Message, ToolCall, Value
from tracetui.regression.casefile.case import Case, Fixture
from tracetui.regression.casefile.matchers import argument_faults, literal
from tracetui.regression.derive.stable_arguments import stable_arguments
from tracetui.regression.expectations.run import Run
from tracetui.regression.judge.calls import signature

VERSION = 1
TRACE, REPORT = "trace.json", "report.jsonl"


@dataclass(frozen=True, slots=True)
class FreezerReport:
    answered: frozenset[str]
    """The tools whose calls the freezer took."""
    blocked: tuple[Phrase, ...]
    refusal: Phrase | None


def request_for(case: Case, folder: Path, live: Collection[str]) -> dict[str, Value]:
    """What the agent reads on stdin. The expectations stay out of it."""
    return {
        "version": VERSION,
        "case": case.id,
        "input": case.input,
        "tools": [{"name": t.name, "description": t.description, "parameters": t.schema} for t in case.tools],
        "fixtures": list(_fixtures(case)),
        "trace_file": str(folder / TRACE),
        "live": list(live),
        "overridden": [fixture.tool for fixture in case.overrides],
        "relative_dates": list(case.relative_dates),
        "report_file": str(folder / REPORT),
    }


def read_report(folder: Path) -> FreezerReport:
    path = folder / REPORT
    # A process that was killed may have left half a line.
    notes = [json.loads(line) for line in path.read_text("ascii").split("\n")[:-1]] if path.exists() else []
    blocked = (signature(note["tool"], literal(note["arguments"])) for note in notes if note["event"] == "blocked")
    refusals = (
        phrase(f"refusal.{note['why']}", name=note["tool"], cause=note["cause"])
        for note in notes
        if note["event"] == "refused"
    )
    return FreezerReport(
        frozenset(note["tool"] for note in notes),
        tuple(phrase("difference.blocked", call=call) for call in dict.fromkeys(blocked)),
        next(refusals, None),
    )


def _fixtures(case: Case) -> Iterator[dict[str, Value]]:
    calls = tuple(
        ToolCall(id=f"call-{number}", name=fixture.tool, arguments=fixture.arguments or {}, result=fixture.result)
        for number, fixture in enumerate(case.fixtures)
    )
    said = tuple(Message(id=f"user-{number}", role="user", text=text) for number, text in enumerate(case.input))
    # A fixture's identifiers are the same in every run, so none is to be taken for one that an action has just made.
    inert = {call.name: Guess(kind="lookup") for call in calls}
    run = Run(Dialogue(format="case", steps=said + calls, tools=case.tools), Config(), inert)
    for fixture, call in zip(case.fixtures, calls, strict=True):
        yield {
            "tool": fixture.tool,
            "arguments": fixture.arguments,
            "result": fixture.result,
            "error": fixture.error or None,
            "command": fixture.command,
            "fits": [stable_arguments(replace(call, result=None), run), *_allowed(fixture, case)],
            "overrides": fixture in case.overrides,
            "is_action": fixture.tool in case.kinds and case.kinds[fixture.tool].kind == "action",
        }


def _allowed(fixture: Fixture, case: Case) -> Iterator[dict[str, Value]]:
    """The arguments of the case's entries for this very call, which its author may have loosened."""
    for call in (*case.expect.all_calls(), *case.tolerated):
        is_action = call.name == fixture.tool and call.may_pass is not None
        if is_action and not argument_faults(call.name, call.arguments, fixture.arguments or {}, lambda _: []):
            yield call.arguments
