"""What is remembered of a dialogue: enough to list it, count its findings and find it again on disk."""

import pickle
import re
import sys
from typing import NamedTuple

from tracetui.analysis.finding_causes import is_shared_fault
from tracetui.analysis.summary.at_a_glance import channel_of, customer_of, period_of, topic_of
from tracetui.analysis.summary.cast import Cast
from tracetui.analysis.summary.cost import Spending, spending_of
from tracetui.analysis.summary.fields import field_names
from tracetui.analysis.summary.latency import Latency, latency_of
from tracetui.analysis.turns import user_turns
from tracetui.locale import phrase
from tracetui.model import Dialogue, Finding, Severity, ToolCall, walk
from tracetui.model.dialogue import Doubt
from tracetui.model.review import Review
from tracetui.model.trial import Trial
from tracetui.readers.times import parse_time
from tracetui.regression.judge.verdict import Verdict
from tracetui.workspace.index.trail import Trail, trail_of

# Not `timestamp` or `date`, which may be of the last message or of the export.
_START = re.compile(r"(?:created?|start(?:ed)?)_?(?:at|on|time|date)|created|started", re.IGNORECASE)


class FilePlace(NamedTuple):
    """Bytes that can be read on their own: a line, records of a long list, or a whole file."""

    path: str
    start: int
    end: int
    checksum: int
    encoding: str = ""
    """Of the file, for a line that is not plain ASCII."""
    around: "tuple[FilePlace, ...]" = ()
    """For records of a long list: what the file has before that list's first record, and after its last."""

    @property
    def size(self) -> int:
        return self.end - self.start


class ToolUse(NamedTuple):
    name: str
    calls: int
    failures: int
    durations: tuple[float, ...]
    empties: int = 0
    """Calls that worked but found nothing. Only the diagnosis tells."""


class DialogueSummary(NamedTuple):
    places: tuple[FilePlace, ...]
    ordinal: int
    """Its position among the dialogues or traces of its first place."""
    id: str
    identity: str
    traces: tuple[str, ...]
    title: str
    format: str
    trail: Trail
    unread: int
    guessed_roles: tuple[str, ...]
    doubt: Doubt | None
    tools: tuple[ToolUse, ...]
    spending: tuple[Spending, ...]
    customer: str
    """Like the title, it is the user's data: mask it before it is shared."""
    channel: str
    started: float | None
    duration: float | None
    turns: int
    """How many messages the user sent."""
    fields: frozenset[str]
    """The names of its details."""
    latency: Latency
    findings: tuple[Finding, ...] = ()
    """This and what follows is filled in by later stages."""
    cases: tuple[str, ...] | None = None
    """The ids of those that it matches, once that is worked out."""
    verdict: Verdict | None = None
    """From the case that it matches, if any does."""
    lacks_case: bool = False
    """Its folder has cases, and it matches none."""
    task: str = ""
    """That of its trial, if it has one."""
    packed_trial: bytes = b""
    """As objects it would be half of a summary's memory, and most runs are never compared."""
    policies: tuple[tuple[int, bool], ...] | None = None
    """As in `rules.Examination`."""
    cast: Cast | None = None
    """Only if its config has settings that name an agent or a tool."""
    stated_outcome: bool | None = None
    settings: tuple[tuple[str, str], ...] = ()
    """Its model, prompt version and the like."""
    may_hold_secrets: bool = True
    """False once masking has found none, so that quoting it does not take another reading."""
    is_fleeting: bool = False
    """As in `model/fleeting.py`."""
    review: Review = Review()
    dismissed: tuple[Finding, ...] = ()
    """The findings that its review calls wrong. They are not among `findings`."""

    @property
    def path(self) -> str:
        return self.places[0].path

    @property
    def position(self) -> tuple[str, int, int]:
        first = self.places[0]
        return first.path, first.start, self.ordinal

    @property
    def trial(self) -> Trial | None:
        return pickle.loads(self.packed_trial) if self.task else None

    @property
    def own_findings(self) -> list[Finding]:
        """Without the faults of a table or a prompt, which do not tell this dialogue from the others."""
        return [finding for finding in self.findings if not is_shared_fault(finding)]

    @property
    def severity(self) -> Severity | None:
        return min((finding.severity for finding in self.own_findings), key=lambda level: level.rank, default=None)

    @property
    def all_findings(self) -> tuple[Finding, ...]:
        """With its case's differences."""
        return (*_differences(self.verdict), *self.findings) if self.verdict else self.findings

    @property
    def is_good(self) -> bool | None:
        """By its review or else its own record. None if neither says."""
        return self.review.verdict == "good" if self.review.verdict else self.stated_outcome

    def with_trial(self, trial: Trial | None) -> "DialogueSummary":
        return self._replace(task=trial.task, packed_trial=pickle.dumps(trial)) if trial else self

    def with_review(self, review: Review) -> "DialogueSummary":
        kept = tuple(finding for finding in self.findings if not review.dismisses(finding))
        dismissed = tuple(filter(review.dismisses, self.findings))
        return self._replace(review=review, findings=kept, dismissed=dismissed)


def summarise(dialogue: Dialogue, places: tuple[FilePlace, ...], ordinal: int) -> DialogueSummary:
    period = period_of(dialogue)
    return DialogueSummary(
        places=places,
        ordinal=ordinal,
        id=dialogue.id,
        identity=dialogue.identity,
        traces=dialogue.traces,
        title=topic_of(dialogue),
        format=dialogue.format,
        trail=trail_of(dialogue),
        unread=dialogue.unread,
        guessed_roles=dialogue.guessed_roles,
        doubt=dialogue.doubt,
        tools=_tool_uses(dialogue),
        fields=field_names(dialogue),
        latency=latency_of(dialogue),
        spending=spending_of(dialogue),
        customer=customer_of(dialogue),
        channel=sys.intern(channel_of(dialogue)),
        started=period[0] if period else _stated_start(dialogue),
        duration=period[1] - period[0] if period and period[1] > period[0] else None,
        turns=len(list(user_turns(dialogue.steps))),
    )


def _stated_start(dialogue: Dialogue) -> float | None:
    """For a log whose messages have no times. Only its own: `user.created_at` is when someone signed up."""
    own = [*dialogue.meta.items(), *(more.items() if isinstance(more := dialogue.meta.get("metadata"), dict) else ())]
    return next(filter(None, (parse_time(value) for name, value in own if _START.fullmatch(name))), None)


def _differences(verdict: Verdict) -> list[Finding]:
    """They are shown, searched and counted the way findings are."""
    return [
        Finding(
            rule=f"case-{difference.aspect}",
            severity=Severity.NOTE if difference.is_unchecked else Severity.ERROR,
            message=difference.text,
            advice=None,
            step=difference.step,
            evidence=(phrase("difference.expected-by", case=verdict.case),),
        )
        for difference in (*verdict.differences, *verdict.unchecked)
    ]


def _tool_uses(dialogue: Dialogue) -> tuple[ToolUse, ...]:
    by_name: dict[str, list[ToolCall]] = {}
    for step in walk(dialogue.steps):
        if isinstance(step, ToolCall):
            by_name.setdefault(step.name, []).append(step)
    return tuple(
        ToolUse(
            sys.intern(name),
            len(calls),
            sum(call.status == "error" for call in calls),
            tuple(seconds for call in calls if (seconds := call.duration) is not None),
        )
        for name, calls in by_name.items()
    )
