"""The prompt in force at a step, with its faults, and the lines on that step's subject marked."""

from collections.abc import Collection, Iterator, Sequence

from tracetui.analysis.prompt_subject import lines_on
from tracetui.analysis.prompts import Prompt
from tracetui.analysis.turns import Turns, prompt_at
from tracetui.locale import worded
from tracetui.model import Finding, ToolCall
from tracetui.ui.detail.findings import finding_lines
from tracetui.ui.drawing.lines import BLANK, Line, line, split_lines, with_keys
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.step_nodes import StepNode


def prompt_for(opened: OpenDialogue, node: StepNode) -> tuple[Prompt | None, str, list[int]]:
    """With the tool that the step is about, and the lines to mark."""
    step, turns = node.step, Turns(opened.dialogue, opened.listed.setup.config)
    own_tool = step.name if isinstance(step, ToolCall) else ""
    tool = next((finding.tool for finding in (*node.findings, *node.inner_findings) if finding.tool), own_tool)
    tool = own_tool if own_tool and not node.findings else tool
    prompt = prompt_at(turns, step.id)
    return prompt, tool, lines_on(prompt, turns.places[step.id], tool) if prompt else []


def prompt_lines(
    prompt: Prompt | None, tool: str, marked: Collection[int], faults: Sequence[Finding]
) -> Iterator[Line]:
    """It opens at the first marked line."""
    if not prompt:
        yield BLANK
        yield Line(with_keys(worded("ui.prompt.none"), ""))
        return
    yield from (*finding_lines(faults), BLANK) if faults else ()
    if tool and not prompt.lines_about(tool):
        yield line((worded("ui.prompt.no-mention", tool=tool), "warning"))
    for number, text in enumerate(split_lines(prompt.text), 1):
        is_marked = number in marked
        gutter = (f"{number:>4} {'▶' if is_marked else ' '} ", "warning" if is_marked else "faint")
        yield Line((gutter, (text, "warning bold" if is_marked else "")), anchor=is_marked)
