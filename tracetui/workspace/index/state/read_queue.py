"""The files and pieces that wait to be read, and how far the reading has come."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracetui.workspace.index.cutting.pieces import PIECE_BYTES, Piece
from tracetui.workspace.index.state.file_state import FileState

_FILES_PER_JOB = 40


class Due(NamedTuple):
    file: FileState
    piece: Piece | None
    """None to open the file."""
    alone: bool = False


class ReadQueue:
    def __init__(self) -> None:
        self._waiting: dict[Due, int] = {}
        """With their sizes. The last goes first."""
        self._taken: list[tuple[list[Due], int]] = []
        self.bytes_done = 0
        self.bytes_waiting = 0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting or self._taken)

    @property
    def bytes_in_all(self) -> int:
        return self.bytes_done + sum(size for _, size in self._taken) + self.bytes_waiting

    def put_in_front(self, dues: Iterable[Due]) -> None:
        """The last goes first. What is already waiting keeps its place, so a storm of edits piles nothing up."""
        for due in dues:
            if due not in self._waiting:
                size = self._waiting[due] = due.piece.end - due.piece.start if due.piece else due.file.stamp.size
                self.bytes_waiting += size

    def files(self) -> Iterator[FileState]:
        """Those that wait or are being read."""
        return (due.file for dues in (self._waiting, *(batch for batch, _ in self._taken)) for due in dues)

    def drop(self, file: FileState) -> None:
        self.bytes_waiting -= sum(self._waiting.pop(due) for due in list(self._waiting) if due.file is file)

    def take(self) -> list[Due]:
        """A job's worth."""
        batch: list[Due] = []
        total = 0
        while self._waiting and len(batch) < _FILES_PER_JOB:
            due, size = next(reversed(self._waiting.items()))
            if batch and (batch[0].alone or due.alone or total + size > PIECE_BYTES // 2):
                break
            total += size
            batch.append(self._waiting.popitem()[0])
        self.bytes_waiting -= total
        self._taken.append((batch, total))
        return batch

    def finish(self, batch: list[Due], further: Iterable[Due]) -> None:
        """Opening a big file reads one piece of it, and leaves the others as further work."""
        _, size = self._taken.pop(next(index for index, (each, _) in enumerate(self._taken) if each is batch))
        before = self.bytes_waiting
        self.put_in_front(further)
        self.bytes_done += max(0, size - (self.bytes_waiting - before))
