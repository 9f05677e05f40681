"""Whether a text conveys a fact, and which facts a verified answer holds."""

import re
from collections.abc import Iterator

from tracetui.model import Value, as_text
from tracetui.regression.casefile.matchers import IN_TEXT, Returned, describe, is_near, matcher_in, shown
from tracetui.regression.expectations.run import Reply, Run, fields_in, identifiers_in_texts
from tracetui.text.dates import as_days
from tracetui.text.figures import figures_in
from tracetui.text.identifiers import is_identifier, locate_identifiers
from tracetui.text.likeness import key_of
from tracetui.text.searchable_text import SearchableText

# The rest of a long answer is detail, which another good run may leave out.
MOST_FACTS = 5

_ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d")


def conveys(passage: SearchableText, fact: Value, returned: Returned) -> bool:
    """`49.9` is in "49,90 €", `4` in "four bags", `ORD-1042` in "ord 1042" and `2026-01-27` in "27 January"."""
    match matcher_in(fact):
        case "pattern":
            return bool(re.search(fact["pattern"], passage.text, re.IGNORECASE))
        case "one_of":
            return any(conveys(passage, option, returned) for option in fact["one_of"])
        case "near":
            return any(is_near(number, fact["near"], fact["tolerance"]) for number in passage.quantities)
        case "from":
            values = (value for value in returned(fact["from"]) if not isinstance(value, dict | list))
            return any(conveys(passage, value, returned) for value in values)
    if isinstance(fact, int | float):
        # A small number is too easily found inside a date or a code.
        numbers = passage.quantities if fact in range(100) else passage.numbers
        return abs(fact) in numbers or str(abs(fact)) in _spelled_out(passage)
    if days := as_days(fact):
        return not passage.days.isdisjoint(days | {(None, month, day) for _, month, day in days})
    return passage.holds(key) if (key := key_of(fact)) else fact in passage.text


def describe_fact(fact: Value, returned: Returned) -> str:
    if matcher_in(fact) == "from" and (values := returned(fact["from"])):
        return f"{shown(values[0])}, {describe(fact)}"
    return describe(fact)


def facts_in(reply: Reply, run: Run) -> list[Value]:
    """The identifiers, figures and dates that a reply reports, in its order."""
    text, step = reply.step.text, reply.step.id
    results = SearchableText([getattr(call.step, "result", None) for call in run.calls_in(reply.turn)])
    asked = SearchableText(run.input[reply.turn - 1 : reply.turn])
    identifiers = list(locate_identifiers(text))
    taken = {offset for word, start in identifiers for offset in range(start, start + len(word))}
    found: list[tuple[int, Value]] = [(start, word) for word, start in identifiers if _is_news(word, step, run)]
    found += [(figure.start, plain(figure.value)) for figure in figures_in(text) if figure.start not in taken]
    found += [
        (len(text), date) for date in set(_ISO_DATE.findall(results.text)) if conveys(reply.passage, date, run.returned)
    ]
    facts = [
        created_by(fact, step, run) or fact
        for _, fact in sorted(found, key=lambda pair: (pair[0], str(pair[1])))
        if not conveys(asked, fact, run.returned) or conveys(results, fact, run.returned)
    ]
    return unique(facts)[:MOST_FACTS]


def created_by(value: Value, step: str, run: Run) -> Value:
    """`{from: tool.field}` if an action made this identifier, which will be another one next time; else None."""
    if not isinstance(value, str | int) or as_days(str(value)):
        return None
    value = value.lstrip("#№") if isinstance(value, str) else value
    source = run.sources.supplier(step, value)
    if not (source and source.call and run.guess(source.call.name).kind == "action"):
        return None
    result = source.call.result
    # What stands in a list is a row that the action merely showed.
    for name, held in fields_in(result, in_lists=False):
        is_it = not isinstance(held, dict | list) and key_of(as_text(held)) == key_of(as_text(value))
        if is_it and "." not in name and (isinstance(value, str) or is_identifier(held, name)):
            return {"from": f"{source.call.name}.{name}"}
    is_in_text = any(key_of(word) == key_of(as_text(value)) for word in identifiers_in_texts(result))
    return {"from": f"{source.call.name}.{IN_TEXT}"} if is_in_text else None


def unique(values: list[Value]) -> list[Value]:
    return list({as_text(value): value for value in values}.values())


def plain(number: float) -> int | float:
    return int(number) if number.is_integer() else number


def _is_news(identifier: str, step: str, run: Run) -> bool:
    """Repeating what the user gave is a matter of wording."""
    source = run.sources.supplier(step, identifier.lstrip("#№"))
    return source.kind != "user" if source else not run.has_results


def _spelled_out(passage: SearchableText) -> Iterator[str]:
    written = set(passage.words)
    return (word for word in passage.dictated.words if word not in written)
