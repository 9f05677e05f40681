"""The facts that a verified run told the user, and that another good run must tell too."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tracetui.model import Value, as_text
from tracetui.regression.casefile.case import Answer
from tracetui.regression.casefile.matchers import IN_TEXT, WORDS, matcher_in
from tracetui.regression.expectations.facts import SENTENCE_END, conveys, created_by, plain, unique
from tracetui.regression.expectations.questions import counts_in, quantities_asked_for
from tracetui.regression.expectations.run import Call, Reply, Run, fields_in
from tracetui.text.dates import read_date, times_in
from tracetui.text.figures import figures_in
from tracetui.text.identifiers import locate_identifiers, name_words
from tracetui.text.likeness import stem, words_of
from tracetui.text.masking import PLACEHOLDER
from tracetui.text.requests import from_request, greetings, is_small_talk
from tracetui.text.searchable_text import SearchableText
from tracetui.text.words import wording, words

# The rest of a long answer is detail, which another good run may leave out.
MOST_FACTS = 5

_MOST_CELLS = 5000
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
    asked = quantities_asked_for(run)
    if sum(not is_small_talk(message) for message in run.input[greetings(run.input) :]) <= 1:
        facts = [fact for facts in (*asked.values(), *by_turn.values()) for fact in facts]
        return Answer(required=run.speaks_last, says=tuple(unique(facts)))
    says = unique([fact for facts in by_turn.values() for fact in facts if _is_reference(fact)])
    told = set(map(as_text, says))
    turns = {}
    for turn, facts in by_turn.items():
        if new := tuple(fact for fact in facts if as_text(fact) not in told):
            turns[turn] = new
            told.update(map(as_text, new))
    return Answer(required=run.speaks_last, says=tuple(says), turns=turns, when_asked=asked)


def unchecked_states(answer: Answer, run: Run) -> list[str]:
    """The fields whose yes, no or state the answer to a lone question gave in words of its own, if at all."""
    if len(from_request(run.input)) > 1 or run.actions:
        return []
    told = SearchableText(answer.facts())
    fields = fields_in([call.result for call in run.calls[-1:]])
    states = (
        name
        for name, value in fields
        if isinstance(value, bool) or (name in _STATE_NAMES and not conveys(told, as_text(value), run.returned))
        if name not in ("ok", "success") and not (isinstance(value, str) and _SAYS_NOTHING.fullmatch(value))
    )
    return list(dict.fromkeys(states))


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
    return unique(figures + list(map(plain, counts)))[:MOST_FACTS] + unique(wordings)[:MOST_FACTS]


def _figures(text: str, reply: Reply, results: SearchableText, run: Run) -> list[Value]:
    """The identifiers, figures, dates and times that a reply reports, in its order."""
    identifiers = list(locate_identifiers(text))
    taken = {offset for word, start in identifiers for offset in range(start, start + len(word))}
    found: list[tuple[int, Value]] = [(start, word) for word, start in identifiers if _is_news(word, reply, run)]
    found += [(figure.start, plain(figure.value)) for figure in figures_in(text) if figure.start not in taken]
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
    """It keeps its capital in the reply, where that is not merely for starting a sentence."""
    start = wording.split()[0][:4]
    return start[0].isupper() and any(start in sentence[1:] for sentence in SENTENCE_END.split(text))


def _is_addressed(name: str, text: str) -> bool:
    """As in "Thank you, Ann!", which is manners and no fact."""
    before, found, after = text.partition(name.split()[0])
    return bool(
        found and is_small_talk(before) and re.match(r"(?: \w+)?[,!]|\." if before else r"(?: \w+)?[,!]", after)
    )
