"""The list of rules, and one rule explained."""

import shutil
from collections.abc import Sequence
from textwrap import fill

from tracetui.model import RuleDoc
from tracetui.report.terminal import COLOURS, print_indented, say, styled

WIDEST = 100


def print_rule_list(docs: Sequence[RuleDoc]) -> None:
    width = max(len(doc.name) for doc in docs)
    for doc in docs:
        symbol = styled(doc.severity.symbol, COLOURS[doc.severity])
        say(f"{symbol} {styled(doc.name.ljust(width), bold=True)}  {doc.text('title')}")
    say(styled("\n✖ error  ⚠ warning  • note    `tracetui rules NAME` explains one.", dim=True))


def print_rule(doc: RuleDoc) -> None:
    heading = styled(f"{doc.severity.symbol} {doc.text('title')}", COLOURS[doc.severity], bold=True)
    say(f"{heading}  {doc.name}  {doc.severity}")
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
