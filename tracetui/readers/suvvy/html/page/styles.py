"""What an element's name, attributes and CSS say about it: its traits, and whose it is."""

import re
from functools import lru_cache

from bs4.element import Tag

from tracetui.readers.suvvy.html.captions import caption_in
from tracetui.readers.suvvy.html.page.runs import Element
from tracetui.readers.suvvy.html.wording import LABELS, Party, foremost

Traits = frozenset[str]

# Ordinary HTML, and the names that CSS frameworks use, for pages whose stylesheet is in another file.
_SELECTORS = {
    "inline": "a, abbr, b, bdi, big, br, button, cite, code, del, em, font, i, img, input, ins, kbd, label, mark, q, s,"
    "samp, small, span, strong, sub, sup, time, tt, u, var, wbr",
    "hidden": "template, dialog, script, textarea, iframe, [hidden], [popover], [x-show], [role=dialog],"
    "[role=tooltip], [type=hidden], [slot=content], .hidden, .hide, .d-none, .is-hidden, .modal, .popup, .popover,"
    ".collapse, .offcanvas, .tooltiptext, .tooltip-text",
    "stored": "script, iframe, input[type=hidden], [type^='text/html']",
    "verbatim": "pre, textarea, xmp, script, input[type=hidden], [class*=whitespace-pre]",
    "box": "pre, textarea, table",
    "heading": "h1, h2, h3, h4, h5, h6",
    "button": "button, a, summary, label, [onclick], [role=button]",
    "media": "img, audio, video, embed, object, a[href]",
    "menu": "nav",
    "small": "small, time",
    "left": "[align=left], .mr-auto, .me-auto",
    "right": "[align=right], .ml-auto, .ms-auto",
}
_SELECTED_BY_VALUE = frozenset({"class", "role", "type", "slot", "align"})
_CLASSES = {
    "left": re.compile(r"(?:^|[\s_-])(?:left|start|in|incoming|inbound|received)(?!\S)"),
    "right": re.compile(r"(?:^|[\s_-])(?:right|end|out|outgoing|outbound|sent)(?!\S)"),
}
_CLASS_WORDS = {
    "small": "small xs muted caption meta footer tokens cost usage badge time timestamp date datetime ts stamp when",
    "author": "author sender avatar initials userpic name who role label speaker nick username",
    "body": "text content body bubble file",
    "decoration": "avatar icon logo emoji userpic",
}
_ALIGNED = r"(?:float|text-align|align-self|justify-content)\s*:\s*"
_DECLARATIONS = {
    "hidden": re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden"),
    "verbatim": re.compile(r"white-space\s*:\s*(?:pre|break-spaces)"),
    "small": re.compile(r"font-size\s*:\s*(?:(?:\d|1[012])px|0?\.[5-8]\d*r?em|(?:x-)?small)"),
    "left": re.compile(rf"{_ALIGNED}(?:left|(?:flex-)?start)|margin-right\s*:\s*auto"),
    "right": re.compile(rf"{_ALIGNED}(?:right|(?:flex-)?end)|margin-left\s*:\s*auto"),
}
_SIMPLE_SELECTOR = re.compile(r"(?:(?:^|[.#])[^\W\d][\w-]*+)+")
_PRINT_RULES = re.compile(r"@media\s+print[^{}]{0,100}\{(?:[^{}]*+\{[^{}]*+\})*+")
_CONTENT = re.compile(r"""(?<![\w-])content\s*:\s*["']([^"']{1,40})["']""")
_WORD = re.compile(r"[A-ZА-Я]?[a-zа-яё]+|[A-ZА-Я]+(?![a-zа-я])")

_ROLE_ATTRIBUTE = re.compile(
    r"class|aria-label|title|alt"
    r"|(?:data-(?:[\w-]*-)?)?(?:role|sender|author|from|type|who|speaker|side|kind|by|variant|testid|qa)"
)
_ROLE_WORDS: dict[str, Party] = {"service": "platform", "sys": "platform", "usr": "user", "emp": "operator"}
_ICON_WORDS: dict[str, Party] = {
    **dict.fromkeys(("user", "person", "account", "client", "customer"), "user"),
    **dict.fromkeys(("bot", "robot", "toy", "sparkles"), "agent"),
    **dict.fromkeys(("headset", "headphones", "support", "tie", "operator", "employee"), "operator"),
}


