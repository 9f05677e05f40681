"""Telling when a dialogue is an earlier version of another, so that it counts once. In doubt, it is not."""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.trail import LOGGED_REQUEST

Position = tuple[str, int, int]
Succession = tuple[DialogueSummary, DialogueSummary]

_MOST_COMPARED = 200
# What browsers add to the name of a second download: `dialog (1).html`.
_COPY_MARK = re.compile(r" ?\(\d{1,3}\)(?=(\.\w+)+$)")


def later_versions(summaries: list[DialogueSummary], modified: Mapping[str, int]) -> dict[Position, DialogueSummary]:
    """For each summary that was exported again or continued on a later line, its last version."""
    later: dict[Position, DialogueSummary] = {}
    pairs = _successions(summaries, lambda each: each.identity or _name_and_id(each), _has_become, modified)
    for summary, successor in reversed(list(pairs)):
        later[summary.position] = later.get(successor.position, successor)
    for summary, successor in reversed(_overlaps(summaries, later, modified)):
        later[summary.position] = later.get(successor.position, successor)
    return later


def _overlaps(
    summaries: list[DialogueSummary], folded: Container[Position], modified: Mapping[str, int]
) -> list[Succession]:
    """What two logs both hold, if any of it shows them to be exports of the same traffic and not two sets of runs."""
    logs = {path for path, count in Counter(each.path for each in summaries).items() if count > 1}
    if len(logs) < 2:
        return []
    logged = (each for each in summaries if each.path in logs and not each.traces and each.position not in folded)
    pairs = list(_successions(logged, lambda each: each.id or each.trail.said, _is_logged_again, modified))
    overlapping = {(old.path, new.path) for old, new in pairs if _is_unrepeatable(old, new)}
    return [(old, new) for old, new in pairs if (old.path, new.path) in overlapping]


def _is_logged_again(old: DialogueSummary, new: DialogueSummary) -> bool:
    is_same = set(old.trail.witnesses) <= set(new.trail.witnesses) if old.id else new.trail == old.trail
    return is_same and new.path != old.path and new.started == old.started


def _is_unrepeatable(old: DialogueSummary, new: DialogueSummary) -> bool:
    """A rerun may say the same under the same id, but not at the same time or with the provider's same call id."""
    return bool((old.id and old.started) or set(old.trail.witnesses) & set(new.trail.witnesses) - {LOGGED_REQUEST})


def _name_and_id(summary: DialogueSummary) -> tuple[str, str] | None:
    """What the versions of a dialogue without an identity share, if they can be known at all."""
    if summary.traces or not (summary.trail.said and (summary.id or summary.trail.witnesses)):
        return None
    return _COPY_MARK.sub("", summary.path) if "(" in summary.path else summary.path, summary.id


def _successions(
    summaries: Iterable[DialogueSummary],
    key_of: Callable[[DialogueSummary], object],
    is_version: Callable[[DialogueSummary, DialogueSummary], bool],
    modified: Mapping[str, int],
) -> Iterator[Succession]:
    """Among those with one key. Each grew from one other at most, so one that went on cannot hide many that stopped."""
    firsts: dict[object, DialogueSummary] = {}
    groups: dict[object, list[DialogueSummary]] = {}
    for summary in summaries:
        if (key := key_of(summary)) and firsts.setdefault(key, summary) is not summary:
            groups.setdefault(key, [firsts[key]]).append(summary)
    taken = set()
    for group in groups.values():
        # In this order, the trails that start with one come right after it.
        group.sort(key=lambda e: (e.trail.said, e.trail.results, modified.get(e.path, 0), len(e.path), e.position))
        for index, old in enumerate(group, 1):
            for new in group[index : index + _MOST_COMPARED]:
                if not new.trail.said.startswith(old.trail.said):
                    break
                if new.position not in taken and is_version(old, new) and _repeats(old, new):
                    taken.add(new.position)
                    yield old, new
                    break


def _repeats(old: DialogueSummary, new: DialogueSummary) -> bool:
    is_alike = new.format == old.format and set(old.trail.details) <= set(new.trail.details)
    return is_alike and new.trail.continues(old.trail)


def _has_become(old: DialogueSummary, new: DialogueSummary) -> bool:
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
