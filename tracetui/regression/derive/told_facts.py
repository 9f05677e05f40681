"""The facts that a verified run told the user, and that another good run must tell too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import Value, as_text
from tracetui.regression.casefile.case import Answer
from tracetui.regression.casefile.matchers import IN_TEXT, NO_TO, WORDS, YES_TO, matcher_in, question_in
from tracetui.regression.expectations.facts import conveys, created_by, plain, unique
from tracetui.regression.expectations.questions import counts_in, quantities_asked_for
from tracetui.regression.expectations.run import Call, Reply, Run, fields_in
from tracetui.regression.expectations.signs import may_be_below_zero, negatives_in, positives_in
from tracetui.regression.expectations.yes_or_no import answer_to, closed_question
from tracetui.text.dates import read_date, times_in
from tracetui.text.figures import figures_in
from tracetui.text.identifiers import locate_identifiers, name_words
from tracetui.text.likeness import stem, words_of
from tracetui.text.masking import PLACEHOLDER
from tracetui.text.requests import from_request, greetings, is_small_talk, particulars_of
from tracetui.text.searchable_text import SearchableText
from tracetui.text.statements import without_courtesies
from tracetui.text.words import says, wording, words

# The rest of a long answer is detail, which another good run may leave out.
MOST_FACTS = 5

_MOST_CELLS = 5000
_MOST_QUESTIONS = 100
_LONGEST_NAME = 6
_CELL_EDGE = re.compile(r"[|\t\n;\[\]{}\"]|, |: |,(?=\D)|\('|'[,)]")
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-ZА-ЯЁ][a-zа-яё]{2,}(?: [A-ZА-ЯЁ][a-zа-яё]+)*")
_STATE_NAMES, _UNIT_NAMES = words("STATE_NAMES"), words("UNIT_NAMES")
_SAYS_NOTHING = wording("CURRENCY", r"{}|ok|success|true|false|none|null|yes|no")


class _Cell(NamedTuple):
    field: str
    text: str
    is_listed: bool
    """One of several results, as opposed to a detail of a single one."""


def answer_of(run: Run) -> Answer:
    """In a longer dialogue, what is said depends on what is asked, so most facts are tied to their turn."""
    closing = {reply.turn: reply for reply in run.replies if reply.turn > greetings(run.input)}
    by_turn = {turn: _facts_in(reply, run) for turn, reply in closing.items()}
    for turn, fact in _yeses_and_noes(run):
        by_turn.setdefault(turn, []).insert(0, fact)
    asked = {
        pattern: tuple(
            -n if any(isinstance(n, int | float) and -n in each for each in by_turn.values()) else n for n in numbers
        )
        for pattern, numbers in quantities_asked_for(run).items()
    }
    answer = Answer(required=run.speaks_last, invents_nothing=bool(run.replies and run.calls) and run.has_results)
    if _is_one_request(run):
        facts = [fact for facts in (*asked.values(), *by_turn.values()) for fact in facts]
        return replace(answer, says=tuple(unique(facts)))
    kept = unique([fact for facts in by_turn.values() for fact in facts if _is_reference(fact)])
    told = set(map(as_text, kept))
    turns = {}
    for turn, facts in by_turn.items():
        if new := tuple(fact for fact in facts if as_text(fact) not in told):
            turns[turn] = new
            told.update(map(as_text, new))
    return replace(answer, says=tuple(kept), turns=turns, when_asked=asked)


def what_is_unchecked(answer: Answer, run: Run) -> Iterator[Phrase]:
    """The yes, no or state that the answer to a lone question gave in words of its own, if at all."""
    if len(from_request(run.input)) != 1 or run.actions or any(map(question_in, answer.says)):
        return
    if (question := closed_question(run.input[-1])).endswith("?") and not _is_favour(question):
        yield phrase("draft.unchecked-question", question=question)
    told = SearchableText(answer.facts())
    fields = fields_in([call.result for call in run.calls[-1:]])
    states = (
        name
        for name, value in fields
        if name in _STATE_NAMES and isinstance(value, str) and not _SAYS_NOTHING.fullmatch(value)
        if not conveys(told, value, run.returned)
    )
    if names := [f"`{name}`" for name in dict.fromkeys([*_flags(run.calls[-1:]), *states])]:
        yield phrase("draft.unchecked-states", fields=names)


def _yeses_and_noes(run: Run) -> Iterator[tuple[int, Value]]:
    """Each with the turn that gave it. Whether the agent did as it was asked is told by its calls instead."""
    is_one_request = _is_one_request(run)
    for turn, message in enumerate(run.input[:_MOST_QUESTIONS], 1):
        question = closed_question(message)
        last_turn = len(run.input) if is_one_request else turn
        if not (question and (answered := answer_to(question, run.replies_in(turn, last_turn), run))):
            continue
        (is_yes, is_plain), reply = answered
        calls = run.calls_in(reply.turn)
        flags = list(_flags(calls).values())
        # "Can you list them?" asks for no yes. "Check the lamp's stock" does, if the result is a yes or a no.
        is_due = question.endswith("?") and not (is_yes and _is_favour(question))
        if is_one_request:
            is_due, is_plain = is_due or bool(flags), is_plain or (is_due and flags == [is_yes])
        elif not particulars_of(without_courtesies(question, "ASKS_TO_CHECK")):
            continue  # "Is that possible?" is another question in another dialogue
        if is_plain and is_due and all(run.kind(call) != "action" for call in calls):
            yield reply.turn, {YES_TO if is_yes else NO_TO: question}


def _flags(calls: list[Call]) -> dict[str, bool]:
    """Each yes or no in their results, but for those that say only that the call worked."""
    fields = fields_in([{call.name: call.result} for call in calls])
    return {name: value for name, value in fields if isinstance(value, bool) and name not in ("ok", "success")}


def _is_favour(question: str) -> bool:
    return bool(says("ASKS_A_FAVOUR", question)) and not says("SUPPOSING", question)


def _is_one_request(run: Run) -> bool:
    return sum(not is_small_talk(message) for message in from_request(run.input)) <= 1


def _is_reference(fact: Value) -> bool:
    """An identifier that an action returned in a field of its own is the user's to keep, in whichever turn."""
    return matcher_in(fact) == "from" and not fact["from"].endswith(IN_TEXT)


