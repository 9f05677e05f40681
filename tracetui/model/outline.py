"""A step in a few words, for the tree and for printed outlines."""

from collections.abc import Callable

from tracetui.locale import phrase, worded
from tracetui.model.chat import Attachment
from tracetui.model.steps import AgentRun, Event, Guardrail, Handoff, LlmCall, Message, Speech, Step, ToolCall
from tracetui.model.text import Value, as_text, one_line

GUARDRAIL_OUTCOMES = {
    True: phrase("ui.guardrail.tripped"),
    False: phrase("ui.guardrail.passed"),
    None: phrase("ui.guardrail.unknown"),
}


def is_machinery(step: Step) -> bool:
    """Whether it is hidden until asked for, so that a dialogue reads as a conversation first."""
    if isinstance(step, LlmCall):
        return not step.error
    return isinstance(step, Speech) or (isinstance(step, Event) and step.topic == "plumbing")


def is_prompt(step: Step | None) -> bool:
    return isinstance(step, Message) and step.role == "system"


def is_told(step: Step) -> bool:
    """Whether it belongs in an account of the conversation."""
    return not (is_machinery(step) or is_prompt(step))


def whole_text(message: Message) -> str:
    return "\n".join(filter(None, (message.text.strip(), *map(attachment_label, message.attachments))))


def outcome_of(call: ToolCall, shown: Callable[[Value], str]) -> tuple[str, str]:
    """A sign, and its result or error as `shown` words it, or else why there is neither."""
    if call.status == "error":
        return "✖", shown(call.error if call.result is None else call.result)
    if call.status == "unanswered" or not call.result_recorded:
        return "→", worded("ui.call.no-result" if call.result_recorded else "show.result-not-recorded")
    return "→", shown(call.result)


def label_of(step: Step) -> str:
    match step:
        case Message():
            return step.role
        case Speech():
            return step.direction
        case Event():
            return "span" if step.topic == "plumbing" else step.topic
    return {"tool": "call", "llm": "model", "agent": "run", "guardrail": "guard"}.get(step.kind, step.kind)


def step_label(step: Step) -> str:
    """`label_of`, in the user's language."""
    return worded(f"ui.step.{label_of(step)}")


def headline(step: Step, width: int) -> str:
    match step:
        case Message():
            text = " ".join((*map(attachment_label, step.attachments), step.text[: width * 4]))
        case ToolCall():
            arguments = _arguments(step.arguments, width) if step.arguments_recorded else "…"
            text = f"{step.name}({step.malformed or arguments})" + (f" → {step.agent}" if step.agent else "")
        case LlmCall():
            text = " · ".join(
                filter(None, (step.model or step_label(step), step.agent, tokens_label(step), step.error))
            )
        case Handoff():
            passed = f" ({_arguments(step.arguments, width)})" if step.arguments else ""
            text = f"{step.source} → {step.target}{passed}"
        case Guardrail():
            text = f"{step.name}: {GUARDRAIL_OUTCOMES[step.triggered]}"
        case Speech():
            text = step.text or worded("ui.speech.nothing")
            text = worded("ui.speech.cut", text=text) if step.interrupted else text
        case AgentRun():
            text = step.name
        case Event():
            text = step.text
        case _:
            text = step.kind
    return one_line(text, width)


def tokens_label(call: LlmCall) -> str:
    if call.input_tokens is None and call.output_tokens is None:
        return ""
    return worded("ui.tokens", sent=call.input_tokens or 0, written=call.output_tokens or 0)


def attachment_label(attachment: Attachment) -> str:
    size = "" if attachment.size is None else size_label(attachment.size)
    return f"[{', '.join(filter(None, (attachment.type, attachment.name, size)))}]"


def size_label(size: int) -> str:
    if size < 1000:
        return worded("ui.size.bytes", count=size)
    return worded("ui.size.kb", size=size / 1e3) if size < 1e6 else worded("ui.size.mb", size=size / 1e6)


def duration_label(seconds: float) -> str:
    if seconds < 1:
        return worded("ui.time.ms", time=seconds * 1000)
    if seconds < 120:
        return worded("ui.time.s", time=seconds)
    return worded("ui.time.min", time=seconds / 60) if seconds < 7200 else worded("ui.time.h", time=seconds / 3600)


def _arguments(arguments: dict[str, Value], width: int) -> str:
    return ", ".join(f"{name}={as_text(value)[:width]}" for name, value in arguments.items())
