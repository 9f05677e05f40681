"""The stage that looks across dialogues. It reads their summaries alone, and redoes only the tasks that changed."""

from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracetui.model import Finding, Severity, Value
from tracetui.model.files import InputError
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.trials.groups import related
from tracetui.workspace.unused_settings import unused_settings

if TYPE_CHECKING:
    from tracetui.text.masking import Masker

# At the same step, these have already named the fault.
_CAUSES = ("argument-", "call-repeated")

_Task = tuple[Path | None, str]


class _Compared(NamedTuple):
    before: list[DialogueSummary]
    after: list[DialogueSummary]


class Comparison:
    def __init__(self, *, is_shared: bool = False) -> None:
        """`is_shared` masks as the `mask` stage does, for which it reads again the few dialogues that it quotes."""
        self._is_shared = is_shared
        self._compared: dict[_Task, _Compared] = {}
        self._loader = Loader()

    def attach(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot with the findings of trials, and with the settings that did nothing among its problems."""
        dialogues, earlier = list(snapshot.dialogues), self._compared
        tasks: dict[_Task, list[int]] = defaultdict(list)
        for index, listed in enumerate(dialogues):
            if listed.summary.task and not listed.replaced_by:
                tasks[listed.setup.config.path, listed.summary.task].append(index)
        self._compared = {}
        for task, indexes in tasks.items():
            if len(indexes) > 1:
                indexes.sort(key=lambda index: dialogues[index].summary.position)
                self._compared[task] = compared = self._compare([dialogues[i] for i in indexes], earlier.get(task))
                for index, summary in zip(indexes, compared.after, strict=True):
                    if summary is not dialogues[index].summary:
                        dialogues[index] = dialogues[index]._replace(summary=summary)
        unused = unused_settings(snapshot.current) if snapshot.progress is None else []
        return replace(snapshot, dialogues=tuple(dialogues), problems=(*snapshot.problems, *unused))

    def _compare(self, runs: list[Listed], earlier: _Compared | None) -> _Compared:
        """Searches and the screen take a summary that is the same object for an unchanged one."""
        before = [listed.summary for listed in runs]
        if earlier and [*map(id, earlier.before)] == [*map(id, before)]:
            return earlier
        known = {id(old): new for old, new in zip(*earlier, strict=True)} if earlier else {}
        trials, after = [trial for summary in before if (trial := summary.trial)], list(before)
        masker_of = cache(lambda position: self._masker(before[position]))

        def hide(position: int, value: Value) -> Value:
            return masker.value(value) if (masker := masker_of(position)) else dict.fromkeys(value, "…")

        for group in related(trials):
            # Importing the rules holds up key presses, and most folders have no trials.
            from tracetui.rules.rule import as_configured
            from tracetui.rules.trials.compare import Entrant, compare

            entrants = [Entrant(runs[at].id, trials[at], before[at].is_good, partial(hide, at)) for at in group]
            for at, found in zip(group, compare(entrants), strict=True):
                if findings := tuple(as_configured(found, runs[at].setup.config)):
                    summary = _with_findings(before[at], findings)
                    if self._is_shared:
                        summary = summary._replace(**hide(at, {"title": summary.title, "customer": summary.customer}))
                    after[at] = old if (old := known.get(id(before[at]))) == summary else summary
        return _Compared(before, after)

    def _masker(self, summary: DialogueSummary) -> "Masker | None":
        """Even on the screen, what gives itself away is masked: a finding can be copied, and quotes other runs."""
        from tracetui.text.masking import Masker

        try:
            return Masker.of([self._loader.load(summary)]) if self._is_shared and summary.may_hold_secrets else Masker()
        except InputError:  # its file has changed since
            return None


def _with_findings(summary: DialogueSummary, found: tuple[Finding, ...]) -> DialogueSummary:
    """One fault is reported once: where a rule has named it, the others' choice joins its evidence."""
    findings = [*summary.findings, *summary.dismissed]
    causes = {
        (each.step, each.tool): at
        for at, each in enumerate(findings)
        if each.rule.startswith(_CAUSES) and each.severity is not Severity.NOTE
    }
    for finding in found:
        if (at := causes.get((finding.step, finding.tool))) is None:
            findings.append(finding)
        else:
            evidence = (*findings[at].evidence, finding.message, *finding.evidence)
            findings[at] = replace(findings[at], evidence=evidence)
    trial = summary.trial
    order = {step: rank for rank, step in enumerate(trial.order if trial else ())}
    findings.sort(key=lambda finding: order.get(finding.step, -1))
    return summary._replace(findings=tuple(findings)).with_review(summary.review)
