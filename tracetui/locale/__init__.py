"""What tracetui says, as data: a key and parameters, which a catalogue turns into words only when they are shown."""

import gettext
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

_FOLDER = Path(__file__).parent
_FALLBACK = "en"
_PLURAL_RULE = re.compile(r"\bplural=([^;\\]+)")
_SENTENCES = ""
_MOST_LISTED = 8

_language = _FALLBACK
_plural_form = cache(gettext.c2py)


@dataclass(frozen=True, slots=True)
class Phrase:
    """`str()` gives its words."""

    key: str
    parameters: tuple[tuple[str, Any], ...] = ()

    def __str__(self) -> str:
        values = dict(self.parameters)
        if self.key == _SENTENCES:
            return " ".join(map(str, values["parts"]))
        if not (found := _forms(self.key, _language)):
            return self.key
        templates, form_for = found
        return _Template().vformat(templates[form_for(values["count"]) if templates[1:] else 0], (), values)

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def phrase(key: str, /, **parameters: Any) -> Phrase:
    """A parameter is text, a number, a phrase or a list of them. One named `count` chooses the plural form."""
    frozen = ((name, tuple(value) if isinstance(value, list) else value) for name, value in parameters.items())
    return Phrase(key, tuple(frozen))


def worded(key: str, /, **parameters: Any) -> str:
    """A phrase's words, for text that is shown at once."""
    return str(phrase(key, **parameters))


def numeral(number: float, spec: str = ",") -> str:
    """With the language's own marks: in Russian, `2,340` would be read as a fraction."""
    return format(number, spec).translate(str.maketrans(",.", worded("number.marks")))


def template_of(key: str) -> str:
    """With its placeholders unfilled. Empty if no catalogue has it."""
    return found[0][0] if (found := _forms(key, _language)) else ""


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
            return numeral(value, format_spec)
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
def _forms(key: str, language: str) -> tuple[list[str], Callable[[int], int]] | None:
    """Its templates, and which is for a count. Parsing whole catalogues would hold up the first screen."""
    for text in _catalogues(language):
        if (at := text.find(f'\nmsgid "{key}"\n')) >= 0:
            import polib

            entry = polib.pofile(text[text.rfind("\n\n", 0, at + 1) + 1 :].partition("\n\n")[0], encoding="utf-8").find(
                key
            )
            if entry and entry.translated():
                rule = _PLURAL_RULE.search(text.partition("\n\n")[0].replace('"\n"', ""))
                return [*entry.msgstr_plural.values()] or [entry.msgstr], _plural_form(rule[1] if rule else "n != 1")
    return None if language == _FALLBACK else _forms(key, _FALLBACK)


@cache
def _catalogues(language: str) -> list[str]:
    return [path.read_text("utf-8") for path in sorted((_FOLDER / language).glob("*.po"))]
