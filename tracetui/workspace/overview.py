"""A folder's findings and tools, added up."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from tracetui.locale import Phrase, phrase
from tracetui.model import Severity
from tracetui.model.outline import duration_label
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.search.query import exact_filter

TOOL_COLUMNS = f"{'calls':>8}{'failed':>8}{'median':>9}{'slowest':>9}"


@dataclass
class FindingGroup:
    rule: str
    tool: str
    column: str
    severity: Severity
    dialogues: int = 0
    cured: dict[Phrase, int] = field(default_factory=dict)
    """Dialogues by the setting that would fix them."""

    @property
    def subject(self) -> str:
        return " · ".join(filter(None, (self.tool, self.column)))

    @property
    def cure(self) -> str:
        if not self.cured:
            return ""
        setting = max(self.cured, key=self.cured.__getitem__)
        return str(phrase("table.would-fix", setting=setting, count=self.cured[setting]))

    @property
    def search(self) -> str:
        filters = (("rule", self.rule), ("tool", self.tool), ("column", self.column))
        return " ".join(exact_filter(name, value) for name, value in filters if value)


@dataclass
class ToolTotals:
    name: str
    calls: int = 0
    failures: int = 0
    durations: list[float] = field(default_factory=list)

    @property
    def columns(self) -> str:
        """Its figures, to stand under `TOOL_COLUMNS`."""
        times = (statistics.median(self.durations), max(self.durations)) if self.durations else ()
        median, slowest = [duration_label(seconds) for seconds in times] or ["–", "–"]
        return f"{self.calls:>8,}{self.failures:>8,}{median:>9}{slowest:>9}"

    @property
    def search(self) -> str:
        return exact_filter("tool", self.name)


@dataclass(frozen=True)
class Overview:
    dialogues: int
    alarmed: int
    """Dialogues with an error or a warning."""
    groups: list[FindingGroup]
    """Most frequent first, with the notes last."""
    tools: list[ToolTotals]
    unchecked: int = 0
    """Dialogues that are empty or mostly not understood."""

    @property
    def headline(self) -> Phrase:
        alarmed = [phrase("overview.alarmed", count=self.alarmed)] if self.alarmed else []
        unchecked = [phrase("overview.unchecked", count=self.unchecked)] if self.unchecked else []
        counts = alarmed + unchecked or [phrase("overview.clean")]
        return phrase("overview.headline", counts=[phrase("overview.dialogues", count=self.dialogues), *counts])


def overview_of(dialogues: Sequence[Listed]) -> Overview:
    groups: dict[tuple[str, str, str], FindingGroup] = {}
    tools: dict[str, ToolTotals] = {}
    for listed in dialogues:
        _count_findings(listed, groups)
        for use in listed.summary.tools:
            totals = tools.get(use.name) or tools.setdefault(use.name, ToolTotals(use.name))
            totals.calls += use.calls
            totals.failures += use.failures
            totals.durations += use.durations
    return Overview(
        dialogues=len(dialogues),
        alarmed=sum(listed.summary.severity in (Severity.ERROR, Severity.WARNING) for listed in dialogues),
        unchecked=sum(bool(listed.summary.doubt) for listed in dialogues),
        groups=sorted(
            groups.values(),
            key=lambda group: (group.severity is Severity.NOTE, -group.dialogues, group.severity.rank, group.search),
        ),
        tools=sorted(tools.values(), key=lambda totals: (-totals.failures, -totals.calls, totals.name)),
    )


def _count_findings(listed: Listed, groups: dict[tuple[str, str, str], FindingGroup]) -> None:
    cures: dict[tuple[str, str, str], set[Phrase | None]] = {}
    for finding in listed.summary.findings:
        key = (finding.rule, finding.tool, finding.column or "")
        group = groups.get(key) or groups.setdefault(key, FindingGroup(*key, finding.severity))
        group.severity = min(group.severity, finding.severity, key=lambda severity: severity.rank)
        cures.setdefault(key, set()).add(finding.cure)
    for key, settings in cures.items():
        group = groups[key]
        group.dialogues += 1
        for setting in filter(None, settings):
            group.cured[setting] = group.cured.get(setting, 0) + 1