def _facts_in(reply: Reply, run: Run) -> list[Value]:
    text = PLACEHOLDER.sub("", reply.step.text)
    calls = [call for call in run.calls_in(reply.turn) if not call.failed]
    results = SearchableText([call.result for call in calls])
    asked = SearchableText(run.said_in(reply.turn))
    figures = [
        created_by(fact, reply.step.id, run) or fact
        for fact in _figures(text, reply, results, run)
        if not conveys(asked, fact, run.returned) or conveys(results, fact, run.returned)
    ]
    # What an action did is judged by its arguments, so its report need give only the names that it returned.
    actions = [call for call in calls if run.kind(call) == "action"]
    wordings = list(_wordings(text, actions or calls, reply, run, names_only=bool(actions), has_figures=bool(figures)))
    given = SearchableText([run.input[: reply.turn], [call.step.arguments for call in calls]])
    counts = [] if actions or figures else sorted(counts_in(text).intersection(results.quantities) - {len(wordings)})
    counts = [
        count
        for count in counts
        if not conveys(given, count, run.returned) and str(plain(count)) not in as_text(wordings)
    ]
    signed = _signed([*figures, *map(plain, counts)], text, results)
    return unique(signed)[:MOST_FACTS] + unique(wordings)[:MOST_FACTS]


def _signed(facts: list[Value], text: str, results: SearchableText) -> list[Value]:
    """A number is negative if the reply can be read so, and only the reply or the results give it with a minus."""
    if not any(isinstance(fact, int | float) for fact in facts):
        return facts
    sizes = negatives_in(f"{text}\n{results.text}") - positives_in(results.text)
    return [
        -fact if isinstance(fact, int | float) and fact in sizes and may_be_below_zero(fact, text) else fact
        for fact in facts
    ]


def _figures(text: str, reply: Reply, results: SearchableText, run: Run) -> list[Value]:
    """The identifiers, figures, dates and times that a reply reports, in its order."""
    identifiers = list(locate_identifiers(text))
    taken = {offset for word, start in identifiers for offset in range(start, start + len(word))}
    found: list[tuple[int, Value]] = [(start, word) for word, start in identifiers if _is_news(word, reply, run)]
    found += [(figure.start, plain(figure.value)) for figure in figures_in(text) if figure.start not in taken]
    found += [(len(text), plain(size)) for size in negatives_in(text) & negatives_in(results.text)]
    dates = {date.iso for each in re.findall(r"\d+[-./]\d+[-./]\d+", results.text) if (date := read_date(each))}
    found += [(len(text), date) for date in dates if conveys(reply.passage, date, run.returned)]
    found += [(len(text), time) for time in times_in(text) & times_in(results.text) - times_in(" ".join(run.input))]
    return [fact for _, fact in sorted(found, key=lambda pair: (pair[0], str(pair[1])))]


