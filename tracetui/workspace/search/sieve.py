"""Ruling a word out from the bytes of a file, which is many times quicker than parsing them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tracetui.model.files import InputError
from tracetui.text.likeness import folded
from tracetui.workspace.index.cutting.pieces import read_bytes, read_place
from tracetui.workspace.index.dialogue_summary import FilePlace

_JSON_START = re.compile(rb'\s*[\[{]\s*["{\[]')


def clue_in(words: Iterable[str]) -> str:
    """Letters and digits are the part of a word that JSON stores as it is."""
    return max((run for word in words for run in re.findall(r"[^\W_]+", word)), key=len, default="")


def sift(clue: str, places: set[FilePlace]) -> set[FilePlace]:
    """Without those that certainly lack the clue."""
    return {place for place in places if _may_hold(place, clue)} if clue else places


def _may_hold(place: FilePlace, clue: str) -> bool:
    try:
        data = read_bytes(place.path, place.start, place.end)
        if place.around:
            return _wrapper_may_hold(place.around, clue) or _json_may_hold(data, clue)
    except (InputError, OSError):  # the file has changed, and its new summaries will be searched in turn
        return False
    return not _JSON_START.match(data) or _json_may_hold(data, clue) or b"\0" in data


@lru_cache(maxsize=4)
def _wrapper_may_hold(around: tuple[FilePlace, ...], clue: str) -> bool:
    return any(_json_may_hold(read_place(place), clue) for place in around)


def _json_may_hold(data: bytes, clue: str) -> bool:
    if clue.isascii() and "ss" not in clue:  # ß folds to ss
        return clue.encode() in data.lower()
    try:
        unescaped = re.sub(rb"\\\\+u", rb"\\u", data).decode("raw_unicode_escape") if b"\\u" in data else ""
        return clue in folded(data.decode()) or clue in folded(unescaped)
    except UnicodeDecodeError:
        return True
