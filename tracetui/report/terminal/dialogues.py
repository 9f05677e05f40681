"""A dialogue, step by step."""

from collections.abc import Sequence

from tracetui.model import Dialogue, LlmCall, Message, Step, ToolCall, as_text, one_line
from tracetui.model.outline import attachment_label, headline, is_machinery, label_of
from tracetui.report.terminal import print_indented, say, styled

_SHORT_WIDTH = 300
_ROLE_COLOURS = {"user": "cyan", "agent": "green", "operator": "magenta"}


def print_dialogue(dialogue: Dialogue, full: bool) -> None:
    say(styled(dialogue.title, bold=True))
    say(styled(" · ".join(filter(None, (dialogue.source, dialogue.format, dialogue.agent, dialogue.model))), dim=True))
    for gap in dialogue.gaps:
        print_indented(f"Not recorded: {gap}", "", "yellow")
    _print_steps(dialogue.steps, "  ", full)
    say()


def _print_steps(steps: Sequence[Step], indent: str, full: bool) -> None:
    for step in steps:
        if is_machinery(step) and not full:
            _print_steps(step.steps, indent, full)
            continue
        label = label_of(step)
        colour = _ROLE_COLOURS.get(label) if isinstance(step, Message) else "yellow"
        first, *rest = _text_of(step, full).replace("\r\n", "\n").split("\n")
        say(f"{indent}{styled(label.ljust(8), colour)} {styled(first, dim=isinstance(step, LlmCall))}")
        inner = indent + " " * 9
        if rest:
            print_indented("\n".join(rest), inner)
        _print_steps(step.steps, inner + styled("│ ", dim=True), full)
        if isinstance(step, ToolCall):
            print_indented(_outcome(step, full), inner, "red" if step.status == "error" else None, dim=True)


def _text_of(step: Step, full: bool) -> str:
    if isinstance(step, Message) and (full or step.role != "system"):
        return "\n".join(filter(None, (step.text.strip(), *map(attachment_label, step.attachments))))
    return headline(step, 100_000 if full else _SHORT_WIDTH)


def _outcome(call: ToolCall, full: bool) -> str:
    if call.status != "error" and (call.status == "unanswered" or not call.result_recorded):
        return "→ no result" if call.result_recorded else "→ result not recorded"
    text = as_text(call.error if call.result is None and call.error else call.result)
    return f"{'✖' if call.status == 'error' else '→'} {text if full else one_line(text, _SHORT_WIDTH)}"
