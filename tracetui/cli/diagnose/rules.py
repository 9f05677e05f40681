"""`tracetui rules`: list the rules, or explain one."""

from difflib import get_close_matches

import click

from tracetui.cli.options import json_option
from tracetui.locale import worded
from tracetui.model import RuleDoc
from tracetui.report.json_lines import print_json, rule_record
from tracetui.report.terminal import say
from tracetui.report.terminal.rules import print_rule, print_rule_list
from tracetui.rules import rule_docs
from tracetui.rules.manual import as_markdown


@click.command("rules")
@click.argument("name", required=False)
@click.option("--markdown", is_flag=True, help="Print the manual's page.")
@json_option
def command(name: str | None, markdown: bool, as_json: bool) -> None:
    """List the rules, or explain the one called NAME."""
    docs = rule_docs() if name is None else (_find(name),)
    if as_json:
        for doc in docs:
            print_json(rule_record(doc))
    elif markdown:
        say(as_markdown(docs))
    elif name is None:
        print_rule_list(docs)
    else:
        print_rule(docs[0])


def _find(name: str) -> RuleDoc:
    docs = {doc.name: doc for doc in rule_docs()}
    wanted = name.strip().lower().replace("_", "-")
    if wanted in docs:
        return docs[wanted]
    close = [known for known in docs if wanted in known] or get_close_matches(wanted, docs)
    hint = worded("cli.did-you-mean", names=close[:4]) if close else worded("cli.rules-are-listed")
    raise click.UsageError(worded("cli.unknown-rule", name=repr(name), hint=hint))
