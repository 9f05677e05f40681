import re
from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.identifiers import name_words
from tracetui.text.words import says, words

DOC = RuleDoc("result-placeholder", Severity.WARNING, fixed_in="code")

_STATE_NAMES = words("STATE_NAMES")
# What a program prints when it forgot to wait for a value or to fill one in.
_UNFILLED = r"\{\{ ?[\w.]+ ?\}\}|\[object (?:Object|Promise)\]|<(?:coroutine|generator) object [^>]*>"
_RESULT = rf"^\W{{0,2}}(?:{{}}\W{{0,4}}|{_UNFILLED.lower()})$"
# Each choice starts with a fixed sign, which lets the search skip to it.
_BLANK = re.compile(
    rf"{_UNFILLED}|\{{(?<![\w/$]\{{)[a-z]+(?:_[a-z]+)+\}}|"
    + "|".join(rf"\{sign}(?:X+(?:[.,]X+)?|undefined|NaN|null|None)\b" for sign in "$€£")
)


def check(context: Context) -> Iterator[Finding]:
    last = {place.step.name: place for place in context.all(ToolCall)}
    for place in last.values():
        call = place.step
        if _is_unfinished(call) and (reply := context.reply_after(place)):
            message = phrase("result-placeholder.result", tool=call.name, result=quoted(call.result))
            yield report(DOC, reply, message, tool=call.name)
    for answer in context.replies if context.has_tools else ():
        text = answer.step.text
        if "`" not in text:
            blank = _BLANK.search(text) or ("[" in text and says("BLANK_TO_FILL", text, r"\[{}\](?![(\[])"))
            if blank and not (says("TEMPLATE", answer.turn.asked) or blank.group() in answer.turn.asked):
                message = phrase("result-placeholder.reply", blank=quoted(text[blank.start() : blank.end()]))
                yield report(DOC, answer.step, message, advice=phrase("result-placeholder.reply-advice"))


def _is_unfinished(call: ToolCall) -> bool:
    """ "In progress" is a fair answer in plain words, or from a tool that reports a state."""
    result = call.result
    if not isinstance(result, str) or len(result) > 100 or not says("UNFINISHED", result, _RESULT):
        return False
    return _STATE_NAMES.isdisjoint(name_words(call.name)) and (
        result.isupper() or not says("UNFINISHED", result, "^{}$")
    )
