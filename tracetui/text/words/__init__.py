"""Word lists, one file to a language. A text's language is not known, so each list is that of all languages.

To add a language, put a file with the names of `en.py` in this folder. It may leave any of them out.
"""

import re
from importlib import import_module
from pkgutil import iter_modules

_LANGUAGES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]


def words(name: str) -> frozenset[str]:
    """A list of words with spaces between them."""
    return frozenset(word for listed in _lists(name) for word in listed.split())


def numbered(name: str, first: int, step: int = 1) -> dict[str, int]:
    """A list in order, with slashes between the forms of one word: each form with its number."""
    return {
        form: first + step * place
        for listed in _lists(name)
        for place, forms in enumerate(listed.split())
        for form in forms.split("/")
    }


def either(name: str) -> str:
    """A regular expression, for use inside another."""
    return f"(?:{'|'.join(_lists(name))})"


def wording(name: str, around: str = "{}") -> re.Pattern[str]:
    """A regular expression that ignores case. It takes the place of `{}` in the one around it."""
    return re.compile(around.replace("{}", either(name)), re.IGNORECASE)


def _lists(name: str) -> list[str]:
    if lists := [getattr(language, name) for language in _LANGUAGES if hasattr(language, name)]:
        return lists
    raise LookupError(f"no language has the word list {name}")
