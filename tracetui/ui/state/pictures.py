"""The pictures that have been drawn, or are being drawn."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracetui.locale import worded
from tracetui.model import Attachment
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.drawing.pictures import picture_lines
from tracetui.ui.state.session import Session

_REMEMBERED = 100
_MOST_COLUMNS, _MOST_ROWS = 64, 16
# A held key passes over dialogues without decoding their pictures.
_DELAY_SECONDS = 0.03

_Wanted = tuple[Attachment, Path, int, int]


class Pictures:
    def __init__(self, session: Session, run: Callable[..., object], on_drawn: Callable[[], object]) -> None:
        self._session, self._run, self._on_drawn = session, run, on_drawn
        self._lines: dict[_Wanted, list[Line]] = {}

    def lines(self, attachment: Attachment, columns: int, rows: int) -> list[Line]:
        """Nothing until a worker has drawn it, and nothing ever for a web address."""
        opened, location = self._session.opened, attachment.location
        if not (opened and location and attachment.type.startswith("image")) or "://" in location[:10]:
            return []
        wanted = (attachment, Path(opened.dialogue.source), min(columns, _MOST_COLUMNS), min(rows, _MOST_ROWS))
        if wanted not in self._lines:
            if len(self._lines) >= _REMEMBERED:
                del self._lines[next(iter(self._lines))]
            self._lines[wanted] = []
            self._run(partial(self._draw, wanted, self._session.place))
        return self._lines[wanted]

    async def _draw(self, wanted: _Wanted, place: object) -> None:
        await asyncio.sleep(_DELAY_SECONDS)
        if place is not self._session.place:
            self._lines.pop(wanted, None)
        else:
            try:
                self._lines[wanted] = await self._session.compute(partial(picture_lines, *wanted))
            except InputError as error:
                self._lines[wanted] = [line((worded("ui.picture.not-drawn", cause=str(error)), "muted"))]
        self._on_drawn()
