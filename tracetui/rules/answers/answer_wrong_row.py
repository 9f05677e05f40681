import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile

from tracetui.analysis.rows import Row, named_rows
from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.dates import times_in, without_dates
from tracetui.text.dictation import counts_in
from tracetui.text.figures import figures_in
from tracetui.text.likeness import folded
from tracetui.text.numbers import CURRENCY_SIGNS
from tracetui.text.requests import particulars_of
from tracetui.text.sentences import clauses_of, sentences_of
from tracetui.text.words import either, says

DOC = RuleDoc("answer-wrong-row", Severity.ERROR)

_AMOUNT = r"\d+(?:[ ,.]\d{3})*(?:[.,]\d\d)?"
_PRICE = re.compile(
    rf"[{CURRENCY_SIGNS}] ?{_AMOUNT}|{_AMOUNT} ?(?:[{CURRENCY_SIGNS}]|{either('CURRENCY')})|\d+:\d\d", re.IGNORECASE
)
_NO_NAME = re.compile(rf"{_PRICE.pattern}|\d+[ -]?{either('MEASURE')}|\d+(?:[ ,.]\d+)+", re.IGNORECASE)
_HAS_DIGIT = re.compile(r"\d").search

LATEST_RESULTS = 3
# A longer answer spreads a row over several lines, so that a line's words no longer tell which row it is about.
LONGEST_ANSWER, MOST_VALUES = 500, 4


def check(context: Context) -> Iterator[Finding]:
    for place in context.replies:
        text = place.step.text
        if len(text) > LONGEST_ANSWER or not _HAS_DIGIT(text):
            continue
        calls = context.results_before(place)[-LATEST_RESULTS:]
        if calls and 0 < len(values := _values(text)) <= MOST_VALUES:
            calls = [call for call in calls if any(_may_hold(call, value) for value in values.values())]
            lists = [(call, rows) for call in calls for _, rows in context.lists(call) if rows]
            if any(len(rows) > 1 for _, rows in lists):
                yield from islice(_check_reply(place, lists, is_alone=len(values) == 1), 1)


def _check_reply(place: Place[Message], lists: list[tuple[ToolCall, list[Row]]], is_alone: bool) -> Iterator[Finding]:
    request = place.turn.asked
    for sentence in sentences_of(place.step.text):
        parts = clauses_of(sentence) if _HAS_DIGIT(sentence) else []
        clauses = [clause for clause in parts if _HAS_DIGIT(clause) and _values(clause)]
        wordy = [clause for clause in parts if clause not in clauses]
        for clause in clauses:
            (written, value), *others = _values(clause).items()
            if any(type(other) is type(value) for _, other in others):
                continue
            holders = [(call, rows, having) for call, rows in lists if (having := _having(rows, value))]
            if not holders or any(having == rows for _, rows, having in holders) or says("NEGATION", clause):
                continue
            scopes = [clause] * (len(clauses) > 1) + [" ".join([clause, *wordy])] + [place.step.text] * is_alone
            if any(_is_named_alone(call, having, _naming_words(scopes[0], value)) for call, _, having in holders):
                continue
            scopes += [request] * (is_alone and not says("NOT_THAT_ONE", f"{request} {sentence}"))
            mix_ups = (_mix_up(rows, having, value, scopes, f"{request} {sentence}") for _, rows, having in holders)
            verdicts = [*takewhile(bool, mix_ups)]
            if len(verdicts) == len(holders) and (found := verdicts[-1]):
                tool = holders[-1][0].name
                yield report(
                    DOC,
                    place.step,
                    phrase("answer-wrong-row.message", claim=quoted(sentence), value=written, tool=tool),
                    tool=tool,
                    evidence=[
                        phrase("answer-wrong-row.named", row=quoted(str(found[0]))),
                        phrase("answer-wrong-row.taken", row=quoted(str(found[1]))),
                    ],
                )


def _is_named_alone(call: ToolCall, having: list[Row], words: frozenset[str]) -> bool:
    """A word that the result has once names the right row, as in most answers. No other row need then be read."""
    stems = [stem for row in having for stem in row.stems & words]
    text = folded(call.result_text or as_text(call.result)) if stems else ""
    # The stem of "berries" is "berry".
    return any(text.count(stem.removesuffix("y")) == 1 for stem in stems)


def _mix_up(
    rows: list[Row], having: list[Row], value: float | str, scopes: list[str], around: str
) -> tuple[Row, Row] | None:
    """The row that the nearest words name, and the other one that has the value."""
    words = (_naming_words(scope, value) for scope in scopes)
    named = next(filter(None, (named_rows(rows, stems) for stems in words)), [])
    if not named or any(row in having for row in named):
        return None
    other = having[0]
    # A size may tell the rows apart, and a card's last digits name their own row.
    if other in named_rows(rows, particulars_of(_PRICE.sub("", scopes[0]))):
        return None
    if isinstance(value, str):
        return (named[0], other) if times_in(str(named[0])) else None
    own = [number for row in named for number, key in row.numbers.items() if key == other.numbers[value]]
    column = [number for row in rows for number, key in row.numbers.items() if key == other.numbers[value]]
    worked_out = {each for n in own for count in counts_in(around) for each in (n * count, n / count)} | {sum(own)}
    if says("WORKED_OUT", around):
        worked_out |= {
            abs(number + sign * each) for number in own for each in (*column, *named[0].numbers) for sign in (1, -1)
        }
    return (named[0], other) if own and all(abs(number - value) > 0.005 for number in worked_out) else None


@lru_cache(maxsize=64)
def _naming_words(text: str, value: float | str) -> frozenset[str]:
    """A number may be part of a name, as in "Zone 2", but not a price, a date or a count of days."""
    stems = particulars_of(without_dates(_NO_NAME.sub(" ", text)))
    return frozenset(stem for stem in stems if (float(stem) != value if stem.isdecimal() else len(stem) > 1))


def _may_hold(call: ToolCall, value: float | str) -> bool:
    """Far quicker than reading its rows. The last three digits are there however the number is grouped."""
    digits = value[-3:] if isinstance(value, str) else str(int(value))[-3:]
    text = call.result_text or as_text(call.result)
    return digits in text or (isinstance(value, str) and "m" in text.lower())


@lru_cache(maxsize=64)
def _values(text: str) -> dict[str, float | str]:
    """Prices, other large figures and times, by how they are written."""
    return {**{figure.text: figure.value for figure in figures_in(text)}, **{time: time for time in times_in(text)}}


def _having(rows: list[Row], value: float | str) -> list[Row]:
    if isinstance(value, str):
        return [row for row in rows if value in row.times]
    digits = str(int(value))[-3:]
    return [row for row in rows if _has_digits(row, value, digits) and value in row.numbers]


def _has_digits(row: Row, value: float, digits: str) -> bool:
    return any(cell == value or (type(cell) is str and digits in cell) for _, cell in row.cells)
