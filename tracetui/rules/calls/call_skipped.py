from collections.abc import Iterator

from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.context import Context
from tracetui.rules.missing_calls import skipped_calls
from tracetui.rules.rule import listed, quoted, report

DOC = RuleDoc("call-skipped", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    for skipped in skipped_calls(context):
        answer, tools = skipped.answer, skipped.answer.setup.tools
        called = dict.fromkeys(call.name for call in answer.turn.calls)
        yield report(
            DOC,
            answer.step,
            f"The user said {quoted(skipped.words, 60)}, which needs {skipped.tool}, but it was not called.",
            tool=skipped.tool,
            evidence=[
                f"Called instead: {listed(called)}." if called else "",
                f"{skipped.tool} was not on offer." if tools and skipped.tool not in tools else "",
            ],
        )
