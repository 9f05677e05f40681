"""A case as commented YAML."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence

from tracetui.locale import phrase, worded
from tracetui.model import ToolSpec, Value, one_line
from tracetui.regression.casefile.case import (
    VERSION,
    Answer,
    CallPattern,
    Case,
    Expectations,
    Fixture,
    ReferenceTurn,
    Variant,
)
from tracetui.regression.casefile.yaml_text import inline

WIDTH = 116
# YAML is slow to read and hard to review at this size, so a larger or deeper result stays one line of JSON.
_LARGEST_RESULT = 1500
_MOST_BRACKETS = 40

_MATCHERS = r"  {any: true}   {pattern: 'ORD-\d+'}   {one_of: [card, cash]}   {near: 49.9, tolerance: 0.05}"


def case_text(case: Case) -> str:
    header = _comments(f"{phrase('comment.header')}\n{_MATCHERS}")
    kinds = [f"{inline(name)}: {guess.kind}{_comment(str(guess.reason or ''))}" for name, guess in case.kinds.items()]
    sections = (
        [*header, f"version: {VERSION}", f"id: {inline(case.id)}", *_optional("match", case.match)],
        _section("input", _listed(case.input), "input"),
        _section("relative_dates", _mapped(case.relative_dates), "relative-dates"),
        _section("kinds", kinds, "kinds"),
        _section("expect", _expectations(case.expect, explained=True)),
        _section("variants", _each(_variant, case.variants), "variants"),
        _section("tools", _each(_tool, case.tools), "tools"),
        _section("fixtures", _each(_fixture, case.fixtures), "fixtures"),
        _section("reference", _each(_turn, case.reference), "reference"),
    )
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _section(key: str, lines: Sequence[str], comment: str = "") -> list[str]:
    """`comment` names one in the catalogue."""
    above = _comments(worded(f"comment.{comment}")) if comment else []
    return [*above, f"{key}:", *_indented(lines)] if lines else []


def _each(write: Callable[[Value], list[str]], parts: Iterable[Value]) -> list[str]:
    return [line for part in parts for line in write(part)]


def _listed(values: Iterable[Value]) -> list[str]:
    return [f"- {inline(value)}" for value in values]


def _mapped(values: Mapping[Value, Value]) -> list[str]:
    return [f"{inline(key)}: {inline(value)}" for key, value in values.items()]


def _comments(text: str) -> list[str]:
    return [f"# {line}" for line in text.splitlines()]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _item(lines: Sequence[str]) -> list[str]:
    return [f"- {lines[0]}", *_indented(lines[1:])]


def _comment(text: str) -> str:
    return f"  # {''.join(filter(str.isprintable, one_line(text, 100)))}" if text else ""


def _optional(key: str, value: Value) -> list[str]:
    return _entry(key, value) if value else []


def _entry(key: str, value: Value) -> list[str]:
    """`key: value` on one line if it fits, or else with a line for each part."""
    line = f"{inline(key)}: {inline(value)}"
    if len(line) > WIDTH and isinstance(value, dict) and value and all(len(str(name)) < WIDTH for name in value):
        return _section(inline(key), [part for name, item in value.items() for part in _entry(name, item)])
    if len(line) > WIDTH and isinstance(value, list | tuple) and value:
        return _section(inline(key), _listed(value))
    return [line]


def _flag(key: str, is_set: bool, comment: str, value: str = "true") -> list[str]:
    return [f"{key}: {value}{_comment(comment and worded(f'comment.{comment}'))}"] if is_set else []


def _expectations(expect: Expectations, *, explained: bool = False) -> list[str]:
    paths = _each(lambda path: _section(inline(path.name), _expectations(path)), expect.paths)
    lines = [
        *_section("calls", _each(_call, expect.calls), "calls" * explained),
        *_flag("other_calls", expect.other_calls, "other-calls"),
        *_section("forbidden", _each(_call, expect.forbidden), "forbidden" * explained),
        *_section("looked_up", _listed(expect.looked_up), "looked-up" * explained),
        *_section("answer", _answer(expect.answer, explained), "answer" * explained),
        *_section("paths", paths, "paths" * explained),
    ]
    return lines or ["calls: []"]


def _call(call: CallPattern) -> list[str]:
    lines = [
        f"{'handoff' if call.is_handoff else 'tool'}: {inline(call.name)}{_comment(call.note)}",
        *_optional("id", call.id),
        *_optional("optional", call.optional),
        *_optional("arguments", call.arguments),
        *_optional("carries", call.carries),
        *([] if call.may_pass is None else _entry("may_pass", call.may_pass)),
        *_flag("confirmed", call.confirmed, "confirmed"),
        *_flag("must_work", not call.must_work, "must-work", "false"),
        *_optional("after", call.after),
        *_optional("before", call.before),
        *_section("calls", _each(_call, call.calls)),
    ]
    return _item(lines)


def _answer(answer: Answer, explained: bool) -> list[str]:
    return [
        *_flag("required", answer.required, "required" * explained),
        *_optional("says", answer.says),
        *_section("turns", _mapped(answer.turns), "turns" * explained),
        *_section("when_asked", _mapped(answer.when_asked), "when-asked" * explained),
        *_flag("invents_nothing", answer.invents_nothing, "invents-nothing" * explained),
        *_optional("never_says", answer.never_says),
        *_optional("asks", answer.asks),
        *_optional("admits_failure", answer.admits_failure),
    ]


def _variant(variant: Variant) -> list[str]:
    lines = [
        *_optional("driven", variant.driven),
        *_optional("input", variant.input),
        *_section("fixtures", _each(_fixture, variant.fixtures)),
        *_section("expect", _expectations(variant.expect)),
    ]
    return _section(inline(variant.name), lines)


def _tool(tool: ToolSpec) -> list[str]:
    if not tool.description and tool.schema is None:
        return [f"- {inline(tool.name)}"]
    parameters = [] if tool.schema is None else [f"parameters: {inline(tool.schema)}"]
    return _item([f"name: {inline(tool.name)}", *_optional("description", tool.description), *parameters])


def _fixture(fixture: Fixture) -> list[str]:
    arguments = [] if fixture.arguments is None else _entry("arguments", fixture.arguments)
    result = [] if fixture.error and fixture.result is None else _result(fixture.result)
    rest = [*_optional("error", fixture.error), *_optional("command", fixture.command)]
    return _item([f"tool: {inline(fixture.tool)}", *arguments, *result, *rest])


def _result(result: Value) -> list[str]:
    text = json.dumps(result, ensure_ascii=False, default=str)
    is_small = len(text) <= _LARGEST_RESULT and text.count("[") + text.count("{") <= _MOST_BRACKETS
    if is_small or isinstance(result, str):
        return _entry("result", result)
    quoted = "'" + text.replace("'", "''") + "'" if text.isprintable() else inline(text)
    return [f"result_json: {quoted}"]


def _turn(turn: ReferenceTurn) -> list[str]:
    calls = ({"handoff" if call.is_handoff else "tool": call.name, "arguments": call.arguments} for call in turn.calls)
    return _item([*_section("calls", _listed(calls)), f"answer: {inline(turn.answer)}"])
