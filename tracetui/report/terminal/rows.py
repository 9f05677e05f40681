"""What a query returned, and why."""

from collections.abc import Sequence

from rich.cells import cell_len

from tracetui.locale import worded
from tracetui.model import printable
from tracetui.report.terminal import fitted, say, styled
from tracetui.report.terminal.findings import print_findings
from tracetui.tables.bench import QueryTrial

_WIDEST_CELL = 60
_PRINTED_ROWS = 200


def print_trial(trial: QueryTrial, written: str, keeps_case: bool) -> None:
    if trial.sql != written:
        say(f"{styled(worded('rows.as-run'), dim=True)} {styled(trial.sql)}")
        if keeps_case:
            say(styled(worded("rows.keeps-case"), dim=True))
        say()
    if trial.rows:
        _print_rows(trial.columns, trial.rows[:_PRINTED_ROWS])
    if trial.columns:
        key = "rows.some" if trial.row_count > _PRINTED_ROWS else "rows.all"
        say(styled(worded(key, count=trial.row_count, shown=_PRINTED_ROWS), dim=True))
    for index, finding in enumerate(trial.findings):
        if index or trial.columns:
            say()
        print_findings([finding])


def _print_rows(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [[_cell(value) for value in row] for row in (columns, *rows)]
    widths = [min(_WIDEST_CELL, max(map(cell_len, column))) for column in zip(*lines, strict=True)]
    for index, line in enumerate(lines):
        text = "  ".join(map(fitted, line, widths))
        say(styled(text.rstrip(), bold=index == 0))


def _cell(value: object) -> str:
    return "NULL" if value is None else printable(str(value)).replace("\n", "↵").replace("\t", " ")
