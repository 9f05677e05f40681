"""What tracetui says, as data: a key and parameters, which a catalogue turns into words only when they are shown."""

import gettext
import os
import re
import sys
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import Any

_FOLDER = Path(__file__).parent
_FALLBACK = "en"
# Catalogues are read only until a key is found, and the first screen needs no others than these.
_READ_FIRST = ("ui", "common")
_SENTENCES = ""
_MOST_LISTED = 8

_language = _FALLBACK


@dataclass(frozen=True, slots=True)
class Phrase:
    """`str()` gives its words."""

    key: str
    parameters: tuple[tuple[str, Any], ...] = ()

    def __str__(self) -> str:
        values = dict(self.parameters)
        if self.key == _SENTENCES:
            return " ".join(map(str, values["parts"]))
        for path in _catalogue_files(_language):
            if (template := _template(_catalogue(path), self.key, values)) != self.key:
                return _Template().vformat(template, (), values)
        return self.key

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def phrase(key: str, /, **parameters: Any) -> Phrase:
    """A parameter is text, a number, a phrase or a list of them. One named `count` chooses the plural form."""
    frozen = ((name, tuple(value) if isinstance(value, list) else value) for name, value in parameters.items())
    return Phrase(key, tuple(frozen))


def worded(key: str, /, **parameters: Any) -> str:
    """A phrase's words, for text that is shown at once."""
    return str(phrase(key, **parameters))


def language() -> str:
    return _language


def languages() -> list[str]:
    return sorted({path.parent.name for path in _FOLDER.glob("*/*.po")})


def preferred_language() -> str:
    """`TRACETUI_LANG`, or else the system's. English if there is no catalogue for it."""
    names = (os.environ.get(name) for name in ("TRACETUI_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), "")
    if not name and sys.platform == "win32":
        from ctypes import windll
        from locale import windows_locale

        name = windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
    code = re.split("[-_.@]", name.lower())[0]
    return code if code in languages() else _FALLBACK


def set_language(code: str) -> None:
    """For this process. What its catalogues lack is said in English."""
    global _language
    _language = code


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
        if isinstance(value, int | float) and format_spec and _language != _FALLBACK:
            return format(value, format_spec).translate(str.maketrans(",.", worded("number.marks")))
        if not isinstance(value, tuple):
            return super().format_field(value, format_spec)
        items = [str(item) for item in value]
        if len(items) > _MOST_LISTED and format_spec != "all":
            items[_MOST_LISTED - 1 :] = [str(phrase("list.more", count=len(items) - _MOST_LISTED + 1))]
        if format_spec == "comma" or len(items) < 2:
            return ", ".join(items)
        key = "list.or" if format_spec == "or" else "list.and"
        return str(phrase(key, first=", ".join(items[:-1]), last=items[-1]))


def _template(catalogue: gettext.NullTranslations, key: str, values: dict[str, Any]) -> str:
    return catalogue.ngettext(key, key, values["count"]) if "count" in values else catalogue.gettext(key)


@cache
def _catalogue_files(language: str) -> list[Path]:
    own = sorted((_FOLDER / language).glob("*.po"), key=lambda path: (path.stem not in _READ_FIRST, path))
    return own if language == _FALLBACK else own + _catalogue_files(_FALLBACK)


@cache
def _catalogue(path: Path) -> gettext.NullTranslations:
    import polib

    return gettext.GNUTranslations(BytesIO(polib.pofile(str(path), encoding="utf-8").to_binary()))
