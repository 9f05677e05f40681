"""The small print around an entry: who wrote it, when, and remarks such as `12 tokens`, `0.4 s` and `✓✓`."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tracetui.readers.suvvy.html.page.nodes import Element, Node, words_in
from tracetui.readers.suvvy.html.page.styles import PRINTS
from tracetui.readers.suvvy.html.stamps import STAMP, has_date, masked, stamp_in
from tracetui.readers.suvvy.html.wording import AVATARS, LABELS, Party, is_page_wording

SEPARATORS = " \n\t\xa0·•|:,—–-()[]/"

_NUMBER = r"\d[\d.,]{0,12}(?:\s\d{3}\b){0,2}"
_REMARK = re.compile(
    rf"{_NUMBER}\s?(?:токен\w*|tokens?\b|tok\b\.?|ток\.|[кмkm][бb]\b)"
    rf"|\b(?:токен\w*|tokens|in|out|prompt|completion):\s?{_NUMBER}|[✓✔]\ufe0f?"
    r"|\bid:?\s[\da-f-]{8,40}|\((?:изменено|ред\.|edited)\)|^(?:copy|с?копировать|прочитано|доставлено|delivered|seen)$",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    rf"[#№$]?{_NUMBER}\s?(?:₽|руб\.?|\$|м?с|сек\.?|m?s|sec)?|(?:gpt|claude|gemini|deepseek|o\d)[\w.-]*"
)
_SMALL_WORDS = frozenset({"small", "xs", "muted", "caption", "meta", "footer", "tokens", "cost", "usage", "badge"})
_LONGEST_CAPTION = 160
_GAP = r"[\s·•|,—–\[\]()-]{0,9}+"
_AVATAR = rf"(?:[{''.join(AVATARS)}💬][\U0001f3fb-\U0001f3ff\u200d\ufe0f♀♂]{{0,4}}){{1,3}}"
_LABEL = "|".join(sorted(LABELS, key=len, reverse=True))
_NAME = r"(?-i:[A-ZА-ЯЁ@][\w.'-]{0,30}(?: [A-ZА-ЯЁ][\w.'-]{0,30}){0,2})"
_CAPTION = re.compile(
    rf"""{_GAP}(?:\#\d+{_GAP})?(?:{STAMP})?{_GAP}(?P<avatar>{_AVATAR})?{_GAP}
    (?: (?P<label>{_LABEL.replace(" ", "[ ]")})\b
        (?:\ ?[(«](?!\d)(?P<bracketed>[^()«»]{{1,60}})[)»] | \ (?:[·•|—–-]\ )?(?P<name>{_NAME}))?
      | (?P<named>{_NAME})\ (?:\(|[·•|]\ )(?P<role>{_LABEL.replace(" ", "[ ]")})\b
    )?{_GAP}(?:{STAMP})?{_GAP}(?::(?:\s+|$)|$)""".replace(_NAME, f"(?-x:{_NAME})"),
    re.IGNORECASE | re.VERBOSE,
)
_ROLE_ATTRIBUTE = re.compile(
    r"class|aria-label|title|alt"
    r"|(?:data-(?:[\w-]*-)?)?(?:role|sender|author|from|type|who|speaker|side|kind|by|variant|testid|qa)"
)
_LIST_SEPARATOR = re.compile(r" [·•|@] ")
_NOT_A_PARTY = frozenset({"you", "вы"})
_EXTRA_WORDS: dict[str, Party] = {"service": "platform", "sys": "platform", "usr": "user", "emp": "operator"}
_ICON_WORDS: dict[str, Party] = {
    **dict.fromkeys(("user", "person", "account", "client", "customer"), "user"),
    **dict.fromkeys(("bot", "robot", "toy", "sparkles"), "agent"),
    **dict.fromkeys(("headset", "headphones", "support", "tie", "operator", "employee"), "operator"),
}
_PRECEDENCE: tuple[Party, ...] = ("operator", "platform", "user", "agent")


@dataclass(frozen=True, slots=True, kw_only=True)
class Caption:
    party: Party | None = None
    author: str = ""
    stamp: str = ""
    length: int
    """How much of the text it is: in `Бот: Привет` the message follows it."""
    is_avatar: bool = False
    is_remark: bool = False

    def is_all_of(self, node: Node) -> bool:
        return not node.shown[self.length :].strip()


def caption_in(text: str) -> Caption | None:
    """The caption that a text is, or begins with."""
    return _parse(text[:_LONGEST_CAPTION].replace("\xa0", " "), len(text.rstrip()) <= _LONGEST_CAPTION)


@lru_cache(maxsize=1024)
def _parse(text: str, is_whole: bool) -> Caption | None:
    rest = _REMARK.sub("", text.strip()) if is_whole else text
    if len(rest) < len(text.strip()) and not rest.rstrip().endswith(":"):  # `Клиент: 100 токенов` is speech.
        rest = rest.strip(SEPARATORS)
        if not rest or is_figure(rest):
            return Caption(length=len(text), is_remark=True)
        if (caption := _parse(rest, True)) and caption.length == len(rest):
            return replace(caption, length=len(text))
    match = _CAPTION.match(masked(text))
    if match is None:
        return _listed_caption(text) if is_whole else None
    label, avatar, stamp = match["label"] or match["role"], match["avatar"], stamp_in(text[: match.end()])
    if not (label or ((avatar or stamp) and is_whole and match.end() == len(text))):
        return None
    party = LABELS.get(label.lower()) if label else _foremost({AVATARS.get(sign) for sign in avatar or ""})
    signed = _listed_caption(text[match.end() :]) if is_whole and label else None
    if signed and signed.author:  # `Сотрудник: Ольга · 10:13`
        return replace(signed, party=party, length=len(text))
    author = text[slice(*match.span("bracketed"))] or match["name"] or match["named"] or ""
    return Caption(party=party, author=author, stamp=stamp, length=match.end(), is_avatar=not label and bool(avatar))


def _listed_caption(text: str) -> Caption | None:
    """`Клиент · telegram · 10:13 · 12 токенов`, or `Анна · 10:13`."""
    parts = _LIST_SEPARATOR.split(text.strip())
    if len(parts) < 2 or any(len(part) > 40 for part in parts):
        return None
    captions = [caption for part in parts if (caption := _parse(part, True)) and caption.length == len(part)]
    party = next((caption.party for caption in captions if caption.party), None)
    stamp = next((caption.stamp for caption in captions if caption.stamp), "")
    if not (stamp and (party or has_date(stamp) or (len(parts) == 2 and is_name(parts[0])))):
        return None
    return Caption(party=party, author="" if party else parts[0], stamp=stamp, length=len(text))


def is_figure(text: str) -> bool:
    """A price, a duration, a number or a model: a remark in small print, but speech anywhere else."""
    return len(text) < 60 and _FIGURE.fullmatch(text.strip(SEPARATORS)) is not None


def is_set_small(text: Node) -> bool:
    """Whether a text has a small or faint style, from its own element or from that of its line."""
    around = (text.home, text.block)
    return any(part.name == "small" or "small" in part.traits or part.class_words & _SMALL_WORDS for part in around)


def is_small_print(text: Node) -> bool:
    """Whether a text says nothing of its own: it is a caption, a figure set small, a button's word or punctuation."""
    caption = caption_in(text.shown)
    if (caption and caption.is_all_of(text)) or (is_figure(text.shown) and is_set_small(text)):
        return True
    return re.fullmatch(r"(?:[^\w\[\]{}]|ℹ)*+", text.shown) is not None or is_page_wording(text.shown)


def is_name(text: str) -> bool:
    return re.fullmatch(_NAME, text.strip()) is not None


def _foremost(parties: set[Party | None]) -> Party | None:
    return next((party for party in _PRECEDENCE if party in parties), None)


def party_marked(node: Node) -> Party | None:
    """The party that an element's attributes, own name or text drawn by CSS give it."""
    if not isinstance(node, Element):
        return None
    is_picture = node.name == "img"
    if node.name in ("i", "svg", "img") and (party := _party_drawn(node)):
        return party
    for name, value in node.attrs.items():
        if len(value) < 200 and (party := _party_in_attribute(name, value)) and (name != "alt" or is_picture):
            return party
    for trait in node.traits:
        if trait.startswith(PRINTS) and (caption := caption_in(trait.removeprefix(PRINTS))):
            return caption.party
    return _party_in_attribute("class", node.name) if "-" in node.name else None


def _party_drawn(icon: Node) -> Party | None:
    """By the name of an icon, `mdi-robot` or `PersonIcon`, or of an avatar's file."""
    names = [icon.attrs.get(name, "") for name in ("class", "data-testid", "data-icon")]
    if icon.name == "img":
        is_avatar = "avatar" in icon.class_words | icon.home.class_words
        names = [icon.attrs.get("src", "")[-40:].rpartition("/")[2]] if is_avatar else []
    return _foremost({_ICON_WORDS.get(word) for name in names for word in words_in(name)})


@lru_cache(maxsize=4096)
def _party_in_attribute(name: str, value: str) -> Party | None:
    if not _ROLE_ATTRIBUTE.fullmatch(name):
        return None
    if name in ("title", "alt") and (caption := caption_in(value)):
        return caption.party
    if name in ("title", "alt") and not re.search("аватар|avatar", value, re.IGNORECASE):
        return None
    words = words_in(re.sub(r"user-select", "", value)) - _NOT_A_PARTY
    return _foremost(
        {LABELS.get(word) or _EXTRA_WORDS.get(word) or LABELS.get(word.removesuffix("а")) for word in words}
    )
