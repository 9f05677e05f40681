"""`tracetui show`: print the dialogues."""

import dataclasses
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import click

from tracetui.cli.output import (
    config_option,
    json_option,
    paths_argument,
    print_indented,
    print_json,
    report_problems,
    say,
    styled,
)
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.model import Dialogue, LlmCall, Message, Step, ToolCall, Value, as_text, one_line
from tracetui.model.outline import attachment_label, headline, is_machinery, label_of
from tracetui.workspace.batch import load_each
from tracetui.workspace.problem import Problem

_SHORT_WIDTH = 300
_ROLE_COLOURS = {"user": "cyan", "agent": "green", "operator": "magenta"}


@click.command("show")
@paths_argument
@click.option("--full", is_flag=True, help="Print model and speech steps too, and cut no prompt or result short.")
@config_option
@json_option
def command(paths: tuple[Path, ...], full: bool, config: Path | None, as_json: bool) -> None:
    """Print the dialogues in files and folders."""
    snapshot = read_paths(paths, config, with_rules=False)
    vanished = []
    for loaded in load_each(snapshot):
        if isinstance(loaded, Problem):
            vanished.append(loaded)
        elif as_json:
            print_json({**_record(loaded[1]), "title": loaded[1].title})
        else:
            _print_dialogue(loaded[1], full)
    if report_left_out(snapshot, needs_content=False) | report_problems(vanished):
        click.get_current_context().exit(2)


def _record(value: Value) -> Value:
    if isinstance(value, tuple):
        return [_record(item) for item in value]
    if not dataclasses.is_dataclass(value):
        return value
    # What is kept out of a repr stays out of a report: raw records and attachment links may hold access tokens.
    record = {field.name: _record(getattr(value, field.name)) for field in dataclasses.fields(value) if field.repr}
    if not isinstance(value, Step):
        return record
    for name in ("start", "end"):
        if (seconds := record.pop(name)) is not None:
            record[name] = (
                datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")
            )
    return {"id": value.id, "kind": value.kind, **record}


def _print_dialogue(dialogue: Dialogue, full: bool) -> None:
    say(styled(dialogue.title, bold=True))
    say(styled(" · ".join(filter(None, (dialogue.source, dialogue.format, dialogue.agent, dialogue.model))), dim=True))
    for gap in dialogue.gaps:
        print_indented(f"Not recorded: {gap}", "", "yellow")
    _print_steps(dialogue.steps, "  ", full)
    say()


def _print_steps(steps: Sequence[Step], indent: str, full: bool) -> None:
    for step in steps:
        if is_machinery(step) and not full:
            _print_steps(step.steps, indent, full)
            continue
        label = label_of(step)
        colour = _ROLE_COLOURS.get(label) if isinstance(step, Message) else "yellow"
        first, *rest = _text_of(step, full).replace("\r\n", "\n").split("\n")
        say(f"{indent}{styled(label.ljust(8), colour)} {styled(first, dim=isinstance(step, LlmCall))}")
        inner = indent + " " * 9
        if rest:
            print_indented("\n".join(rest), inner)
        _print_steps(step.steps, inner + styled("│ ", dim=True), full)
        if isinstance(step, ToolCall):
            print_indented(_outcome(step, full), inner, "red" if step.status == "error" else None, dim=True)


def _text_of(step: Step, full: bool) -> str:
    if isinstance(step, Message) and (full or step.role != "system"):
        return "\n".join(filter(None, (step.text.strip(), *map(attachment_label, step.attachments))))
    return headline(step, 100_000 if full else _SHORT_WIDTH)


def _outcome(call: ToolCall, full: bool) -> str:
    if call.status != "error" and (call.status == "unanswered" or not call.result_recorded):
        return "→ no result" if call.result_recorded else "→ result not recorded"
    text = as_text(call.error if call.result is None and call.error else call.result)
    return f"{'✖' if call.status == 'error' else '→'} {text if full else one_line(text, _SHORT_WIDTH)}"
