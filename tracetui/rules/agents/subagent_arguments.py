from collections.abc import Iterator

from tracetui.analysis.arguments import Argument, is_blank, single_values
from tracetui.analysis.outcomes import shortfall_of
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, ToolCall
from tracetui.rules.agents.subagent_no_data import shortfall_message
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.figures import numbers_in
from tracetui.text.identifiers import is_code, name_words
from tracetui.text.numbers import are_plain
from tracetui.text.words import wording, words

DOC = RuleDoc("subagent-arguments", Severity.WARNING)

_FILLER = wording("FILLER", r"{}|[-?]")
_DATE_WORDS, _AMOUNT_WORDS = words("DATE_NAMES"), words("AMOUNT_NAMES")


def check(context: Context) -> Iterator[Finding]:
    for call in context.calls:
        if not (shortfall := shortfall_of(call)):
            continue
        given = (argument for argument in single_values(call) if not is_blank(argument.value))
        if faults := [fault for argument in given if (fault := _fault(argument, call, context))]:
            yield report(DOC, call, sentences(shortfall_message(call, shortfall), faults[0]), evidence=faults[1:])


def _fault(argument: Argument, call: ToolCall, context: Context) -> Phrase | None:
    text, name = str(argument.value).strip(), name_words(argument.name)
    is_amount = not _AMOUNT_WORDS.isdisjoint(name)
    about = {"path": argument.path, "value": quoted(argument.value, 60)}
    if _FILLER.fullmatch(text):
        return phrase("subagent-arguments.filler", **about)
    if not _DATE_WORDS.isdisjoint(name) and is_code(text):
        return phrase("subagent-arguments.no-date", **about)
    if is_amount and (is_code(text) or not numbers_in(text)):
        return phrase("subagent-arguments.no-amount", **about)
    if name[-1:] == ("email",) and "@" not in text:
        return phrase("subagent-arguments.no-email", **about)
    if is_amount and are_plain([text]) and context.has_content and not context.sources.supplier(call.id, text):
        return phrase("subagent-arguments.unsupplied", **about)
    return None
