"""The cheapest set of fixes that makes a query work."""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from tracetui.tables.causes.fix import Cost, Fix
from tracetui.tables.causes.formats import date_format, text_number
from tracetui.tables.causes.matches import Match, matches_in
from tracetui.tables.causes.values import absent, customer_words, letter_case, partial, typo, whitespace, wrong_column
from tracetui.tables.replay.recorded import is_blank_row
from tracetui.tables.replay.replayer import Replay, Replayed
from tracetui.tables.sql.parsing import SqlQuery

_FIXES = (
    letter_case.fixes,
    whitespace.fixes,
    text_number.fixes,
    typo.fixes,
    date_format.date_fixes,
    date_format.time_fixes,
    partial.fixes,
)
_COLUMN_FIXES = (text_number.column_fixes, date_format.dates_in_order, date_format.times_in_order)
_GUESSES = (customer_words.guesses, typo.guesses, wrong_column.guesses, partial.guesses, absent.guesses)
_Choices: TypeAlias = list[tuple[int, Fix | None]]
"""What may be done about one thing, with its cost, cheapest first. None leaves it as it is."""
_MOST_TRIALS = 60
_FEWEST_TRIALS = 6
_ROWS_TO_SCAN = 600_000
"""In all trials together: a big table gets fewer of them."""


class RepairSearch:
    def __init__(self, query: SqlQuery, replay: Replay) -> None:
        self.query, self.replay = query, replay
        uses = [(column, replay.uses_of(column, query)) for column in replay.columns_in(query)]
        self._column_fixes = [fix for find in _COLUMN_FIXES for each in uses for fix in find(*each, replay.platform)]
        matches = matches_in(query.tree, replay)
        self._fixes = {match: _cheapest_first(_FIXES, match) for match in matches if replay.has_time}

    def applied(self, fixes: Sequence[Fix]) -> SqlQuery:
        return self.query.edit(edit for fix in fixes for edit in fix.edits)

    def outcome(self, fixes: Sequence[Fix]) -> Replayed:
        return self.replay.run(self.applied(fixes))

    def for_empty(self) -> list[Fix]:
        """Fixes with which rows come back, those that it cannot do without first. Empty if there are none."""
        choices = [_or_left_alone([fix]) for fix in self._column_fixes]
        choices += [self._choices(match, fixes) for match, fixes in self._fixes.items()]
        rows = sum(table.row_count for table in self.replay.tables_in(self.query))
        trials = min(max(_ROWS_TO_SCAN // (rows + 1), _FEWEST_TRIALS), _MOST_TRIALS)
        for _, fixes in zip(range(trials), _combinations(choices), strict=False):
            if not self.replay.has_time:
                break
            if self.outcome(fixes).has_rows:
                return self._needed(fixes)
        return []

    def certain(self) -> list[Fix]:
        """For a query that stays empty: the faults that it has all the same."""
        return [fixes[0] for match, fixes in self._fixes.items() if fixes and match.is_in_vain and fixes[0].is_sure()]

    def likely(self) -> Iterator[tuple[Match, Fix]]:
        """For a few rows of a table that is not at hand: the near misses among them."""
        for match in (each for each in self._fixes if each.is_in_vain):
            fixes = self._fixes[match] or _cheapest_first([typo.guesses], match)
            if fixes and fixes[0].cost <= Cost.ONE_EDIT and not _is_next_code(fixes[0]):
                yield match, fixes[0]

    def for_rows(self) -> list[Fix]:
        """For a query that returned rows: the fixes that leave no doubt and that change the result."""
        original = self.outcome([])
        fixes = list(self._column_fixes)
        for match, found in self._fixes.items():
            most: int = Cost.SURE if match.is_in_vain else Cost.DATE
            if match.is_dead and is_blank_row(original.rows) and not found:
                found, most = _cheapest_first([typo.guesses, absent.guesses], match), Cost.LOOSE_WORDS + 1
            elif match.is_dead and not found and self.replay.source.sheet is None:
                # One of several alternatives that no row meets, though the value stands in the next column or table.
                found, most = _cheapest_first([wrong_column.guesses], match), Cost.OTHER_COLUMN
            fixes += [fix for fix in found[:1] if fix.cost <= most]
        outcome = self.outcome(fixes)
        return [] if outcome.has_failed or outcome.is_same(original) else self._needed(fixes)

    def _choices(self, match: Match, fixes: list[Fix]) -> _Choices:
        if match.is_in_vain:
            needs_guess = self.replay.has_time and not (fixes and fixes[0].is_sure())
            return _or_left_alone(fixes + _cheapest_first(_GUESSES, match) if needs_guess else fixes)
        usable = [fix for fix in fixes if fix.cost <= (Cost.DATE if match.is_negated else Cost.WHOLE_WORDS + 1)]
        if match.is_dead:
            return _or_left_alone(usable)
        return [(0, None), *((Cost.LEFT_ALONE + fix.cost, fix) for fix in usable)]

    def _needed(self, fixes: list[Fix]) -> list[Fix]:
        if len(fixes) == 1:
            return fixes
        goal, vital = self.outcome(fixes), []
        for fix in reversed(fixes.copy()):
            fewer = [other for other in fixes if other is not fix]
            if not self.replay.has_time:
                break
            if self.outcome(fewer).is_same(goal):
                fixes = fewer
            elif self.outcome(fewer).is_empty:
                vital.append(fix)
        return sorted(fixes, key=lambda fix: not any(fix is other for other in vital))


def _or_left_alone(fixes: list[Fix]) -> _Choices:
    return sorted([*((fix.cost, fix) for fix in fixes), (Cost.LEFT_ALONE, None)], key=lambda choice: choice[0])


def _is_next_code(fix: Fix) -> bool:
    """`591FV` is as likely in the table as `590FV`."""
    ours, theirs = (text.lower() for text in fix.finding.mistyped or ("", ""))
    return ours != theirs and re.sub(r"\d", "0", ours) == re.sub(r"\d", "0", theirs)


def _cheapest_first(finders: Sequence[Callable[[Match], Iterator[Fix]]], match: Match) -> list[Fix]:
    if match.column.is_numeric and not match.is_dead:
        return []
    return sorted((fix for finder in finders for fix in finder(match)), key=lambda fix: fix.cost)


def _combinations(choices: list[_Choices]) -> Iterator[list[Fix]]:
    """One choice from each list, in order of total cost."""
    start = (0,) * len(choices)
    pending, seen = [(0, start)], {start}
    while pending:
        cost, picks = heapq.heappop(pending)
        if fixes := [fix for options, pick in zip(choices, picks, strict=True) if (fix := options[pick][1])]:
            yield fixes
        for index, pick in enumerate(picks):
            following = (*picks[:index], pick + 1, *picks[index + 1 :])
            if pick + 1 < len(choices[index]) and following not in seen:
                seen.add(following)
                heapq.heappush(pending, (cost + choices[index][pick + 1][0] - choices[index][pick][0], following))
