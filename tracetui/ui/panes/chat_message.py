"""A message as it reads in a chat: who said it, the wrapped text, and its pictures."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tracetui.locale import worded
from tracetui.model import Attachment, Message, one_line
from tracetui.model.outline import attachment_label, step_label
from tracetui.ui.drawing.lines import Line, Part, line, with_keys
from tracetui.ui.drawing.markdown import markdown_lines
from tracetui.ui.drawing.times import moment_label

_LONGEST_UNFOLDED = 2000
_SHORTEST_FOLDED = 4
# The header, the fold's own line and the gap above.
_FRAME_LINES = 3

_FOLD: Part = ("… ", "muted italic")
"""It opens the line that stands for the rest of a folded message."""


class Room(NamedTuple):
    width: int
    height: int


def message_header(message: Message, arrow: str, right: list[Part]) -> Line:
    ink = "muted italic" if message.role == "system" else f"{message.role} bold"
    remarks = (f"  {one_line(message.author, 30)}" if message.author else "") + f" {arrow}"
    time = [] if message.start is None else [(f"  {moment_label(message.start)}", "muted")]
    return Line([(step_label(message), ink), (remarks, "muted")], right=[*right, *time])


def message_body(
    message: Message, room: Room, picture: Callable[[Attachment, Room], list[Line]], *, is_unfolded: bool
) -> Iterator[Line]:
    most = _LONGEST_UNFOLDED if is_unfolded else max(_SHORTEST_FOLDED, room.height - _FRAME_LINES)
    if text := message.text.strip():
        lines = list(itertools.islice(markdown_lines(text, room.width), most + 2))
        yield from lines if len(lines) <= most + 1 else (*lines[:most], _rest(is_unfolded))
    elif not message.attachments:
        yield line((worded("ui.empty"), "muted"))
    for attachment in message.attachments:
        yield line((attachment_label(attachment), "accent"))
        yield from picture(attachment, room)


def is_fold(row: Line) -> bool:
    return bool(row.parts) and row.parts[0] is _FOLD


def _rest(is_unfolded: bool) -> Line:
    hint = with_keys(worded("ui.shows-rest", key="Enter" if is_unfolded else "l"))
    return Line([("… ", "muted") if is_unfolded else _FOLD, *hint])
