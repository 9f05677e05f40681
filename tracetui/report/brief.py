"""A dialogue or a prompt as compact, masked text for an assistant to read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tracetui.analysis.prompt_subject import lines_on
from tracetui.analysis.turns import Place, Turns
from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue, Finding, Message, Step, ToolCall, one_line, walk_with_parents
from tracetui.model.outline import is_told, label_of, outcome_of
from tracetui.report.censor import Censor
from tracetui.report.markdown_text import fenced
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.prompts import CheckedPrompt
from tracetui.workspace.search.ids import short_step_id

_TRANSCRIPT_BUDGET = 16_000
_WHOLE_PROMPT_UP_TO = 8_000
_SHORTEST_STEP, _LONGEST_STEP = 160, 1500
_MOST_FINDINGS = 20


@dataclass(frozen=True, slots=True)
class Brief:
    facts: str
    question: Phrase
    steps: dict[str, str]
    """What it shows of each step, by its short id."""
    lines: dict[int, str]
    """What it shows of the prompt, by the line's number."""
    tools: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.question}\n\n{self.facts}"


def dialogue_brief(listed: Listed, dialogue: Dialogue) -> Brief:
    summary, censor = listed.summary, Censor(dialogue)
    findings = sorted(summary.findings, key=lambda finding: finding.severity.rank)[:_MOST_FINDINGS]
    differences = summary.verdict.differences if summary.verdict else ()
    at_fault = [(each.step, each.tool) for each in findings] + [(each.step, "") for each in differences]
    steps = _steps(dialogue, censor, {step for step, _ in at_fault})
    lines = _prompt_lines(Turns(dialogue, listed.setup.config), at_fault, censor)
    verdicts = [phrase("brief.review", verdict=phrase(f"review.{each}")) for each in [summary.review.verdict] if each]
    verdicts += [phrase("brief.note", note=note.text) for note in summary.review.notes]
    if summary.verdict:
        verdicts += [phrase(f"brief.case-{summary.verdict.outcome}", case=summary.verdict.case)]
        verdicts += [each.text for each in differences]
    hidden = sum(map(is_told, (step for step, _ in walk_with_parents(dialogue.steps)))) - len(steps)
    transcript = [f"[{name}] {text}" for name, text in steps.items()]
    sections = {
        "transcript": fenced("\n".join(transcript + [str(phrase("brief.cut", count=hidden))] * (hidden > 0))),
        "findings": _findings(findings, censor),
        "verdict": "\n".join(f"- {censor.text(each)}" for each in verdicts),
        "gaps": "\n".join(f"- {gap}" for gap in dialogue.gaps),
        "prompt": _numbered(lines) if lines else str(phrase("brief.no-prompt")),
    }
    return Brief(_joined(sections), phrase("brief.dialogue-question"), steps, lines)


def prompt_brief(checked: CheckedPrompt, censor: Censor) -> Brief:
    lines, findings = _masked_lines(checked.prompt.text, censor), (each.finding for each in checked.remarks)
    sections = {"prompt": _numbered(lines), "tools": ", ".join(checked.tools), "findings": _findings(findings, censor)}
    return Brief(_joined(sections), phrase("brief.prompt-question"), {}, lines, tuple(checked.tools))


def _joined(sections: dict[str, str]) -> str:
    return "\n\n".join(f"## {phrase(f'brief.{name}')}\n\n{text}" for name, text in sections.items() if text)


def _findings(findings: Iterable[Finding], censor: Censor) -> str:
    return "\n".join(
        " ".join(("-", *[f"[{short_step_id(each.step)}]"] * bool(each.step), f"{each.severity.symbol} {each.title}."))
        + "".join(f"\n  {censor.text(part)}" for part in (each.message, *each.evidence[:4], each.advice) if part)
        for each in findings
    )


def _steps(dialogue: Dialogue, censor: Censor, at_fault: set[str]) -> dict[str, str]:
    """A long dialogue keeps its start, its end and what lies around each fault."""
    told = [(step, parents) for step, parents in walk_with_parents(dialogue.steps) if is_told(step)]
    centres = [0, len(told) - 1, *(at for at, (step, _) in enumerate(told) if step.id in at_fault)]
    nearest = sorted(range(len(told)), key=lambda at: min(abs(at - centre) for centre in centres))
    kept = sorted(nearest[: _TRANSCRIPT_BUDGET // _SHORTEST_STEP])
    width = min(_LONGEST_STEP, max(_SHORTEST_STEP, _TRANSCRIPT_BUDGET // max(1, len(kept))))
    return {
        short_step_id(step.id): "  " * sum(isinstance(each, ToolCall) for each in parents)
        + _step(step, censor, _LONGEST_STEP if step.id in at_fault else width)
        for step, parents in (told[at] for at in kept)
    }


def _step(step: Step, censor: Censor, width: int) -> str:
    """It is masked whole and then cut, since half a secret would not be known for one."""
    said = censor.text(step.text) if isinstance(step, Message) and step.text else censor.headline(step, width)
    outcome = outcome_of(step, lambda value: one_line(censor.value(value), width)) if isinstance(step, ToolCall) else ()
    return " ".join((f"{label_of(step)}: {one_line(said, width)}", *outcome))


def _prompt_lines(turns: Turns, at_fault: list[tuple[str, str]], censor: Censor) -> dict[int, str]:
    """The prompt in force at the worst fault: whole if it is short, or else the lines about what happened."""
    places: list[tuple[Place[Any], str]] = [
        (turns.places[step], tool) for step, tool in at_fault if step in turns.places
    ]
    places += [(place, place.step.name) for place in turns.all(ToolCall)]
    places += [(place, "") for place in turns.all(Message) if place.step.role == "agent"]
    if not (prompt := next((place.setup.prompt for place, _ in places if place.setup.prompt), None)):
        return {}
    lines = _masked_lines(prompt.text, censor)
    if len(prompt.text) <= _WHOLE_PROMPT_UP_TO:
        return lines
    kept: dict[int, str] = {}
    for number in (number for place, tool in places[:50] for number in lines_on(prompt, place, tool)):
        if number in lines and sum(map(len, kept.values())) < _WHOLE_PROMPT_UP_TO:
            kept[number] = one_line(lines[number], _LONGEST_STEP)
    return dict(sorted(kept.items())) or {number: one_line(lines[number], 400) for number in list(lines)[:20]}


def _masked_lines(prompt: str, censor: Censor) -> dict[int, str]:
    lines = censor.text(prompt.replace("\r", "")).split("\n")
    return {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}


def _numbered(lines: dict[int, str]) -> str:
    return fenced("\n".join(f"{number}| {line}" for number, line in lines.items()))
