"""Users' text in Markdown, so that no viewer makes a link, a picture, a heading or a table of it."""

import re

_ACTIVE = re.compile(
    r"[\\`*\[\]<>&|~#$]|(?<!\w)_|_(?!\w)|:(?=//)|(?<=www)\.|^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= |$)", re.I
)


def plain(text: str) -> str:
    """On one line."""
    return _ACTIVE.sub(r"\\\g<0>", " ".join(text.splitlines()).strip())


def quoted(text: str) -> str:
    """As a block quote that keeps its line breaks."""
    return "  \n".join(f"> {plain(line)}" for line in text.splitlines())


def code(text: str) -> str:
    ticks = _longer_than_any_in(text, 1)
    gap = " " * (len(ticks) > 1)
    return f"{ticks}{gap}{' '.join(text.splitlines())}{gap}{ticks}"


def fenced(text: str, language: str = "text") -> str:
    fence = _longer_than_any_in(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _longer_than_any_in(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
