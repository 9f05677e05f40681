import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from tracetui.analysis.actions import deeds_of
from tracetui.analysis.arguments import Argument, single_values
from tracetui.analysis.rows import Row, named_rows
from tracetui.analysis.turns import Place, Turn, is_answer
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.dates import as_days, days_in, read_date, times_in, without_dates
from tracetui.text.identifiers import identifiers_in, is_id_name, is_identifier
from tracetui.text.likeness import is_quoted, key_of, words_of
from tracetui.text.requests import particulars_of, stems_of
from tracetui.text.sentences import clauses_of
from tracetui.text.statements import without_courtesies
from tracetui.text.words import either, numbered, says

DOC = RuleDoc("action-wrong-target", Severity.ERROR)

# The user names the thing, and may then answer a question or two about it.
TURNS_BACK = 3
LONGEST_REQUEST = 300
# The thing that was named may have been acted on within this many steps.
NEARBY = 20

_WEEKDAYS = numbered("WEEKDAYS", 0)
_RELATIVE = {*_WEEKDAYS, *numbered("NEAR_DAYS", 0)}
_SHORT_CODE = re.compile(r"[^\W\d]+[-_]?\d+")
_ORDINAL = re.compile(rf"\b(\d\d?){either('ORDINAL_ENDING')}\b")


class _Mismatch(NamedTuple):
    request: Message
    evidence: tuple[Phrase, ...] = ()


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if call.status != "ok" or not context.may_act(call):
            continue
        targets = [argument for argument in single_values(call) if _may_be_target(argument, place.turn.asked)]
        if not targets or not (exchange := _exchange(context, place)):
            continue
        nearby = (other.step for other in place.turn.places[max(0, place.index - NEARBY) : place.index + NEARBY])
        passed = as_text([other.arguments for other in nearby if type(other) is ToolCall and context.may_act(other)])
        for argument in targets:
            if found := _mismatch(context, place, argument.value, exchange, passed):
                words, value = quoted(found.request.text), quoted(argument.value)
                message = phrase(
                    "action-wrong-target.message", words=words, tool=call.name, path=argument.path, value=value
                )
                yield report(DOC, call, message, evidence=found.evidence)
                break


def _may_be_target(argument: Argument, request: str) -> bool:
    """A date or an identifier that the user did not just spell out. Of several items, they may well name only one."""
    path, name, value = argument
    if type(value) not in (str, int) or "[" in path or is_quoted(text := str(value), request):
        return False
    return bool(is_id_name(name) or _SHORT_CODE.fullmatch(text) or is_identifier(value, name) or as_days(text))


def _mismatch(
    context: Context, place: Place[ToolCall], value: str | int, exchange: list[Message], passed: str
) -> _Mismatch | None:
    if as_days(text := str(value)):
        return _other_date(context, place, text, exchange, passed)
    found = _other_row(context, place, text, exchange, passed) or _other_code(text, exchange, passed)
    # A value that nobody gave is for argument-ungrounded to report.
    return found if found and context.sources.supplier(place.step.id, value) else None


def _exchange(context: Context, place: Place[ToolCall]) -> list[Message]:
    """The latest messages, last first, as far back as the user spoke plainly: with no "other", "keep" or "not"."""
    messages: list[Message] = []
    turn: Turn | None = place.turn
    for _ in range(TURNS_BACK):
        if not turn or not turn.request or turn.owner:
            break
        text = without_courtesies(turn.request.text)
        if len(text) > LONGEST_REQUEST or says("NOT_THAT_ONE", text):
            break
        if turn is not place.turn:
            if any(context.may_act_by_name(call.name) for call in turn.calls):
                break
            messages += [other.step for other in reversed(turn.places) if is_answer(other.step)]
        messages.append(turn.request)
        turn = turn.previous
    return messages


