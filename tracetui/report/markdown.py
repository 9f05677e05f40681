"""A Markdown report of a step's findings, with the context needed to fix them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import worded
from tracetui.model import Dialogue, Finding, Step, ToolCall, Value, as_text, walk_with_parents
from tracetui.model.outline import headline, is_machinery, is_prompt, step_label
from tracetui.report.markdown_text import code, fenced, plain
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
    title = ", ".join(dict.fromkeys(finding.rule for finding in findings)) or step_label(step)
    facts = {
        worded("excerpt.file"): Path(dialogue.source).name,
        worded("excerpt.dialogue"): dialogue.id,
        worded("excerpt.format"): dialogue.format,
        worded("excerpt.agent"): dialogue.agent,
        worded("excerpt.model"): dialogue.model,
        worded("excerpt.inside"): " › ".join(
            parent.agent or parent.name for parent in parents if isinstance(parent, ToolCall)
        ),
    }
    blocks = [
        "# " + (worded("excerpt.in-tool", title=title, tool=code(step.name)) if isinstance(step, ToolCall) else title),
        "\n".join(f"- {name}: {code(mask_contacts(masker.text(fact)))}" for name, fact in facts.items() if fact),
        *(block for finding in findings for block in _finding(finding)),
        *(_call(step) if isinstance(step, ToolCall) else ()),
        f"## {worded('excerpt.around')}",
        _fenced("\n".join(_context(steps, (*parents, step)))),
    ]
    report = "\n\n".join(blocks) + "\n"
    for contact in find_contacts(dialogue.meta):
        report = report.replace(contact, MASK)
    return report


def _finding(finding: Finding) -> Iterator[str]:
    yield f"## {worded(f'rule-list.{finding.severity}').title()}: {finding.title} ({finding.rule})"
    yield plain(str(finding.message))
    if finding.evidence:
        yield "\n".join(f"- {plain(str(fact))}" for fact in finding.evidence)
    if finding.advice:
        yield f"**{worded('report.advice')}** {plain(str(finding.advice))}"
    if finding.repair:
        yield from (f"**{worded('report.repair')}**", _fenced(finding.repair, "sql"))


def _call(call: ToolCall) -> Iterator[str]:
    sql = sql_of(call)
    yield f"## {worded('report.arguments')}"
    if sql is not None:
        yield _fenced(sql, "sql")
    if others := {name: value for name, value in call.arguments.items() if sql is None or value != sql}:
        yield _fenced(others)
    elif sql is None:
        yield _fenced(call.malformed) if call.malformed else _absent(call.arguments_recorded)
    if call.rewritten_sql:
        yield from (worded("excerpt.rewritten"), _fenced(call.rewritten_sql, "sql"))
    yield f"## {worded('report.result')}"
    if call.result is None and not call.error:
        yield _absent(call.result_recorded)
    else:
        yield _fenced(call.error if call.result is None else call.result)


def _absent(is_recorded: bool) -> str:
    return worded("excerpt.none" if is_recorded else "excerpt.not-recorded")


def _context(steps: Sequence[Step], path: Sequence[Step], indent: str = "") -> Iterator[str]:
    told = [step for step in steps if step is path[0] or not (is_machinery(step) or is_prompt(step))]
    here = next(index for index, step in enumerate(told) if step is path[0])
    for step in told[max(0, here - _STEPS_BEFORE) : here + _STEPS_AFTER + 1]:
        mark = ">" if step is path[-1] else " "
        yield f"{mark} {indent}{step_label(step)}: {headline(step, _LONGEST_STEP)}"
        if step is path[0] and len(path) > 1:
            yield from _context(step.steps, path[1:], indent + "    ")


def _fenced(value: Value, language: str = "") -> str:
    text = as_text(value, indent=2)
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:_LONGEST_VALUE]}\n{worded('report.more-text', count=len(text) - _LONGEST_VALUE)}"
    return fenced(text, language or ("text" if isinstance(value, str) else "json"))
