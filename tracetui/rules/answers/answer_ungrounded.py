import re
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter

from tracetui.analysis.rows import named_rows
from tracetui.analysis.sources import Source
from tracetui.analysis.turns import Place
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, Message, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.rules.unsourced import judge_identifier
from tracetui.text.arithmetic import LARGEST_COUNT, follows_as_basket, follows_as_run, follows_as_total, follows_simply
from tracetui.text.dates import without_dates
from tracetui.text.dictation import counts_in
from tracetui.text.figures import Figure, amounts_in, figures_in, quantities_in
from tracetui.text.identifiers import is_labelled, locate_identifiers, names_identifier
from tracetui.text.likeness import is_quoted
from tracetui.text.numbers import readings
from tracetui.text.requests import particulars_of
from tracetui.text.words import says, wording

DOC = RuleDoc("answer-ungrounded", Severity.WARNING)

# Of each answer, this many unknown codes and as many unknown figures are looked into.
MOST_JUDGED = 10
LONGEST_ANSWER = 20_000
# Figures are worked out from this many of the latest sources; one that is not worded as a total, from fewer.
SOURCES_OF_TOTALS, SOURCES_AT_HAND = 30, 4
# With more numbers than this, not every calculation can be tried.
MANY_NUMBERS = 25
# Up to here, a number in prose is as likely to be a count, a day or a length of time as a price.
LARGEST_MEASURE = 200

# A digit that does not number an item of a list, or an address.
_MAY_HOLD_CLAIMS = re.compile(r"[0-9@](?!(?<![^\n].)\. )")
# Code, a link, the rest of a half-hidden address, a key in JSON.
_NOT_CLAIMS = re.compile(r'```.*?(?:```|$)|https?://\S+|(?<=[*•]{3})[\w.]*@\S+|"[^"\s]+":', re.DOTALL)
_EXAMPLE = wording("EXAMPLE", r"{}[^.!?\n]*$")
_ENDING = wording("LAST_DIGITS", r"{}[\s:*•x.…-]*$")
# A message is among the latest for several replies.
_counts_in = lru_cache(maxsize=16)(counts_in)


def check(context: Context) -> Iterator[Finding]:
    seen: set[str | float] = set()
    for place in context.all(Message):
        if place.step.role == "agent" and _MAY_HOLD_CLAIMS.search(place.step.text):
            text = place.step.text[:LONGEST_ANSWER]
            if "`" in text or "://" in text or "@" in text or '":' in text:
                text = _NOT_CLAIMS.sub(" ", text)
            codes = list(locate_identifiers(text))
            yield from _check_codes(context, place, text, codes, seen)
            if context.has_content and (context.has_tools or place.setup.prompt):
                yield from _check_figures(context, place, _without(codes, text), seen)


def _check_codes(
    context: Context, place: Place[Message], text: str, codes: list[tuple[str, int]], seen: set[str | float]
) -> Iterator[Finding]:
    judged = 0
    for code, start in codes:
        if code in seen or judged == MOST_JUDGED:
            continue
        seen.add(code)
        if not (verdict := judge_identifier(context, place, code)) or _is_example(text, start):
            continue
        judged += 1
        # With no label, a code may be general knowledge: a model of aircraft, a standard.
        if verdict.near_miss or is_labelled(text, start) or (context.has_tools and _looks_generated(code)):
            message = sentences(phrase("answer-ungrounded.code", code=quoted(code)), verdict.hint)
            yield report(DOC, place.step, message, severity=verdict.severity, evidence=[verdict.caveat])


def _check_figures(context: Context, place: Place[Message], text: str, seen: set[str | float]) -> Iterator[Finding]:
    unknown: list[Figure] = []
    for figure in figures_in(text):
        if figure.value not in seen and len(unknown) < MOST_JUDGED:
            seen.add(figure.value)
            is_known = _is_known(context, place.step.id, figure)
            if not is_known and not _is_example(text, figure.start) and not _is_ending(text, figure.start):
                unknown.append(figure)
    # Most answers show their working, and then no source need be read for its numbers.
    if not unknown or not _underived(unknown, text, [], _counts_in(text), is_foreign=False):
        return
    sources = [source for source in context.sources.before(place.step.id) if source.kind != "details"]
    prompts = [source for source in sources if source.kind == "prompt"][-2:]
    are_prices = all(figure.has_currency for figure in unknown)
    groups = [
        source.passage.amounts
        if source.kind == "prompt" or (are_prices and not source.call)
        else source.passage.quantities
        for source in (*sources[::-1][:SOURCES_OF_TOTALS], *prompts)
    ]
    spoken = [source.passage.text[:2000] for source in sources if source.kind == "user"][-SOURCES_AT_HAND:]
    counts = set().union(*map(_counts_in, (text, *spoken)))
    # In a language that we do not know, any word may be a count, or mean "total".
    is_foreign = not context.understands(place.step)
    counts |= set(range(2, LARGEST_COUNT + 1) if is_foreign else ())
    invented = _underived(unknown, text, groups, counts, is_foreign)
    if invented and (prices := _named_prices(context, place, " ".join([text, *spoken]))):
        rest = [figure for figure in invented if not follows_as_basket(figure, prices, counts)]
        invented = _underived(rest, text, groups, counts, is_foreign) if rest != invented else rest
    if invented:
        has_many = len({number for group in groups for number in group[:1000]}) > MANY_NUMBERS
        is_sure = any(figure.is_money and not (has_many and _is_worked_out(figure, text)) for figure in invented)
        # An assistant with no tools and no word about prices in its prompt answers from general knowledge.
        is_sure &= context.has_tools or bool(place.setup.prompt and says("PRICES", place.setup.prompt.text))
        yield _report_figures(place.step, text, invented, is_sure, context.blind_spot(place))


