"""Which findings have one cause: errors that differ only in their particulars, or the same rule, tool and column."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from tracetui.locale import Phrase
from tracetui.model import Finding, one_line
from tracetui.text.words import words

_FAILED = "call-failed"
_GAP = "…"
_WIDEST = 120
_LABEL = re.compile(rf"^(?:(?:{'|'.join(words('ERROR_NAMES'))})\s*:\s*)+", re.IGNORECASE)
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
    """The words of the error or the policy that the finding quotes, if any: `flight not available on date`."""


def is_shared_fault(finding: Finding) -> bool:
    """Whether it is the fault of a table or a prompt, and so the same in every dialogue that uses it."""
    return finding.rule.startswith(("table-", "prompt-"))


def cause_of(finding: Finding) -> Cause:
    if is_shared_fault(finding):  # its message names the table or the prompt's line, whichever tool came upon it
        return Cause(finding.rule, "", finding.column or "", _words(str(finding.message)))
    error = _words(_error_pattern(finding) or _policy(finding))
    return Cause(finding.rule, "" if error and finding.rule == _FAILED else finding.tool, finding.column or "", error)


def one_to_a_cause(findings: Iterable[Finding]) -> list[Finding]:
    """A finding that explains a failed call has taken the place of its `call-failed`. Here that is back beside it."""
    split: list[Finding] = []
    explained = set()
    for finding in findings:
        split.append(finding)
        if (failed := finding.explains) and failed.step not in explained:
            explained.add(failed.step)
            split.append(replace(failed, advice=finding.advice, evidence=(finding.message,)))
    return split


def _error_pattern(finding: Finding) -> str:
    """The error that it quotes, without codes, numbers, dates, paths and what the call passed: `no flights to …`."""
    return _pattern(_quoted_error(finding.message), dict(finding.message.parameters).get("echoes", ()))


def cause_label(finding: Finding) -> str:
    """What to call its cause: the error or the policy that it quotes, and otherwise its title."""
    return _error_pattern(finding) or _policy(finding) or str(finding.title)


def _policy(finding: Finding) -> str:
    parameters = dict(finding.message.parameters) if finding.rule == "policy-broken" else {}
    return one_line(parameters.get("says") or parameters.get("condition") or "", _WIDEST)


def _quoted_error(message: Phrase) -> str:
    parameters = dict(message.parameters)
    error = parameters.get("error") or parameters.get("reason") or parameters.get("says")
    return error if isinstance(error, str) else next(filter(None, map(_quoted_error, parameters.get("parts", ()))), "")


@lru_cache(maxsize=4096)
def _pattern(error: str, echoes: tuple[str, ...]) -> str:
    for echo in sorted(filterfalse(str.isdigit, echoes), key=len, reverse=True):  # a number may be the HTTP status
        error = re.sub(rf"""(['"]?)(?<![\w@.-]){re.escape(echo)}(?![\w@-]|\.\w)\1""", _GAP, error, flags=re.IGNORECASE)
    general = _PARTICULAR.sub(lambda match: match["status"] or _GAP, _LABEL.sub("", one_line(error, 3 * _WIDEST)))
    return one_line(re.sub(r"…(?:[\s,]*…)+", _GAP, general), _WIDEST).rstrip(".") if _words(general) else ""


@lru_cache(maxsize=4096)
def _words(pattern: str) -> str:
    return " ".join(re.findall(r"\w+", pattern.casefold()))
