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
from textual.color import Color
from textual.strip import Strip
from textual.theme import BUILTIN_THEMES

from tracetui.ui.drawing.lines import Line, Part, flat, width_of

# Each ink's look, in the variables of a Textual theme.
_INKS = {
    "": "$foreground on $background",
    "muted": "$foreground-muted",
    "faint": "$foreground-disabled",
    "error": "$text-error",
    "warning": "$text-warning",
    **dict.fromkeys(("good", "agent", "string"), "$text-success"),
    **dict.fromkeys(("accent", "note", "user", "key", "call"), "$text-primary"),
    "keyword": "$text-secondary",
    **dict.fromkeys(("operator", "number", "mark"), "$text-accent"),
    "bar": "on $panel",
    "focused-bar": "on $block-cursor-blurred-background",
    "cursor": "on $primary-muted",
    "idle-cursor": "on $block-hover-background",
    "hit": "$background on $text-warning",
}
_WITHOUT_COLOUR = {"muted": "dim", "faint": "dim", "focused-bar": "reverse", "cursor": "reverse", "hit": "underline"}
_REMEMBERED_STYLES = 10_000


class Inks:
    def __init__(self, theme_name: str, has_colour: bool) -> None:
        theme = BUILTIN_THEMES[theme_name]
        self._inks = {name: _WITHOUT_COLOUR.get(name, "none") for name in _INKS}
        if has_colour and not theme.ansi:
            colours = theme.to_color_system().generate()
            ground = Color.parse(colours["background"])
            for name, look in _INKS.items():
                self._inks[name] = re.sub(
                    r"\$(\S+)", lambda found: (ground + Color.parse(colours[found[1]])).hex6, look
                )
        self._styles: dict[str, Style] = {}

    def style(self, inks: str) -> Style:
        """A name that is no ink's is a Rich style with `_` for its spaces, as in the cells of a picture."""
        if inks not in self._styles:
            if len(self._styles) > _REMEMBERED_STYLES:
                self._styles.clear()
            looks = (self._inks.get(name) or name.replace("_", " ") for name in ("", *inks.split()))
            self._styles[inks] = Style.combine(map(Style.parse, looks))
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


_inks = cache(Inks)


def inks_of(app: App[Any]) -> Inks:
    return _inks(app.theme, not app.no_color)


def _marked(parts: Iterable[Part], hits: re.Pattern[str]) -> Iterator[Part]:
    for text, ink in parts:
        for index, piece in enumerate(hits.split(text)):
            yield piece, "hit" if index % 2 else ink
