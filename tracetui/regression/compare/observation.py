"""What one run contributes to a comparison of two sets."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from tracetui.analysis.finding_causes import cause_label, cause_of
from tracetui.analysis.summary.cost import cost_of, spending_of, tokens_in
from tracetui.analysis.turns import opens_turn
from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue, Finding, LlmCall, Message, Severity, Step, ToolCall, walk
from tracetui.regression.judge.verdict import Verdict
from tracetui.text.masking import Masker

MEASURES = ("input-tokens", "output-tokens", "cost", "latency", "model-calls")

# What tells two differences of one kind apart. Their values change from run to run.
_NAMING = frozenset({"tool", "argument", "agent", "turn"})


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """Its texts are masked, but for the dialogue."""

    dialogue: Dialogue
    case: str
    passed: bool
    failures: dict[Hashable, str]
    """A message for each cause, like `findings`."""
    findings: dict[Hashable, str]
    measures: dict[str, float]
    """Those of `MEASURES` that were recorded."""
    calls: Counter[str]
    prompts: dict[str, str]
    """By agent."""


def observe(dialogue: Dialogue, verdict: Verdict, findings: tuple[Finding, ...]) -> Observation:
    masker, steps = Masker.of([dialogue]), list(walk(dialogue.steps))
    alarms = masker.record(tuple(finding for finding in findings if finding.severity is not Severity.NOTE))
    prompts = {
        step.agent: step.system_prompt for step in steps[::-1] if isinstance(step, LlmCall) and step.system_prompt
    }
    said = [step.text for step in steps if isinstance(step, Message) and step.role == "system"]
    return Observation(
        dialogue,
        verdict.case,
        verdict.passed,
        {(found.text.key, *_names_in(found.text)): found.message for found in verdict.masked([dialogue]).differences},
        {cause_of(finding): _label(finding) for finding in alarms},
        dict(_measures(dialogue, steps)),
        Counter(step.name for step in steps if isinstance(step, ToolCall)),
        {agent: masker.text(text) for agent, text in (prompts or dict.fromkeys([""], "".join(said[:1]))).items()},
    )


def _names_in(text: Phrase) -> Iterator[str]:
    for name, value in text.parameters:
        if isinstance(value, Phrase):
            yield from _names_in(value)
        elif name in _NAMING:
            yield str(value)


def _label(finding: Finding) -> str:
    label = cause_label(finding)
    return str(phrase("compare.finding-of-tool", cause=label, tool=finding.tool)) if finding.tool else label


def _measures(dialogue: Dialogue, steps: list[Step]) -> Iterator[tuple[str, float]]:
    if spending := spending_of(dialogue):
        tokens, cost = tokens_in(spending), cost_of(spending)
        yield from (("input-tokens", tokens.input), ("output-tokens", tokens.output))
        if cost.dollars is not None and not cost.unpriced:
            yield "cost", cost.dollars
    if waits := _waits(dialogue):
        yield "latency", sum(waits) / len(waits)
    if calls := sum(isinstance(step, LlmCall) for step in steps):
        yield "model-calls", calls


def _waits(dialogue: Dialogue) -> list[float]:
    """How long each turn took, which leaves out the time that the user took to reply."""
    turns: list[list[float]] = [[]]
    for step in dialogue.steps:
        if opens_turn(step):
            turns.append([])
        turns[-1] += (moment for each in walk([step]) for moment in (each.start, each.end) if moment)
    return [max(moments) - min(moments) for moments in turns[1:] if len(set(moments)) > 1]