class Stylesheet:
    """Only the last part of each selector is matched, so that elements with the same names are matched once."""

    def __init__(self, css: str) -> None:
        self.rules: list[tuple[str, Traits]] = []
        for rule in _PRINT_RULES.sub("", css).split("}"):
            selectors, _, declarations = rule.rpartition("{")
            if traits := traits_declared(declarations):
                for selector in selectors.rpartition("{")[2].rpartition("*/")[2].split(","):
                    *context, last = re.split(r"[\s>+~]+", selector.strip())
                    last = re.sub("::?(?:before|after)$", "", last) if foremost(traits) else last
                    if _SIMPLE_SELECTOR.fullmatch(last) and not (context and last.isalnum()):
                        self.rules.append((last, traits))
        self._ids = {name for selector, _ in self.rules for name in re.findall(r"#([\w-]+)", selector)}
        self._matched = lru_cache(maxsize=1024)(self._match)

    def traits(self, element: Element) -> Traits:
        names = tuple(
            (name, value if name in _SELECTED_BY_VALUE or (name == "id" and value in self._ids) else "")
            for name, value in element.attrs.items()
        )
        traits = self._matched(element.name, names)
        return traits | traits_declared(element.attrs["style"]) if "style" in element.attrs else traits

    def _match(self, name: str, attributes: tuple[tuple[str, str], ...]) -> Traits:
        matches = Tag(name=name, attrs=dict(attributes)).css.match
        return _usual_traits(name, attributes).union(*(traits for rule, traits in self.rules if matches(rule)))


stylesheet = lru_cache(maxsize=8)(Stylesheet)
"""A folder of exports repeats one stylesheet."""


@lru_cache(maxsize=4096)
def _usual_traits(name: str, attributes: tuple[tuple[str, str], ...]) -> Traits:
    matches, classes = Tag(name=name, attrs=dict(attributes)).css.match, dict(attributes).get("class", "")
    return frozenset(
        [trait for trait, selector in _SELECTORS.items() if matches(selector)]
        + [trait for trait, pattern in _CLASSES.items() if pattern.search(classes)]
        + [trait for trait, words in _CLASS_WORDS.items() if not words_in(classes).isdisjoint(words.split())]
    )


@lru_cache(maxsize=256)
def traits_declared(declarations: str) -> Traits:
    """A label that CSS draws gives its party as a trait."""
    if drawn := _CONTENT.search(declarations):
        return frozenset([caption.party] if (caption := caption_in(drawn[1])) and caption.party else [])
    return frozenset(trait for trait, pattern in _DECLARATIONS.items() if pattern.search(declarations))


@lru_cache(maxsize=4096)
def words_in(name: str) -> frozenset[str]:
    """`log__item--human` and `humanMessage` both hold the word `human`."""
    return frozenset(word.lower() for word in _WORD.findall(name))


def class_words(element: Element) -> frozenset[str]:
    return words_in(element.attrs.get("class", ""))


def party_marked(element: Element) -> Party | None:
    """By the name of an icon or of an avatar's file, by an attribute, by a label that CSS draws, or by its tag."""
    given = element.attrs
    names = [given.get(name, "") for name in ("class", "data-testid", "data-icon") if element.name in ("i", "svg")]
    if element.name == "img" and "avatar" in class_words(element) | class_words(element.home):
        names = [given.get("src", "")[-40:].rpartition("/")[2]]
    clues = [foremost(_ICON_WORDS.get(word) for name in names for word in words_in(name))] if names else []
    clues += [_party_in(name, value) for name, value in given.items() if len(value) < 200]
    clues += [foremost(element.traits), _party_in("class", element.name) if "-" in element.name else None]
    return next(filter(None, clues), None)


@lru_cache(maxsize=4096)
def _party_in(attribute: str, value: str) -> Party | None:
    if not _ROLE_ATTRIBUTE.fullmatch(attribute):
        return None
    if attribute in ("title", "alt") and not re.search("аватар|avatar", value, re.IGNORECASE):
        return (caption := caption_in(value)) and caption.party
    words = words_in(value.replace("user-select", "")) - {"you", "вы"}
    return foremost(LABELS.get(word) or _ROLE_WORDS.get(word) or LABELS.get(word.removesuffix("а")) for word in words)
