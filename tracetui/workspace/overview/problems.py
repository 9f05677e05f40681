"""Findings grouped by cause."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tracetui.analysis.finding_causes import Cause, cause_of, is_shared_fault, one_to_a_cause
from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, Severity
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.search.terms import exact_filter


@dataclass
class TopProblem:
    cause: Cause
    example: Finding
    """The first of its worst findings."""
    example_in: Listed
    times: int = 0
    dialogues: list[Listed] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """Where it first shows in each of them."""
    tools: Counter[str] = field(default_factory=Counter)
    cured: Counter[Phrase] = field(default_factory=Counter)
    """Dialogues by the setting that would fix them."""
    search: str = ""

    @property
    def severity(self) -> Severity:
        return self.example.severity

    @property
    def subject(self) -> str:
        tools = ", ".join(tool for tool, _ in self.tools.most_common() if tool)
        return " · ".join(filter(None, (tools, self.cause.column)))

    @property
    def cure(self) -> Phrase | None:
        best = self.cured.most_common(1)
        return phrase("table.would-fix", setting=best[0][0], count=best[0][1]) if best else None

    @property
    def extent(self) -> Phrase:
        dialogues = phrase("overview.in-dialogues", count=len(self.dialogues))
        if is_shared_fault(self.example):
            return phrase("overview.shared-fault", count=len(self.dialogues))
        return (
            phrase("overview.times", count=self.times, dialogues=dialogues)
            if self.times > 1
            else phrase("overview.once")
        )


def top_problems(dialogues: Sequence[Listed]) -> list[TopProblem]:
    """The commonest first, with the notes last."""
    problems: dict[Cause, TopProblem] = {}
    for listed in (each for each in dialogues if each.summary.findings or each.summary.verdict):
        cures: set[tuple[Cause, Phrase]] = set()
        for finding in one_to_a_cause(listed.summary.all_findings):
            cause = cause_of(finding)
            problem = problems.get(cause) or problems.setdefault(cause, TopProblem(cause, finding, listed))
            if finding.severity.rank < problem.severity.rank:
                problem.example, problem.example_in = finding, listed
            problem.times = 1 if is_shared_fault(finding) else problem.times + finding.times
            problem.tools[finding.tool] += finding.times
            if not problem.dialogues or problem.dialogues[-1] is not listed:
                problem.dialogues.append(listed)
                problem.steps.append(finding.step)
            if finding.cure and (cause, finding.cure) not in cures:
                cures.add((cause, finding.cure))
                problem.cured[finding.cure] += 1
    _add_searches(problems)
    return sorted(
        problems.values(),
        key=lambda each: (
            each.severity is Severity.NOTE,
            -max(each.times, len(each.dialogues)),
            each.severity.rank,
            each.cause,
        ),
    )


def _add_searches(problems: dict[Cause, TopProblem]) -> None:
    """Each is as short as it can be while it tells its problem from the others."""
    with_tool = {cause.rule for cause in problems if cause.tool}
    with_column = {cause[:2] for cause in problems if cause.column}
    with_error = {cause.rule for cause in problems if cause.error}
    alike = Counter(cause[:3] for cause in problems)
    for cause, problem in problems.items():
        needs_tool = cause.tool or (cause.rule in with_tool and not cause.error)
        needs_cause = alike[cause[:3]] > 1 if is_shared_fault(problem.example) else cause.rule in with_error
        needed = (True, needs_tool, cause[:2] in with_column, needs_cause)
        filters = zip(("rule", "tool", "column", "cause"), cause, needed, strict=True)
        problem.search = " ".join(exact_filter(name, value) for name, value, is_needed in filters if is_needed)
