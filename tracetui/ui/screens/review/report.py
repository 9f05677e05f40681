"""Asks where a report on the dialogues in the list should go, and writes it."""

import asyncio
import os
from pathlib import Path

from tracetui.locale import worded
from tracetui.model.files import InputError, os_cause, save_file
from tracetui.ui.drawing.lines import line
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.text_box import TextBox
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import Session
from tracetui.workspace.search.search import Search, covered_by

_USUAL_NAME = "tracetui-report.html"
_POLL_SECONDS = 0.1


class ReportScreen(Window):
    KEY_GROUPS = ("Report",)

    def __init__(self, session: Session, search: Search | None) -> None:
        super().__init__(session)
        self._search = search
        self._box = TextBox(_USUAL_NAME, "", self._start)
        self._may_replace: Path | None = None
        self._is_writing = False
        title = worded("report.ask-found" if search else "report.ask", count=len(covered_by(search, session.snapshot)))
        about = Caption(line((f" {title}", "bold"), (f"  {worded('report.ask-hint')}", "muted")))
        self.panes, self.body = [self._box], [about, self._box]

    def _start(self) -> None:
        if not self._is_writing:
            self._is_writing = True
            self.run_worker(self._write())

    async def _write(self) -> None:
        from tracetui.report.document import check_destination, report_for

        session = self.session
        # Unlike `Path.expanduser`, it does not fail on a name that merely starts with a tilde.
        path = Path(os.path.expanduser(self._box.value.strip().strip("\"'"))).absolute()  # noqa: PTH111
        try:
            check_destination(path, session.snapshot)
            if path.exists() and path != self._may_replace:
                self._may_replace = path
                session.say(worded("report.exists", path=str(path)), "warning")
                return
            session.say(worded("report.writing"), "muted")
            while session.snapshot.progress is not None or (self._search and not self._search.is_done):
                await asyncio.sleep(_POLL_SECONDS)
            found = sorted(covered_by(self._search, session.snapshot), key=lambda listed: listed.summary.position)
            search = self._search.query.text if self._search else ""
            save_file(path, await asyncio.to_thread(report_for, path, session.snapshot, found, search))
        except (InputError, OSError) as error:
            cause = os_cause(error) if isinstance(error, OSError) else str(error)
            session.say(worded("report.not-written", cause=cause), "error")
        else:
            self.action_close()
            session.say(worded("report.written", path=str(path), count=len(found)), "good")
        finally:
            self._is_writing = False
