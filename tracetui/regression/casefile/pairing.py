"""One-to-one matching. A greedy one would let a loose pattern take the only call that a strict one fits."""

from collections import deque
from collections.abc import Sequence


def pair_up(candidates: Sequence[Sequence[int]]) -> dict[int, int]:
    """As many seekers as possible, each with a candidate of its own. Earlier seekers go first."""
    chosen: dict[int, int] = {}
    owners: dict[int, int] = {}
    hopeless: set[int] = set()
    for seeker in range(len(candidates)):
        reached_from: dict[int, int] = {}
        free = _free_candidate(seeker, candidates, owners, hopeless, reached_from)
        if free is None:
            hopeless.update(reached_from)
        while free is not None:
            taker = reached_from[free]
            owners[free], chosen[taker], free = taker, free, chosen.get(taker)
    return chosen


def _free_candidate(
    seeker: int,
    candidates: Sequence[Sequence[int]],
    owners: dict[int, int],
    hopeless: set[int],
    reached_from: dict[int, int],
) -> int | None:
    """The end of the shortest chain of seekers who can each move on to another candidate."""
    waiting = deque([seeker])
    while waiting:
        current = waiting.popleft()
        for candidate in candidates[current]:
            if candidate not in reached_from and candidate not in hopeless:
                reached_from[candidate] = current
                if candidate not in owners:
                    return candidate
                waiting.append(owners[candidate])
    return None
