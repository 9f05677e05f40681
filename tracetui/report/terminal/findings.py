"""Findings, one by one and added up."""

from collections.abc import Sequence

from tracetui.model import Finding, one_line
from tracetui.report.terminal import COLOURS, print_indented, say, styled
from tracetui.workspace.overview import TOOL_COLUMNS, Overview


def print_findings(source: str, title: str, findings: Sequence[Finding]) -> None:
    say(f"{styled(source, bold=True)}  {styled(title)}")
    for finding in findings:
        print_finding(finding, "  ")
    say()


def print_finding(finding: Finding, indent: str = "") -> None:
    heading = styled(f"{finding.severity.symbol} {finding.title}", COLOURS[finding.severity], bold=True)
    small_print = f"{finding.rule}  {finding.tool}".rstrip()
    say(f"{indent}{heading}  {styled(small_print, dim=True)}")
    print_indented(str(finding.message), indent + "  ")
    for fact in finding.evidence:
        print_indented(str(fact), indent + "  ", dim=True)
    if finding.advice:
        print_indented(f"→ {finding.advice}", indent + "  ", "green")
    if finding.repair:
        print_indented(f"Repair: {finding.repair}", indent + "  ", "cyan")


def print_overview(overview: Overview) -> None:
    say(styled(str(overview.headline), bold=True))
    rule_width = max((len(group.rule) for group in overview.groups), default=0)
    for group in overview.groups:
        rule = styled(f"{group.severity.symbol} {group.rule:<{rule_width}}", COLOURS[group.severity])
        words = "  ".join(filter(None, (styled(group.subject), styled(group.cure, "green"))))
        say(f"{group.dialogues:>6,}  {rule}  {words}".rstrip())
    if overview.tools:
        name_width = min(40, max(4, *(len(totals.name) for totals in overview.tools)))
        say("\n" + styled("Tool".ljust(name_width) + TOOL_COLUMNS, bold=True))
    for totals in overview.tools:
        say(styled(one_line(totals.name, name_width).ljust(name_width) + totals.columns))
