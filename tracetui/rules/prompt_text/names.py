"""The functions and columns that a prompt names, against those that there are."""

from collections.abc import Iterator, Sequence

from tracetui.analysis.prompts import Prompt
from tracetui.locale import phrase, sentences
from tracetui.model import RuleDoc, Severity
from tracetui.rules.prompt_text.lines import PromptLine, Remark, remark
from tracetui.rules.prompt_text.surroundings import Surroundings
from tracetui.rules.prompts import prompt_omits_tool, prompt_unknown_tool
from tracetui.text.likeness import key_of, nearest_name, stem, words_of
from tracetui.text.words import wording

UNKNOWN_COLUMN = RuleDoc("prompt-unknown-column", Severity.WARNING)

_NAME = r"""(?:["«“`'](?P<quoted>[^"»”`'\n]{1,60})["»”`']|(?P<bare>(?-i:[a-z][a-z\d]*_\w+)))"""
_COLUMN_FIRST = wording("COLUMN_WORD", r"\b{}[\s:*]+" + _NAME)
_COLUMN_LAST = wording("COLUMN_WORD", _NAME + r"\s{}\b(?![\s:*]+[\"«“`'])")


def unknown_tools(prompt: Prompt, around: Surroundings) -> Iterator[Remark]:
    texts = prompt.text.split("\n")
    named = prompt_unknown_tool.named_tools(prompt.text)
    for name, number in named.items():
        if name in around.tools or name in around.other_names or not (around.tools or around.offered):
            continue
        meant = prompt_unknown_tool.meant_tool(name, (around.offered or around.tools) - named.keys())
        if around.offered:
            hint = phrase("evidence.nearest-tool", tool=meant) if meant else None
            message = sentences(phrase("prompt-unknown-tool.message", name=name), hint)
        elif meant:
            message = phrase("prompt.other-called", name=name, tool=meant)
        else:
            message = phrase("prompt.never-called", name=name)
        level = None if around.offered or meant else Severity.NOTE
        line = PromptLine(number, texts[number - 1].strip(), 0)
        advice = phrase("prompt-unknown-tool.named-advice", name=name, tool=meant) if meant else None
        yield remark(prompt_unknown_tool.DOC, message, [line], tool=name, severity=level, advice=advice)


def unknown_columns(lines: Sequence[PromptLine], around: Surroundings) -> Iterator[Remark]:
    known = {_declined(name) for name in (*around.columns, *around.other_names)}
    for line in lines if around.columns else ():
        for match in (*_COLUMN_FIRST.finditer(line.text), *_COLUMN_LAST.finditer(line.text)):
            if _declined(name := match["quoted"] or match["bare"]) not in known and key_of(name):
                known.add(_declined(name))
                columns = [meant] if (meant := nearest_name(name, around.columns)) else list(around.columns)
                message = phrase("prompt-unknown-column.message", name=name, columns=columns)
                yield remark(UNKNOWN_COLUMN, message, [line])


def unmentioned(prompt: Prompt, around: Surroundings) -> Iterator[Remark]:
    """A note, since the function's own description may say when to use it."""
    for tool, sub_agent in around.sources.items():
        if not prompt.lines_about(tool, sub_agent):
            message = phrase("prompt.unmentioned-agent" if sub_agent else "prompt.unmentioned-table", tool=tool)
            advice = phrase("prompt.unmentioned-advice", tool=tool)
            yield remark(prompt_omits_tool.DOC, message, [], tool=tool, severity=Severity.NOTE, advice=advice)


def _declined(name: str) -> str:
    return "".join(map(stem, words_of(name)))