def _other_row(
    context: Context, place: Place[ToolCall], value: str, exchange: list[Message], passed: str
) -> _Mismatch | None:
    """The call picks one row of a list, and the user's words single out another."""
    exchange = list(takewhile(lambda message: not is_quoted(value, message.text), exchange))
    if all(message.role != "user" for message in exchange):
        return None
    listing = (
        call for call in reversed(context.results_before(place)) if value in (call.result_text or as_text(call.result))
    )
    lists = (rows for call in listing for _, rows in context.lists(call) if len(rows) > 1)
    rows = next((rows for rows in lists if len(_holding(rows, value)) == 1), None)
    if not rows:
        return None
    [taken] = _holding(rows, value)
    key = next(key for key, cell in taken.cells if str(cell) == value)
    for position, message in enumerate(exchange):
        if message.role == "user" and (named := _named(rows, message.text, passed)):
            replies = (other.text for other in exchange[:position] if other.role == "agent")
            if taken in named or any(taken in _named(rows, reply, passed) for reply in replies):
                return None
            # In "I have plenty of tea, so the dark one", the words that point name no row.
            # And a change may be away from the row that is named.
            is_change = "CHANGING" in deeds_of(place.step.name, "")
            if any(
                (is_change or says("POINTING", clause)) and particulars_of(clause) and not _named(rows, clause, passed)
                for clause in _pointing_parts(message.text)
            ):
                return None
            is_served = any(is_quoted(str(cell), passed) for row in named for name, cell in row.cells if name == key)
            evidence = [
                phrase("answer-wrong-row.named", row=quoted(str(named[0]))),
                phrase("action-wrong-target.taken", row=quoted(str(taken))),
            ]
            return None if is_served or len(named) > 1 else _Mismatch(message, (*evidence,))
    return None


def _pointing_parts(text: str) -> list[str]:
    """Each clause with all that follows it, since "the one, you know, in Leeds" goes on."""
    clauses = clauses_of(text)
    return [" ".join(clauses[start:]) for start in range(len(clauses))]


def _holding(rows: list[Row], value: str) -> list[Row]:
    return [row for row in rows if value in [str(cell) for _, cell in row.cells]]


def _named(rows: list[Row], text: str, passed: str) -> list[Row]:
    """By a word, a number, a date or a time. What the call passes is where the thing is going, not which it is."""
    stems = frozenset(stem for stem in particulars_of(without_dates(text)) - stems_of(passed) if len(stem) > 2)
    if not (marks := _marks_said(text)):
        return named_rows(rows, stems) if stems else []
    marks -= _marks_of(Row(("", each) for each in re.findall(r'"([^"]*)"', passed)))
    by_date = [(row, marks & _marks_of(row)) for row in rows]
    most = max(len(found) for _, found in by_date)
    dated = [row for row, found in by_date if len(found) == most]
    return [*dict.fromkeys([*named_rows(rows, stems), *(dated if len(dated) < len(rows) else [])])]


def _marks_said(text: str) -> set[object]:
    weekdays = {("weekday", _WEEKDAYS[word]) for word in words_of(text) if word in _WEEKDAYS}
    return {*(day[1:] for day in days_in(text)), *times_in(text), *weekdays, *map(int, _ORDINAL.findall(text))}


def _marks_of(row: Row) -> set[object]:
    marks: set[object] = {*row.times}
    for found in filter(None, map(read_date, row.labels)):
        marks |= {(found.month, found.day), found.day}
        with suppress(ValueError):
            marks.add(("weekday", date(found.year, found.month, found.day).weekday()))
    return marks


def _other_code(value: str, exchange: list[Message], passed: str) -> _Mismatch | None:
    """The user gave one code of this very shape, and it is another."""
    for message in exchange:
        if key_of(value) in key_of(message.text):
            return None
        codes = identifiers_in(message.text) if message.role == "user" else []
        if codes := [code for code in codes if _shape(code) == _shape(value)]:
            return _Mismatch(message) if len(codes) == 1 and key_of(codes[0]) not in key_of(passed) else None
    return None


def _shape(code: str) -> str:
    return re.sub(r"\d", "0", key_of(code))


def _other_date(
    context: Context, place: Place[ToolCall], value: str, exchange: list[Message], passed: str
) -> _Mismatch | None:
    """The user gave one date, the action has one, and they differ."""
    wanted = as_days(value)
    if len({day[1:] for day in days_in(passed)}) > 1:
        return None
    for message in exchange:
        days = days_in(message.text)
        is_relative = says("DAYS_AHEAD", message.text) or not _RELATIVE.isdisjoint(words_of(message.text))
        if is_relative or not days.isdisjoint(wanted):
            return None
        if days and message.role == "user":
            # It may be a date of birth, or the day that the thing is being moved from.
            is_other_year = {day[0] for day in days}.isdisjoint(day[0] for day in wanted)
            known = (days_in(as_text(call.result)) for call in context.results_before(place)[-TURNS_BACK:])
            is_origin = "CHANGING" in deeds_of(place.step.name, "") and any(days & each for each in known)
            return None if len(days) > 1 or is_other_year or is_origin else _Mismatch(message)
    return None
