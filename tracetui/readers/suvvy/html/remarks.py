"""What a page prints beside an entry that is neither its author nor its time: `12 tokens`, `0.4 s`, `✓✓`."""

import re

from tracetui.readers.suvvy.html.tree import Node

SEPARATORS = " \n\t\xa0·•|:,—–-()[]/"

_NUMBER = r"\d[\d.,]{0,12}(?:\s\d{3}\b){0,2}"
_REMARK = re.compile(
    rf"{_NUMBER}\s?(?:токен\w*|tokens?\b|tok\b\.?|ток\.|[кмkm][бb]\b)"
    rf"|\b(?:токен\w*|tokens|in|out|prompt|completion):\s?{_NUMBER}|[✓✔]\ufe0f?"
    r"|\bid:?\s[\da-f-]{8,40}|\((?:изменено|ред\.|edited)\)|^(?:copy|с?копировать|прочитано|доставлено|delivered|seen)$"
)
_FIGURE = re.compile(
    rf"[#№$]?{_NUMBER}\s?(?:₽|руб\.?|\$|м?с|сек\.?|m?s|sec)?|(?:gpt|claude|gemini|deepseek|o\d)[\w.-]*"
)
_SMALL_WORDS = frozenset({"small", "xs", "muted", "caption", "meta", "footer", "tokens", "cost", "usage", "badge"})


def without_remarks(text: str) -> str:
    """A short text, less the remarks that nobody would take for speech."""
    for remark in reversed(list(_REMARK.finditer(text.lower()))):
        text = text[: remark.start()] + text[remark.end() :]
    return text


def is_figure(text: str) -> bool:
    """A price, a duration, a number or a model: a remark in small print, but speech anywhere else."""
    return _FIGURE.fullmatch(text.strip(SEPARATORS)) is not None


def is_set_small(node: Node) -> bool:
    """Whether a text has a small or faint style, from its own element or from that of its line."""
    return any(
        element.tag == "small" or "small" in element.traits or element.class_words & _SMALL_WORDS
        for element in (node.parent, node.block)
    )


def is_small_figure(node: Node) -> bool:
    return len(node.text) < 60 and is_figure(node.text) and is_set_small(node)
