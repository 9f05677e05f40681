import re
from collections.abc import Iterator
from functools import lru_cache

from tracetui.analysis.schemas import properties_of
from tracetui.analysis.turns import Place
from tracetui.locale import phrase, sentences
from tracetui.model import Finding, Handoff, RuleDoc, Severity, Step
from tracetui.rules.context import Context
from tracetui.rules.rule import quoted, report
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import nearest_name, stem
from tracetui.text.words import wording, words

DOC = RuleDoc("prompt-unknown-tool", Severity.WARNING)

NAME = re.compile(r"(?<![\w./{$<-])(?:[a-z][a-z0-9]*+(?:_[a-z0-9]++)++|[a-z]++(?:[A-Z][a-z0-9]++)++)(?![\w/}>=-]|\.\w)")
_CALL_BEFORE = wording("CALL_BEFORE", r"\b{}[\s:`'\"«*]+$")
_USE_BEFORE = wording("USE_BEFORE", r"\b{}[\s`'\"«*]+$")
_CALL_AFTER = wording("CALL_AFTER", r"[`'\"»*]*(?:\(| {}\b)")
_READING_WORDS = words("TABLE_TOOL_WORDS") - {"append", "edit"}
_VERBS = ("get_", "find_", "search_", "check_", "create_", "update_", "send_", "book_", "cancel_", "lookup_", "list_")


def check(context: Context) -> Iterator[Finding]:
    firsts: dict[str, Place[Step]] = {}
    for place in context.places.values():
        if prompt := place.setup.prompt:
            firsts.setdefault(prompt.text, place)
    if not any(map(named_tools, firsts)):
        return
    offered = context.offered
    called = {call.name for call in context.calls} | {place.step.tool for place in context.all(Handoff)}
    known = {*offered, *called, *(name for spec in offered.values() for name in properties_of(spec.schema))}
    known.update(name for call in context.calls for name in call.arguments)
    known.update(place.step.target for place in context.all(Handoff))
    for text, place in firsts.items():
        for name, number in named_tools(text).items():
            if name in known:
                continue
            known.add(name)
            nearest = meant_tool(name, frozenset(offered or called - named_tools(text).keys()))
            if not (nearest or place.setup.tools):
                continue
            line = phrase("prompt-unknown-tool.line", number=number, line=quoted(text.split("\n")[number - 1]))
            advice = phrase("prompt-unknown-tool.named-advice", name=name, tool=nearest) if nearest else None
            if place.setup.tools:
                hint = phrase("evidence.nearest-tool", tool=nearest) if nearest else None
                message = sentences(phrase("prompt-unknown-tool.message", name=name), hint)
                evidence = [line, phrase("evidence.on-offer", tools=[*place.setup.tools])]
                yield report(DOC, place.step, message, tool=name, advice=advice, evidence=evidence)
            else:
                message = phrase("prompt-unknown-tool.other-called", name=name, tool=nearest)
                yield report(
                    DOC, place.step, message, tool=name, severity=Severity.NOTE, advice=advice, evidence=[line]
                )


@lru_cache(maxsize=1024)  # dialogues share their prompts and tools
def meant_tool(name: str, tools: frozenset[str]) -> str:
    """The tool that differs by a slip, or has the same telling words: `price_table` for `get_prices`."""
    alike = (tool for tool in sorted(tools) if _telling_words(tool) == _telling_words(name) != set())
    return nearest_name(name, tools) or next(alike, "")


@lru_cache(maxsize=1024)
def _telling_words(name: str) -> set[str]:
    return {stem(word) for word in name_words(name) if word not in _READING_WORDS}


@lru_cache(maxsize=64)
def named_tools(prompt: str) -> dict[str, int]:
    """The names that the prompt uses as tools, each with the number of its first line."""
    named: dict[str, int] = {}
    for number, line in enumerate(prompt.split("\n"), 1):
        for match in NAME.finditer(line):
            name, start = match.group(), match.start()
            lead = line[max(0, start - 30) : start]
            is_used = _USE_BEFORE.search(lead) and (name.startswith(_VERBS) or name.endswith(("_table", "_search")))
            if is_used or _CALL_BEFORE.search(lead) or _CALL_AFTER.match(line, match.end()):
                named.setdefault(name, number)
    return named
