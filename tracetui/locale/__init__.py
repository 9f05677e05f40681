"""What tracetui says, as data: a key and parameters, which a catalogue turns into words only when they are shown."""

import gettext
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import Any

_LANGUAGE = "en"
_SENTENCES = ""
_MOST_LISTED = 8


@dataclass(frozen=True, slots=True)
class Phrase:
    """`str()` gives its words."""

    key: str
    parameters: tuple[tuple[str, Any], ...] = ()

    def __str__(self) -> str:
        values = dict(self.parameters)
        if self.key == _SENTENCES:
            return " ".join(map(str, values["parts"]))
        catalogue = _catalogue(_LANGUAGE)
        has_count = "count" in values
        template = catalogue.ngettext(self.key, self.key, values["count"]) if has_count else catalogue.gettext(self.key)
        return _Template().vformat(template, (), values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def phrase(key: str, /, **parameters: Any) -> Phrase:
    """A parameter is text, a number, a phrase or a list of them. One named `count` chooses the plural form."""
    frozen = ((name, tuple(value) if isinstance(value, list) else value) for name, value in parameters.items())
    return Phrase(key, tuple(frozen))


def sentences(*parts: Phrase | None) -> Phrase:
    """Whole sentences, one after another."""
    given = [part for part in parts if part]
    return given[0] if len(given) == 1 else phrase(_SENTENCES, parts=given)


class _Template(Formatter):
    """A list is written `a, b and c`. `{names:or}` joins it with "or", and `{names:comma}` with commas alone.

    A long one is cut short, except as `{names:all}`.
    """

    def format_field(self, value: Any, format_spec: str) -> Any:
        if isinstance(value, str):  # a number that was masked has no use for its format
            return value
        if not isinstance(value, tuple):
            return super().format_field(value, format_spec)
        items = [str(item) for item in value]
        if len(items) > _MOST_LISTED and format_spec != "all":
            items[_MOST_LISTED - 1 :] = [str(phrase("list.more", count=len(items) - _MOST_LISTED + 1))]
        if format_spec == "comma" or len(items) < 2:
            return ", ".join(items)
        key = "list.or" if format_spec == "or" else "list.and"
        return str(phrase(key, first=", ".join(items[:-1]), last=items[-1]))


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    import polib  # not needed for the first screen

    merged = polib.POFile()
    for path in sorted((Path(__file__).parent / language).glob("*.po")):
        part = polib.pofile(str(path), encoding="utf-8")
        merged.extend(part)
        merged.metadata |= part.metadata
    return gettext.GNUTranslations(BytesIO(merged.to_binary()))
