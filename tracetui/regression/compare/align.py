"""Two dialogues side by side."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Literal, TypeAlias

from tracetui.locale import Phrase, phrase
from tracetui.model import (
    AgentRun,
    Dialogue,
    Event,
    Guardrail,
    Handoff,
    Message,
    Step,
    ToolCall,
    Value,
    as_text,
    one_line,
)
from tracetui.model.outline import is_prompt
from tracetui.regression.casefile.matchers import looks_like_sql
from tracetui.tables.sql.same_query import same_query
from tracetui.text.masking import MASK, Masker

_WIDTH = 60
_MOST_DIFFERENCES = 8

_Pair: TypeAlias = tuple[Step | None, Step | None]


@dataclass(frozen=True, slots=True)
class Row:
    left: Step | None
    right: Step | None
    depth: int
    state: Literal["same", "changed", "left", "right"]
    """`left` and `right`: only that side has the step. What is inside a step has rows of its own."""
    differences: tuple[Phrase, ...] = ()


def align(left: Dialogue, right: Dialogue) -> list[Row]:
    """What was said and done, step by step. Model calls, speech and plumbing are left out, and so are ids and times."""
    return list(_rows(left.steps, right.steps, 0))


def masked_row(row: Row, masker: Masker) -> Row:
    """Steps that differ only in a secret still differ. Masking comes first, since differences are cut short."""
    left, right = (masker.record(replace(step, steps=())) if step else None for step in (row.left, row.right))
    differences = (
        _differences(left, right) or (phrase("change.secret", mask=MASK),) if left and right and row.differences else ()
    )
    return replace(row, left=left, right=right, differences=differences)


def first_divergence(rows: Sequence[Row]) -> int | None:
    """The first row that differs. A changed prompt is the cause, so it counts only if it had no effect."""
    differing = [number for number, row in enumerate(rows) if row.state != "same"]
    effects = (number for number in differing if not is_prompt(rows[number].left or rows[number].right))
    return next(effects, differing[0] if differing else None)


def _rows(left: Sequence[Step], right: Sequence[Step], depth: int) -> Iterator[Row]:
    for a, b in _pairs(list(_visible(left)), list(_visible(right)), exact=True):
        if a and b:
            differences = _differences(a, b)
            yield Row(a, b, depth, "changed" if differences else "same", differences)
        else:
            yield Row(a, b, depth, "left" if a else "right")
        if (a and a.steps) or (b and b.steps):
            yield from _rows(a.steps if a else (), b.steps if b else (), depth + 1)


def _visible(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        if isinstance(step, Message | ToolCall | Handoff | Guardrail | AgentRun) or (
            isinstance(step, Event) and step.topic != "plumbing"
        ):
            yield step
        else:
            yield from _visible(step.steps)


def _pairs(left: list[Step], right: list[Step], *, exact: bool) -> Iterator[_Pair]:
    """Equal steps are paired first; between them, steps of the same tool or speaker."""
    if not left or not right:
        yield from zip_longest(left, right)
        return
    from rapidfuzz.distance import LCSseq

    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(_key(step, exact), len(numbers)) for step in side] for side in (left, right))
    done_a = done_b = 0
    for block in LCSseq.editops(a, b).as_matching_blocks():
        gap_a, gap_b = left[done_a : block.a], right[done_b : block.b]
        if exact:
            yield from _pairs(gap_a, gap_b, exact=False)
        else:
            yield from ((step, None) for step in gap_a)
            yield from ((None, step) for step in gap_b)
        done_a, done_b = block.a + block.size, block.b + block.size
        yield from zip(left[block.a : done_a], right[block.b : done_b], strict=True)


def _key(step: Step, exact: bool) -> Hashable:
    name = next((getattr(step, field) for field in ("role", "name", "target", "topic") if hasattr(step, field)), "")
    if not exact:
        return step.kind, name
    arguments = sorted((key, as_text(value)) for key, value in getattr(step, "arguments", {}).items())
    return step.kind, name, getattr(step, "text", ""), tuple(arguments)


def _differences(a: Step, b: Step) -> tuple[Phrase, ...]:
    found: list[Phrase] = []
    if isinstance(a, ToolCall | Handoff) and isinstance(b, ToolCall | Handoff):
        if a.arguments_recorded and b.arguments_recorded:
            _compare(a.arguments, b.arguments, "", found)
    elif isinstance(a, Guardrail) and isinstance(b, Guardrail):
        _compare(a.triggered, b.triggered, "triggered", found)
    elif isinstance(a, Message | Event) and isinstance(b, Message | Event):
        _compare(" ".join(a.text.split()), " ".join(b.text.split()), "text", found)
    if isinstance(a, ToolCall) and isinstance(b, ToolCall) and a.result_recorded and b.result_recorded:
        _compare(a.status, b.status, "status", found)
        _compare(a.result, b.result, "result", found)
    return tuple(found) if len(found) <= _MOST_DIFFERENCES else (*found[:_MOST_DIFFERENCES], phrase("change.more"))


def _compare(a: Value, b: Value, path: str, found: list[Phrase]) -> None:
    if a == b or len(found) > _MOST_DIFFERENCES:
        return
    if isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            _compare(a.get(key), b.get(key), f"{path}.{key}" if path else key, found)
    elif isinstance(a, list) and isinstance(b, list):
        for number, (item_a, item_b) in enumerate(zip_longest(a, b)):
            _compare(item_a, item_b, f"{path}[{number}]", found)
    elif not (looks_like_sql(a) and looks_like_sql(b) and same_query(a, b)):
        text_a, text_b = ("null" if value is None else as_text(value) for value in (a, b))
        if text_a == text_b:
            text_a, text_b = repr(a), repr(b)
        old, new = _from_divergence(text_a, text_b)
        key = "change.added" if a is None else "change.removed" if b is None else "change.value"
        found.append(phrase(key, path=path, old=old, new=new))


def _from_divergence(a: str, b: str) -> tuple[str, str]:
    """Long texts are shown from just before the place where they part."""
    from rapidfuzz.distance import Prefix

    start = 0 if max(len(a), len(b)) <= _WIDTH else max(0, Prefix.similarity(a, b) - _WIDTH // 3)
    lead = "…" if start else ""
    return lead + one_line(a[start:], _WIDTH) or '""', lead + one_line(b[start:], _WIDTH) or '""'
