"""Text that reads like small print: who wrote an entry, when, and remarks such as `12 tokens`, `0.4 s` and `✓✓`."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracetui.readers.suvvy.html.stamps import has_date, stamp_in
from tracetui.readers.suvvy.html.wording import AVATARS, ICONS, LABELS, RESULT_ICONS, STOP_NOTICE, Party, foremost

LONGEST_CAPTION = 160

_NUMBER = r"\d[\d.,]{0,12}(?:\s\d{3}\b){0,2}"
_REMARK = re.compile(
    rf"{_NUMBER}\s?(?:токен\w*|tokens?\b|tok\b\.?|ток\.|[кмkm][бb]\b)|^#\d+|^\d+[.)] "
    rf"|\b(?:токен\w*|tokens|in|out|prompt|completion):\s?{_NUMBER}"
    r"|\bid:?\s[\da-f-]{8,40}|\((?:изменено|ред\.|edited)\)|^(?:copy|с?копировать|прочитано|доставлено|delivered|seen)$",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(
    rf"[·•|,:()\[\]/✓✔💬{''.join(ICONS)}\U0001f3fb-\U0001f3ff\u200d\ufe0f♀♂]|(?<!\w)[—–-]|[—–-](?!\w)| @ "
)
_FIGURE = re.compile(
    rf"\(?[#№$]?{_NUMBER}\s?(?:₽|руб\.?|\$|м?с|сек\.?|m?s|sec)?\)?|(?:gpt|claude|gemini|deepseek|o\d)[\w.-]*"
)
_NAME = re.compile(r"«?[A-ZА-ЯЁ@][\w.'-]{0,30}(?: [A-ZА-ЯЁ][\w.'-]{0,30}){0,2}»?")
_ICON_APART = re.compile(rf"(\[?[{RESULT_ICONS}]\ufe0f?\]?|(?<=\))\s*🤖\s*$)")


class Caption(NamedTuple):
    label: Party | None = None
    """The party that it names in words."""
    avatar: Party | None = None
    author: str = ""
    stamp: str = ""

    @property
    def party(self) -> Party | None:
        return self.label or self.avatar


def caption_in(text: str) -> Caption | None:
    """What a text says if all of it is small print. Punctuation is a caption that says nothing."""
    return _parse(text.replace("\xa0", " ")) if len(text) <= LONGEST_CAPTION else None


@lru_cache(maxsize=1024)
def _parse(text: str) -> Caption | None:
    stamp = stamp_in(text)
    rest = _REMARK.sub("|", text.replace(stamp, "|") if stamp else text)
    label, others = None, list[str]()
    for part in filter(None, map(str.strip, _SEPARATOR.split(rest))):
        title, _, name = part.partition(" ")
        if part.lower() in LABELS:
            label = label or LABELS[part.lower()]
        elif title.lower() in LABELS and is_name(name):
            label, others = LABELS[title.lower()], [name, *others]
        elif not (is_figure(part) and _REMARK.search(text)):
            others.append(part)
    # Other words need proof that this is no sentence: `Анна (клиент)`, `Анна · 10:13`, `Бот · telegram · 10:13`.
    is_list = bool(stamp) and re.search(" [·•|@] ", text) is not None and all(len(part) <= 40 for part in others)
    is_signed = len(others) == 1 and is_name(others[0]) and bool(label or is_list or has_date(stamp))
    if others and not (is_signed or (is_list and (label or has_date(stamp)))):
        return None
    author = others[0].strip("«»") if is_signed or (others and not label) else ""
    return Caption(label, foremost(map(AVATARS.get, text)), author, stamp)


def pieces_of(line: str) -> list[str]:
    """A line, cut after the label in `Бот: Привет` and around each ℹ️, so that a piece is all of one kind."""
    if STOP_NOTICE.match(line):
        return [line]
    label, colon, rest = line.partition(": ")
    caption = caption_in(label.strip()) if colon else None
    parts = [label + colon, rest] if caption and (caption.party or not label) else [line]
    return [piece for part in parts for piece in _ICON_APART.split(part)]


def is_figure(text: str) -> bool:
    """A price, a duration, a number or a model: a remark in small print, but speech anywhere else."""
    return len(text) < 60 and _FIGURE.fullmatch(text) is not None


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None
