"""Which of the runs that have the same task key really are trials of one task. In doubt, they are not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from tracetui.model.trial import FEWEST_RUNS, Choice, Trial

_MOST_WAYS = 10


def related(trials: Sequence[Trial]) -> Iterator[list[int]]:
    """The positions of each set of runs that can be compared."""
    is_named = all(trial.is_named for trial in trials)
    for group in _by_subject(trials) if is_named else _by_circumstances(trials):
        # A task goes a few ways. Where scores of runs each go their own, the id is that of a queue or a workflow.
        if len(group) >= FEWEST_RUNS and len(_courses(trials, group)) <= max(_MOST_WAYS, len(group) // 2):
            yield group


def _courses(trials: Sequence[Trial], group: list[int]) -> Counter[frozenset[Choice]]:
    return Counter(frozenset(action.choice for action in trials[position].actions) for position in group)


def _by_subject(trials: Sequence[Trial]) -> list[list[int]]:
    """Two benchmarks may each have a task 7. Their users then name no order or account in common."""
    leaders: dict[int, int] = {}

    def leader(subject: int) -> int:
        while (above := leaders.setdefault(subject, subject)) != subject:
            leaders[subject] = subject = leaders[above]
        return subject

    for trial in trials:
        for subject in trial.subjects:
            leaders[leader(subject)] = leader(trial.subjects[0])
    groups: dict[int | None, list[int]] = defaultdict(list)
    for position, trial in enumerate(trials):
        groups[leader(trial.subjects[0]) if trial.subjects else None].append(position)
    nameless = groups.pop(None, [])
    if len(groups) > 1:
        return list(groups.values())
    return [sorted(nameless + next(iter(groups.values()), []))]


def _by_circumstances(trials: Sequence[Trial]) -> Iterator[list[int]]:
    """Many customers say "cancel my order". Their runs are shown other data, and do other things."""
    groups: dict[frozenset[int], list[int]] = defaultdict(list)
    for position, trial in enumerate(trials):
        groups[frozenset(trial.subjects)].append(position)
    for subjects, group in groups.items():
        seen = {lookup for position in group for lookup in trials[position].lookups}
        # One look-up with two answers shows that these words cover several situations. Runs that agree so far may
        # differ in what only one of them looked at.
        is_one_situation = len(seen) == len(dict(seen))
        if is_one_situation and (subjects or 2 * max(_courses(trials, group).values()) > len(group)):
            yield group