def _is_news(identifier: str, reply: Reply, run: Run) -> bool:
    """Repeating what the user gave is a matter of wording."""
    source = run.sources.supplier(reply.step.id, identifier.lstrip("#№"))
    return source.kind != "user" if source else not run.has_results


def _wordings(
    text: str, calls: list[Call], reply: Reply, run: Run, *, names_only: bool, has_figures: bool
) -> Iterator[Value]:
    """States, names and listed things from the results. Other words count only if the reply has nothing better."""
    passage = SearchableText(text)
    passed = SearchableText([call.step.arguments for call in calls])
    given = SearchableText(" ".join([*run.input[: reply.turn], passed.text]))
    starts = {stem(word)[:4] for word in passage.words}
    cells = islice((cell for call in calls for cell in _cells(call.result)), _MOST_CELLS)
    telling: list[str] = []
    others: list[str] = []
    for cell in dict.fromkeys(cells):
        parts = words_of(cell.text)
        if len(parts) > _LONGEST_NAME or cell.text.endswith("."):
            candidates = [name for name in _CAPITALISED.findall(cell.text) if name in text]
        else:
            candidates = [cell.text] if _is_wording(cell) and stem(parts[0])[:4] in starts else []
        is_state = not _STATE_NAMES.isdisjoint(name_words(cell.field)) and not names_only
        for candidate in candidates:
            fact = {WORDS: candidate}
            if conveys(passage, fact, run.returned) and not conveys(passed if is_state else given, fact, run.returned):
                is_telling = is_state or _is_name(candidate, text) or (cell.is_listed and not names_only)
                (telling if is_telling else others).append(candidate)
    if len(telling) == 1 and _is_addressed(telling[0], text):
        telling = []
    chosen = telling or (
        [] if has_figures or names_only else [each for each in others if not _is_addressed(each, text)]
    )
    return (
        {WORDS: each.replace("_", " ")}
        for each in chosen
        if not any(each != other and each in other for other in chosen)
    )


def _cells(value: Value, field: str = "", *, is_listed: bool = False) -> Iterator[_Cell]:
    """The texts in a result. One that was printed as a table or a list is cut at its separators."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _cells(item, str(key), is_listed=is_listed)
    elif isinstance(value, list):
        for item in value:
            yield from _cells(item, field, is_listed=is_listed or len(value) > 1)
    elif isinstance(value, str):
        rows = value[:100_000].strip().split("\n")
        # A printed table's first row names its columns.
        has_header = len(rows) > 1 and any(rows[0].count(mark) == rows[-1].count(mark) > 0 for mark in "|\t;,")
        for row in rows[has_header:]:
            label, colon, rest = row.partition(": ")
            is_labelled = bool(colon) and len(label.split()) <= 2
            for piece in _CELL_EDGE.split(rest if is_labelled else row):
                yield _Cell(label if is_labelled else field, piece.strip(" '*-"), is_listed or has_header)


def _is_wording(cell: _Cell) -> bool:
    has_word = any(word.isalpha() and len(word) > 2 for word in words_of(cell.text))
    is_code = next(locate_identifiers(cell.text), None) or PLACEHOLDER.search(cell.text) or read_date(cell.text)
    is_unit = _SAYS_NOTHING.fullmatch(cell.text) or not _UNIT_NAMES.isdisjoint(name_words(cell.field))
    return has_word and not (is_code or is_unit or any(figures_in(cell.text)) or is_small_talk(cell.text))


def _is_name(wording: str, text: str) -> bool:
    """It keeps its capital in the reply."""
    start = wording.split()[0][:4]
    return start[0].isupper() and start in text


def _is_addressed(name: str, text: str) -> bool:
    """As in "Thank you, Ann!", which is manners and no fact."""
    before, found, after = text.partition(name.split()[0])
    return bool(
        found and is_small_talk(before) and re.match(r"(?: \w+)?[,!]|\." if before else r"(?: \w+)?[,!]", after)
    )
