from collections.abc import Iterator

from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.missing_calls import skipped_calls
from tracetui.rules.rule import quoted, report

DOC = RuleDoc("call-skipped", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    for skipped in skipped_calls(context):
        answer, tools = skipped.answer, skipped.answer.setup.tools
        called = dict.fromkeys(call.name for call in answer.turn.calls)
        yield report(
            DOC,
            answer.step,
            phrase("call-skipped.message", words=quoted(skipped.words, 60), tool=skipped.tool),
            tool=skipped.tool,
            advice=phrase("call-skipped.named-advice", tool=skipped.tool),
            evidence=[
                phrase("call-skipped.instead", tools=[*called]) if called else None,
                phrase("tool-not-offered.message", tool=skipped.tool) if tools and skipped.tool not in tools else None,
            ],
        )
