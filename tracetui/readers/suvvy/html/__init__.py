"""Suvvy's HTML export.

Its markup is not documented, so the reader goes by the documented landmarks and by what HTML ordinarily means:

    page, tree, styles   the markup as nodes, of which each later stage takes the ones that it explains
    calls                finds each call with its ℹ️ and 🤖; `panels` finds what those open
    header               the dialogue's, user's and bot's details
    conversation         the rest, sorted into content and small print (`small_print`, `captions`, `remarks`)
    speakers, entries    who said which part of it, by labels, `marks` and `columns`
    export               puts the steps in order, and does the same for each sub-agent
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
