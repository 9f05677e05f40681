"""A dialogue in one line, for a person or as JSON."""

from datetime import datetime
from pathlib import Path

from tracetui.analysis.finding_causes import is_shared_fault
from tracetui.analysis.summary.cost import cost_of, tokens_in
from tracetui.locale import phrase
from tracetui.model import Severity
from tracetui.report.json_lines import Record, review_record, timestamp
from tracetui.report.terminal import COLOURS, say, styled
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.search.conditions import case_outcome
from tracetui.workspace.search.ids import short_id

_STATED = {True: phrase("list.stated.good"), False: phrase("list.stated.bad"), None: None}


def print_listed(listed: Listed) -> None:
    summary, review = listed.summary, listed.summary.review
    severity = worst_of(summary)
    symbol = styled(severity.symbol, COLOURS[severity]) if severity else "?" if summary.doubt else " "
    marks = [str(phrase(f"review.{review.verdict}"))] if review.verdict else []
    marks += [f"#{tag}" for tag in review.tags]
    line = f"{styled(short_id(listed), 'yellow')} {symbol} {styled(summary.title)}"
    line += "  " + styled(" · ".join(facts_of(listed)), dim=True)
    say(f"{line}  {styled(' '.join(marks), 'cyan')}" if marks else line)


def facts_of(listed: Listed) -> list[str]:
    """Where, who, when and how long, and what its own record and its case say."""
    summary = listed.summary
    place = Path(summary.path).name + (f"#{listed.number}" if listed.number else "")
    started = "" if summary.started is None else f"{datetime.fromtimestamp(summary.started):%Y-%m-%d %H:%M}"
    judged = summary.verdict and phrase(f"list.case.{case_outcome(summary)}", case=summary.verdict.case)
    turns, stated = phrase("list.turns", count=summary.turns), _STATED[summary.stated_outcome]
    facts = (place, summary.customer or summary.channel, started, turns, stated, judged)
    return [" ".join(str(fact).split()) for fact in facts if fact]


def worst_of(summary: DialogueSummary) -> Severity | None:
    own = (finding for finding in summary.all_findings if not is_shared_fault(finding))
    return min((finding.severity for finding in own), key=lambda level: level.rank, default=None)


def listed_record(listed: Listed, *, is_id_shared: bool) -> Record:
    summary = listed.summary
    cost = cost_of(summary.spending)
    return {
        "id": short_id(listed) if is_id_shared else listed.id,
        "short_id": short_id(listed),
        "source": summary.path,
        "format": summary.format,
        "title": summary.title,
        "customer": summary.customer or None,
        "channel": summary.channel or None,
        "start": None if summary.started is None else timestamp(summary.started),
        "duration": summary.duration,
        "turns": summary.turns,
        "tokens": tokens_in(summary.spending)._asdict() if summary.spending else None,
        "cost": None if cost.unpriced else cost.dollars,
        "severity": worst_of(summary),
        "rules": list(dict.fromkeys(finding.rule for finding in summary.all_findings)),
        "case": summary.verdict and {"name": summary.verdict.case, "outcome": case_outcome(summary)},
        **review_record(summary.review),
    }
