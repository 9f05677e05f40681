import re
from collections import Counter
from collections.abc import Iterator

from tracetui.analysis.rows import Row, as_row
from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.dictation import count_of
from tracetui.text.identifiers import name_words
from tracetui.text.requests import particulars_of, stems_of
from tracetui.text.sentences import clauses_of, ends_of, statements
from tracetui.text.words import sayings, says

DOC = RuleDoc("answer-miscounts", Severity.WARNING)

LONGEST_CELL = 200
# The count, and the few words in which the thing counted stands.
_COUNT = r"\b{} \W{0,2}(\w+)\W{0,2} ((?:[^\W\d][\w-]* ?){1,4})"


def check(context: Context) -> Iterator[Finding]:
    for place, lookups in context.answers_from_lookups:
        if all(isinstance(call.result, str) or not context.lists(call) for call in lookups):
            continue
        request = place.turn.asked
        text = ends_of(place.step.text)
        is_counted = any(count_of(match[1]) for match in sayings("COUNT_BEFORE", text, _COUNT))
        for sentence, match in statements("COUNT_BEFORE", text, _COUNT) if is_counted else ():
            count = count_of(match[1])
            if not count or (says("MEASURE", match[2], "^{}") and not says("GENERAL_THINGS", match[2])):
                continue
            if found := _contradiction(context, lookups, count, match[2], sentence, request):
                call, rows = found
                message = phrase("answer-miscounts.message", claim=quoted(sentence), tool=call.name, count=len(rows))
                usable = sum(row.is_to_be_had for row in rows)
                evidence = phrase("answer-miscounts.usable", count=usable) if 0 < usable < len(rows) else None
                yield report(DOC, place.step, message, tool=call.name, evidence=[evidence])
                break


def _contradiction(
    context: Context, lookups: list[ToolCall], count: int, noun: str, sentence: str, request: str
) -> tuple[ToolCall, list[Row]] | None:
    """The list that was counted, if no way of counting gives that number."""
    lists = [
        (call, key, rows) for call in lookups if not isinstance(call.result, str) for key, rows in context.lists(call)
    ]
    is_general = says("GENERAL_THINGS", noun, r"\b{}\b")
    counted = [each for each in lists if is_general or stems_of(noun) & _names(context, *each[:2])]
    if not counted or any(len(rows) == count for _, _, rows in lists):
        return None
    # A long text may hold a list of its own.
    if any(len(str(value)) > LONGEST_CELL or "\n" in str(value) for _, _, rows in lists for _, value in rows[0].cells):
        return None
    words = stems_of(f"{sentence} {request}")
    possible: set[float] = {number for _, _, rows in lists for number in _counts(rows, words)}
    possible |= {sum(len(rows) for _, other, rows in lists if other == key) for _, key, _ in lists}
    possible |= {number for call in lookups for number in as_row(call.result).numbers}
    if count in possible or any(count in row.numbers for _, _, rows in lists for row in rows):
        return None
    for call, key, rows in reversed(counted):
        names = _names(context, call, key)
        if len(lookups) == 1 and count > sum(len(rows) for _, _, rows in lists):
            return call, rows
        # A smaller number may count only those that suit the user, unless the question was plainly how many there are.
        fields = call.result.values() if isinstance(call.result, dict) else ()
        searched = " ".join([as_text(call.arguments), noun, *(value for value in fields if isinstance(value, str))])
        known = names.union(stems_of(f"{searched} {count}"), _spelled(sentence, count), *(row.stems for row in rows))
        is_asked = any(says("HOW_MANY", clause) for clause in clauses_of(request))
        if is_asked and particulars_of(re.sub(r"\d+", "", sentence, count=1)) <= known:
            return call, rows
    return None


def _names(context: Context, call: ToolCall, key: str) -> frozenset[str]:
    return stems_of(" ".join([*name_words(f"{key} {call.name}"), context.description(call.name)]))


def _spelled(sentence: str, count: int) -> frozenset[str]:
    return stems_of(" ".join(word for word in sentence.lower().split() if count_of(word) == count))


def _counts(rows: list[Row], words: frozenset[str]) -> set[int]:
    """All the rows or those to be had, and of each, those with a flag or with a value that was mentioned."""
    counts = set()
    for some in (rows, [row for row in rows if row.is_to_be_had]):
        cells = Counter(
            cell
            for row in some
            for cell in set(row.cells)
            if isinstance(cell[1], bool) or stems_of(str(cell[1])) & words
        )
        counts |= {len(some), *cells.values(), *(len(some) - number for number in cells.values())}
    return counts
