"""Which table a query was replayed on, and how."""

from collections.abc import Iterator

from tracetui.locale import worded
from tracetui.model import Config, ToolCall
from tracetui.ui.drawing.code import sql_lines
from tracetui.ui.drawing.lines import Line, line, paragraph, with_keys
from tracetui.ui.drawing.values import INDENT, section


def replay_lines(call: ToolCall, config: Config, calls: list[ToolCall], trace_format: str) -> list[Line]:
    """Runs in a worker, which keeps the SQL parser and the table out of the screen's process."""
    return list(_lines(call, config, calls, trace_format))


def _lines(call: ToolCall, config: Config, calls: list[ToolCall], trace_format: str) -> Iterator[Line]:
    from tracetui.tables.bench import describe_call
    from tracetui.tables.suvvy_settings import flag_name

    if not (replay := describe_call(call, config, calls, trace_format)):
        return
    rows = "" if replay.row_count is None else worded("ui.rows", count=replay.row_count)
    yield from section(worded("ui.replay.title", file=replay.file.name), rows)
    yield from paragraph(replay.problem, "error", INDENT) if replay.problem else ()
    if replay.sql.strip() not in (replay.written.strip(), call.rewritten_sql.strip()):
        yield from sql_lines(replay.sql, INDENT)
    yield line((worded("ui.replay.why", reason=replay.bound), "muted"), indent=INDENT)
    groups: dict[tuple[str, str], list[str]] = {}
    for setting in replay.settings:
        state = worded("ui.replay.on" if setting.is_on else "ui.replay.off", setting=flag_name(setting.flag))
        groups.setdefault((setting.column, setting.origin), []).append(state)
    for (column, origin), settings in groups.items():
        states = worded(f"ui.replay.origin.{origin}", settings=settings)
        yield line((f"{column}: ", "key"), (states, "muted"), indent=INDENT)
    if replay.limit_rows:
        yield line((worded("ui.replay.limit", count=replay.limit_rows), "muted"), indent=INDENT)
    if replay.pre_query:
        yield line((worded("ui.replay.pre-query"), "muted"), indent=INDENT)
        yield from sql_lines(replay.pre_query, INDENT * 2)
    yield Line(with_keys(worded("ui.replay.workbench")), INDENT)
