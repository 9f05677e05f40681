"""Suvvy's HTML export.

Its markup is not documented, so the reader goes by the documented landmarks and by what HTML ordinarily means.
Beautiful Soup's tree is never changed: each pass takes a list of text runs, and returns what it read and what is left.
`export` runs the passes, and the last three again for each sub-agent.

    page/           parse, and lay the page out as runs that know their elements
    calls/lines     join the pieces of each `⚙️ name(arguments)` into one run
    calls/controls  set apart what its ℹ️ and 🤖 open, by the first of `calls/ties` that suits
    header          take out the details of the dialogue, the user and the bot
    talk/           sort the rest into speakers' rows, their small print and their words
    steps           make a message, call or event of each entry
"""

import re

from tracetui.model import Dialogue
from tracetui.readers.format import TextFormat

_HTML = re.compile(
    r"\ufeff?\s*<(?:!doctype\s+html|!--|\?xml[^>]{0,200}>\s*<(?:!doctype\s+)?html|[a-z][a-z1-6]*[\s>])", re.I
)


def _recognises(text: str) -> bool:
    is_barely_begun = len(text) < 15 and "<!doctype html".startswith(text.lower())
    return is_barely_begun or _HTML.match(text) is not None


def _read(text: str) -> list[Dialogue]:
    from tracetui.readers.suvvy.html.export import read_export

    return [read_export(text)]


FORMAT = TextFormat(recognises=_recognises, read=_read)
