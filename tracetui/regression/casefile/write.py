"""A case as commented YAML."""

import json
from collections.abc import Iterator, Sequence

from tracetui.locale import phrase, worded
from tracetui.model import ToolSpec, Value, one_line
from tracetui.regression.casefile.case import VERSION, Answer, CallPattern, Case, Expectations, Fixture
from tracetui.regression.casefile.yaml_text import inline

WIDTH = 116
# YAML is slow to read and hard to review at this size, so a larger or deeper result stays one line of JSON.
_LARGEST_RESULT = 1500
_MOST_BRACKETS = 40

_MATCHERS = r"  {any: true}   {pattern: 'ORD-\d+'}   {one_of: [card, cash]}   {near: 49.9, tolerance: 0.05}"


def case_text(case: Case) -> str:
    header = phrase("comment.header")
    sections = (
        [
            *_comments(f"{header}\n{_MATCHERS}"),
            f"version: {VERSION}",
            f"id: {inline(case.id)}",
            *_optional("match", case.match),
        ],
        _section(worded("comment.input"), "input", [f"  - {inline(text)}" for text in case.input]),
        _section(
            worded("comment.relative-dates"),
            "relative_dates",
            [f"  {inline(day)}: {when}" for day, when in case.relative_dates.items()],
        ),
        _section(
            worded("comment.kinds"),
            "kinds",
            [
                f"  {inline(name)}: {guess.kind}{_comment(str(guess.reason or ''))}"
                for name, guess in case.kinds.items()
            ],
        ),
        ["expect:", *_indented(_expectations(case.expect, explained=True))],
        _section(
            worded("comment.variants"),
            "variants",
            list(_variants(case)),
        ),
        _section(worded("comment.tools"), "tools", _indented(line for tool in case.tools for line in _tool(tool))),
        _section(
            worded("comment.fixtures"),
            "fixtures",
            _fixtures(case.fixtures),
        ),
        _section(
            worded("comment.reference"),
            "reference",
            _reference(case),
        ),
    )
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _section(comment: str, key: str, lines: Sequence[str]) -> list[str]:
    return [*_comments(comment), f"{key}:", *lines] if lines else []


def _comments(text: str) -> list[str]:
    return [f"# {line}" for line in text.splitlines()]


def _indented(lines: Iterator[str] | Sequence[str]) -> list[str]:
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
        return [f"{inline(key)}:", *_indented([part for name, item in value.items() for part in _entry(name, item)])]
    if len(line) > WIDTH and isinstance(value, list | tuple) and value:
        return [f"{inline(key)}:", *(f"  - {inline(item)}" for item in value)]
    return [line]


def _expectations(expect: Expectations, *, explained: bool = False) -> list[str]:
    def section(comment: str, key: str, lines: Sequence[str]) -> list[str]:
        return _section(comment if explained else "", key, lines)

    paths = [line for path in expect.paths for line in (f"{inline(path.name)}:", *_indented(_expectations(path)))]
    looked_up = [f"  - {inline(value)}" for value in expect.looked_up]
    lines = [
        *section(
            worded("comment.calls"),
            "calls",
            _calls(expect.calls),
        ),
        *(["other_calls: true" + _comment(worded("comment.other-calls"))] if expect.other_calls else []),
        *section(worded("comment.forbidden"), "forbidden", _calls(expect.forbidden)),
        *section(worded("comment.looked-up"), "looked_up", looked_up),
        *section(
            worded("comment.answer"),
            "answer",
            _indented(_answer(expect.answer, explained)),
        ),
        *section(worded("comment.paths"), "paths", _indented(paths)),
    ]
    return lines or ["calls: []"]


def _calls(calls: Sequence[CallPattern]) -> list[str]:
    return _indented([line for call in calls for line in _item(_call(call))])


def _call(call: CallPattern) -> list[str]:
    return [
        f"{'handoff' if call.is_handoff else 'tool'}: {inline(call.name)}{_comment(call.note)}",
        *_optional("id", call.id),
        *_optional("optional", call.optional),
        *_optional("arguments", call.arguments),
        *_optional("carries", call.carries),
        *([] if call.may_pass is None else _entry("may_pass", call.may_pass)),
        *(["confirmed: true" + _comment(worded("comment.confirmed"))] if call.confirmed else []),
        *([] if call.must_work else ["must_work: false" + _comment(worded("comment.must-work"))]),
        *_optional("after", call.after),
        *_optional("before", call.before),
        *_section("", "calls", _calls(call.calls)),
    ]


def _answer(answer: Answer, explained: bool) -> list[str]:
    turns = [f"  {number}: {inline(facts)}" for number, facts in answer.turns.items()]
    asked = [f"  {inline(pattern)}: {inline(facts)}" for pattern, facts in answer.when_asked.items()]
    return [
        *(["required: true" + _comment(worded("comment.required") * explained)] if answer.required else []),
        *_optional("says", answer.says),
        *_section(worded("comment.turns") * explained, "turns", turns),
        *_section(worded("comment.when-asked") * explained, "when_asked", asked),
        *_optional("never_says", answer.never_says),
        *_optional("asks", answer.asks),
        *_optional("admits_failure", answer.admits_failure),
    ]


def _variants(case: Case) -> Iterator[str]:
    for variant in case.variants:
        yield f"  {inline(variant.name)}:"
        body = [
            *_optional("driven", variant.driven),
            *_optional("input", variant.input),
            *_section("", "fixtures", _fixtures(variant.fixtures)),
        ]
        yield from _indented(_indented([*body, "expect:", *_indented(_expectations(variant.expect))]))


def _tool(tool: ToolSpec) -> list[str]:
    if not tool.description and tool.schema is None:
        return [f"- {inline(tool.name)}"]
    parameters = [] if tool.schema is None else [f"parameters: {inline(tool.schema)}"]
    return _item([f"name: {inline(tool.name)}", *_optional("description", tool.description), *parameters])


def _fixtures(fixtures: Sequence[Fixture]) -> list[str]:
    lines = []
    for fixture in fixtures:
        arguments = [] if fixture.arguments is None else _entry("arguments", fixture.arguments)
        result = [] if fixture.error and fixture.result is None else _result(fixture.result)
        lines += _item(
            [
                f"tool: {inline(fixture.tool)}",
                *arguments,
                *result,
                *_optional("error", fixture.error),
                *_optional("command", fixture.command),
            ]
        )
    return _indented(lines)


def _result(result: Value) -> list[str]:
    text = json.dumps(result, ensure_ascii=False, default=str)
    is_small = len(text) <= _LARGEST_RESULT and text.count("[") + text.count("{") <= _MOST_BRACKETS
    if is_small or isinstance(result, str):
        return _entry("result", result)
    quoted = "'" + text.replace("'", "''") + "'" if text.isprintable() else inline(text)
    return [f"result_json: {quoted}"]


def _reference(case: Case) -> list[str]:
    lines = []
    for turn in case.reference:
        calls = [
            {"handoff" if call.is_handoff else "tool": call.name, "arguments": call.arguments} for call in turn.calls
        ]
        listed = _section("", "calls", [f"  - {inline(call)}" for call in calls])
        lines += _item([*listed, f"answer: {inline(turn.answer)}"])
    return _indented(lines)
