"""A prompt's lines, and a finding that points at some of them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tracetui.locale import Phrase, phrase
from tracetui.model import Finding, RuleDoc, Severity
from tracetui.rules.rule import quoted, report

_MARKER = re.compile(r"[\s>]*(?:(?:[-*•–—]|\d+(?:\.\d+)*[.)])\s+)?")
_HEADING = re.compile(r"#+ .*|\*\*[^*]+\*\*:?|<[\w -]+>|[^.!?:]{1,60}:")


class PromptLine(NamedTuple):
    number: int
    text: str
    """Without its bullet or its number in a list."""
    section: int
    """The number of the heading above it."""


class Remark(NamedTuple):
    lines: tuple[int, ...]
    finding: Finding


def lines_of(prompt: str) -> list[PromptLine]:
    """Those that instruct: no heading, and nothing in a code block, where examples stand."""
    lines, section, is_code = [], 0, False
    for number, line in enumerate(prompt.split("\n"), 1):
        text = _MARKER.sub("", line, count=1).strip()
        if text.startswith("```"):
            is_code = not is_code
        elif _HEADING.fullmatch(text) and not is_code:
            section = number
        elif text and not is_code:
            lines.append(PromptLine(number, text, section))
    return lines


def remark(
    doc: RuleDoc,
    message: Phrase,
    lines: Sequence[PromptLine],
    *,
    tool: str = "",
    severity: Severity | None = None,
    advice: Phrase | None = None,
) -> Remark:
    evidence = (phrase("prompt.line", number=line.number, line=quoted(line.text)) for line in lines)
    finding = report(doc, "", message, severity=severity, tool=tool, advice=advice, evidence=evidence)
    return Remark(tuple(line.number for line in lines), finding)
