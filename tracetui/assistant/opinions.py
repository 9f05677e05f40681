"""A model's answers about a brief. One is kept only if its quotes stand in the brief, and its step exists."""

from collections.abc import Iterator
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, one_line
from tracetui.report.brief import Brief

_SHORTEST_QUOTE = 8


class Opinion(NamedTuple):
    title: Phrase
    reason: str
    quotes: tuple[Phrase, ...]
    step: str = ""
    lines: tuple[int, ...] = ()


def contradictions(items: list[Value], brief: Brief) -> Iterator[Opinion]:
    for item in items:
        first, second = (quote_of(item.get(key)) for key in ("first", "second"))
        one, other = line_with(first, brief), line_with(second, brief)
        if one and other and first not in second and second not in first:
            quotes = (_line(one, first), _line(other, second))
            yield Opinion(phrase("ask.contradiction"), _reason(item), quotes, lines=(one, other))


def faults(items: list[Value], brief: Brief) -> Iterator[Opinion]:
    for item in items:
        step, said, rule = str(item.get("step")).strip("[] "), quote_of(item.get("quote")), quote_of(item.get("prompt"))
        shown = " ".join(brief.steps.get(step, "").split())
        is_quoted = said in shown and (len(said) >= _SHORTEST_QUOTE or shown.endswith(f": {said}"))
        line = line_with(rule, brief)
        if shown and is_quoted and (line or not rule):
            quotes = (phrase("ask.step-quote", step=step, quote=said), *[_line(line, rule)] * bool(line))
            yield Opinion(phrase("ask.fault"), _reason(item), quotes, step, (line,) if line else ())


def quote_of(value: Value) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def line_with(quote: str, brief: Brief) -> int:
    """The number of the prompt's line that has these words letter for letter, or 0."""
    lines = brief.lines.items() if len(quote) >= _SHORTEST_QUOTE else ()
    return next((number for number, line in lines if quote in " ".join(line.split())), 0)


def _line(number: int, quote: str) -> Phrase:
    return phrase("prompt.line", number=number, line=f"'{quote}'")


def _reason(item: dict[str, Value]) -> str:
    return one_line(quote_of(item.get("why")), 600)
