"""A dialogue's details and totals."""

from collections.abc import Iterator, Sequence

from tracetui.locale import numeral, worded
from tracetui.model import LlmCall, Message, Step, ToolCall, Value, walk
from tracetui.model.outline import duration_label
from tracetui.ui.detail.findings import unread_lines
from tracetui.ui.detail.model_call import tool_lines
from tracetui.ui.detail.steps import attachment_lines
from tracetui.ui.drawing.code import text_lines
from tracetui.ui.drawing.lines import BLANK, Line, paragraph
from tracetui.ui.drawing.times import date_label
from tracetui.ui.drawing.values import INDENT, fact_lines, field_lines, section
from tracetui.ui.state.open_dialogue import OpenDialogue


def info_lines(opened: OpenDialogue, root: Step | None, prompt: str, width: int) -> Iterator[Line]:
    """Of the whole dialogue, or of the sub-agent that `root` started."""
    dialogue, listed = opened.dialogue, opened.listed
    steps = root.steps if root else dialogue.steps
    yield BLANK
    if root is None:
        facts = {"id": dialogue.id, "format": dialogue.format, "agent": dialogue.agent, "model": dialogue.model}
        facts["file"] = "\n".join(dict.fromkeys(place.path for place in listed.summary.places))
        facts |= {"config": str(listed.setup.config.path or ""), "later-export": listed.replaced_by}
        yield from fact_lines(facts, width)
    yield from fact_lines(_totals(steps), width)
    yield from unread_lines(listed)
    yield from gap_lines(dialogue.gaps)
    if meta := (dialogue.meta if root is None else root.agent_meta if isinstance(root, ToolCall) else {}):
        yield from section(worded("ui.details"))
        yield from field_lines(meta, width)
    if root is None:
        yield from attachment_lines(dialogue.attachments)
    yield from section(worded("ui.prompt"), "" if prompt else worded("ui.info.no-prompt"))
    if prompt:
        yield from text_lines(prompt.strip(), INDENT)
    if root is None and dialogue.tools:
        yield from tool_lines(dialogue.tools, {step.name for step in walk(steps) if isinstance(step, ToolCall)})


def gap_lines(gaps: Sequence[str]) -> Iterator[Line]:
    if gaps:
        yield from section(worded("ui.info.gaps"))
    for gap in gaps:
        yield from paragraph(gap, "warning", INDENT)


def _totals(steps: Sequence[Step]) -> dict[str, Value]:
    every = list(walk(steps))
    calls = [step for step in every if isinstance(step, ToolCall)]
    llm_calls = [step for step in every if isinstance(step, LlmCall)]
    failed = sum(call.status == "error" for call in calls)
    totals = {
        "messages": numeral(sum(isinstance(step, Message) and step.role != "system" for step in steps)),
        "calls": worded("ui.info.calls", calls=len(calls), failed=failed) if failed else numeral(len(calls)),
    }
    if llm_calls:
        totals["model-calls"] = numeral(len(llm_calls))
    sent = sum(call.input_tokens or 0 for call in llm_calls)
    written = sum(call.output_tokens or 0 for call in llm_calls)
    if sent or written:
        totals["tokens"] = worded("ui.info.tokens", count=sent + written, sent=sent, written=written)
    if moments := [moment for step in every for moment in (step.start, step.end) if moment is not None]:
        totals |= {"started": date_label(min(moments)), "lasted": duration_label(max(moments) - min(moments))}
    return totals
