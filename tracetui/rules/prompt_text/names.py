"""The functions and columns that a prompt names, against those that there are."""

from collections.abc import Iterator, Sequence

from tracetui.analysis.prompts import Prompt
from tracetui.locale import phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.rules.prompt_text.lines import PromptLine, Remark, remark
from tracetui.rules.prompt_text.surroundings import Surroundings
from tracetui.rules.prompts import prompt_omits_tool, prompt_unknown_tool
from tracetui.tables.sample_queries import sample_columns
from tracetui.text.likeness import key_of, nearest_name, stem, words_of
from tracetui.text.words import wording

UNKNOWN_COLUMN = RuleDoc("prompt-unknown-column", Severity.WARNING)

_NAME = r"""(?:["«“`'](?P<quoted>[^"»”`'\n]{1,60})["»”`']|(?P<bare>(?-i:[a-z][a-z\d]*_\w+)))"""
_COLUMN_FIRST = wording("COLUMN_WORD", r"\b{}[\s:*]+" + _NAME)
_COLUMN_LAST = wording("COLUMN_WORD", _NAME + r"\s{}\b(?![\s:*]+[\"«“`'])")
_IN_COLUMN = wording("IN_COLUMN", r"\b{} ((?-i:[a-z]{3,}|[А-ЯЁ][а-яё]{2,}))\b")
_PLACEHOLDER = wording("COLUMN_WORD", r"{}|col\d*$|.$")


def tool_remarks(prompt: Prompt, around: Surroundings) -> Iterator[Remark]:
    unknown = list(_unknown(prompt, around))
    yield from (_unknown_tool(prompt, around, *each) for each in unknown)
    yield from _unmentioned(prompt, around, misspelt={meant for *_, meant in unknown})


def _unknown(prompt: Prompt, around: Surroundings) -> Iterator[tuple[str, int, str]]:
    """Each name of a tool that there is not, with its line and the tool that it may stand for."""
    tools = around.offered or around.tools
    used = prompt_unknown_tool.named_tools(prompt.text)
    named = dict(used)
    for number, line in enumerate(prompt.text.split("\n"), 1):
        # A name that is a slip away from a tool's needs no "call" before it.
        for name in prompt_unknown_tool.NAME.findall(line):
            if name not in around.columns and nearest_name(name, (t for t in tools if abs(len(t) - len(name)) < 2)):
                named.setdefault(name, number)
    for name, number in named.items() if tools else ():
        if name not in around.tools and name not in around.other_names:
            yield name, number, prompt_unknown_tool.meant_tool(name, frozenset(tools - used.keys()))


def _unknown_tool(prompt: Prompt, around: Surroundings, name: str, number: int, meant: str) -> Remark:
    if around.offered:
        hint = phrase("evidence.nearest-tool", tool=meant) if meant else None
        message = sentences(phrase("prompt-unknown-tool.message", name=name), hint)
    elif meant:
        message = phrase("prompt.other-called", name=name, tool=meant)
    else:
        message = phrase("prompt.never-called", name=name)
    level = None if around.offered or meant else Severity.NOTE
    line = PromptLine(number, prompt.text.split("\n")[number - 1].strip(), 0)
    advice = phrase("prompt-unknown-tool.named-advice", name=name, tool=meant) if meant else None
    return remark(prompt_unknown_tool.DOC, message, [line], tool=name, severity=level, advice=advice)


def unknown_columns(prompt: Prompt, lines: Sequence[PromptLine], around: Surroundings) -> Iterator[Remark]:
    if not around.columns:
        return
    known = {_declined(name) for name in (*around.columns, *around.other_names, *around.queried)}
    first_words = {stem(word) for name in around.columns for word in words_of(name)[:1]}
    named = [
        (PromptLine(number, text.strip(), 0), name)
        for number, text in enumerate(prompt.text.split("\n"), 1)
        for name in sample_columns(text)
        if not _PLACEHOLDER.match(name)
    ]
    for line in lines:
        matches = (*_COLUMN_FIRST.finditer(line.text), *_COLUMN_LAST.finditer(line.text))
        named += [(line, match["quoted"] or match["bare"]) for match in matches]
        # Without quotes, nothing shows where a name of several words ends.
        named += [(line, name) for name in _IN_COLUMN.findall(line.text) if stem(name) not in first_words]
    for line, name in sorted(named):
        if _declined(name) not in known and key_of(name):
            known.add(_declined(name))
            columns = [meant] if (meant := nearest_name(name, around.columns)) else list(around.columns)
            yield remark(UNKNOWN_COLUMN, phrase("prompt-unknown-column.message", name=name, columns=columns), [line])


def _unmentioned(prompt: Prompt, around: Surroundings, misspelt: set[str]) -> Iterator[Remark]:
    """A note, since the function's own description may say when to use it."""
    for tool, sub_agent in around.sources.items():
        if tool not in misspelt and not prompt.lines_about(tool, sub_agent):
            message = phrase("prompt.unmentioned-agent" if sub_agent else "prompt.unmentioned-table", tool=tool)
            advice = phrase("prompt.unmentioned-advice", tool=tool)
            yield remark(prompt_omits_tool.DOC, message, [], tool=tool, severity=Severity.NOTE, advice=advice)


def _declined(name: str) -> str:
    return "".join(map(stem, words_of(name)))
