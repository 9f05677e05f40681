"""What each ink looks like, and how a line becomes cells on the screen."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.strip import Strip
from textual.theme import Theme

from tracetui.ui.drawing.lines import Line, Part, flat, width_of

# The dark look, then the light one.
_INKS = {
    "": ("#d7dae0 on #16181d", "#24292f on #ffffff"),
    "muted": ("#8b93a1", "#656d76"),
    "faint": ("#4b5263", "#afb8c1"),
    "error": ("#ff7b72", "#cf222e"),
    "warning": ("#e3b341", "#9a6700"),
    "note": ("#79c0ff", "#0969da"),
    "good": ("#7ee787", "#1a7f37"),
    "accent": ("#79c0ff", "#0969da"),
    "user": ("#56d4dd", "#0a7480"),
    "agent": ("#7ee787", "#1a7f37"),
    "operator": ("#f0a3e0", "#bf3989"),
    "call": ("#d2a8ff", "#8250df"),
    "key": ("#79c0ff", "#0550ae"),
    "string": ("#a8d8a0", "#116329"),
    "number": ("#ffa657", "#953800"),
    "keyword": ("#d2a8ff", "#8250df"),
    "bar": ("on #22262e", "on #eef1f4"),
    "focused-bar": ("#ffffff on #264064", "#0a3069 on #cfe5ff"),
    "cursor": ("on #2b3a55", "on #ddecff"),
    "idle-cursor": ("on #23272f", "on #f0f2f5"),
    "hit": ("#16181d on #e3b341", "#24292f on #ffe58f"),
}
_WITHOUT_COLOUR = {
    "muted": "dim",
    "faint": "dim",
    "focused-bar": "reverse",
    "cursor": "reverse",
    "hit": "bold underline",
}

DARK = Theme("dark", "#79c0ff", foreground="#d7dae0", background="#16181d", surface="#22262e", panel="#4b5263")
LIGHT = Theme(
    "light", "#0969da", foreground="#24292f", background="#ffffff", surface="#eef1f4", panel="#afb8c1", dark=False
)


class Inks:
    def __init__(self, *, is_dark: bool, has_colour: bool) -> None:
        self._inks = {name: looks[not is_dark] for name, looks in _INKS.items()}
        if not has_colour:
            self._inks = {name: _WITHOUT_COLOUR.get(name, "none") for name in _INKS}
        self._styles: dict[str, Style] = {}

    def style(self, inks: str) -> Style:
        if inks not in self._styles:
            self._styles[inks] = Style.combine(Style.parse(self._inks.get(name, name)) for name in ("", *inks.split()))
        return self._styles[inks]

    def paint(
        self, line: Line, width: int, ground: str = "", left: int = 0, hits: re.Pattern[str] | None = None
    ) -> Strip:
        """Exactly `width` cells of the line, from column `left`."""
        right_width = width_of(line.right)
        right, room = (line.right, width - right_width) if right_width < width * 3 // 4 else ((), width)
        parts = ((text[: (left + room) * 2 + 2], ink) for text, ink in ((" " * line.indent, ""), *line.parts))
        segments = self._segments(_marked(parts, hits) if hits else parts, ground)
        length = Segment.get_line_length(segments) - left
        if left or length > room:
            shown = room - (length > room)
            segments = [
                *Strip(segments).crop(left, left + shown),
                *self._segments([("…" * (room - shown), "muted")], ground),
            ]
        return Strip([*segments, *self._segments([(" " * (room - max(0, length)), ""), *right], ground)], width)

    def framed(self, before: Part, body: Strip, after: Part) -> Strip:
        first, last = (Segment(text, self.style(ink)) for text, ink in (before, after))
        return Strip([first, *body, last], len(before[0]) + body.cell_length + len(after[0]))

    def _segments(self, parts: Iterable[Part], ground: str) -> list[Segment]:
        """Neighbours in one ink become one segment: each segment costs time all the way to the terminal."""
        runs = itertools.groupby((part for part in parts if part[0]), key=itemgetter(1))
        return [Segment(flat("".join([text for text, _ in run])), self.style(f"{ground} {ink}")) for ink, run in runs]


def inks_of(app: App[Any]) -> Inks:
    return _palette(app.theme != LIGHT.name, not app.no_color)


@cache
def _palette(is_dark: bool, has_colour: bool) -> Inks:
    return Inks(is_dark=is_dark, has_colour=has_colour)


def _marked(parts: Iterable[Part], hits: re.Pattern[str]) -> Iterator[Part]:
    for text, ink in parts:
        for index, piece in enumerate(hits.split(text)):
            yield piece, "hit" if index % 2 else ink
