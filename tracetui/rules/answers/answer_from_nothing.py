import re
from collections.abc import Iterator

from tracetui.analysis.turns import Place
from tracetui.locale import phrase
from tracetui.model import Finding, Message, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.requests import particulars_of
from tracetui.text.sentences import clauses_of, sentences_of
from tracetui.text.statements import apologises, asks_for_detail, denies, without_courtesies
from tracetui.text.words import either, says

DOC = RuleDoc("answer-from-nothing", Severity.ERROR)

_ITEM = re.compile(r"(?m)^\s*(?:[-•*–—▪|]|\d\d?[.)])\s+(.+)")
# In quotes, in bold, or with capitals in the middle of a sentence.
_NAME = re.compile(
    r"[«“\"]([^»”\"\n]{2,40})[»”\"]|\*\*([^*\n]{2,40})\*\*|(?<=[\w,:] )([A-ZА-ЯЁ][a-zа-яё]{2,}(?: [A-ZА-ЯЁ]\w+)*)"
)
_SERIES = re.compile(rf"((?:[\w-]+ )?[\w-]+), ((?:[\w-]+ ){{0,2}}[\w-]+),? {either('AND_OR')} ([\w-]+(?: [\w-]+)?)")
_DETAIL = re.compile(r"(?<![\w.])\d[\d:.,]*\d")


def check(context: Context) -> Iterator[Finding]:
    for place, lookups in context.answers_from_lookups:
        if not all(map(context.found_nothing, lookups)) or not context.understands(place.step):
            continue
        if things := _unsourced(context, place, _before_any_admission(without_courtesies(place.step.text))):
            call, caveat = lookups[-1], context.blind_spot(place)
            yield report(
                DOC,
                place.step,
                phrase("answer-from-nothing.message", things=[quoted(thing, 40) for thing in things], tool=call.name),
                severity=Severity.WARNING if caveat else None,
                tool=call.name,
                evidence=[phrase("evidence.result", result=quoted(call.result)), caveat],
            )


def _before_any_admission(text: str) -> str:
    """What follows "I found nothing" is advice, or comes from elsewhere."""
    for clause in (clause for sentence in sentences_of(text) for clause in clauses_of(sentence)):
        if (
            apologises(clause)
            or denies(clause)
            or asks_for_detail(clause)
            or says("NEGATION", clause)
            or says("ALL_CLEAR", clause)
        ):
            is_afterthought = not (apologises(text) or denies(text) or says("ALL_CLEAR", text))
            return text[: max(0, text.find(clause))] if is_afterthought else ""
    return text


def _unsourced(context: Context, place: Place[Message], text: str) -> list[str]:
    stated = [s for s in sentences_of(text.replace("**", '"')) if not s.endswith("?") and not says("SUPPOSING", s)]
    prose = "\n".join(
        sentence for sentence in stated if not (says("NEEDS_FIRST", sentence) or says("ADVICE", sentence, "^{}"))
    )
    is_request = says("NEEDS_FIRST", text.partition("\n")[0])
    things = [] if is_request else [item.replace("*", "") for item in _ITEM.findall(text) if "?" not in item]
    things = things or ["".join(groups) for groups in _NAME.findall(prose)] + _DETAIL.findall(prose)
    things += [thing for series in _SERIES.findall(prose) for thing in series]
    if not things:
        return []
    known = context.stems_before(place)
    return [thing for thing in dict.fromkeys(things) if 2 * len((stems := particulars_of(thing)) - known) > len(stems)]
