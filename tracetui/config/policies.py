"""Reading `[[policies]]` and `[terms]`. A mistake is reported with its line."""

import re
from collections.abc import Collection
from typing import NamedTuple

from tracetui.config.sections import choice_of, section_of
from tracetui.locale import Phrase, phrase
from tracetui.model import Severity, Value
from tracetui.model.files import InputError
from tracetui.model.policy import Policy

MOST_POLICIES = 1000

_NAMES = (str, list)
_KEYS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("tool", "after", "same"), _NAMES),
    **dict.fromkeys(("says", "when", "require", "severity"), str),
    "confirm": bool,
    "at_most": int,
}


class _Lines(NamedTuple):
    """A section's place in the file, which tomllib does not keep."""

    text: str
    start: int

    def of(self, key: str = "", line_in_value: int = 0) -> int:
        pattern = rf"""(?:^|[{{,.])[ \t]*["']?{re.escape(key)}["']?[ \t]*=[ \t]*(["']{{3}}\n)?"""
        found = re.compile(pattern, re.IGNORECASE | re.MULTILINE).search(self.text, self.start) if key else None
        if not found:
            return self.text.count("\n", 0, self.start) + 1
        # TOML drops the line break that follows opening triple quotes.
        below = line_in_value - (not found[1]) if line_in_value else 0
        return self.text.count("\n", 0, found.start()) + 1 + below

    def error(self, cause: str | Phrase, key: str = "", line_in_value: int = 0) -> InputError:
        return InputError(phrase("config.at-line", line=self.of(key, line_in_value), cause=cause))


def read_terms(section: dict[str, Value], text: str) -> dict[str, str]:
    """A term may use those above it, so none can lead back to itself."""
    terms: dict[str, str] = {}
    for name, source in section.items():
        from tracetui.rules.policies.cel.parsing import RESERVED, validate

        lines = _sections(text, "terms", 1)[0]
        if name in RESERVED or not (name.isascii() and name.isidentifier()):
            raise lines.error(phrase("config.term-name", name=name), name)
        if not isinstance(source, str):
            raise lines.error(phrase("config.term-text", name=name), name)
        try:
            validate(source, terms)
        except InputError as error:
            raise lines.error(error.cause, name, getattr(error, "line", 0)) from None
        terms[name] = source
    return terms


def read_policies(sections: Value, terms: Collection[str], text: str) -> tuple[Policy, ...]:
    if isinstance(sections, dict):
        raise _sections(text, "policies", 1)[0].error(phrase("config.policy-brackets"))
    if len(sections) > MOST_POLICIES:
        raise InputError(phrase("config.many-policies", limit=MOST_POLICIES))
    places = _sections(text, "policies", len(sections)) if sections else []
    return tuple(_policy(section, terms, lines) for section, lines in zip(sections, places, strict=True))


def _policy(section: Value, terms: Collection[str], lines: _Lines) -> Policy:
    fields: dict[str, Value] = {}
    if not isinstance(section, dict):
        raise lines.error(phrase("config.policy-brackets"))
    for written, value in section.items():
        try:
            [key] = section_of({written: value}, "[policies]", **_KEYS)
            fields[key] = _field(key, value, terms)
        except InputError as error:
            raise lines.error(error.cause, written, getattr(error, "line", 0)) from None
    policy = Policy(tools=fields.pop("tool", ()), line=lines.of(), **fields)
    counts_calls = policy.after or policy.at_most is not None
    if not policy.tools:
        raise lines.error(phrase("config.policy-tool"))
    if not (counts_calls or policy.confirm or policy.require):
        raise lines.error(phrase("config.policy-demand"))
    if policy.same and not counts_calls:
        raise lines.error(phrase("config.policy-same"), "same")
    return policy


def _field(key: str, value: Value, terms: Collection[str]) -> Value:
    if _KEYS[key] is _NAMES:
        names = [value] if isinstance(value, str) else value
        if not names or not all(isinstance(name, str) and name.strip() for name in names):
            raise InputError(phrase("config.policy-names", key=key))
        return tuple(name.strip() for name in names)
    if key == "severity":
        return Severity(choice_of(value, tuple(Severity), "`severity`"))
    if key == "at_most" and value < 0:
        raise InputError(phrase("config.policy-count"))
    if key in ("when", "require"):
        from tracetui.rules.policies.cel.parsing import validate

        validate(value, terms)
    return " ".join(value.split()) if key == "says" else value


def _sections(text: str, name: str, count: int) -> list[_Lines]:
    """Sections that are written inline, without headers, all start where their key does."""
    starts = [match.start() for match in re.finditer(rf"""(?im)^[ \t]*\[*[ \t]*["']?{name}["']?[ \t]*[\]=.]""", text)]
    return [_Lines(text, start) for start in (starts if len(starts) == count else (starts or [0])[:1] * count)]
