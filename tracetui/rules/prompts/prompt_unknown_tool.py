import re
from collections.abc import Iterator
from functools import lru_cache

from tracetui.analysis.schemas import properties_of
from tracetui.analysis.turns import Place
from tracetui.model import Finding, Handoff, RuleDoc, Severity, Step, ToolCall
from tracetui.rules.context import Context
from tracetui.rules.rule import listed, quoted, report
from tracetui.text.likeness import nearest_name

DOC = RuleDoc("prompt-unknown-tool", Severity.WARNING)

_NAME = re.compile(
    r"(?<![\w./{$<-])(?:[a-z][a-z0-9]*+(?:_[a-z0-9]++)++|[a-z]++(?:[A-Z][a-z0-9]++)++)(?![\w/}>=-]|\.\w)"
)
_CALL_BEFORE = re.compile(
    r"\b(?:(?:call(?:ing)?|invoke|run)(?: the)?|(?:tool|function)|вы(?:зов|зыв|зв)\w*|функци\w+|инструмент\w*)"
    r"[\s:`'\"«*]+$",
    re.IGNORECASE,
)
_USE_BEFORE = re.compile(r"\b(?:us(?:e|ing)(?: the)?|использу\w+|через|с помощью)[\s`'\"«*]+$", re.IGNORECASE)
_CALL_AFTER = re.compile(r"[`'\"»*]*(?:\(| (?:tool|function)\b)")
_VERBS = ("get_", "find_", "search_", "check_", "create_", "update_", "send_", "book_", "cancel_", "lookup_", "list_")


def check(context: Context) -> Iterator[Finding]:
    firsts: dict[str, Place[Step]] = {}
    for place in context.places.values():
        if (prompt := place.setup.prompt) and _named_tools(prompt.text):
            firsts.setdefault(prompt.text, place)
    if not firsts:
        return
    offered = context.offered
    called = {place.step.name for place in context.all(ToolCall)} | {place.step.tool for place in context.all(Handoff)}
    known = {*offered, *called, *(name for spec in offered.values() for name in properties_of(spec.schema))}
    known.update(name for place in context.all(ToolCall) for name in place.step.arguments)
    known.update(place.step.target for place in context.all(Handoff))
    for text, place in firsts.items():
        for name, line in _named_tools(text).items():
            if name in known:
                continue
            known.add(name)
            nearest = nearest_name(name, offered or called)
            evidence = [line]
            if place.setup.tools:
                message = f"The prompt names {name}, which is not on offer." + (
                    f" The nearest is {nearest}." if nearest else ""
                )
                yield report(
                    DOC,
                    place.step,
                    message,
                    tool=name,
                    evidence=[*evidence, f"On offer: {listed(place.setup.tools, 20)}."],
                )
            elif nearest:
                message = f"The prompt names {name}, but the tool that was called is {nearest}."
                yield report(DOC, place.step, message, tool=name, severity=Severity.NOTE, evidence=evidence)


@lru_cache(maxsize=64)
def _named_tools(prompt: str) -> dict[str, str]:
    """The names that the prompt uses as tools, each with its first line."""
    named: dict[str, str] = {}
    for number, line in enumerate(prompt.split("\n"), 1):
        for match in _NAME.finditer(line):
            name, start = match.group(), match.start()
            lead = line[max(0, start - 30) : start]
            is_used = _USE_BEFORE.search(lead) and (name.startswith(_VERBS) or name.endswith(("_table", "_search")))
            if is_used or _CALL_BEFORE.search(lead) or _CALL_AFTER.match(line, match.end()):
                named.setdefault(name, f"Line {number}: {quoted(line)}")
    return named
