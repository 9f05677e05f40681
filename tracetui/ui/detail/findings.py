"""Findings, problems with files, and the welcome of an empty folder."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tracetui.model import Finding, counted
from tracetui.ui.drawing.code import sql_lines
from tracetui.ui.drawing.lines import BLANK, Line, line, paragraph
from tracetui.ui.drawing.values import INDENT
from tracetui.workspace.index.snapshot import Listed, not_understood
from tracetui.workspace.problem import Problem

_INNER_SHOWN = 3
_WHAT_HAPPENS_NEXT = {
    "broken": "Whatever could be read from it is listed. It will be read again when it changes.",
    "incomplete": "It may still be being written, and will be read again when it grows.",
    "skipped": "It will be looked at again when it changes.",
}


def finding_lines(findings: Iterable[Finding], *, with_tool: bool = False) -> Iterator[Line]:
    for finding in findings:
        tool = f"  in {finding.tool}" if with_tool and finding.tool else ""
        yield BLANK
        heading = f"{finding.severity.symbol} {finding.title}"
        yield line((heading, f"{finding.severity} bold"), (f"  {finding.rule}{tool}", "muted"))
        yield from paragraph(str(finding.message), indent=INDENT)
        if finding.advice:
            yield from paragraph(f"→ {finding.advice}", "good", INDENT)
        for fact in finding.evidence:
            yield from paragraph(str(fact), "muted", INDENT)
        if finding.repair:
            yield line(("Repair, which was run:", "muted"), indent=INDENT)
            yield from sql_lines(finding.repair, INDENT * 2)


def inner_finding_lines(findings: Sequence[Finding]) -> Iterator[Line]:
    """The worst of what went wrong below a step."""
    yield from finding_lines(sorted(findings, key=lambda each: each.severity.rank)[:_INNER_SHOWN], with_tool=True)
    if findings:
        more = len(findings) - _INNER_SHOWN
        words = f"And {counted(more, 'more finding')}. " if more > 0 else ""
        yield line((words, "muted"), ("]", "accent bold"), (" goes to the step.", "muted"), indent=INDENT)


def unread_lines(listed: Listed) -> Iterator[Line]:
    for problem in not_understood([listed]):
        yield BLANK
        yield from paragraph(_as_sentence(problem), "warning")


def _as_sentence(problem: Problem) -> str:
    cause = str(problem.cause)
    return f"{cause[:1].upper()}{cause[1:]}."


def problem_lines(problem: Problem) -> Iterator[Line]:
    yield line((problem.path, "bold"))
    yield BLANK
    ink = {"broken": "error", "incomplete": "warning", "skipped": ""}[problem.state]
    yield from paragraph(_as_sentence(problem), ink)
    yield BLANK
    yield line((_WHAT_HAPPENS_NEXT[problem.state], "muted"))


def welcome_lines(roots: Sequence[Path], address: str) -> Iterator[Line]:
    yield line(("No dialogues yet", "bold"))
    yield BLANK
    yield line(
        "Put exports in ", (", ".join(str(root.absolute()) for root in roots), "accent"), " and they appear here:"
    )
    for kind in (
        "Suvvy HTML exports",
        "chat logs with OpenAI, Anthropic or Gemini messages",
        "Langfuse, OpenTelemetry and OpenAI Agents SDK traces",
        "Google ADK sessions and eval sets, Dograh runs",
    ):
        yield line(("• ", "muted"), kind, indent=INDENT)
    yield BLANK
    if address:
        yield line("Or point your agent's OTLP exporter at ", (address, "accent"))
    else:
        yield line("Or start with ", ("--listen", "accent"), " to receive traces from a running agent.")
    yield line("Add your tables (CSV or XLSX) too, and empty queries get explained.")
