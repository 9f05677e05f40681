"""Which table a query was replayed on, and how."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracetui.model import Config, ToolCall, counted
from tracetui.ui.drawing.code import sql_lines
from tracetui.ui.drawing.lines import Line, line, paragraph
from tracetui.ui.drawing.values import INDENT, section

if TYPE_CHECKING:
    from tracetui.tables.bench import CallReplay

_ORIGINS = {
    "notice": "from the export's notice",
    "result": "as the result shows",
    "config": "from the config",
    "assumed": "assumed",
}


def replay_lines(call: ToolCall, config: Config, calls: list[ToolCall]) -> list[Line]:
    """Runs in a worker, which keeps the SQL parser and the table out of the screen's process."""
    from tracetui.tables.bench import describe_call

    replay = describe_call(call, config, calls)
    return list(_lines(replay, call.rewritten_sql)) if replay else []


def _lines(replay: "CallReplay", rewritten: str) -> Iterator[Line]:
    yield from section(
        f"Replayed on {replay.file.name}", "" if replay.row_count is None else counted(replay.row_count, "row")
    )
    yield from paragraph(replay.problem, "error", INDENT) if replay.problem else ()
    if replay.sql.strip() not in (replay.written.strip(), rewritten.strip()):
        yield from sql_lines(replay.sql, INDENT)
    yield line((f"Why this table: {replay.bound}", "muted"), indent=INDENT)
    for (column, origin), settings in _grouped(replay).items():
        yield line((f"{column}: ", "key"), (f"{', '.join(settings)} ({_ORIGINS[origin]})", "muted"), indent=INDENT)
    if replay.limit_rows:
        yield line((f"At most {counted(replay.limit_rows, 'row')}", "muted"), indent=INDENT)
    if replay.pre_query:
        yield line(("After the pre-query", "muted"), indent=INDENT)
        yield from sql_lines(replay.pre_query, INDENT * 2)
    yield line(("t", "accent bold"), (" opens the workbench.", "muted"), indent=INDENT)


def _grouped(replay: "CallReplay") -> dict[tuple[str, str], list[str]]:
    groups: dict[tuple[str, str], list[str]] = {}
    for setting in replay.settings:
        state = "on" if setting.is_on else "off"
        groups.setdefault((setting.column, setting.origin), []).append(f"{setting.flag} {state}")
    return groups
