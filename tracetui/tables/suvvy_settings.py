"""How Suvvy treats a table: its column settings, the rewrite of `column = 'text'` by them, and advice about them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import Enum
from itertools import product
from typing import Literal, TypeAlias

from sqlglot import exp

from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import ColumnSettings, TableSettings, ToolCall
from tracetui.tables.sql.engine import FOLD, LIKE_WITH_CASE
from tracetui.tables.sql.parsing import Edit, SqlNode, SqlQuery, name_key

Flag: TypeAlias = Literal["partial", "ignore_case", "always_string"]
Switches: TypeAlias = Mapping[tuple[str, Flag], bool]
"""Whether a setting is on, by column and setting."""

SEARCH_FLAGS: tuple[Flag, ...] = ("partial", "ignore_case")
LABELS: dict[Flag, str] = {
    "partial": "Поиск по части строки",
    "ignore_case": "Не учитывать регистр",
    "always_string": "Всегда строка",
}


class Platform(Enum):
    SUVVY = "suvvy"
    LIKE_SUVVY = "like-suvvy"
    """The trace is in another format, but the call is made in Suvvy's way, so its settings are worth advising."""
    OTHER = "other"

    @property
    def has_settings(self) -> bool:
        return self is not Platform.OTHER

    def on_pre_query(self, advice: Phrase) -> Phrase:
        return sentences(advice, phrase("suvvy-table.pre-query-label") if self.has_settings else None)


def platform_of(call: ToolCall, trace_format: str) -> Platform:
    if trace_format.startswith("suvvy") or call.rewritten_sql:
        return Platform.SUVVY
    return Platform.LIKE_SUVVY if call.name.endswith("_table") and "sql_query" in call.arguments else Platform.OTHER


def described(switches: Switches, on: str = "suvvy-table.on", off: str = "suvvy-table.off") -> list[Phrase]:
    """The states, as in "ignore_case («Не учитывать регистр») on for `city`"."""
    groups: dict[tuple[str, bool], list[Phrase]] = {}
    for (name, flag), is_on in switches.items():
        groups.setdefault((name, is_on), []).append(phrase("suvvy-table.setting", flag=flag, label=LABELS[flag]))
    return [phrase(on if is_on else off, settings=flags, column=name) for (name, is_on), flags in groups.items()]


def switch_advice(switches: Switches) -> Phrase:
    return sentences(*described(switches, "suvvy-table.turn-on", "suvvy-table.turn-off"))


def cure(switches: Switches) -> Phrase:
    """For the switches of one column. Short enough for a line of the overview."""
    key = "suvvy-table.cure-on" if all(switches.values()) else "suvvy-table.cure-off"
    return phrase(key, flags=[flag_name(flag) for _, flag in switches], column=next(iter(switches))[0])


def flag_name(flag: Flag) -> Phrase:
    """As the reader knows it: by its key in the config or, in Russian, by Suvvy's label."""
    return phrase(f"switch.{flag}")


def is_switched_on(settings: TableSettings, column: str, flag: Flag) -> bool:
    return bool(getattr(settings.columns.get(column), flag, None))


def switched(settings: TableSettings, switches: Switches) -> TableSettings:
    columns = dict(settings.columns)
    for (name, flag), is_on in switches.items():
        columns[name] = replace(columns.get(name, ColumnSettings()), **{flag: is_on})  # type: ignore[arg-type]
    return replace(settings, columns=columns)


def switched_where_unset(settings: TableSettings, switches: Switches) -> TableSettings:
    """What the user has set stays as it is."""
    unset = {key: on for key, on in switches.items() if getattr(settings.columns.get(key[0]), key[1], False) is None}
    return switched(settings, unset)


def searches(query: SqlQuery) -> Iterator[tuple[exp.EQ | exp.Like, exp.Column, str]]:
    """The conditions that settings apply to: both to `=`, and `ignore_case` to `LIKE`."""
    for node in query.nodes():
        if isinstance(node, exp.EQ | exp.Like):
            sides = [(node.this, node.expression), (node.expression, node.this)]
            for column, literal in sides if isinstance(node, exp.EQ) else sides[:1]:
                if isinstance(column, exp.Column) and literal.is_string:
                    yield node, column, literal.name


def rewrite(query: SqlQuery, columns: Mapping[str, ColumnSettings], platform: Platform) -> tuple[SqlQuery, SqlQuery]:
    """The query as the platform would show it, and as SQLite must run it: its `LIKE` would always ignore case."""
    by_key = {name_key(name): column for name, column in columns.items() if column.partial or column.ignore_case}
    shown: list[Edit] = []
    run: list[Edit] = []
    for node, column, text in searches(query) if by_key else ():
        settings = by_key.get(name_key(column.name))
        if settings is None or (isinstance(node, exp.Like) and not settings.ignore_case):
            continue
        subject: SqlNode = exp.Lower(this=column.copy()) if settings.ignore_case else column.copy()
        folded = exp.Anonymous(this=FOLD, expressions=[column.copy()]) if settings.ignore_case else subject
        literal = exp.Literal.string(text.lower() if settings.ignore_case else text)
        if isinstance(node, exp.EQ) and settings.partial:
            shown.append((node, containing(subject, literal.name)))
            position = exp.Anonymous(this="INSTR", expressions=[folded.copy(), literal])
            run.append((node, exp.GT(this=position, expression=exp.Literal.number(0))))
        else:
            written = node.this if node.expression is column else node.expression
            shown += [(column, subject), (written, literal)]
            run += [(column, folded), (written, literal)]
    runnable = query.edit(run)
    return query.edit(shown), runnable.edit(_with_case(runnable)) if platform is Platform.SUVVY else runnable


def _with_case(query: SqlQuery) -> Iterator[Edit]:
    for node in query.nodes():
        if isinstance(node, exp.Like):
            whole = node.parent if isinstance(node.parent, exp.Escape) else node
            arguments = [node.expression, node.this, *([] if whole is node else [whole.expression])]
            call = exp.Anonymous(this=LIKE_WITH_CASE, expressions=[each.copy() for each in arguments])
            yield whole, exp.Not(this=call) if node.args.get("negate") else call


def containing(subject: SqlNode, text: str) -> SqlNode:
    """`subject LIKE '%text%'`, in which the text's own `%` and `_` stay text."""
    has_wildcard = "%" in text or "_" in text
    pattern = re.sub(r"[%_!]", r"!\g<0>", text) if has_wildcard else text
    like = exp.Like(this=subject.copy(), expression=exp.Literal.string(f"%{pattern}%"))
    return exp.Escape(this=like, expression=exp.Literal.string("!")) if has_wildcard else like


def switches_in_notice(written: SqlQuery, notice: SqlQuery, columns: Iterable[str]) -> Switches:
    """The settings that turn the written query into the one in the platform's notice."""
    names = {name_key(name): name for name in columns}
    rewritten = [node for node in notice.nodes() if isinstance(node, exp.EQ | exp.Like | exp.ILike)]
    switches: dict[tuple[str, Flag], bool] = {}
    for (search, column, text), node in product(searches(written), rewritten):
        name = names.get(name_key(column.name))
        subject, literal = node.this.find(exp.Column), node.expression.find(exp.Literal)
        is_same_value = literal and literal.name.lower().strip("%") == text.lower().strip("%")
        if name and subject and subject.name == column.name and is_same_value:
            if isinstance(search, exp.EQ):
                switches[name, "partial"] = not isinstance(node, exp.EQ) and literal.name.startswith("%")
            switches[name, "ignore_case"] = isinstance(node, exp.ILike) or bool(node.this.find(exp.Lower, exp.Upper))
    return switches
