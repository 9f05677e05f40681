import re
from collections.abc import Iterator

from tracetui.analysis.arguments import Argument, is_blank, single_values
from tracetui.analysis.outcomes import shortfall_of
from tracetui.model import Finding, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import SHORTFALLS, quoted, report
from tracetui.text.identifiers import is_code, name_words

DOC = RuleDoc("subagent-arguments", Severity.WARNING)

_FILLERS = frozenset(
    {"unknown", "n/a", "null", "undefined", "string", "not specified", "-", "?", "неизвестно", "не указано"}
)
_DATE_WORDS = frozenset({"date", "day", "дата"})
_AMOUNT_WORDS = frozenset({"sum", "summ", "amount", "price", "total", "qty", "quantity", "сумма", "цена"})
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        call = place.step
        if not (shortfall := shortfall_of(call)):
            continue
        faults = [
            f"{argument.path} is {quoted(argument.value, 60)}, {fault}"
            for argument in single_values(call)
            if not is_blank(argument.value) and (fault := _fault(argument, call, context))
        ]
        if faults:
            message = f"The sub-agent {call.agent or call.name} {SHORTFALLS[shortfall]}: {faults[0]}."
            yield report(DOC, call, message, evidence=faults[1:])


def _fault(argument: Argument, call: ToolCall, context: Context) -> str:
    text, words = str(argument.value).strip(), name_words(argument.name)
    is_amount = not _AMOUNT_WORDS.isdisjoint(words)
    if text.lower() in _FILLERS:
        return "which is a filler"
    if not _DATE_WORDS.isdisjoint(words) and is_code(text):
        return "which is no date"
    if is_amount and (is_code(text) or not _NUMBER.search(text)):
        return "which is no amount"
    if words[-1:] == ("email",) and "@" not in text:
        return "which is no email address"
    if is_amount and _NUMBER.fullmatch(text) and context.has_content and not context.sources.supplier(call.id, text):
        return "which nobody supplied"
    return ""
