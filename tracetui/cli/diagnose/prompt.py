"""`tracetui prompt`: check a prompt against the dialogues and tables around it."""

from functools import partial
from pathlib import Path

import click

from tracetui.analysis.prompts import Prompt
from tracetui.cli.diagnose.asking import ask_and_print, ask_option
from tracetui.cli.messages import report_problems, tell
from tracetui.cli.options import config_option, json_option
from tracetui.cli.reading import read_paths
from tracetui.config.load import DOCUMENTS, load_config, nearest_config, read_prompt
from tracetui.locale import phrase, worded
from tracetui.model import Config, Severity
from tracetui.model.files import InputError
from tracetui.report.brief import prompt_brief
from tracetui.report.censor import Censor
from tracetui.report.json_lines import finding_record, print_json
from tracetui.report.terminal import print_indented, say, styled
from tracetui.report.terminal.findings import print_findings
from tracetui.text.masking import Masker
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.prompts import CheckedPrompt, check_prompts, newest_first, prompts_in

_PROMPT_FILES = (".txt", ".md", ".prompt", ".j2", ".jinja", "")


@click.command("prompt")
@click.argument("path", metavar="FILE_OR_PATH", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--against",
    type=click.Path(exists=True, path_type=Path),
    help="The dialogues and tables to check a prompt's file against, if they are not beside it.",
)
@click.option("--brief", "as_brief", is_flag=True, help="Print a masked brief to paste into any assistant.")
@ask_option
@config_option
@json_option
def command(path: Path, against: Path | None, as_brief: bool, ask: bool, config: Path | None, as_json: bool) -> int:
    """Check a prompt's file, or the prompts of a folder's agents, against its calls and tables.

    Exits with 1 if there are errors or warnings, and with 2 if an input could not be read or there is no prompt.
    """
    if path.suffix.lower() in DOCUMENTS:
        raise InputError(phrase("prompt.document", path=str(path)))
    is_prompt = path.is_file() and path.suffix.lower() in _PROMPT_FILES
    folder = against or (_home_of(path, config) if is_prompt else path)
    snapshot = read_paths([folder], config)
    dialogues = partial(newest_first, snapshot)
    settings = config_for(folder, config)
    named = [(Prompt(text=text, agent=agent), str(settings.path), settings) for agent, text in settings.prompts.items()]
    prompts = [_in_file(path, settings)] if is_prompt else prompts_in(dialogues()) or named
    is_incomplete = report_problems(each for each in snapshot.left_out() if each.state != "skipped")
    if not prompts:
        raise InputError(phrase("prompt.none", path=str(path)))
    if not snapshot.current:
        tell(phrase("prompt.no-dialogues", path=str(folder)))
    has_alarms = False
    for checked in check_prompts(prompts, dialogues()):
        has_alarms |= any(each.finding.severity is not Severity.NOTE for each in checked.remarks)
        if not as_brief:
            _print(checked, as_json)
        if not (as_brief or ask):
            continue
        brief = prompt_brief(checked, Censor())
        if as_brief and as_json:
            print_json({"source": checked.source, "agent": checked.prompt.agent or None, "brief": str(brief)})
        elif as_brief:
            print_indented(str(brief), "")
        if ask:
            ask_and_print(brief, as_json, dialogues())
    return 2 if is_incomplete else int(has_alarms)


def _home_of(file: Path, named: Path | None) -> Path:
    """The folder of the config that names this prompt, or else its own."""
    config = named or nearest_config(file.parent)
    is_named = config and file.resolve() in map(Path.resolve, load_config(config)[1])
    return config.parent if config and is_named else file.parent


def _in_file(file: Path, config: Config) -> tuple[Prompt, str, Config]:
    if not (text := read_prompt(file)).strip():
        raise InputError(phrase("prompt.empty", path=str(file)))
    agent = next((agent for agent, known in config.prompts.items() if known == text), "")
    return Prompt(text=text, agent=agent), str(file), config


def _print(checked: CheckedPrompt, as_json: bool) -> None:
    findings = [Masker().record(each.finding) for each in checked.remarks]
    if as_json:
        about = {"source": checked.source, "agent": checked.prompt.agent or None}
        for finding, remark in zip(findings, checked.remarks, strict=True):
            print_json({**finding_record(finding), "lines": remark.lines, **about})
    else:
        say(f"{styled(checked.source, bold=True)}  {styled(checked.prompt.agent)}".rstrip())
        print_findings(findings, "  ")
        say("  " + styled(worded("prompt.closing" if findings else "prompt.clean"), dim=True) + "\n")
