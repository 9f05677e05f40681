from collections.abc import Iterator

from tracetui.analysis.outcomes import says_no
from tracetui.locale import phrase
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, Value
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import signature
from tracetui.text.words import says

DOC = RuleDoc("check-still-fails", Severity.WARNING)

SHORT_RESULT = 200
_PASS_FLAGS = frozenset({"passed", "working", "healthy", "connected", "reachable", "online"})


def check(context: Context) -> Iterator[Finding]:
    calls = [call for call in context.calls if call.status == "ok"]
    checks: dict[tuple[str, str], list[int]] = {}
    for position, call in enumerate(calls):
        if "test" in name_words(call.name) or context.kind(call.name) == "check":
            checks.setdefault((call.name, signature(call.arguments)), []).append(position)
    for positions in checks.values():
        first, last = calls[positions[0]], calls[positions[-1]]
        if first is last or not _is_negative(last.result) or not _is_negative(first.result):
            continue
        fixes = [call.name for call in calls[positions[0] : positions[-1]] if _is_fix(context, call, last)]
        if fixes and not any(_is_fix(context, call, last) for call in calls[positions[-1] :]):
            message = phrase("check-still-fails.message", tool=last.name, result=quoted(last.result))
            yield report(
                DOC, last, message, evidence=[phrase("check-still-fails.tried", tools=[*dict.fromkeys(fixes)])]
            )


def _is_fix(context: Context, call: ToolCall, checked: ToolCall) -> bool:
    return call.name != checked.name and not context.is_lookup(call) and not context.hands_over(call.name)


def _is_negative(result: Value) -> bool:
    if isinstance(result, str):
        return len(result) <= SHORT_RESULT and bool(says("STILL_FAILING", result, r"(?<!\b0 )\b{}"))
    if isinstance(result, dict):
        return (
            says_no(result)
            or any(result.get(flag) is False for flag in _PASS_FLAGS)
            or _is_negative(result.get("status"))
        )
    return result is False
