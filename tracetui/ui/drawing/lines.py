"""Styled lines as plain data. Nothing on the screen goes through markup, so users' text always stays text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from tracetui.model import printable

Part = tuple[str, str]
"""A text and its inks, such as `error bold`; the theme says what they look like."""

_BREAKS = str.maketrans("\n\r\t", "↵␍ ")


class Line(NamedTuple):
    parts: Sequence[Part] = ()
    indent: int = 0
    right: Sequence[Part] = ()
    """Shown at the right edge, at the expense of `parts`."""
    rigid: bool = False
    """Never wrapped, like the row of a table."""
    anchor: bool = False
    """The view opens scrolled to here."""


BLANK = Line()


def line(*parts: str | Part, indent: int = 0) -> Line:
    return Line([(part, "") if isinstance(part, str) else part for part in parts], indent)


def titled(title: str, *right: Part) -> Line:
    """A heading, with small print at the right edge."""
    return Line([(title, "bold")], right=right)


def with_keys(sentence: str, ink: str = "muted") -> list[Part]:
    """A sentence of ours, in which the keys to press stand between backticks."""
    return [(text, "accent bold" if index % 2 else ink) for index, text in enumerate(sentence.split("`")) if text]


def capitalised(words: object) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    text = str(words)
    return text[:1].upper() + text[1:]


def paragraph(text: str, ink: str = "", indent: int = 0) -> Iterator[Line]:
    for piece in split_lines(text):
        yield Line(((piece, ink),), indent)


def split_lines(text: str) -> Iterator[str]:
    """Lazily, since only the first screenful of a huge text may ever be shown."""
    start = 0
    while start <= len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        yield text[start:end].removesuffix("\r").expandtabs(4)
        start = end + 1


def flat(text: str) -> str:
    """Safe to draw on one row, with one character for each of the original's."""
    return text if text.isprintable() else printable(text.translate(_BREAKS))


def width_of(parts: Iterable[Part]) -> int:
    return sum(cell_len(flat(text)) for text, _ in parts)


def padded(text: str, width: int) -> str:
    text = flat(text[: width * 2 + 1])
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def wrapped(source: Line, width: int) -> Iterator[Line]:
    text = "".join(text for text, _ in source.parts)
    if source.indent + len(text) <= width and (text.isascii() or source.indent + cell_len(flat(text)) <= width):
        yield source
        return
    indent = min(source.indent, width // 2)
    # Continuations line up under the text, not under the spaces that precede it.
    hang = min(indent + len(text[:width]) - len(text[:width].lstrip(" ")), width // 2)
    start = 0
    while True:
        end = _break_at(text, start, max(2, width - indent))
        yield source._replace(
            parts=_between(source.parts, start, end), indent=indent, anchor=source.anchor and not start
        )
        start, indent = end + (text[end : end + 1] == " "), hang
        if start >= len(text):
            return


def _break_at(text: str, start: int, room: int) -> int:
    window = flat(text[start : start + room])
    fits = len(window) if cell_len(window) <= room else max(1, len(chop_cells(window, room)[0]))
    if start + fits >= len(text):
        return len(text)
    space = text.rfind(" ", start + fits // 3, start + fits + 1)
    return space if space > start else start + fits


def _between(parts: Sequence[Part], start: int, end: int) -> list[Part]:
    cut, offset = [], 0
    for text, ink in parts:
        if offset >= end:
            break
        if offset + len(text) > start:
            cut.append((text[max(0, start - offset) : end - offset], ink))
        offset += len(text)
    return cut
