"""A Markdown report of a step's findings, with the context needed to fix them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tracetui.analysis.sql_text import sql_of
from tracetui.locale import phrase, worded
from tracetui.model import Dialogue, Finding, Step, ToolCall, Value, walk_with_parents
from tracetui.model.outline import is_told, outcome_of, step_label
from tracetui.report.censor import Censor
from tracetui.report.document.chats import remark_of
from tracetui.report.document.markdown import remedy
from tracetui.report.markdown_text import code, fenced, plain

_STEPS_BEFORE, _STEPS_AFTER = 6, 2
_LONGEST_STEP = 400


def markdown_report(dialogue: Dialogue, step_id: str, findings: Sequence[Finding]) -> str:
    """The dialogue's own details are left out: they are where a customer's name and contacts are kept."""
    censor = Censor(dialogue)
    step, parents = next(pair for pair in walk_with_parents(dialogue.steps) if pair[0].id == step_id)
    title = ", ".join(dict.fromkeys(finding.rule for finding in findings)) or step_label(step)
    facts = {
        "file": Path(dialogue.source).name,
        "dialogue": dialogue.id,
        "format": dialogue.format,
        "agent": dialogue.agent,
        "model": dialogue.model,
        "inside": " › ".join(parent.agent or parent.name for parent in parents if isinstance(parent, ToolCall)),
    }
    blocks = [
        "# " + (worded("excerpt.in-tool", title=title, tool=code(step.name)) if isinstance(step, ToolCall) else title),
        "\n".join(f"- {phrase(f'excerpt.{name}')}: {code(censor.text(fact))}" for name, fact in facts.items() if fact),
        *(block for finding in findings for block in _finding(finding, censor)),
        *(_call(step, censor) if isinstance(step, ToolCall) else ()),
        f"## {worded('excerpt.around')}",
        fenced("\n".join(_context(dialogue.steps, (*parents, step), censor))),
    ]
    return "\n\n".join(blocks) + "\n"


def _finding(finding: Finding, censor: Censor) -> Iterator[str]:
    remark = remark_of(finding, censor)
    yield f"## {worded(f'rule-list.{finding.severity}').title()}: {finding.title} ({finding.rule})"
    yield plain(remark.message)
    if remark.evidence:
        yield "\n".join(f"- {plain(fact)}" for fact in remark.evidence)
    yield from remedy(remark)


def _call(call: ToolCall, censor: Censor) -> Iterator[str]:
    def shown(value: Value, language: str = "") -> str:
        return fenced(censor.excerpt(value), language or ("text" if isinstance(value, str) else "json"))

    sql = sql_of(call)
    yield f"## {worded('report.arguments')}"
    if sql is not None:
        yield shown(sql, "sql")
    if others := {name: value for name, value in call.arguments.items() if sql is None or value != sql}:
        yield shown(others)
    elif sql is None:
        absent = worded("excerpt.none" if call.arguments_recorded else "excerpt.not-recorded")
        yield shown(call.malformed) if call.malformed else absent
    if call.rewritten_sql:
        yield from (worded("excerpt.rewritten"), shown(call.rewritten_sql, "sql"))
    yield f"## {worded('report.result')}"
    yield outcome_of(call, shown)[1]


def _context(steps: Sequence[Step], path: Sequence[Step], censor: Censor, indent: str = "") -> Iterator[str]:
    told = [step for step in steps if step is path[0] or is_told(step)]
    here = next(index for index, step in enumerate(told) if step is path[0])
    for step in told[max(0, here - _STEPS_BEFORE) : here + _STEPS_AFTER + 1]:
        mark = ">" if step is path[-1] else " "
        yield f"{mark} {indent}{step_label(step)}: {censor.headline(step, _LONGEST_STEP)}"
        if step is path[0] and len(path) > 1:
            yield from _context(step.steps, path[1:], censor, indent + "    ")
