"""`tracetui rules`: list the rules, or explain one."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from difflib import get_close_matches
from textwrap import fill
from typing import get_args

import click

from tracetui.cli.output import COLOURS, json_option, print_indented, print_json, say, styled
from tracetui.model import RuleDoc
from tracetui.model.finding import RuleText
from tracetui.rules import rule_docs
from tracetui.rules.manual import as_markdown

WIDEST = 100


@click.command("rules")
@click.argument("name", required=False)
@click.option("--markdown", is_flag=True, help="Print the manual's page.")
@json_option
def command(name: str | None, markdown: bool, as_json: bool) -> None:
    """List the rules, or explain the one called NAME."""
    docs = rule_docs() if name is None else (_find(name),)
    if as_json:
        for doc in docs:
            print_json({**asdict(doc), **{part: str(doc.text(part)) for part in get_args(RuleText)}})
    elif markdown:
        say(as_markdown(docs))
    elif name is None:
        _print_list(docs)
    else:
        _print_rule(docs[0])


def _find(name: str) -> RuleDoc:
    docs = {doc.name: doc for doc in rule_docs()}
    wanted = name.strip().lower().replace("_", "-")
    if wanted in docs:
        return docs[wanted]
    close = [known for known in docs if wanted in known] or get_close_matches(wanted, docs)
    hint = f"Did you mean {' or '.join(close[:4])}?" if close else "`tracetui rules` lists them."
    raise click.UsageError(f"There is no rule called {name!r}. {hint}")


def _print_list(docs: Sequence[RuleDoc]) -> None:
    width = max(len(doc.name) for doc in docs)
    for doc in docs:
        symbol = styled(doc.severity.symbol, COLOURS[doc.severity])
        say(f"{symbol} {styled(doc.name.ljust(width), bold=True)}  {doc.text('summary')}")
    say(styled("\n✖ error  ⚠ warning  • note    `tracetui rules NAME` explains one.", dim=True))


def _print_rule(doc: RuleDoc) -> None:
    say(f"{styled(f'{doc.severity.symbol} {doc.name}', COLOURS[doc.severity], bold=True)}  {doc.severity}")
    _print_prose(f"{doc.text('summary')} {doc.text('explanation')}")
    say(styled("\nExample", bold=True))
    print_indented(str(doc.text("example")), "  ")
    say(styled("\nWhat to change", bold=True))
    _print_prose(str(doc.text("advice")))
    say(styled("\nTo switch it off", bold=True))
    _print_prose(f'In tracetui.toml, put {doc.name} = "off" under [rules], or under [tools.NAME.rules] for one tool.')


def _print_prose(text: str) -> None:
    width = min(WIDEST, shutil.get_terminal_size().columns) - 2
    print_indented(fill(text, max(width, 20), break_long_words=False, break_on_hyphens=False), "  ")
