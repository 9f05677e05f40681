"""`tracetui query`: run one query on a table or a database, and explain the outcome."""

from pathlib import Path

import click

from tracetui.cli.messages import tell
from tracetui.cli.options import json_option
from tracetui.locale import worded
from tracetui.model import Severity, TableSettings, printable
from tracetui.report.json_lines import print_json, trial_record
from tracetui.report.terminal.rows import print_trial
from tracetui.tables.bench import bench_for_file, try_query
from tracetui.tables.suvvy_settings import LABELS, Flag, Platform, switched


@click.command("query")
@click.argument("table", type=click.Path(readable=False, path_type=Path))
@click.argument("sql")
@click.option("--partial", multiple=True, metavar="COL", help="Match part of the cell («Поиск по части строки»).")
@click.option("--ignore-case", multiple=True, metavar="COL", help="Ignore letter case («Не учитывать регистр»).")
@click.option("--always-string", multiple=True, metavar="COL", help="Read numbers as text («Всегда строка»).")
@click.option("--pre-query", default="", metavar="SQL", help="Run this first; the query then sees only its result.")
@click.option("--limit-rows", type=click.IntRange(min=1), metavar="N", help="Return no more rows than this.")
@click.option("--sheet", metavar="NAME", help="The worksheet, by name or by number from 0.")
@click.option("--suvvy", is_flag=True, help="Do as Suvvy does: letter case counts in LIKE, and the file must suit it.")
@json_option
def command(
    table: Path,
    sql: str,
    pre_query: str,
    limit_rows: int | None,
    sheet: str | None,
    suvvy: bool,
    as_json: bool,
    **columns: tuple[str, ...],
) -> int:
    """Run one query on a CSV file, a workbook, a SQLite file or a folder of CSVs, and explain the outcome.

    In SQL a lone sheet is called `data`, and the tables of a database go by their own names.
    Repeat a COL option for each column that has the setting.

    \b
    Example:
      tracetui query price.csv "SELECT * FROM data WHERE city = 'москва'" --ignore-case city
    """
    bench = bench_for_file(TableSettings(file=table, sheet=sheet, pre_query=pre_query, limit_rows=limit_rows), sql)
    settings = bench.settings
    switches = {(_column(name, settings, flag), flag): True for flag in LABELS for name in columns[flag]}
    trial = try_query(switched(settings, switches), sql, platform=Platform.SUVVY if suvvy else bench.platform)
    if as_json:
        print_json(trial_record(trial))
        if trial.row_count > len(trial.rows):
            tell(worded("query.listed", shown=len(trial.rows), count=trial.row_count))
    else:
        keeps_case = any((name, "ignore_case") not in switches for name, flag in switches if flag == "partial")
        print_trial(trial, sql, keeps_case)
    return int(any(finding.severity != Severity.NOTE for finding in trial.findings))


def _column(name: str, settings: TableSettings, flag: Flag) -> str:
    for column in settings.columns:
        if column.lower().split() == name.lower().split():
            return column
    message = worded("query.no-column", name=repr(name), columns=", ".join(settings.columns))
    raise click.BadParameter(printable(message), param_hint=f"--{flag.replace('_', '-')}")
