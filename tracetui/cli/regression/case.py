"""`tracetui case`: derive a case from verified runs."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from tracetui.cli.messages import report_problems, tell, warn
from tracetui.cli.options import config_option, confirm_replacing, force_option
from tracetui.locale import phrase, worded
from tracetui.model import Config
from tracetui.model.files import InputError, save_file
from tracetui.regression.casefile.eval_set import eval_set_text
from tracetui.regression.casefile.parse import id_from_name, is_case_file
from tracetui.regression.derive.draft import Draft, changes, draft_case
from tracetui.report.terminal import say, styled
from tracetui.workspace.batch import read_all
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.search.ids import dialogue_named
from tracetui.workspace.suites.cases import is_eval_set, load_suite
from tracetui.workspace.suites.runs import read_runs

_MOST_ITEMS_SHOWN = 40
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command("case")
@click.argument("traces", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="NAME.case.yaml, or NAME.evalset.json for an ADK eval set. Without it, the case is printed.",
)
@click.option(
    "--dialogue", "wanted", metavar="ID", multiple=True, help="Which dialogue to take from a file of several."
)
@click.option("--says", metavar="FACT", multiple=True, help="A word, name or figure that the answer must give.")
@click.option("--no-variants", is_flag=True, help="Propose no failure variants.")
@force_option
@config_option
def command(
    traces: tuple[Path, ...],
    output: Path | None,
    wanted: tuple[str, ...],
    says: tuple[str, ...],
    no_variants: bool,
    force: bool,
    config: Path | None,
) -> None:
    """Derive a regression case from verified runs.

    Given several good runs, the case keeps what they share. Given case files, it exports them as an ADK eval set.
    """
    if output and not (is_case_file(output) or is_eval_set(output)):
        raise click.UsageError(worded("derive.bad-output"))
    if output and output.exists() and any(map(output.samefile, traces)):
        raise click.UsageError(worded("derive.output-is-input", path=str(output)))
    if any(map(is_case_file, traces)):
        if not (output and is_eval_set(output) and all(map(is_case_file, traces))):
            raise click.UsageError(worded("derive.mixed-inputs"))
        _export(traces, output, force)
        return
    draft = _with_facts(_draft(traces, wanted, config_for(traces[0], config)), says)
    if no_variants:
        draft = replace(draft, case=replace(draft.case, variants=()))
    if output is None:
        say(draft.text(Path(draft.file_name)).rstrip("\n"))
    elif is_eval_set(output):
        _write(output, eval_set_text([draft.case], id_from_name(output)), force)
    elif _write(output, draft.text(output), force):
        items = draft.items()
        for item in items[:_MOST_ITEMS_SHOWN]:
            tell(f"{'  ' * (item.depth + 1)}{item.label}")
        if len(items) > _MOST_ITEMS_SHOWN:
            tell(f"  {phrase('derive.more', count=len(items) - _MOST_ITEMS_SHOWN)}")


def _draft(traces: tuple[Path, ...], wanted: tuple[str, ...], config: Config) -> Draft:
    recorded = read_runs(traces)
    if report_problems([*recorded.strangers, *recorded.problems]):
        click.get_current_context().exit(2)
    dialogues = recorded.runs
    if not dialogues:
        raise InputError(phrase("derive.no-dialogue", path=str(traces[0])))
    if wanted:
        # Trials may share their producer's id, and then it names them all.
        others = [name for name in wanted if all(name != each.id for each in dialogues)]
        indexed = read_all(traces).dialogues if others else ()
        found = {name: dialogue_named(indexed, name) for name in others}
        named = {(listed.summary.path, listed.id): name for name, listed in found.items()}
        if strays := named.keys() - {(each.source, each.id) for each in dialogues}:
            raise InputError(phrase("derive.not-a-run", name=named[min(strays)], path=min(strays)[0]))
        dialogues = [each for each in dialogues if each.id in wanted or (each.source, each.id) in named]
    elif len({(each.source, each.title) for each in dialogues}) > len({each.source for each in dialogues}):
        ids = ", ".join(each.id for each in dialogues[:10]) + (", …" if len(dialogues) > 10 else "")
        raise InputError(phrase("derive.pick-dialogue", ids=ids))
    return draft_case(dialogues, config)


def _with_facts(draft: Draft, facts: tuple[str, ...]) -> Draft:
    for warning in draft.warnings:
        warn(warning)
    draft = draft.saying(facts)
    if draft.case.expect.is_slight:
        warn(phrase("draft.slight"))
        if sys.stdin.isatty() and sys.stderr.isatty():
            return draft.saying([click.prompt(str(phrase("draft.ask-fact")), "", show_default=False, err=True)])
        tell(phrase("draft.says-option"))
    return draft


def _export(files: tuple[Path, ...], output: Path, force: bool) -> None:
    suite, problems = load_suite(files)
    if report_problems(problems):
        click.get_current_context().exit(2)
    if variants := sum(len(case.variants) for case in suite.mains):
        warn(phrase("derive.variants-left-out", count=variants))
    _write(output, eval_set_text(suite.mains, id_from_name(output)), force)


def _write(path: Path, text: str, force: bool) -> bool:
    if path.exists():
        if not (difference := changes(path, text)):
            tell(phrase("derive.up-to-date", path=str(path)))
            return False
        for line in difference.split("\n"):
            say(styled(line, _DIFF_COLOURS.get(line[:1])))
        confirm_replacing(path, force)
    save_file(path, text.encode(errors="backslashreplace"))
    tell(phrase("derive.written", path=str(path)))
    return True
