"""Which lines of a prompt are about what happens at a step."""

from collections import Counter

from tracetui.analysis.prompts import Prompt
from tracetui.analysis.turns import Place
from tracetui.model import Message, Step, ToolCall, scalars
from tracetui.text.requests import stems_of
from tracetui.text.words import wording

# It stands in every line with a price, whatever the price is of.
_COSTS = wording("COSTS", r"\b{}\w*")
_MOST_LINES = 12
_SHORTEST_STEM = 3


def lines_on(prompt: Prompt, place: Place[Step], tool: str = "") -> list[int]:
    """Those about the tool, and those that share a rare word with the step or with the request behind it."""
    step = place.step
    said = [place.turn.asked]
    if isinstance(step, ToolCall):
        said += map(str, scalars(step.arguments))
    elif isinstance(step, Message) and step.role != "system":
        said.append(step.text)
    wanted = {
        word
        for word in stems_of(_COSTS.sub("", " ".join(said)[:5000]))
        if len(word) >= _SHORTEST_STEM and word.isalpha()
    }
    shared = {number: stems_of(line) & wanted for number, line in enumerate(prompt.text.split("\n"), 1)}
    spread = Counter(word for found in shared.values() for word in found)
    # A word that stands all over the prompt says nothing about one line.
    most = max(3, len(shared) // 15)
    weights = {n: sum(1 / spread[word] for word in found if spread[word] <= most) for n, found in shared.items()}
    best = sorted((number for number in weights if weights[number]), key=lambda number: -weights[number])
    sub_agent = step.agent if isinstance(step, ToolCall) else ""
    return sorted({*best[:_MOST_LINES], *(prompt.lines_about(tool, sub_agent) if tool else ())})
