"""A Markdown report of a step's findings, with the context needed to fix them."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tracetui.analysis.sql_text import sql_of
from tracetui.model import Dialogue, Finding, Step, ToolCall, Value, as_text, walk_with_parents
from tracetui.model.outline import headline, is_machinery, is_prompt, label_of
from tracetui.text.masking import MASK, Masker
from tracetui.text.masking.contacts import find_contacts, mask_contacts

_STEPS_BEFORE, _STEPS_AFTER = 6, 2
_LONGEST_VALUE = 3000
_LONGEST_STEP = 400


def markdown_report(dialogue: Dialogue, step_id: str, findings: Sequence[Finding]) -> str:
    """The dialogue's own details are left out: they are where a customer's name and contacts are kept."""
    masker = Masker.of([dialogue])
    findings = masker.record(tuple(findings))
    # Before anything is cut short or escaped, which would hide a secret from the masker.
    steps = masker.record(dialogue.steps)
    step, parents = next(pair for pair in walk_with_parents(steps) if pair[0].id == step_id)
    title = ", ".join(dict.fromkeys(finding.rule for finding in findings)) or label_of(step)
    facts = {
        "File": Path(dialogue.source).name,
        "Dialogue": dialogue.id,
        "Format": dialogue.format,
        "Agent": dialogue.agent,
        "Model": dialogue.model,
        "Inside": " › ".join(parent.agent or parent.name for parent in parents if isinstance(parent, ToolCall)),
    }
    blocks = [
        f"# {title}" + (f" in {_code(step.name)}" if isinstance(step, ToolCall) else ""),
        "\n".join(f"- {name}: {_code(mask_contacts(masker.text(fact)))}" for name, fact in facts.items() if fact),
        *(block for finding in findings for block in _finding(finding)),
        *(_call(step) if isinstance(step, ToolCall) else ()),
        "## Around it",
        _fenced("\n".join(_context(steps, (*parents, step)))),
    ]
    report = "\n\n".join(blocks) + "\n"
    for contact in find_contacts(dialogue.meta):
        report = report.replace(contact, MASK)
    return report


def _finding(finding: Finding) -> Iterator[str]:
    yield f"## {finding.severity.title()}: {finding.title} ({finding.rule})"
    yield _plain(str(finding.message))
    if finding.evidence:
        yield "\n".join(f"- {_plain(str(fact))}" for fact in finding.evidence)
    if finding.advice:
        yield f"**What to change:** {_plain(str(finding.advice))}"
    if finding.repair:
        yield from ("**A repair that was run:**", _fenced(finding.repair, "sql"))


def _call(call: ToolCall) -> Iterator[str]:
    sql = sql_of(call)
    yield "## Arguments"
    if sql is not None:
        yield _fenced(sql, "sql")
    if others := {name: value for name, value in call.arguments.items() if sql is None or value != sql}:
        yield _fenced(others)
    elif sql is None:
        yield _fenced(call.malformed) if call.malformed else "None." if call.arguments_recorded else "Not recorded."
    if call.rewritten_sql:
        yield from ("Rewritten by the platform:", _fenced(call.rewritten_sql, "sql"))
    yield "## Result"
    if call.result is None and not call.error:
        yield "None." if call.result_recorded else "Not recorded."
    else:
        yield _fenced(call.error if call.result is None else call.result)


def _context(steps: Sequence[Step], path: Sequence[Step], indent: str = "") -> Iterator[str]:
    told = [step for step in steps if step is path[0] or not (is_machinery(step) or is_prompt(step))]
    here = next(index for index, step in enumerate(told) if step is path[0])
    for step in told[max(0, here - _STEPS_BEFORE) : here + _STEPS_AFTER + 1]:
        mark = ">" if step is path[-1] else " "
        yield f"{mark} {indent}{label_of(step)}: {headline(step, _LONGEST_STEP)}"
        if step is path[0] and len(path) > 1:
            yield from _context(step.steps, path[1:], indent + "    ")


def _plain(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&|~#]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.splitlines()))


def _code(text: str) -> str:
    ticks = _longer_than_any_in(text, 1)
    gap = " " * (len(ticks) > 1)
    return f"{ticks}{gap}{' '.join(text.splitlines())}{gap}{ticks}"


def _fenced(value: Value, language: str = "") -> str:
    text = as_text(value, indent=2)
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:_LONGEST_VALUE]}\n… and {len(text) - _LONGEST_VALUE:,} more characters"
    fence = _longer_than_any_in(text, 3)
    return f"{fence}{language or ('text' if isinstance(value, str) else 'json')}\n{text}\n{fence}"


def _longer_than_any_in(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
