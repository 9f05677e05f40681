from collections.abc import Iterator

from tracetui.analysis.arguments import single_values
from tracetui.analysis.rows import Row, as_row
from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity, ToolCall, as_text
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.dates import days_in, times_in, without_dates
from tracetui.text.identifiers import identifiers_in, locate_identifiers, name_words
from tracetui.text.likeness import key_of
from tracetui.text.requests import particulars_of, stems_of
from tracetui.text.sentences import clauses_of, sentences_of
from tracetui.text.statements import denies, without_courtesies
from tracetui.text.words import either, sayings, says

DOC = RuleDoc("answer-denies-result", Severity.WARNING)

# A prompt opens by naming the trade, whose words narrow nothing down.
PROMPT_OPENING = 150
# A reply that starts with what was found has read the result.
OPENING = 200


def check(context: Context) -> Iterator[Finding]:
    for place, lookups in context.answers_from_lookups:
        text = place.step.text[:OPENING]
        if not place.turn.request or any(call.status != "ok" or context.found_nothing(call) for call in lookups):
            continue
        sentences = sentences_of(without_courtesies(text)) if denies(text) else []
        denials = ((s, clause) for s in sentences for clause in clauses_of(s) if denies(clause) and _is_flat(s))
        for sentence, clause in denials:
            if row := _denied_row(context, place, lookups[-1], clause):
                message = phrase("answer-denies-result.message", claim=quoted(sentence), tool=lookups[-1].name)
                evidence = phrase("evidence.row", row=quoted(str(row)))
                yield report(DOC, place.step, message, tool=lookups[-1].name, evidence=[evidence])
                break


def _is_flat(sentence: str) -> bool:
    return not (says("SUPPOSING", sentence) or says("FURTHER", sentence) or sentence.endswith("?"))


def _denied_row(context: Context, place: Place[Message], call: ToolCall, clause: str) -> Row | None:
    """The row that is all that was asked for, and is to be had."""
    request = place.turn.asked
    lists, whole = context.lists(call), as_row(call.result)
    rows = [row for _, rows in lists for row in rows] or [whole]
    searched = f"{as_text(call.arguments)} {whole}"
    if not _dates_and_times_fit(clause, searched) or (isinstance(call.result, str) and denies(call.result)):
        return None
    general = _general_stems(context, place, call)
    asked, said = (particulars_of(without_dates(text)) - general for text in (request, _subject(clause)))
    # The word before a code only says what it is the number of.
    said -= stems_of(" ".join(word for _, start in locate_identifiers(clause) for word in clause[:start].split()[-1:]))
    # What the user asked for and the denial repeats must all be in the row: "in blue", "for six".
    if named := [row for row in rows if said & asked & row.stems]:
        fitting = [row for row in named if said & asked <= row.stems and len(asked - row.stems) < 3]
        return fitting[0] if fitting and all(row.is_to_be_had for row in fitting) else None
    fields = stems_of(" ".join(name_words(" ".join(key for key, _ in whole.cells))))
    is_by_key = bool(says("BY_THAT_KEY", clause))
    if len(said) > 1 or (said & (asked | fields) and not is_by_key) or _uses(place.step.text, rows, asked | general):
        return None
    if codes := [key_of(code) for code in identifiers_in(request)]:
        holders = [row for row in (*rows, whole) if all(code in key_of(str(row)) for code in codes)]
        if holders and _says_not_found(clause):
            return holders[0] if (is_by_key or not said) and not denies(str(holders[0])) else None
    # The denial names nothing, so it is about the whole request.
    fitting = [
        row
        for row in rows
        if len(asked - row.stems - fields) <= (len(stems_of(request)) > 3 and (is_by_key or not said))
    ]
    is_found = (lists or _says_not_found(clause)) and _dates_and_times_fit(request, searched)
    return fitting[0] if is_found and fitting and all(row.is_to_be_had for row in fitting) else None


def _general_stems(context: Context, place: Place[Message], call: ToolCall) -> frozenset[str]:
    """Those of the search itself, which every row satisfies."""
    prompt = place.setup.prompt.text[:PROMPT_OPENING] if place.setup.prompt else ""
    names = name_words(" ".join([call.name, *call.arguments, *(key for key, _ in context.lists(call)[:1])]))
    values = (str(argument.value) for argument in single_values(call))
    return stems_of(" ".join([*names, *values, context.description(call.name), prompt]))


def _subject(clause: str) -> str:
    """Without the words that deny and regret."""
    for name in ("DENIAL", "NO_DATA", "APOLOGY", "BY_THAT_KEY", "NEGATION"):
        for match in sayings(name, clause, r"\b{}\w*"):
            # In "no red lamps found", the subject stands inside the wording.
            if match.group().count(" ") < 2 or not match.group().startswith("no "):
                clause = clause[: match.start()] + " " * len(match.group()) + clause[match.end() :]
    return clause


def _says_not_found(clause: str) -> bool:
    """As against found, but not to be had."""
    return not says("NOT_TO_BE_HAD", clause, rf"\b(?!{either('MERE_NO')}){{}}")


def _dates_and_times_fit(text: str, known: str) -> bool:
    days = {day[1:] for day in days_in(text)}
    return (not days or not days.isdisjoint(day[1:] for day in days_in(known))) and times_in(text) <= times_in(known)


def _uses(reply: str, rows: list[Row], asked: frozenset[str]) -> bool:
    """A reply that quotes the result has read it, and denies something else."""
    said = particulars_of(reply) - asked
    return any(said & (row.stems | {f"{number:g}" for number in row.numbers}) for row in rows)
