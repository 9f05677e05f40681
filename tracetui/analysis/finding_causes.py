"""Which findings have one cause: the same rule, tool and column, and an error that differs only in its particulars."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tracetui.locale import Phrase
from tracetui.model import Finding, one_line

_GAP = "…"
_WIDEST = 120
_LABEL = re.compile(r"^(?:(?:error|exception|ошибка)\s*:\s*)+", re.IGNORECASE)
_PARTICULAR = re.compile(
    r"""(?P<status>(?:^|(?<=http\ )|(?<=status\ )|(?<=code\ )|(?<=code:\ ))[45]\d\d\b)  # tells one failure from another
    | (?<!\w)'[^'\s]+'(?!:) | "[^"\s]+"(?!:) | «[^»]*» | <masked[:\d]*>
    | (?<![\w@/\\.-])[$€£#+]?[\w.-]*[\d@/\\](?:[\w@/\\.:-]*\w)?""",
    re.VERBOSE | re.IGNORECASE,
)


class Cause(NamedTuple):
    rule: str
    tool: str
    column: str
    error: str
    """The words of the error that the finding quotes, if it quotes one: `flight not available on date`."""


def cause_of(finding: Finding) -> Cause:
    return Cause(finding.rule, finding.tool, finding.column or "", _words(error_pattern(finding)))


def by_cause(findings: Iterable[Finding]) -> dict[Cause, list[Finding]]:
    groups: dict[Cause, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(cause_of(finding), []).append(finding)
    return groups


def error_pattern(finding: Finding) -> str:
    """The error that it quotes, without codes, numbers, dates and paths: `flight … not available on date …`."""
    return _pattern(_quoted_error(finding.message))


def cause_label(finding: Finding) -> str:
    """What to call its cause: the error if it quotes one, and otherwise its title."""
    return error_pattern(finding) or str(finding.title)


def _quoted_error(message: Phrase) -> str:
    parameters = dict(message.parameters)
    error = parameters.get("error") or parameters.get("reason")
    return error if isinstance(error, str) else next(filter(None, map(_quoted_error, parameters.get("parts", ()))), "")


@lru_cache(maxsize=4096)
def _pattern(error: str) -> str:
    general = _PARTICULAR.sub(lambda match: match["status"] or _GAP, _LABEL.sub("", one_line(error, 3 * _WIDEST)))
    return one_line(re.sub(r"…(?:[\s,]*…)+", _GAP, general), _WIDEST).rstrip(".") if _words(general) else ""


@lru_cache(maxsize=4096)
def _words(pattern: str) -> str:
    return " ".join(re.findall(r"\w+", pattern.casefold()))
