"""All that a report says, as masked plain text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import chain, combinations, zip_longest
from pathlib import Path
from typing import NamedTuple, get_args

from tracetui.analysis.finding_causes import cause_label, is_shared_fault
from tracetui.locale import Phrase, phrase
from tracetui.model import Severity
from tracetui.model.finding import FixedIn
from tracetui.report.censor import Censor
from tracetui.report.document.chats import Chat, Remark, anchor_of, chat_of, remark_of
from tracetui.rules import rule_docs
from tracetui.workspace.contrast import contrast_of
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Listed, Snapshot
from tracetui.workspace.overview import Overview, Tally, overview_of
from tracetui.workspace.overview.figures import Spread, ToolTotals, usage_of
from tracetui.workspace.overview.problems import TopProblem
from tracetui.workspace.search.ids import short_id

MOST_PROBLEMS = 100
MOST_CHATS = 200
_MOST_LINKS = 20
_MOST_TOOL_ERRORS = 5


class Entry(NamedTuple):
    """One of the top problems."""

    number: int
    label: str
    rule: str
    subject: str
    times: int
    extent: str
    example: Remark
    cure: str
    links: list[tuple[str, str]]
    """The ids of its dialogues that are in the report, each with the anchor to go to."""


@dataclass
class Contents:
    headline: str
    scope: list[str]
    """When it was made and of what, and all that it leaves out."""
    problems: list[Entry]
    to_do: dict[str, dict[str, list[Entry]]]
    """By where the change is made, and then by the change: the problems that call for it."""
    tool_errors: list[Entry]
    """The commonest, whether or not they did harm."""
    contrast: str
    gaps: list[tuple[str, str]]
    """What sets the bad dialogues apart, and by how much."""
    tools: list[ToolTotals]
    totals: list[str]
    spreads: list[tuple[str, Spread]]
    cases: list[Tally]
    marks: list[Tally]
    reviews: list[Chat]
    chats: list[Chat]


def contents_of(snapshot: Snapshot, dialogues: Sequence[Listed], search: str) -> Contents:
    """Reads the dialogues that it quotes. Raises `InputError` if one has changed meanwhile."""
    overview, plain = overview_of(dialogues), Censor(names={listed.summary.customer for listed in dialogues})
    problems = overview.problems[:MOST_PROBLEMS]
    concerned = _concerned(dialogues, problems, bool(search))
    shown = {id(listed) for listed in concerned[:MOST_CHATS]}
    entries: dict[int, Entry] = {}
    chats, loader = [], Loader()

    @cache
    def censor_of_task(task: str) -> Censor:
        runs = (each.summary for each in snapshot.current)
        return Censor(*(loader.load(run) for run in runs if run.task == task))

    for listed in dialogues:
        examples = [(number, each) for number, each in enumerate(problems, 1) if each.example_in is listed]
        if id(listed) in shown or listed.summary.review or examples:
            dialogue = loader.load(listed.summary, listed.id)
            censor = censor_of_task(task) if (task := _task_quoted_by(listed)) else Censor(dialogue)
            chats.append(chat_of(listed, dialogue, censor, with_rows=id(listed) in shown))
            search = censor.text(search)
            entries |= {number: _entry(number, problem, censor, shown) for number, problem in examples}
    ordered = [entries[number] for number in sorted(entries)]
    summaries = [listed.summary for listed in dialogues]
    usage, contrast = usage_of(summaries), contrast_of(summaries)
    failures = (entry for entry in ordered if entry.rule == "call-failed")
    tags = [tag for chat in chats for tag in chat.tags]
    return Contents(
        headline=str(overview.headline),
        scope=[*map(plain.text, _scope(snapshot, overview, search, len(concerned), dialogues))],
        problems=ordered,
        to_do=_to_do(problems, ordered),
        tool_errors=sorted(failures, key=lambda entry: -entry.times)[:_MOST_TOOL_ERRORS],
        contrast=str(contrast.headline),
        gaps=[(plain.text(gap.trait.label), str(gap.shares)) for gap in contrast.gaps],
        tools=[replace(totals, name=plain.text(totals.name)) for totals in overview.tools],
        totals=[*map(plain.text, usage.totals)],
        spreads=[(str(label), spread) for label, spread in usage.spreads],
        cases=[tally._replace(label=plain.text(tally.label)) for tally in overview.cases],
        marks=[*overview.verdicts, *(Tally(tag, count, "") for tag, count in Counter(tags).most_common())],
        reviews=sorted(
            (chat for chat in chats if chat.verdict or chat.tags or chat.notes),
            key=lambda chat: (chat.verdict != "bad", not chat.notes),
        ),
        chats=[chat for chat in chats if chat.rows],
    )


def _concerned(dialogues: Sequence[Listed], problems: Sequence[TopProblem], is_searched: bool) -> list[Listed]:
    """The most wanted first: an example of each problem, what a review remarks on, and the rest of those at fault."""
    own = [problem for problem in problems if not is_shared_fault(problem.example)]
    remarked = (listed for listed in dialogues if _is_remarked_on(listed))
    faulty = chain(*zip_longest(*(problem.dialogues for problem in own if problem.severity != Severity.NOTE)))
    wanted = chain((problem.example_in for problem in own), remarked, faulty, dialogues if is_searched else ())
    return list({id(listed): listed for listed in wanted if listed}.values())


def _task_quoted_by(listed: Listed) -> str:
    """A finding may quote the other runs of its task, which have secrets of their own."""
    facts = (fact for finding in listed.summary.findings for fact in (finding.message, *finding.evidence))
    return listed.summary.task if any(fact.key.startswith("trial") for fact in facts) else ""


def _is_remarked_on(listed: Listed) -> bool:
    review = listed.summary.review
    return bool(review.verdict == "bad" or review.tags or review.notes)


def _entry(number: int, problem: TopProblem, censor: Censor, shown: set[int]) -> Entry:
    example = problem.example
    places = zip(problem.dialogues, problem.steps, strict=True)
    links = [(short_id(listed), anchor_of(listed, step)) for listed, step in places if id(listed) in shown]
    return Entry(
        number=number,
        label=censor.text(cause_label(censor.record(example))),
        rule=example.rule,
        subject=censor.text(problem.subject),
        times=problem.times,
        extent=str(problem.extent),
        example=remark_of(example, censor),
        cure=censor.text(problem.cure or ""),
        links=[] if is_shared_fault(example) else links[:_MOST_LINKS],
    )


def _to_do(problems: Sequence[TopProblem], entries: Sequence[Entry]) -> dict[str, dict[str, list[Entry]]]:
    changes: dict[str, dict[str, list[Entry]]] = {place: {} for place in get_args(FixedIn)}
    places = {doc.name: doc.fixed_in for doc in rule_docs()}
    for problem, entry in zip(problems, entries, strict=True):
        if problem.severity != Severity.NOTE or is_shared_fault(problem.example):
            # A failed case is no rule, and has no advice of its own.
            change = entry.example.advice or str(phrase("report.see-difference"))
            place = "settings" if entry.cure else places.get(entry.rule, "code")
            changes[place].setdefault(change, []).append(entry)
    for earlier, later in combinations(changes.values(), 2):
        for change in earlier.keys() & later.keys():
            earlier[change] += later.pop(change)
    return {str(phrase(f"report.place.{place}")): found for place, found in changes.items() if found}


def _scope(
    snapshot: Snapshot, overview: Overview, search: str, concerned: int, found: Sequence[Listed]
) -> list[Phrase]:
    unread = list(dict.fromkeys(Path(each.path).name for each in snapshot.problems if each.state != "skipped"))
    dismissed = sum(len(listed.summary.dismissed) for listed in found)
    rarer = len(overview.problems) - MOST_PROBLEMS
    facts = [
        phrase("report.made", date=f"{datetime.now():%Y-%m-%d %H:%M}"),
        search and phrase("report.search", search=search, count=snapshot.count),
        unread and phrase("report.unread", files=unread, count=len(unread)),
        dismissed and phrase("report.dismissed", count=dismissed),
        rarer > 0 and phrase("report.more-problems", count=rarer),
        concerned > MOST_CHATS and phrase("report.more-chats", count=concerned - MOST_CHATS),
        phrase("report.masked"),
    ]
    return [fact for fact in facts if isinstance(fact, Phrase)]
