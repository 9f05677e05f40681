"""`tracetui diff`: align two dialogues."""

import shutil
from itertools import groupby
from pathlib import Path

import click

from tracetui.cli.messages import report_problems, tell
from tracetui.cli.options import json_option
from tracetui.locale import phrase, worded
from tracetui.model import Dialogue, Step, ToolCall
from tracetui.model.files import InputError
from tracetui.model.outline import headline, label_of
from tracetui.regression.casefile.parse import is_case_file
from tracetui.regression.compare.align import Row, align, first_divergence, masked_row
from tracetui.regression.compare.reference import as_a_case_keeps_it, reference_dialogue
from tracetui.report.json_lines import print_json
from tracetui.report.terminal import fitted, say, styled
from tracetui.text.masking import Masker
from tracetui.workspace.batch import in_path_order, read_all
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.search.ids import dialogue_named
from tracetui.workspace.suites.cases import load_suite

CONTEXT = 2
_LONGEST_SUMMARY = 200
_MARKS = {"same": (" ", None), "changed": ("≠", "yellow"), "left": ("<", "red"), "right": (">", "green")}
_TRACE = click.Path(readable=False, path_type=Path)


@click.command("diff")
@click.argument("a", type=_TRACE)
@click.argument("b", type=_TRACE)
@click.option("--all", "show_all", is_flag=True, help="Show the steps that are the same too.")
@click.option("--left", metavar="ID", help="Which dialogue of A to take, if it holds several.")
@click.option("--right", metavar="ID", help="Which dialogue of B to take.")
@json_option
def command(a: Path, b: Path, show_all: bool, left: str | None, right: str | None, as_json: bool) -> int:
    """Align two dialogues side by side, or a run and its case.

    The output starts just before the first divergence. Exits with 1 if the dialogues differ.
    """
    (first, a_is_damaged), (second, b_is_damaged) = _dialogue(a, left, "--left"), _dialogue(b, right, "--right")
    masker = Masker.of([first, second])
    if is_case_file(a) or is_case_file(b):
        first, second = as_a_case_keeps_it(first), as_a_case_keeps_it(second)
    rows = [masked_row(row, masker) for row in align(first, second)]
    divergence = first_divergence(rows)
    if as_json:
        for row in rows:
            sides = {"left": _record(row.left), "right": _record(row.right)}
            print_json({"state": row.state, "depth": row.depth, **sides, "differences": row.differences})
    elif divergence is not None or show_all:
        _print_rows(rows, divergence, (str(a), str(b)), show_all)
    differing = sum(row.state != "same" for row in rows)
    tell(phrase("diff.rows-differ", differing=differing, count=len(rows)) if differing else worded("diff.same"))
    return 2 if a_is_damaged or b_is_damaged else int(bool(differing))


def _dialogue(path: Path, wanted: str | None, option: str) -> tuple[Dialogue, bool]:
    if is_case_file(path):
        return _verified_run(path), False
    snapshot = read_all([path])
    is_damaged, found = report_problems(snapshot.left_out(needs_content=True)), snapshot.current
    if not found and is_damaged:
        click.get_current_context().exit(2)
    if not found or (wanted is None and len(found) > 1):
        ids = ", ".join(each.id for each in in_path_order(snapshot)[:10]) + (", …" if len(found) > 10 else "")
        key = "diff.pick-dialogue" if found else "diff.no-dialogue"
        raise InputError(phrase(key, path=str(path), count=len(found), option=option, ids=ids))
    listed = found[0] if wanted is None else dialogue_named(found, wanted)
    return Loader().load(listed.summary, listed.id), is_damaged


def _verified_run(path: Path) -> Dialogue:
    suite, problems = load_suite([path])
    if problems:
        raise InputError(str(problems[0]))
    if not suite.cases[0].reference:
        raise InputError(phrase("diff.no-reference", path=str(path)))
    return reference_dialogue(suite.cases[0])


def _record(step: Step | None) -> dict[str, str] | None:
    return None if step is None else {"id": step.id, "kind": step.kind, "summary": _summary(step)}


def _summary(step: Step) -> str:
    text = headline(step, _LONGEST_SUMMARY)
    if isinstance(step, ToolCall):
        return text if step.status == "ok" else f"{text} [{step.status}]"
    return f"{label_of(step)}: {text}"


def _print_rows(rows: list[Row], divergence: int | None, names: tuple[str, str], show_all: bool) -> None:
    width = max(20, (shutil.get_terminal_size((120, 24)).columns - 6) // 2)
    left, right = (name if len(name) <= width else "…" + name[1 - width :] for name in names)
    say(styled(f"  {fitted(left, width)}   {right}", bold=True))

    def is_skipped(number: int) -> bool:
        near = rows[max(0, number - CONTEXT) : number + CONTEXT + 1]
        return not show_all and all(row.state == "same" for row in near)

    for skips, numbers in groupby(range(len(rows)), is_skipped):
        if skips:
            say(styled(f"  ⋯ {phrase('diff.equal-rows', count=len(list(numbers)))}", dim=True))
            continue
        for number in numbers:
            row, pointer = rows[number], "▶" if number == divergence else " "
            mark, colour = _MARKS[row.state]
            left, right = ("  " * row.depth + _summary(step) if step else "" for step in (row.left, row.right))
            say(styled(f"{pointer} {fitted(left, width)} {mark} {fitted(right, width)}".rstrip(), colour))
            for difference in row.differences:
                say(styled(f"    {'  ' * row.depth}{difference}", dim=True))