def _named_prices(context: Context, place: Place[Message], said: str) -> set[float]:
    """The numbers in the listed rows that were spoken of, such as the dishes that the user picked from a menu."""
    calls = context.results_before(place)[-SOURCES_AT_HAND:]
    lists = [rows for call in calls for _, rows in context.lists(call) if len(rows) > 1]
    stems = particulars_of(said) if lists else frozenset()
    named = (row for rows in lists for row in named_rows(rows, stems))
    return {number for row in named for number, key in row.numbers.items() if number > 0 and not names_identifier(key)}


def _is_known(context: Context, step: str, figure: Figure) -> bool:
    """`$1.299` is most likely thousands, unless a source has 1.299."""
    numeral = f"{figure.value:.{figure.decimals}f}"
    if figure.has_currency and figure.value <= LARGEST_MEASURE and not figure.decimals:
        return _is_small_price_known(context.sources.before(step, numeral), numeral)
    if context.sources.is_known(step, numeral):
        return True
    others = (f"{value:.15g}" for value in readings(figure.text) if value != figure.value)
    return any(is_quoted(other, source.passage.text) for other in others for source in context.sources.before(step))


def _is_small_price_known(sources: list[Source], numeral: str) -> bool:
    """It must not be taken from a rule's number, a date or "30 minutes"."""
    results = (source.call.result_text or source.passage.text for source in reversed(sources) if source.call)
    as_value = re.compile(rf"{numeral}(?<![\w./]{numeral})(?<!\d[:-]{numeral})(?:[.,]0+)?(?![\d:/-]|\.\d)")
    prose = [source for source in sources if not source.call]
    # Users leave the currency out: "send 50 to my son".
    said = (without_dates(source.passage.text[:LONGEST_ANSWER]) for source in prose if source.kind == "user")
    rests = (text[match.end() : match.end() + 20] for text in said for match in as_value.finditer(text))
    return (
        any(map(as_value.search, results))
        or any(numeral in source.passage.text and float(numeral) in source.passage.amounts for source in prose)
        or any(not says("MEASURE", rest, r"^[ -]?{}") for rest in rests)
        or any(numeral in s.passage.dictated.words for s in prose if s.kind == "user" and numeral not in s.passage.text)
    )


def _underived(
    unknown: list[Figure], text: str, groups: list[list[float]], counts: set[int], is_foreign: bool
) -> list[Figure]:
    """A figure that was worked out may go into the next: a subtotal, then a total."""
    pending = {figure.value: figure for figure in unknown}
    are_prices = all(figure.has_currency for figure in unknown)
    stated = [number for number in _stated(text, are_prices) if number not in pending]
    at_hand = [number for group in list(filter(None, groups))[:SOURCES_AT_HAND] for number in group[:1000]]
    at_hand = list(dict.fromkeys(at_hand))
    speaks_of_shares = says("SHARED", text)
    before = 0
    while before != len(pending):
        before = len(pending)
        for figure in list(pending.values()):
            if is_foreign or _is_worked_out(figure, text):
                follows = follows_as_total(figure, [stated, *groups], counts)
            else:
                follows = follows_as_total(figure, [stated], counts) or follows_simply(figure, [*stated, *at_hand])
                follows = follows or any(abs(n * count - figure.value) < 0.005 for n in at_hand for count in counts)
            wholes = [*stated, *at_hand] if speaks_of_shares else []
            is_share = any(abs(whole / count - figure.value) < 0.01 for whole in wholes for count in counts if count)
            if follows or is_share or follows_as_run(figure, groups):
                stated.append(pending.pop(figure.value).value)
    return list(pending.values())


@lru_cache(maxsize=1)
def _stated(text: str, are_prices: bool) -> list[float]:
    return amounts_in(text) if are_prices else quantities_in(text)


def _report_figures(answer: Message, text: str, figures: list[Figure], is_sure: bool, caveat: Phrase | None) -> Finding:
    start = figures[0].start
    line = text[max(0, start - 70) : start].rpartition("\n")[2] + text[start : start + 70].partition("\n")[0]
    return report(
        DOC,
        answer,
        phrase("answer-ungrounded.figures", figures=[figure.text for figure in figures], count=len(figures)),
        severity=None if is_sure and not caveat else Severity.NOTE,
        evidence=[phrase("answer-ungrounded.line", line=quoted(line)), caveat],
    )


def _without(codes: list[tuple[str, int]], text: str) -> str:
    """So that the digits of a phone or order number are not read as a figure."""
    pieces, end = [], 0
    for code, start in sorted(codes, key=itemgetter(1)):
        pieces += [text[end:start], "…"]
        end = max(end, start + len(code))
    return "".join([*pieces, text[end:]])


def _is_example(text: str, start: int) -> bool:
    return bool(_EXAMPLE.search(text, max(0, start - 50), start))


def _is_ending(text: str, start: int) -> bool:
    """The last digits of a card are no figure."""
    return bool(_ENDING.search(text, max(0, start - 30), start))


def _is_worked_out(figure: Figure, text: str) -> bool:
    return bool(says("WORKED_OUT", text[max(0, figure.start - 100) : figure.start + 50], "=|{}"))


def _looks_generated(code: str) -> bool:
    """`QX4K92` goes from letters to digits and back, as generated codes do and names seldom do."""
    return "@" in code or sum(map(str.isdigit, code)) > 3 or len(re.findall(r"\d+|[^\W\d]+", code)) > 2
