"""What is known of one file, through appends, rewrites and half-written states."""

import time
from dataclasses import dataclass, field
from functools import reduce

from tracetui.locale import Phrase, phrase
from tracetui.readers.files import Fault
from tracetui.workspace.index.cutting.pieces import Bookmark, Cut, Piece
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.jobs import Portion, Sighting
from tracetui.workspace.index.setup import Setup
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import Certainty, Stamp

_FAULTS_NAMED = 5
_RETRY_SECONDS = 3
# A file that has grown is compared with what was read of it. Past this size that would delay its new lines, so it is
# done a while later: a second for each so many bytes.
_COMPARED_AT_ONCE = 32 * 2**20


@dataclass(eq=False, slots=True)
class FileState:
    path: str
    certainty: Certainty
    stamp: Stamp
    setup: Setup
    opened_stamp: Stamp | None = None
    is_opening: bool = False
    bookmark: Bookmark | None = None
    encoding: str = ""
    has_unfinished_line: bool = False
    awaited: tuple[Piece, ...] = ()
    latest: dict[Piece, Portion] = field(default_factory=dict)
    shown: dict[Piece, Portion] = field(default_factory=dict)
    """The same dict as `latest`, except while a rewritten file is being read or is half-written."""
    problem: Problem | None = None
    retry_at: float = 0
    compare_at: float = 0
    keep_whole: bool = False
    """Some of its lines turned out to need the others."""
    whole_at: Stamp | None = None
    """When the same was true of its list. A list is rewritten, not added to, so its next state starts afresh."""
    is_glimpsed: bool = False
    """Only its end has been looked at."""
    is_stamp_sure: bool = False
    """It was read from its start, and no edit since can have left its stamp as it was."""

    def claim_opening(self) -> bool:
        """True once for each change on disk, and not while the file is being opened."""
        if self.retry_at and time.monotonic() > self.retry_at:
            self.retry_at, self.opened_stamp = 0, None
        if self.is_opening or (self.stamp == self.opened_stamp and not self._is_comparison_due):
            return False
        self.is_opening = True
        return True

    def start_opening(self) -> Bookmark | None:
        """Where to carry on from, if the file may have merely grown."""
        before, self.opened_stamp = self.opened_stamp, self.stamp
        has_grown = before and before.inode == self.stamp.inode and before.size < self.stamp.size
        if not self.bookmark or self.keep_whole or not (has_grown or before == self.stamp):
            self.is_stamp_sure = self.stamp.is_settled(time.time_ns())
            # Within a slow clock's tick there is time for another edit, which would leave the same stamp.
            is_in_doubt = self.stamp.is_coarse and not self.is_stamp_sure
            self.compare_at = time.monotonic() + _RETRY_SECONDS if is_in_doubt else 0
            return None
        self.is_stamp_sure = False
        if self.stamp.size > _COMPARED_AT_ONCE and not self._is_comparison_due:
            self.compare_at = self.compare_at or time.monotonic() + self.stamp.size / _COMPARED_AT_ONCE
            return self.bookmark
        self.compare_at = 0
        return self.bookmark._replace(checksums=tuple((piece, each.checksum) for piece, each in self.latest.items()))

    @property
    def _is_comparison_due(self) -> bool:
        return 0 < self.compare_at < time.monotonic()

    def begin(self, cut: Cut) -> None:
        """The file has been opened."""
        self.is_opening = False
        self.bookmark, self.has_unfinished_line = cut.bookmark, cut.has_unfinished_line
        if not cut.is_append:
            self.latest, self.awaited, self.encoding = {}, (), ""
            if self.is_glimpsed or _is_empty(self.shown):
                self.shown = self.latest
        self.is_glimpsed = cut.is_glimpse
        if cut.is_glimpse:
            self.opened_stamp = None
        self.awaited += tuple(cut.pieces)

    def add(self, portion: Portion) -> None:
        if portion.needs_other_lines:
            self.keep_whole, self.whole_at = portion.piece.by_line, self.opened_stamp
            self.opened_stamp, self.awaited = None, ()
            is_shown, self.latest = self.shown is self.latest, {}
            self.shown = self.latest if is_shown else self.shown
            return
        self.awaited = tuple(filter(portion.piece.__ne__, self.awaited))
        self.latest[portion.piece] = portion
        self.encoding = self.encoding or portion.encoding
        if portion.was_unreadable:
            self.retry_at = time.monotonic() + _RETRY_SECONDS

    def settle(self) -> None:
        """Once every piece is in, show the new content, unless it is only the start of what was there."""
        if self.awaited or self.opened_stamp is None or self.is_glimpsed:
            return
        self.problem = self._find_problem()
        is_half_written = self.problem and (self.problem.state == "incomplete" or _is_empty(self.latest))
        if not (is_half_written and _size(self.latest) < _size(self.shown)):
            self.shown = self.latest

    @property
    def is_stale(self) -> bool:
        return self.shown is not self.latest and not self.awaited

    def summaries(self) -> list[DialogueSummary]:
        """In file order."""
        return [summary for _, portion in sorted(self.shown.items()) for summary in portion.summaries]

    def sightings(self) -> list[Sighting]:
        return [sighting for portion in self.shown.values() for sighting in portion.sightings]

    def _find_problem(self) -> Problem | None:
        recognised = any(portion.recognised for portion in self.latest.values())
        if self.certainty is Certainty.POSSIBLE and not recognised:
            return None
        is_named = self.certainty is Certainty.NAMED
        if faults := self._faults():
            if len(faults) == 1 and faults[0].is_no_trace and not is_named:
                return Problem(self.path, faults[0].cause, "skipped")
            causes = [_at_line(fault) for fault in faults[:_FAULTS_NAMED]]
            if len(faults) > _FAULTS_NAMED:
                causes.append(phrase("file.more-faults", count=len(faults) - _FAULTS_NAMED))
            cause = reduce(lambda first, second: phrase("file.two-faults", first=first, second=second), causes)
            return Problem(self.path, cause, "incomplete" if faults[-1].incomplete else "broken")
        if not recognised:
            return Problem(self.path, phrase("file.unknown"), "broken" if is_named else "skipped")
        is_empty = is_named and _is_empty(self.latest)
        return Problem(self.path, phrase("file.no-dialogue"), "skipped") if is_empty else None

    def _faults(self) -> list[Fault]:
        faults, lines = [], 0
        for piece in sorted(self.latest):
            portion = self.latest[piece]
            faults += [fault._replace(line=fault.line and fault.line + lines) for fault in portion.faults]
            lines += portion.lines
        if self.has_unfinished_line:
            faults.append(Fault(phrase("file.unfinished-line"), lines + 1, incomplete=True))
        return faults


def _at_line(fault: Fault) -> str | Phrase:
    return phrase("file.at-line", line=fault.line, cause=fault.cause) if fault.line else fault.cause


def _is_empty(portions: dict[Piece, Portion]) -> bool:
    return not any(portion.summaries or portion.sightings for portion in portions.values())


def _size(portions: dict[Piece, Portion]) -> int:
    """A trace counts once in a document, whether that was read whole or in pieces."""
    seen = {
        (piece.by_line and each.place, each.trace) for piece, portion in portions.items() for each in portion.sightings
    }
    return len(seen) + sum(len(portion.summaries) for portion in portions.values())
