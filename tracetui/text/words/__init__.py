"""Word lists, one file to a language. A text's language is not known, so each list is that of all languages.

To add a language, put a file with the names of `en.py` in this folder. It may leave any out.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from pkgutil import iter_modules

from tracetui.text.sieve import Sieve

_LANGUAGES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]


@cache
def words(name: str) -> frozenset[str]:
    """A list of words with spaces between them."""
    return frozenset(word for listed in lists(name) for word in listed.split())


def numbered(name: str, first: int, step: int = 1) -> dict[str, int]:
    """A list in order, with slashes between the forms of one word: each form with its number."""
    return {
        form: first + step * place
        for listed in lists(name)
        for place, forms in enumerate(listed.split())
        for form in forms.split("/")
    }


def either(name: str) -> str:
    """A regular expression, for use inside another."""
    return f"(?:{'|'.join(lists(name))})"


@cache
def wording(name: str, around: str = "{}") -> re.Pattern[str]:
    """A regular expression that ignores case. It takes the place of `{}` in the one around it."""
    return re.compile(around.replace("{}", either(name)), re.IGNORECASE)


def says(name: str, text: str, around: str = r"\b{}") -> re.Match[str] | None:
    """Where a list in lower case first matches, from a word's start. Several times quicker than ignoring case."""
    text = _lowered(text)
    return _pattern(name, around, text.isascii()).search(text) if _may_say(name, around, text) else None


def sayings(name: str, text: str, around: str = r"\b{}") -> Iterator[re.Match[str]]:
    text = _lowered(text)
    return _pattern(name, around, text.isascii()).finditer(text) if _may_say(name, around, text) else iter(())


def may_say(name: str, text: str, around: str = r"\b{}") -> bool:
    """False only if no sentence of the text says it."""
    return _may_say(name, around, _lowered(text))


def _may_say(name: str, around: str, text: str) -> bool:
    """A short text is as quickly searched. That of another script takes `re` longer."""
    return len(text) < (160 if text.isascii() else 40) or bool(_sieve(name, around)(text))


@cache
def _sieve(name: str, around: str) -> Sieve:
    return Sieve(around.replace("{}", either(name)))


@cache
def _pattern(name: str, around: str, is_ascii: bool) -> re.Pattern[str]:
    """A list with no Latin word is not tried on a text in ASCII."""
    tried = [listed for listed in lists(name) if not is_ascii or listed.isascii() or re.search("[a-z]{3}", listed)]
    return re.compile(around.replace("{}", f"(?:{'|'.join(tried) or '(?!)'})"), re.ASCII if is_ascii else 0)


@lru_cache(maxsize=4)  # one text is asked many things in a row
def _lowered(text: str) -> str:
    """Letter for letter, so that offsets hold."""
    return text.lower() if text.isascii() else text.replace("İ", "i").lower().replace("’", "'").replace("ё", "е")


def lists(name: str) -> list[str]:
    """That of each language which has one."""
    if found := [getattr(language, name) for language in _LANGUAGES if hasattr(language, name)]:
        return [listed for listed in found if listed]
    raise LookupError(f"no language has the word list {name}")
