import re
from collections.abc import Iterator

from tracetui.analysis.sources import Source
from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.dates import locate_times, may_hold_time, times_in
from tracetui.text.identifiers import name_words
from tracetui.text.sentences import clauses_of, sentences_of
from tracetui.text.statements import admits_trouble, denies
from tracetui.text.words import either, sayings, says

DOC = RuleDoc("time-ungrounded", Severity.WARNING)

HALF_DAY = 12 * 60
_HOUR = r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?"
_SPAN = re.compile(rf"(?<![\d:.-]){_HOUR} ?(?:[-–—]|{either('UNTIL')}) ?{_HOUR}(?![\d-])")
# With a time zone or seconds since the epoch, the agent has to convert; with an end, any time before it will do.
_NOT_LITERAL = re.compile(
    r":\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d| ?UTC)|\b1[5-9]\d{8}(?:\d{3})?\b|\"(?:end|to|until|close)\w*\""
)
_CLOCK_START = re.compile(r"(?<![\d:])|(?<=0)(?<![\d:]0)")
_OTHER_COLON = re.compile(r"(?<=\d)[.h](?=\d\d)")
_DURATION = r"(\d+)[ -]?{}"


def check(context: Context) -> Iterator[Finding]:
    seen: set[int] = set()
    for place in context.replies if context.has_tools and context.has_content else ():
        text = place.step.text
        minutes = {_minutes(time) for time in times_in(text)} - seen
        if not minutes:
            continue
        sources = context.sources.before(place.step.id)
        unknown = {minute for minute in minutes if not _is_listed(minute, sources)}
        seen |= minutes - unknown
        if unknown and context.understands(place.step) and (finding := _judge(context, place, unknown, sources)):
            seen |= unknown
            yield finding


def _is_listed(minute: int, sources: list[Source]) -> bool:
    """In a result, as it is or on the other half of the clock."""
    spellings = {f"{hour}:{minute % 60:02}" for hour in (minute // 60 % 12 or 12, minute // 60 % 12 + 12, minute // 60)}
    return any(
        source.call
        and source.call.status == "ok"
        and _has_spelling(source.call.result_text or source.passage.text, spellings)
        for source in reversed(sources)
    )


def _has_spelling(text: str, spellings: set[str]) -> bool:
    for spelling in spellings:
        start = -1
        while (start := text.find(spelling, start + 1)) >= 0:
            if _CLOCK_START.match(text, start):
                return True
    return False


def _judge(context: Context, place: Place[Message], unknown: set[int], sources: list[Source]) -> Finding | None:
    results = [source for source in sources if source.call]
    if any(_NOT_LITERAL.search(source.passage.text) for source in results):
        return None
    listing = next((source for source in reversed(results) if may_hold_time(source.passage.text)), None)
    # After a list of free times, a reply that names none of them offers its own, in whatever words.
    names = " ".join(name_words(f"{listing.call.name} {listing.passage.text[:60]}")) if listing and listing.call else ""
    is_only_choice = bool(says("FREE_TIMES", names)) and len(unknown) == len(times_in(place.step.text))
    for sentence in sentences_of(place.step.text):
        for clause in clauses_of(sentence):
            for time, match in locate_times(clause):
                minute = _minutes(time)
                if minute not in unknown or not _is_put_as_fact(sentence, clause, match.start()):
                    continue
                is_offered = (is_only_choice or (bool(listing) and _is_offered(sentence, clause))) and not says(
                    "OPENING_HOURS", clause
                )
                if not _follows(context, minute, sources, place.step.text, is_offered):
                    caveat = None if is_offered else context.blind_spot(place)
                    times = sorted(times_in(listing.passage.text)) if listing else []
                    return report(
                        DOC,
                        place.step,
                        phrase("time-ungrounded.message", time=match.group(), claim=quoted(sentence)),
                        severity=Severity.NOTE if caveat else None,
                        evidence=[
                            phrase("time-ungrounded.listed", source=listing.label, times=times) if listing else None,
                            caveat,
                        ],
                    )
    return None


def _is_offered(sentence: str, clause: str) -> bool:
    """Of several times in a sentence, those before the word "free" may be what the user asked for."""
    lead = sentence[: sentence.find(clause) + len(clause)] if len(times_in(sentence)) > 1 else sentence
    return bool(says("OFFERING", lead))


def _is_put_as_fact(sentence: str, clause: str, start: int) -> bool:
    is_rough = says("ROUGH_TIME", clause[:start], r"\b{} $")
    is_declined = (
        admits_trouble(clause) or denies(clause) or (admits_trouble(sentence) and not says("OFFERING", clause))
    )
    is_aside = says("EXAMPLE", sentence) or says("SUPPOSING", clause) or says("WAITING", sentence)
    return not (is_rough or is_declined or is_aside)


def _follows(context: Context, minute: int, sources: list[Source], reply: str, is_offered: bool) -> bool:
    """Only a result or an action can make a time free. Any other may come from anywhere, or be worked out."""
    texts = [source.passage.text for source in sources if source.call or (not is_offered and source.kind != "own")]
    texts += [str(source.call.arguments) for source in sources if source.call and context.may_act(source.call)]
    spans = [_span(*groups) for text in texts for groups in _SPAN.findall(text.lower())]
    if any(
        start <= each <= end
        for start, end in spans
        for each in (minute, minute + HALF_DAY)
        if is_offered or each in (start, end)
    ):
        return True
    known = {_minutes(time) for text in texts for time in times_in(_OTHER_COLON.sub(":", text))}
    known |= {_minutes(time) for text in texts for time in times_in(text)}
    steps = {0}
    if not is_offered:
        said = " ".join([reply, *(source.passage.text for source in sources if source.kind == "user")])
        if minute % 30 == 0 and not times_in(said.removeprefix(reply)) and says("HOUR_IN_WORDS", said):
            return True
        known |= {int(hour) * 60 for hour in re.findall(r"\b\d\d?\b", said.removeprefix(reply))}
        lengths = {int(match[1]) for match in sayings("MEASURE", " ".join([reply, *texts]), _DURATION)}
        lengths |= {int(n) for source in sources if source.call for n in source.passage.quantities if n <= 240}
        steps |= {
            sign * length * unit
            for length in lengths
            for sign in (1, -1)
            for unit in (1, 60)
            if length * unit < HALF_DAY / 2
        }
    return any((minute + step - each) % HALF_DAY == 0 for each in known for step in steps)


def _span(hour: str, minute: str, half: str, last_hour: str, last_minute: str, last_half: str) -> tuple[int, int]:
    start = (int(hour) % 12 + 12 if half == "pm" else int(hour)) * 60 + int(minute or 0)
    end = int(last_hour) * 60 + int(last_minute or 0)
    return start, end + HALF_DAY * (end <= start or (last_half == "pm" and end < HALF_DAY))


def _minutes(time: str) -> int:
    return int(time[:2]) * 60 + int(time[3:])
