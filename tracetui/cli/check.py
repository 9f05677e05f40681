"""`tracetui check`: print the findings."""

from pathlib import Path

import click

from tracetui.cli.output import (
    COLOURS,
    config_option,
    finding_record,
    json_option,
    paths_argument,
    print_finding,
    print_json,
    say,
    styled,
)
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.model import one_line
from tracetui.workspace.batch import in_path_order
from tracetui.workspace.overview import TOOL_COLUMNS, Overview, overview_of


@click.command("check")
@paths_argument
@config_option
@json_option
def command(paths: tuple[Path, ...], config: Path | None, as_json: bool) -> None:
    """Print what went wrong and what to change.

    Exits with 1 if there are errors or warnings, and with 2 if an input could not be read or understood, or if there
    is no dialogue to check.
    """
    snapshot = read_paths(paths, config, with_rules=True)
    dialogues = in_path_order(snapshot)
    for listed in dialogues:
        summary = listed.summary
        if as_json:
            for finding in summary.findings:
                print_json({**finding_record(finding), "source": summary.path, "dialogue": listed.id})
        elif summary.findings:
            say(f"{styled(summary.path, bold=True)}  {styled(summary.title)}")
            for finding in summary.findings:
                print_finding(finding, "  ")
            say()
    overview = overview_of(dialogues)
    if dialogues and not as_json:
        _print_summary(overview)
    click.get_current_context().exit(
        2 if report_left_out(snapshot, needs_content=True) or not dialogues else int(overview.alarmed > 0)
    )


def _print_summary(overview: Overview) -> None:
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
