"""Telling when a dialogue is an earlier version of another, so that it counts once. In doubt, it is not."""

import re
from collections.abc import Iterable, Iterator, Mapping

from tracetui.workspace.index.dialogue_summary import DialogueSummary

Position = tuple[str, int, int]

_MOST_COMPARED = 200
# What browsers add to the name of a second download: `dialog (1).html`.
_COPY_MARK = re.compile(r" ?\(\d{1,3}\)(?=(\.\w+)+$)")


def later_versions(
    summaries: Iterable[DialogueSummary], modified: Mapping[str, int]
) -> dict[Position, DialogueSummary]:
    """For each summary that was exported again or continued on a later line, its last version."""
    firsts: dict[object, DialogueSummary] = {}
    groups: dict[object, list[DialogueSummary]] = {}
    for summary in summaries:
        if (key := summary.identity or _name_and_id(summary)) and firsts.setdefault(key, summary) is not summary:
            groups.setdefault(key, [firsts[key]]).append(summary)
    later: dict[Position, DialogueSummary] = {}
    for group in groups.values():
        for summary, successor in reversed(list(_successions(group, modified))):
            later[summary.position] = later.get(successor.position, successor)
    return later


def _name_and_id(summary: DialogueSummary) -> tuple[str, str] | None:
    """What the versions of a dialogue without an identity share, if they can be known at all."""
    if summary.traces or not (summary.trail.said and (summary.id or summary.trail.witnesses)):
        return None
    return _COPY_MARK.sub("", summary.path) if "(" in summary.path else summary.path, summary.id


def _successions(
    summaries: list[DialogueSummary], modified: Mapping[str, int]
) -> Iterator[tuple[DialogueSummary, DialogueSummary]]:
    """Each dialogue grew from one other at most, so one that went on cannot hide many that stopped."""
    # In this order, the trails that start with one come right after it.
    summaries.sort(key=lambda e: (e.trail.said, e.trail.results, modified.get(e.path, 0), len(e.path), e.position))
    taken = set()
    for index, summary in enumerate(summaries, 1):
        for other in summaries[index : index + _MOST_COMPARED]:
            if not other.trail.said.startswith(summary.trail.said):
                break
            if other.position not in taken and _has_become(summary, other):
                taken.add(other.position)
                yield summary, other
                break


def _has_become(old: DialogueSummary, new: DialogueSummary) -> bool:
    is_alike = new.format == old.format and set(old.trail.details) <= set(new.trail.details)
    if not (is_alike and new.trail.continues(old.trail)):
        return False
    if old.identity:
        return True
    # Equal lines of one file are runs that really were repeated.
    has_grown = (new.trail.said, new.trail.results) != (old.trail.said, old.trail.results)
    is_later = new.path != old.path or (has_grown and new.position > old.position)
    shared = set(old.trail.witnesses) & set(new.trail.witnesses)
    return is_later and bool(old.id or (shared and has_grown))


def kinship(old: DialogueSummary, new: DialogueSummary) -> int:
    """How sure it is that `new` is what became of `old` after a change on disk; 0 if it is not."""
    before, after = old.places[0], new.places[0]
    if old.traces:
        return 5 if old.traces[0] in new.traces else 0
    if before.path != after.path:
        is_renamed = before.checksum == after.checksum and before.start == after.start and old.ordinal == new.ordinal
        return 2 if is_renamed else 0
    is_in_place = old.position == new.position
    if new.id == old.id and new.trail.continues(old.trail):
        return 3 + is_in_place
    return int(is_in_place)
