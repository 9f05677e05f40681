"""The words and filters that a search is written in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracetui.text.likeness import folded

STEP_FILTERS = ("tool", "rule", "column", "cause", "role", "is")
DIALOGUE_FILTERS = ("file", "tag", "verdict", "note", "case")
FILTERS = (*STEP_FILTERS, *DIALOGUE_FILTERS)
CHOICES = {
    "is": ("error", "warning", "note", "failed", "unanswered", "dismissed"),
    "role": ("user", "agent", "operator", "system"),
    "verdict": ("good", "bad", "none", "pass", "fail", "unchecked"),
}

# `-5`, `--force` and `14:30` are words.
_TERM = re.compile(
    r"""(?P<minus>-(?=[^\W\d]|"))?
    (?:(?P<name>[^\W\d][\w.-]*+|"[^"]+"):)?
    (?:(?P<sign>=)?(?:"(?P<quoted>[^"]*)"?|[“«](?P<typeset>[^”»]*)[”»]?)|(?P<bare>\S*))""",
    re.VERBOSE,
)


class Term(NamedTuple):
    name: str
    """Empty for a word or a phrase. It is folded, like the value."""
    value: str
    is_negated: bool = False


NEXT_STEP = Term("", "&")
"""What follows it may hold for another step."""


def terms_in(text: str) -> Iterator[Term]:
    for minus, name, sign, quoted, typeset, bare in _TERM.findall(folded(text)):
        name, value = name.strip('"'), sign + (quoted or typeset or bare)
        # So are a URL, a path on a drive, and the start of a pasted `Error: no seats`.
        if name and name not in FILTERS and (not value or bare.startswith(("//", "\\"))):
            name, value = "", f"{name}:{value}"
        if name or value:
            yield Term(name, value, bool(minus))


def exact_filter(name: str, value: str) -> str:
    """The term for this very tool, rule or cause, and not those whose names hold it."""
    return f'{name}:"={value}"' if re.search(r"\s|^[“«]", value) else f"{name}:={value}"


def names(wanted: str, name: str) -> bool:
    return wanted[1:] == folded(name) if wanted.startswith("=") else wanted in folded(name)
