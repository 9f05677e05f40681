"""What the screens of one run share."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from textual.worker import Worker

from tracetui.locale import Phrase, phrase, worded
from tracetui.model import Config
from tracetui.model.files import InputError
from tracetui.model.review import Mark
from tracetui.ui.drawing.lines import Line, Part
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.step_nodes import TreeFilter, TreePlace
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.live import LiveWorkspace

Result = TypeVar("Result")

_MESSAGE_SECONDS = 10
_TYPE_AHEAD_SECONDS = 0.5


@dataclass
class Session:
    workspace: LiveWorkspace
    address: str = ""
    """Where the receiver listens, if it does."""
    snapshot: Snapshot = field(default_factory=Snapshot)
    opened: OpenDialogue | None = None
    place: TreePlace = field(default_factory=TreePlace)
    """The same object for as long as the same dialogue is open, through reloads."""
    shows: TreeFilter = field(default_factory=TreeFilter)
    wraps: bool = True
    follows: bool = False
    copied: str = ""
    search_status: str = ""
    on_status: Callable[[], object] = lambda: None
    opening: Worker[None] | None = None
    """The latest work of opening a dialogue or a window."""
    reviewed: int = 0
    review_state: tuple[Phrase, str] | None = None
    """Words and an ink, while marks cannot be saved in the folder."""
    undoable: list[tuple[Listed, list[Mark]]] = field(default_factory=list)
    """For each change of a review, the marks that take it back."""
    _message: Part | None = None
    _hold: tuple[Callable[[], bool], float] | None = None

    @property
    def is_opening(self) -> bool:
        return self.opening is not None and not self.opening.is_finished

    @property
    def config(self) -> Config:
        """That of the open dialogue, or else of the folder."""
        from tracetui.workspace.index.setup import Setups
        from tracetui.workspace.scan import Listing, folder_of

        if listed := self.opened.listed if self.opened else next(iter(self.snapshot.dialogues), None):
            return listed.setup.config
        folder = folder_of(self.workspace.roots[0])
        return Setups(self.workspace.named_config).for_folder(folder, Listing(folder)).config

    @property
    def review_progress(self) -> Phrase:
        return phrase("ui.review.count", reviewed=self.reviewed, total=self.snapshot.count)

    def take_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.reviewed = sum(bool(each.summary.review.verdict) for each in snapshot.current if each.summary.review.marks)

    async def settled(self) -> OpenDialogue | None:
        """The dialogue under the list's cursor, once it is open: a mark typed ahead must not go to the one before."""
        while self.is_opening:
            await asyncio.sleep(0.001)
        return self.opened

    def hold_keys(self, until: Callable[[], bool], seconds: float = _TYPE_AHEAD_SECONDS) -> None:
        """Make keys that are typed ahead wait a moment for what the last one started."""
        self._hold = (until, time.monotonic() + seconds)

    async def take_turn(self) -> None:
        """Wait as `hold_keys` asked."""
        while self._hold and not self._hold[0]() and time.monotonic() < self._hold[1]:
            await asyncio.sleep(0.001)
        self._hold = None

    async def compute(self, work: Callable[[], Result]) -> Result:
        """Run picklable work in a worker process. Whatever goes wrong there is an `InputError` here."""
        try:
            return await asyncio.wrap_future(self.workspace.compute(work))
        except InputError:
            raise
        except Exception as error:
            raise InputError(phrase("ui.failed", cause=repr(error))) from error

    def say(self, text: str, ink: str = "accent") -> None:
        """Show a message in the status line for a few seconds."""
        message = self._message = (text, ink)
        asyncio.get_running_loop().call_later(_MESSAGE_SECONDS, self._forget, message)
        self.on_status()

    def hush(self) -> None:
        if self._message:
            self._forget(self._message)

    def status(self) -> Line:
        if self._message:
            return Line([self._message])
        snapshot = self.snapshot
        unread = sum(problem.state != "skipped" for problem in snapshot.problems)
        folded = sum(snapshot.folded.values())
        facts = [
            (worded("ui.status.live"), "good")
            if snapshot.progress is None
            else (worded("ui.status.reading", share=snapshot.progress), "warning"),
            (self.search_status, "accent")
            if self.search_status
            else ("" if self.reviewed else worded("ui.dialogues", count=snapshot.count), "muted"),
            (str(self.review_progress) if self.reviewed else "", ""),
            (str(self.review_state[0]), self.review_state[1]) if self.review_state else ("", ""),
            (worded("folded.total", count=folded) if folded else "", "muted"),
            (worded("ui.status.unread", count=unread) if unread else "", "error"),
            (worded("ui.status.following") * self.follows, "accent"),
            (self.address and worded("ui.status.listening", address=self.address), "accent"),
        ]
        return Line([part for fact in facts if fact[0] for part in ((" · ", "faint"), fact)][1:])

    def _forget(self, message: Part) -> None:
        if self._message is message:
            self._message = None
            self.on_status()
