"""`tracetui check`: print the findings."""

from pathlib import Path

import click

from tracetui.analysis.finding_causes import Cause, cause_of, is_shared_fault
from tracetui.cli.options import config_option, json_option, paths_argument
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.report.json_lines import finding_record, print_json
from tracetui.report.terminal.findings import print_dialogue_findings, print_overview
from tracetui.workspace.batch import in_path_order
from tracetui.workspace.contrast import contrast_of
from tracetui.workspace.overview import overview_of
from tracetui.workspace.stages import diagnose, mask


@click.command("check")
@paths_argument
@config_option
@json_option
def command(paths: tuple[Path, ...], config: Path | None, as_json: bool) -> int:
    """Print what went wrong and what to change.

    Exits with 1 if there are errors or warnings, and with 2 if an input could not be read or understood, or if there
    is no dialogue to check.
    """
    snapshot = read_paths(paths, config, (diagnose, mask))
    dialogues = in_path_order(snapshot)
    told: set[Cause] = set()
    for listed in dialogues:
        summary = listed.summary
        if as_json:
            for finding in summary.findings:
                print_json({**finding_record(finding), "source": summary.path, "dialogue": listed.id})
        elif findings := [each for each in summary.findings if not is_shared_fault(each) or cause_of(each) not in told]:
            print_dialogue_findings(listed, findings)
            told.update(map(cause_of, filter(is_shared_fault, findings)))
    overview = overview_of(dialogues)
    if dialogues and not as_json:
        print_overview(overview, contrast_of(listed.summary for listed in dialogues))
    is_incomplete = report_left_out(snapshot, needs_content=True) or not dialogues
    return 2 if is_incomplete else int(overview.alarmed > 0)
