"""Findings, problems with files, and the welcome of an empty folder."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tracetui.locale import phrase, sentences, worded
from tracetui.model import Finding
from tracetui.ui.drawing.code import sql_lines
from tracetui.ui.drawing.lines import BLANK, Line, capitalised, line, paragraph, titled, with_keys
from tracetui.ui.drawing.values import INDENT
from tracetui.workspace.index.snapshot import Listed, not_understood
from tracetui.workspace.problem import Problem

_INNER_SHOWN = 3


def finding_lines(findings: Iterable[Finding], *, with_tool: bool = False) -> Iterator[Line]:
    for finding in findings:
        tool = "  " + worded("ui.finding.in-tool", tool=finding.tool) if with_tool and finding.tool else ""
        yield BLANK
        heading = f"{finding.severity.symbol} {finding.title}"
        yield line((heading, f"{finding.severity} bold"), (f"  {finding.rule}{tool}", "muted"))
        yield from paragraph(str(finding.message), indent=INDENT)
        if finding.advice:
            yield from paragraph(f"→ {finding.advice}", "good", INDENT)
        for fact in finding.evidence:
            yield from paragraph(str(fact), "muted", INDENT)
        if finding.repair:
            yield line((worded("ui.finding.repair"), "muted"), indent=INDENT)
            yield from sql_lines(finding.repair, INDENT * 2)


def inner_finding_lines(findings: Sequence[Finding]) -> Iterator[Line]:
    """The worst of what went wrong below a step."""
    yield from finding_lines(sorted(findings, key=lambda each: each.severity.rank)[:_INNER_SHOWN], with_tool=True)
    if findings:
        more = len(findings) - _INNER_SHOWN
        rest = phrase("ui.finding.more", count=more) if more > 0 else None
        yield Line(with_keys(str(sentences(rest, phrase("ui.finding.go")))), INDENT)


def unread_lines(listed: Listed) -> Iterator[Line]:
    for problem in not_understood([listed]):
        yield BLANK
        yield from paragraph(_as_sentence(problem), "warning")


def _as_sentence(problem: Problem) -> str:
    return f"{capitalised(problem.cause)}."


def problem_lines(problem: Problem) -> Iterator[Line]:
    yield titled(problem.path)
    yield BLANK
    ink = {"broken": "error", "incomplete": "warning", "skipped": ""}[problem.state]
    yield from paragraph(_as_sentence(problem), ink)
    if not problem.is_remark:
        yield BLANK
        yield line((worded(f"ui.file.{problem.state}.next"), "muted"))


def welcome_lines(roots: Sequence[Path], address: str) -> Iterator[Line]:
    yield titled(worded("ui.welcome.title"))
    yield BLANK
    yield line(worded("ui.welcome.where", folders=[str(root.absolute()) for root in roots]))
    for kind in worded("ui.welcome.kinds").split("\n"):
        yield line(("• ", "muted"), kind, indent=INDENT)
    yield BLANK
    yield Line(with_keys(worded("ui.welcome.address" if address else "ui.welcome.listen", address=address), ""))
    yield line(worded("ui.welcome.tables"))
