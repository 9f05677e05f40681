"""What a model saw and answered, and what was new since the call before."""

import difflib
from collections.abc import Iterator, Sequence

from tracetui.locale import worded
from tracetui.model import ChatMessage, LlmCall, ToolSpec, Value, as_text, one_line
from tracetui.model.outline import attachment_label, duration_label, tokens_label
from tracetui.ui.drawing.code import json_lines, text_lines
from tracetui.ui.drawing.lines import BLANK, Line, line, paragraph
from tracetui.ui.drawing.values import INDENT, fact_lines, field_lines, section, value_lines

_ROLE_INKS = {"user": "user", "assistant": "agent", "tool": "call", "system": "muted"}
_GROUPS = ("system", "pathway", "custom", "")
_LONGEST_COMPARED = 2000
_FLAT_SCHEMA_KEYS = {"type", "title", "description", "properties", "required", "additionalProperties", "$schema"}


def llm_lines(call: LlmCall, previous: LlmCall | None, width: int) -> Iterator[Line]:
    facts = {
        "model": call.model,
        "agent": call.agent,
        "tokens": tokens_label(call),
        "latency": duration_label(call.duration) if call.duration is not None else "",
        "first-byte": duration_label(call.first_byte) if call.first_byte is not None else "",
        "finish-reason": call.finish_reason,
    }
    yield BLANK
    yield from fact_lines(facts, width)
    if call.error:
        yield from section(worded("ui.error"))
        yield from paragraph(call.error, "error", INDENT)
    yield from section(worded("ui.model.response"), is_recorded=bool(call.response))
    for message in call.response:
        yield from _body(message, width, INDENT)
    yield from _prompt_changes(call, previous)
    yield from _history(call.history, previous, width)
    yield from _whole_prompt(call, previous)
    yield from tool_lines(call.tools, {request.name for message in call.response for request in message.calls})


def tool_lines(tools: Sequence[ToolSpec], called: set[str]) -> Iterator[Line]:
    yield from section(worded("ui.tools.title"), str(len(tools)) if tools else worded("ui.none-recorded"))
    is_grouped = any(tool.group for tool in tools)
    for group in _GROUPS:
        members = sorted((tool for tool in tools if tool.group == group), key=lambda tool: tool.name not in called)
        if members and is_grouped:
            yield line((worded(f"ui.tools.{group or 'other'}"), "muted underline"), indent=INDENT)
        for tool in members:
            is_called = tool.name in called
            mark, remark = (("● ", "good"), "  " + worded("ui.tools.called")) if is_called else (("○ ", "muted"), "")
            yield line(mark, (tool.name, "call bold"), (remark, "good"), indent=INDENT)
            if tool.description:
                yield from paragraph(tool.description.strip(), indent=INDENT * 2)
            if tool.schema:
                yield from _schema_lines(tool.schema, INDENT * 2)


def _schema_lines(schema: dict[str, Value], indent: int) -> Iterator[Line]:
    """A line for each argument, where the schema is the usual flat list of them."""
    properties, required = schema.get("properties"), schema.get("required") or ()
    is_flat = isinstance(required, list | tuple) and schema.keys() <= _FLAT_SCHEMA_KEYS
    if not (is_flat and isinstance(properties, dict) and all(isinstance(each, dict) for each in properties.values())):
        yield from json_lines(schema, indent)
        return
    for name, own in properties.items():
        kind = as_text(own.get("type", "")) + (", " + worded("ui.tools.required") if name in required else "")
        rest = {key: value for key, value in own.items() if key not in ("type", "title", "description")}
        words = " ".join(as_text(part) for part in (own.get("description"), rest) if part)
        yield line((f"{name}  ", "key"), (f"{kind.lstrip(', ')}  ", "number"), (words, "muted"), indent=indent)


def _prompt_changes(call: LlmCall, previous: LlmCall | None) -> Iterator[Line]:
    if not (previous and previous.system_prompt and call.system_prompt) or previous.system_prompt == call.system_prompt:
        return
    yield from section(worded("ui.model.prompt-changes"), worded("ui.model.since"))
    before, after = (each.system_prompt.splitlines()[:_LONGEST_COMPARED] for each in (previous, call))
    changes = [each for each in difflib.SequenceMatcher(None, before, after).get_opcodes() if each[0] != "equal"]
    for _, _, _, start, end in changes:
        yield from (line((f"+ {text}", "good"), indent=INDENT) for text in after[start:end] if text.strip())
    for _, start, end, _, _ in changes:
        yield from (line((f"− {text}", "error"), indent=INDENT) for text in before[start:end] if text.strip())


def _whole_prompt(call: LlmCall, previous: LlmCall | None) -> Iterator[Line]:
    is_same = previous is not None and previous.system_prompt == call.system_prompt
    remark = worded("ui.model.unchanged") * is_same if call.system_prompt else worded("ui.none-recorded")
    yield from section(worded("ui.model.prompt"), remark)
    if call.system_prompt:
        yield from text_lines(call.system_prompt.strip(), INDENT)


def _history(history: Sequence[ChatMessage], previous: LlmCall | None, width: int) -> Iterator[Line]:
    earlier = previous.history if previous else ()
    seen = 0
    while seen < min(len(earlier), len(history)) and earlier[seen] == history[seen]:
        seen += 1
    remark = worded("ui.model.messages", count=len(history), new=len(history) - seen)
    yield from section(worded("ui.model.history"), remark, is_recorded=bool(history))
    for message in history[:seen]:
        yield Line(((message.role.ljust(10), "muted"), (_gist(message, width - 12), "muted")), INDENT)
    for message in history[seen:]:
        role = (message.role, f"{_ROLE_INKS[message.role]} bold")
        yield line(role, ("  " + worded("ui.model.new"), "warning"), indent=INDENT)
        yield from _body(message, width, INDENT * 2)


def _gist(message: ChatMessage, width: int) -> str:
    calls = (f"{request.name}(…)" for request in message.calls)
    results = (as_text(result.value)[: width * 2] for result in message.results)
    return one_line(" ".join((message.text[: width * 2], *calls, *results)), max(10, width))


def _body(message: ChatMessage, width: int, indent: int) -> Iterator[Line]:
    if message.reasoning:
        yield line((worded("ui.model.reasoning"), "muted underline"), indent=indent)
        yield from text_lines(message.reasoning.strip(), indent, "muted italic")
    if message.text:
        yield from text_lines(message.text.strip(), indent)
    yield from (line((attachment_label(each), "accent"), indent=indent) for each in message.attachments)
    for request in message.calls:
        yield line((f"{request.name}({request.malformed})", "call"), indent=indent)
        yield from field_lines(request.arguments, width, indent + INDENT)
    for result in message.results:
        yield from value_lines(result.value, width, indent)
