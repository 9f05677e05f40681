"""The list of rules, and one rule explained."""

import shutil
from collections.abc import Sequence
from textwrap import fill

from tracetui.locale import worded
from tracetui.model import RuleDoc
from tracetui.report.terminal import COLOURS, print_indented, say, styled

WIDEST = 100


def print_rule_list(docs: Sequence[RuleDoc]) -> None:
    width = max(len(doc.name) for doc in docs)
    for doc in docs:
        symbol = styled(doc.severity.symbol, COLOURS[doc.severity])
        say(f"{symbol} {styled(doc.name.ljust(width), bold=True)}  {doc.text('title')}")
    say("\n" + styled(worded("rule-list.legend"), dim=True))


def print_rule(doc: RuleDoc) -> None:
    heading = styled(f"{doc.severity.symbol} {doc.text('title')}", COLOURS[doc.severity], bold=True)
    say(f"{heading}  {doc.name}  {worded(f'rule-list.{doc.severity}')}")
    _print_prose(f"{doc.text('summary')} {doc.text('explanation')}")
    say("\n" + styled(worded("rule-list.example"), bold=True))
    print_indented(str(doc.text("example")), "  ")
    say("\n" + styled(worded("rule-list.advice"), bold=True))
    _print_prose(str(doc.text("advice")))
    say("\n" + styled(worded("rule-list.off"), bold=True))
    _print_prose(worded("rule-list.how-off", rule=doc.name))


def _print_prose(text: str) -> None:
    width = min(WIDEST, shutil.get_terminal_size().columns) - 2
    print_indented(fill(text, max(width, 20), break_long_words=False, break_on_hyphens=False), "  ")
