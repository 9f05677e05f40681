"""Findings, one by one and added up."""

from collections.abc import Iterable, Sequence

from tracetui.analysis.finding_causes import cause_label
from tracetui.locale import numeral, phrase, worded
from tracetui.model import Finding, one_line
from tracetui.report.terminal import COLOURS, print_indented, say, styled
from tracetui.workspace.contrast import Contrast
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.overview import Overview
from tracetui.workspace.overview.figures import in_columns, tool_headings
from tracetui.workspace.search.ids import short_id, short_step_id


def print_dialogue_findings(listed: Listed, findings: Sequence[Finding]) -> None:
    summary = listed.summary
    say(f"{styled(summary.path, bold=True)}  {styled(short_id(listed), 'yellow')}  {styled(summary.title)}")
    print_findings(findings, "  ")
    say()


def print_findings(findings: Iterable[Finding], indent: str = "") -> None:
    for finding in findings:
        heading = styled(f"{finding.severity.symbol} {finding.title}", COLOURS[finding.severity], bold=True)
        step = worded("check.step", step=short_step_id(finding.step)) if finding.step else ""
        small_print = "  ".join(filter(None, (finding.rule, finding.tool, step)))
        say(f"{indent}{heading}  {styled(small_print, dim=True)}")
        print_indented(str(finding.message), indent + "  ")
        for fact in finding.evidence:
            print_indented(str(fact), indent + "  ", dim=True)
        if finding.advice:
            print_indented(f"→ {finding.advice}", indent + "  ", "green")
        if finding.repair:
            print_indented(worded("check.repair", query=finding.repair), indent + "  ", "cyan")


def print_overview(overview: Overview, contrast: Contrast) -> None:
    say(styled(str(overview.headline), bold=True))
    for problem in overview.problems:
        label = styled(f"{problem.severity.symbol} {cause_label(problem.example)}", COLOURS[problem.severity])
        small_print = styled(f"{problem.cause.rule}  {problem.subject}".rstrip(), dim=True)
        cure = f"  {styled(str(problem.cure), 'green')}" if problem.cure else ""
        say(f"{numeral(problem.times):>6}×  {label}  {small_print}{cure}")
    if gaps := contrast.gaps:
        say("\n" + styled(str(contrast.headline), bold=True))
        width = max(len(str(gap.shares)) for gap in gaps)
        for gap in gaps:
            say(f"  {styled(f'{gap.shares:{width}}', dim=True)}  {styled(str(gap.trait.label))}")
    if overview.tools:
        names = [str(phrase("overview.column.tool")), *(one_line(totals.name, 40) for totals in overview.tools)]
        width = max(map(len, names))
        say("\n" + styled(names[0].ljust(width) + in_columns(tool_headings()), bold=True))
        for name, totals in zip(names[1:], overview.tools, strict=True):
            say(styled(name.ljust(width) + in_columns(totals.cells)))
