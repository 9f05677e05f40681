"""Dialogues added up: their problems by cause, their tools, cases and reviews."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import Severity
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.overview.figures import ToolTotals, tool_totals
from tracetui.workspace.overview.problems import TopProblem, top_problems
from tracetui.workspace.search.conditions import case_outcome
from tracetui.workspace.search.terms import exact_filter


class Tally(NamedTuple):
    """How many dialogues have something in common, and the search that finds them."""

    label: str
    dialogues: int
    search: str
    is_bad: bool = False


@dataclass(frozen=True)
class Overview:
    dialogues: int
    alarmed: int
    """Dialogues with an error or a warning."""
    unchecked: int
    """Dialogues that are empty or mostly not understood."""
    failing: int
    """Dialogues that fail their case."""
    problems: list[TopProblem]
    tools: list[ToolTotals]
    cases: list[Tally]
    verdicts: list[Tally]
    """Empty until a dialogue has one."""
    tags: list[Tally]

    @property
    def headline(self) -> Phrase:
        alarmed = [phrase("overview.alarmed", count=self.alarmed)] if self.alarmed else []
        failing = [phrase("overview.failing", count=self.failing)] if self.failing else []
        unchecked = [phrase("overview.unchecked", count=self.unchecked)] if self.unchecked else []
        counts = alarmed + failing + unchecked or ([phrase("overview.clean")] if self.dialogues else [])
        return phrase("overview.headline", counts=[phrase("overview.dialogues", count=self.dialogues), *counts])


def overview_of(dialogues: Sequence[Listed]) -> Overview:
    summaries = [listed.summary for listed in dialogues]
    judged = Counter((each.verdict.case, case_outcome(each)) for each in summaries if each.verdict)
    verdicts = Counter(each.review.verdict or "none" for each in summaries)
    tags = Counter(tag for each in summaries if each.review.marks for tag in each.review.tags)
    found_in_each = [each.findings for each in summaries if each.findings]
    return Overview(
        dialogues=len(dialogues),
        alarmed=sum(any(found.severity is not Severity.NOTE for found in findings) for findings in found_in_each),
        unchecked=sum(bool(each.doubt) for each in summaries),
        failing=sum(count for (_, outcome), count in judged.items() if outcome == "fail"),
        problems=top_problems(dialogues),
        tools=tool_totals(summaries),
        cases=[
            Tally(
                str(phrase(f"list.case.{outcome}", case=case)),
                count,
                f"{exact_filter('case', case)} verdict:{outcome}",
                outcome != "pass",
            )
            for (case, outcome), count in sorted(judged.most_common(), key=lambda each: each[0][1] == "pass")
        ],
        verdicts=[
            Tally(str(phrase(f"review.{verdict}")), verdicts[verdict], f"verdict:{verdict}", verdict == "bad")
            for verdict in ("bad", "good", "none")
            if verdicts[verdict] and verdicts["none"] < len(summaries)
        ],
        tags=[Tally(f"#{tag}", count, exact_filter("tag", tag)) for tag, count in tags.most_common()],
    )
