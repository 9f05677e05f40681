"""A dialogue, step by step."""

from collections.abc import Sequence

from tracetui.locale import phrase
from tracetui.model import Dialogue, Finding, LlmCall, Message, Step, ToolCall, as_text, one_line
from tracetui.model.outline import headline, is_machinery, outcome_of, step_label, whole_text
from tracetui.report.terminal import print_indented, say, styled
from tracetui.report.terminal.findings import print_findings
from tracetui.workspace.search.ids import short_step_id

_SHORT_WIDTH = 300
_ROLE_COLOURS = {"user": "cyan", "agent": "green", "operator": "magenta"}


def print_dialogue(dialogue: Dialogue, short_id: str, full: bool, findings: Sequence[Finding] = ()) -> None:
    say(f"{styled(short_id, 'yellow')} {styled(dialogue.title, bold=True)}")
    say(styled(" · ".join(filter(None, (dialogue.source, dialogue.format, dialogue.agent, dialogue.model))), dim=True))
    for gap in dialogue.gaps:
        print_indented(str(phrase("show.not-recorded", gap=gap)), "", "yellow")
    print_findings((each for each in findings if not each.step), "  ")
    print_steps(dialogue.steps, "  ", full, findings)
    say()


def print_steps(steps: Sequence[Step], indent: str, full: bool, findings: Sequence[Finding] = ()) -> None:
    id_width = max((len(short_step_id(step.id)) for step in steps if full or not is_machinery(step)), default=0)
    for step in steps:
        own = (finding for finding in findings if finding.step == step.id)
        if is_machinery(step) and not full:
            print_steps(step.steps, indent, full, findings)
            print_findings(own, indent)
            continue
        label = step_label(step)
        colour = _ROLE_COLOURS.get(step.role) if isinstance(step, Message) else "yellow"
        first, *rest = _text_of(step, full).replace("\r\n", "\n").split("\n")
        step_id = styled(short_step_id(step.id).ljust(id_width), dim=True)
        say(f"{indent}{step_id} {styled(label.ljust(8), colour)} {styled(first, dim=isinstance(step, LlmCall))}")
        inner = indent + " " * (id_width + 10)
        if rest:
            print_indented("\n".join(rest), inner)
        print_steps(step.steps, inner + styled("│ ", dim=True), full, findings)
        if isinstance(step, ToolCall):
            sign, outcome = outcome_of(step, as_text if full else lambda value: one_line(as_text(value), _SHORT_WIDTH))
            print_indented(f"{sign} {outcome}", inner, "red" if step.status == "error" else None, dim=True)
        print_findings(own, inner)


def _text_of(step: Step, full: bool) -> str:
    if isinstance(step, Message) and (full or step.role != "system"):
        return whole_text(step)
    replies = step.response if isinstance(step, LlmCall) and full else ()
    if reasoning := "\n".join(reply.reasoning for reply in replies).strip():
        return f"{headline(step, _SHORT_WIDTH)}\n{reasoning}"
    return headline(step, 100_000 if full else _SHORT_WIDTH)
