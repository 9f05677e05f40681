"""Choosing a file: by arrows, by a few letters of its name, or by dragging it into the window."""

import os
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tracetui.locale import worded
from tracetui.model.files import os_cause
from tracetui.ui.drawing.lines import Line, line, titled
from tracetui.ui.panes.text_box import act
from tracetui.ui.screens.picker import Option, PaletteScreen
from tracetui.ui.state.session import Session

_Then = Callable[[], object]


class FilePicker(PaletteScreen):
    def __init__(
        self,
        session: Session,
        title: str,
        folder: Path,
        endings: tuple[str, ...],
        take: Callable[[Path], Awaitable[_Then]],
        others: Sequence[Option] = (),
    ) -> None:
        """`take` gives what to do once the picker has closed. If it raises InputError, the picker stays."""
        super().__init__(session, (), title, worded("setup.file.placeholder"))
        self._title, self._endings, self._take = title, endings, take
        leave = super().carry_out
        self._others = [(text, partial(leave, then)) for text, then in others]
        self._choices.styles.height = max(2, min(16, self.app.size.height - 6))
        self._folder = Path(os.path.abspath(folder))  # noqa: PTH100 - links stay as they are

    def on_mount(self) -> None:
        self._enter(self._folder)

    def matching(self, typed: str) -> list[Option]:
        found = super().matching(typed)
        path = _path_in(typed, self._folder)
        is_listed = bool(found) and path is not None and path.parent == self._folder
        return found if path is None or is_listed else [self._option(path, str(path)), *found]

    async def carry_out(self, action: _Then) -> None:
        """A folder opens in place."""
        await act(action)

    def _enter(self, folder: Path) -> None:
        try:
            paths = [path for path in folder.iterdir() if not path.name.startswith((".", "~$"))]
        except OSError as error:
            self.session.say(f"{folder}: {os_cause(error)}", "warning")
            paths = []
        files = [path for path in paths if path.name.lower().endswith(self._endings) and _has_content(path)]
        folders = sorted(filter(os.path.isdir, paths), key=lambda path: path.name.casefold())
        up = (line(("..", "accent"), ("  " + worded("setup.file.up"), "muted")), partial(self._enter, folder.parent))
        self._folder = folder
        self._options = [
            *(self._option(path, path.name) for path in (*sorted(files, key=_modified, reverse=True), *folders)),
            *[up] * (folder != folder.parent),
            *self._others,
        ]
        self._choices.set_heading(titled(self._title, (f" {folder.name or folder}{os.sep}", "")))
        self._box.value = ""
        self.on_input_changed()
        if not files and paths:
            self.session.say(worded("setup.file.none", endings=list(self._endings[:4])), "muted")

    def _option(self, path: Path, name: str) -> Option:
        if os.path.isdir(path):  # noqa: PTH112 - it never raises
            return line((name + os.sep, "accent")), partial(self._enter, path)
        when = f" {datetime.fromtimestamp(_modified(path)):%Y-%m-%d %H:%M}"
        return Line([(name, "")], right=[(when, "muted")]), partial(self._choose, path)

    async def _choose(self, file: Path) -> None:
        await super().carry_out(await self._take(file))


def _modified(path: Path) -> float:
    with suppress(OSError):
        return max(0, path.stat().st_mtime)
    return 0


def _path_in(typed: str, folder: Path) -> Path | None:
    """Terminals give a dragged file in quotes, with backslashes before its spaces, or as an address."""
    text = typed.strip().removeprefix("& ").strip("\"'")
    text = url2pathname(urlsplit(text).path) if text.startswith("file:///") else text
    for spelling in (text, re.sub(r"\\(.)", r"\1", text)) if text else ():
        path = os.path.abspath(folder / os.path.expanduser(spelling))  # noqa: PTH100, PTH111 - they never raise
        if os.path.isfile(path) or os.path.isdir(path):  # noqa: PTH112, PTH113
            return Path(path)
    return None


def _has_content(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and path.stat().st_size > 0
    return False
