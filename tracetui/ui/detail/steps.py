"""The detail of each kind of step."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import phrase, worded
from tracetui.model import Attachment, Event, Guardrail, Handoff, Message, Speech, Step, ToolCall, walk
from tracetui.model.outline import GUARDRAIL_OUTCOMES, attachment_label, duration_label, step_label
from tracetui.ui.drawing.code import json_lines, looks_like_xml, sql_lines, text_lines, xml_lines
from tracetui.ui.drawing.lines import BLANK, Line, Part, line, paragraph, with_keys, wrapped
from tracetui.ui.drawing.times import moment_label
from tracetui.ui.drawing.values import INDENT, fact_lines, field_lines, section, value_lines

_LINES_ABOVE_RESULT = 4


def heading_of(step: Step) -> Line:
    name = step.name if isinstance(step, ToolCall) else step_label(step)
    author = f"  {step.author}" if isinstance(step, Message) and step.author else ""
    facts = [
        duration_label(step.duration) if step.duration else "",
        moment_label(step.start) if step.start is not None else "",
    ]
    outcome = _state_of(step) if isinstance(step, ToolCall) else ("", "")
    return Line([(name, "bold"), (author, "")], right=[outcome, *((f"  {fact}", "muted") for fact in facts if fact)])


def _state_of(call: ToolCall) -> Part:
    if call.status == "error":
        return worded("ui.call.failed"), "error"
    if not call.result_recorded:
        return "", ""
    if call.status == "unanswered":
        return worded("ui.call.no-result"), "warning"
    if call.result == []:
        return worded("ui.call.no-rows"), "warning"
    has_rows = isinstance(call.result, list) and isinstance(call.result[0], dict)
    return worded("ui.rows", count=len(call.result)) if has_rows else "", ""


def step_lines(step: Step, width: int) -> Iterator[Line]:
    if isinstance(step, Speech):
        yield from _speech(step, width)
        return
    yield BLANK
    match step:
        case Message():
            yield from text_lines(step.text.strip(), 0)
            yield from attachment_lines(step.attachments)
        case Handoff():
            yield from fact_lines({"from": step.source or worded("ui.not-recorded"), "to": step.target}, width)
            remark = "" if step.arguments else worded("ui.handoff.no-arguments")
            yield from section(worded("ui.handoff.passed"), remark, is_recorded=step.arguments_recorded)
            yield from field_lines(step.arguments, width)
        case Guardrail():
            yield line((step.name, "bold"), f": {GUARDRAIL_OUTCOMES[step.triggered]}")
        case Event():
            yield from text_lines(step.text, 0)
        case _:
            yield Line(_work_done(step))
    if isinstance(step, Guardrail | Event) and step.details is not None:
        yield from section(worded("ui.details"))
        yield from value_lines(step.details, width)


def call_lines(call: ToolCall, width: int, replay: Iterable[Line] = (), *, is_healthy: bool = False) -> Iterator[Line]:
    """What a healthy call returned is what its reader came for, so only a few lines may stand above that."""
    if call.has_sub_agent:
        yield from section(worded("ui.sub-agent.title"), call.agent)
        work = _work_done(call) if call.steps else [(worded("ui.sub-agent.unrecorded"), "")]
        yield line(*work, indent=INDENT)
    arguments, rewriting, result = _arguments(call, width), _rewriting(call, replay), _result(call, width)
    if not is_healthy:
        yield from itertools.chain(arguments, rewriting, result)
        return
    rows = (piece for each in _arguments(call, width) for piece in wrapped(each, width))
    is_short = next(itertools.islice(rows, _LINES_ABOVE_RESULT, None), None) is None
    yield from itertools.chain(*((arguments, result) if is_short else (result, arguments)), rewriting)


def _arguments(call: ToolCall, width: int) -> Iterator[Line]:
    remark = worded("ui.call.malformed") if call.malformed else "" if call.arguments else worded("ui.none")
    yield from section(worded("ui.call.arguments"), remark, is_recorded=call.arguments_recorded)
    if call.malformed:
        yield from text_lines(call.malformed, INDENT, "error")
    yield from field_lines(call.arguments, width, sql=sql_of(call))


def _rewriting(call: ToolCall, replay: Iterable[Line]) -> Iterator[Line]:
    if call.rewritten_sql:
        yield from section(worded("ui.call.rewritten"))
        yield from sql_lines(call.rewritten_sql, INDENT)
    yield from replay


def _result(call: ToolCall, width: int) -> Iterator[Line]:
    if call.error and call.error != call.result:
        yield from section(worded("ui.error"))
        yield from paragraph(call.error, "error", INDENT)
    is_missing = call.result is None and (call.status != "ok" or not call.result_recorded)
    yield from section(worded("ui.result"), _state_of(call)[0], is_recorded=call.result_recorded or not is_missing)
    if not is_missing:
        yield from value_lines(call.result, width)


def raw_lines(step: Step) -> Iterator[Line]:
    if step.raw is None:
        yield line((worded("ui.raw.none"), "muted"))
    elif isinstance(step.raw, str):
        yield from xml_lines(step.raw, 0) if looks_like_xml(step.raw) else text_lines(step.raw, 0)
    else:
        yield from json_lines(step.raw, 0)


def attachment_lines(attachments: Sequence[Attachment]) -> Iterator[Line]:
    if attachments:
        yield from section(worded("ui.attachment.title"))
    for attachment in attachments:
        hint = worded("ui.attachment.hint" if attachment.location else "ui.attachment.absent")
        yield line(attachment_label(attachment), "  ", *with_keys(hint), indent=INDENT)


def _speech(step: Speech, width: int) -> Iterator[Line]:
    title = worded("ui.speech.transcript" if step.direction == "heard" else "ui.speech.spoken")
    yield from section(title, worded("ui.speech.interrupted") * step.interrupted)
    yield from value_lines(step.text, width)
    if step.direction == "heard":
        is_same = step.received is not None and step.received.strip() == step.text.strip()
        remark = worded("ui.speech.same" if is_same else "ui.speech.differs")
        yield from section(worded("ui.speech.received"), remark, is_recorded=step.received is not None)
        if step.received is not None:
            yield from text_lines(step.received, INDENT, "muted" if is_same else "warning")
    facts = {
        "confidence": step.confidence,
        "language": step.language,
        "model": step.model,
        "first-byte": None if step.first_byte is None else duration_label(step.first_byte),
        "reply-delay": None if step.reply_delay is None else duration_label(step.reply_delay),
    }
    yield BLANK
    yield from fact_lines(facts, width)
    yield from attachment_lines(step.attachments)


def _work_done(step: Step) -> list[Part]:
    inside = list(walk(step.steps))
    calls, messages = (sum(isinstance(each, kind) for each in inside) for kind in (ToolCall, Message))
    counts = [phrase("ui.calls", count=calls), phrase("ui.messages", count=messages)]
    return with_keys(worded("ui.sub-agent.work", counts=counts))
