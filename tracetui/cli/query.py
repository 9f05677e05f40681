"""`tracetui query`: run one query on a table and explain the outcome."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click
from rich.cells import cell_len, set_cell_size

from tracetui.cli.output import finding_record, json_option, print_finding, print_json, say, styled, tell
from tracetui.model import Severity, TableSettings, counted, printable
from tracetui.tables.bench import Trial, bench_for_file, try_query
from tracetui.tables.suvvy_settings import Flag, switched

_WIDEST_CELL = 60
_PRINTED_ROWS = 200


@click.command("query")
@click.argument("table", type=click.Path(readable=False, path_type=Path))
@click.argument("sql")
@click.option("--partial", multiple=True, metavar="COL", help="Match part of the cell («Поиск по части строки»).")
@click.option("--ignore-case", multiple=True, metavar="COL", help="Ignore letter case («Не учитывать регистр»).")
@click.option("--always-string", multiple=True, metavar="COL", help="Read numbers as text («Всегда строка»).")
@click.option("--pre-query", default="", metavar="SQL", help="Run this first; the query then sees only its result.")
@click.option("--limit-rows", type=click.IntRange(min=1), metavar="N", help="Return no more rows than this.")
@click.option("--sheet", metavar="NAME", help="The worksheet, by name or by number from 0.")
@json_option
def command(
    table: Path,
    sql: str,
    partial: tuple[str, ...],
    ignore_case: tuple[str, ...],
    always_string: tuple[str, ...],
    pre_query: str,
    limit_rows: int | None,
    sheet: str | None,
    as_json: bool,
) -> None:
    """Run one query on a CSV file or workbook, and explain the outcome.

    In SQL the table is called `data`. Repeat a COL option for each column that has the setting.

    \b
    Example:
      tracetui query price.csv "SELECT * FROM data WHERE city = 'москва'" --ignore-case city
    """
    settings = bench_for_file(
        TableSettings(file=table, sheet=sheet, pre_query=pre_query, limit_rows=limit_rows)
    ).settings
    chosen: dict[Flag, tuple[str, ...]] = {
        "partial": partial,
        "ignore_case": ignore_case,
        "always_string": always_string,
    }
    switches = {(_column(name, settings, flag), flag): True for flag, names in chosen.items() for name in names}
    trial = try_query(switched(settings, switches), sql)
    if as_json:
        findings = [finding_record(finding) for finding in trial.findings]
        print_json(
            {
                "sql": trial.sql,
                "columns": trial.columns,
                "rows": trial.rows,
                "row_count": trial.row_count,
                "findings": findings,
            }
        )
        if trial.row_count > len(trial.rows):
            tell(f"Only the first {len(trial.rows):,} of {trial.row_count:,} rows are listed.")
    else:
        keeps_case = any((name, "ignore_case") not in switches for name, flag in switches if flag == "partial")
        _print(trial, sql, keeps_case)
    sys.exit(int(any(finding.severity != Severity.NOTE for finding in trial.findings)))


def _column(name: str, settings: TableSettings, flag: Flag) -> str:
    for column in settings.columns:
        if column.lower().split() == name.lower().split():
            return column
    message = f"the table has no column {name!r}; its columns are {', '.join(settings.columns)}"
    raise click.BadParameter(printable(message), param_hint=f"--{flag.replace('_', '-')}")


def _print(trial: Trial, written: str, keeps_case: bool) -> None:
    if trial.sql != written:
        say(f"{styled('As run:', dim=True)} {styled(trial.sql)}")
        if keeps_case:
            say(
                styled(
                    "Without --ignore-case, the LIKE that --partial makes tells capitals from small letters.", dim=True
                )
            )
        say()
    if trial.rows:
        _print_rows(trial.columns, trial.rows[:_PRINTED_ROWS])
    if trial.columns:
        rest = f", of which the first {_PRINTED_ROWS} are shown" if trial.row_count > _PRINTED_ROWS else ""
        say(styled(counted(trial.row_count, "row") + rest, dim=True))
    for index, finding in enumerate(trial.findings):
        if index or trial.columns:
            say()
        print_finding(finding)


def _print_rows(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [[_cell(value) for value in row] for row in (columns, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for index, line in enumerate(lines):
        text = "  ".join(set_cell_size(cell, width) for cell, width in zip(line, widths, strict=True))
        say(styled(text.rstrip(), bold=index == 0))


def _cell(value: object) -> str:
    text = "NULL" if value is None else printable(str(value)).replace("\n", "↵").replace("\t", " ")
    return text if cell_len(text) <= _WIDEST_CELL else set_cell_size(text, _WIDEST_CELL - 1) + "…"
