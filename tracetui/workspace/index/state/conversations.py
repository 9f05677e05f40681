"""Joining spans across files: which traces make a conversation, and which conversations need assembling."""

from collections.abc import Iterable

from tracetui.workspace.index.cutting.pieces import PIECE_BYTES
from tracetui.workspace.index.dialogue_summary import DialogueSummary, FilePlace
from tracetui.workspace.index.jobs import Sighting
from tracetui.workspace.index.loading import is_long
from tracetui.workspace.problem import Problem

_LARGE_BYTES = 2**16


class Conversations:
    def __init__(self) -> None:
        self._sightings: dict[str, set[Sighting]] = {}
        self._key_of: dict[str, str] = {}
        self._traces: dict[str, set[str]] = {}
        self._traces_in: dict[FilePlace, set[str]] = {}
        """Only for large places, which come and go with all their traces."""
        self._followers: dict[str, set[str]] = {}
        """The parts that go wherever a file or another part goes."""
        self._results: dict[str, list[DialogueSummary] | Problem] = {}
        self._changed: dict[str, None] = {}
        self._assembling: set[str] = set()

    def update(self, *, added: Iterable[Sighting] = (), removed: Iterable[Sighting] = ()) -> None:
        touched: dict[str, None] = {}
        for sighting in removed:
            self._sightings.get(sighting.trace, set()).discard(sighting)
            self._traces_in.pop(sighting.place, None)
            touched[sighting.trace] = None
        for sighting in added:
            self._sightings.setdefault(sighting.trace, set()).add(sighting)
            if _is_large(sighting.place):
                self._traces_in.setdefault(sighting.place, set()).add(sighting.trace)
            for leader in filter(None, (sighting.part_file, sighting.head)):
                self._followers.setdefault(leader, set()).add(sighting.trace)
            touched[sighting.trace] = None
        for trace in (pending := list(touched)):
            unseen = sorted(self._followers.get(trace, set()).difference(touched))
            touched |= dict.fromkeys(unseen)
            pending += unseen
            self._regroup(trace)

    @property
    def waiting(self) -> int:
        return len(self._changed) + len(self._assembling)

    @property
    def share_waiting(self) -> float:
        return min(1, self.waiting / (len(self._traces) or 1))

    @property
    def is_assembling(self) -> bool:
        return bool(self._assembling)

    def take(self, *, is_early: bool) -> list[tuple[str, tuple[Sighting, ...]]]:
        """A job's worth of changed conversations. While files are still being read, a very long one waits."""
        taken: list[tuple[str, tuple[Sighting, ...]]] = []
        places: set[FilePlace] = set()
        size = 0
        for key in self._changed:
            own = self._places_of(key)
            if key in self._assembling or (is_early and is_long(own)):
                continue
            if size > PIECE_BYTES:
                break
            size += sum(place.size for place in own - places)
            places |= own
            taken.append(self._claim(key))
        # All that the same large places hold goes along, or each job would parse them again.
        for key in {self._key_of[trace] for place in places for trace in self._traces_in.get(place, ())}:
            if key in self._changed and key not in self._assembling:
                own = self._places_of(key)
                if not (is_early and is_long(own)) and not any(map(_is_large, own - places)):
                    taken.append(self._claim(key))
        for key, _ in taken:
            del self._changed[key]
        return taken

    def finish(self, key: str, result: list[DialogueSummary] | Problem) -> None:
        self._assembling.remove(key)
        if not self._traces.get(key):
            self._results.pop(key, None)
        elif not (isinstance(result, Problem) and key in self._changed):
            self._results[key] = result

    def summaries(self) -> list[DialogueSummary]:
        results = ((key, result) for key, result in self._results.items() if isinstance(result, list))
        # A trace moves to another key when its root arrives; its old summary goes once the new one is there.
        return [summary for key, summaries in results for summary in summaries if not self._has_moved(summary, key)]

    def problems(self) -> list[Problem]:
        return [result for result in self._results.values() if isinstance(result, Problem)]

    def _places_of(self, key: str) -> set[FilePlace]:
        return {seen.place for trace in self._traces.get(key, ()) for seen in self._sightings[trace]}

    def _claim(self, key: str) -> tuple[str, tuple[Sighting, ...]]:
        self._assembling.add(key)
        return key, tuple(sorted(seen for trace in self._traces.get(key, ()) for seen in self._sightings[trace]))

    def _has_moved(self, summary: DialogueSummary, key: str) -> bool:
        now = self._key_of.get(summary.traces[0], key)
        if now == key:
            return False
        there = self._results.get(now)
        return isinstance(there, list) and any(summary.traces[0] in other.traces for other in there)

    def _key_for(self, trace: str) -> str:
        """A sub-agent may name only its parent, so the names are followed to the top."""
        keys: dict[str, str] = {}
        while trace not in keys and (sightings := self._sightings.get(trace)):
            files = filter(None, (sighting.part_file for sighting in sightings))
            claims = (claim for file in files for claim in self._sightings.get(file, ()))
            surest = min((*sightings, *claims), key=lambda sighting: sighting.thread)
            keys[trace], trace = surest.thread.key, surest.head
        return keys.popitem()[1]

    def _regroup(self, trace: str) -> None:
        old = self._key_of.pop(trace, None)
        if self._sightings.get(trace):
            key = self._key_of[trace] = self._key_for(trace)
            self._traces.setdefault(key, set()).add(trace)
            self._changed[key] = None
        else:
            self._sightings.pop(trace, None)
        if old is not None and old != self._key_of.get(trace):
            self._traces[old].discard(trace)
            self._changed[old] = None


def _is_large(place: FilePlace) -> bool:
    return place.size > _LARGE_BYTES
