"""The caller's wait in a turn of a voice call."""

from collections.abc import Iterator

from tracetui.analysis.waits import wait_in
from tracetui.locale import phrase, worded
from tracetui.model.outline import duration_label
from tracetui.ui.drawing.lines import Line, Part, width_of
from tracetui.ui.state.step_nodes import StepNode, StepNodes

_INKS = {"speech": "user", "model": "agent", "tool": "number", "synthesis": "", "other": "muted"}
_BAR_CELLS = 20
_MOST_STEPS = 500


def wait_lines(nodes: StepNodes, node: StepNode, width: int) -> Iterator[Line]:
    inside = nodes.all[node.index + 1 : min(node.end, node.index + _MOST_STEPS)] if node.is_turn else ()
    if not (wait := wait_in(each.step for each in inside if each.caller is node.caller)):
        return
    timed = {name: seconds for name, seconds in wait.stages.items() if seconds is not None and seconds >= 0}
    whole = sum(timed.values()) or 1
    bar = [("━" * round(seconds / whole * _BAR_CELLS), _INKS[name]) for name, seconds in timed.items()]
    yield Line([(worded("ui.wait.waited") + " ", "muted"), (f"{duration_label(wait.seconds)} ", "bold"), *bar])
    labels = [(f"{phrase(f'ui.wait.{name}')} {duration_label(time)}", _INKS[name]) for name, time in timed.items()]
    if untimed := [phrase(f"ui.wait.{name}") for name in wait.stages if name not in timed]:
        labels.append((worded("ui.wait.untimed", stages=untimed), "muted"))
    row: list[Part] = []
    for label in labels:  # a stage stays on one line with its time
        if row and width_of([*row, label]) > width:
            yield Line(row[:-1])
            row = []
        row += [label, (" · ", "faint")]
    yield Line(row[:-1])
