"""A page with its markup and landmarks, but nothing that anyone said. It is safe to attach to a bug report.

No word is copied because it looks harmless. A word stays only if it is in one of the reader's fixed lists.
"""

import json
import re
from html import escape

from bs4.element import NavigableString, PageElement
from lxml.html import defs

from tracetui.model import Value
from tracetui.readers.suvvy.html.captions import caption_in, pieces_of
from tracetui.readers.suvvy.html.header import FIELDS
from tracetui.readers.suvvy.html.page.document import END_MARK, Page
from tracetui.readers.suvvy.html.page.runs import Element
from tracetui.readers.suvvy.html.page.stored import is_export
from tracetui.readers.suvvy.html.page.styles import stylesheet, traits_declared
from tracetui.readers.suvvy.html.stamps import is_date
from tracetui.readers.suvvy.html.wording import (
    CALL_HEAD,
    ICONS,
    LABELS,
    REWRITE_NOTICE,
    STOP_NOTICE,
    TAKEOVER_NOTICE,
    is_page_wording,
)
from tracetui.readers.values import parse_container
from tracetui.text.dates import MONTHS

_MARKUP_WORDS = """accordion action active answer app args aria arrow assistant attachment author auto avatar backdrop
    badge block body bottom box bs btn bubble call card center chat checkbox chip circle click close col collapse column
    container content controls copy created data date datetime day describedby dialog down download end entry error
    expanded file flex fluid for from full grid group head header hidden hide icon id image in inbound incoming index
    info inline inner is item json key kind labelledby left line list log main md me media message meta ml modal module
    mr ms msg muted name note onclick open out outbound outer outgoing panel payload photo popover popovertarget popup
    preview radio received ref reply right role rounded row sender sent show side slot sm speaker srcdoc start status
    step stamp sub target template testid text thumb time timestamp tip title toggle tooltip top ts turn type up value
    who whitespace wrap wrapper xs"""
_FIELDS = frozenset({*FIELDS, *(name for names in FIELDS.values() for name in names), "messages", "username"})
_SAID_BY_PAGE = frozenset(
    {*_FIELDS, *re.findall(r"\w+", " ".join(LABELS)), "выполняется", "running", "executing", "calling", "am", "pm"}
)
_NAME_WORDS = frozenset({*_MARKUP_WORDS.split(), *defs.tags, *defs.safe_attrs, *_SAID_BY_PAGE})
_NAMING = re.compile(r"class|id|for|role|type|slot|align|from|popovertarget|aria-(?:controls|describedby)|data-.*")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^\W\d_]+|[^ #._-]")
_ODD_SIGN = re.compile(rf"[^\w\s\ufe0f()\[\]{{}}:;,.·•|/=×✓+—–{''.join(ICONS)}-]")
_KEY = re.compile(r"\s*([\w.]+)\s*(?:[:=]\s*|$)")
_CSS: dict[str, str] = {
    "hidden": "display:none",
    "verbatim": "white-space:pre",
    "small": "font-size:small",
    "left": "float:left",
    "right": "float:right",
    **{str(party): f'content:"{label}"' for label, party in reversed(LABELS.items())},
}
_DEEPEST = 5


def skeleton_of(markup: str) -> str:
    return f"<!DOCTYPE html>\n<meta charset=utf-8>\n{_Disguise().node(Page(markup).root, 0)}\n"


def _is_fixed(word: str) -> bool:
    return word.lower() in _SAID_BY_PAGE or is_page_wording(word)


class _Disguise:
    """Equal things get equal stand-ins, so that a control still names its panel. They are numbered, not hashed."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def node(self, node: PageElement, depth: int) -> str:
        if not isinstance(node, Element):
            return escape(self._text(str(node), depth), quote=False) if type(node) is NavigableString else ""
        if node.name == END_MARK or (node.name == "meta" and "name" not in node.attrs):
            return ""
        tag = node.name if node.name in defs.tags else re.sub(r"^(?=[^a-z])|[^\w-]", "x", self._name(node.name))
        attributes = "".join(
            f' {self._name(name)}="{escape(self._value(name, value, depth))}"' for name, value in node.attrs.items()
        )
        if node.name == "style":
            rules = stylesheet(node.text).rules
            inside = "".join(f"{self._name(selector)}{{{self._css(traits)}}}\n" for selector, traits in rules)
        elif node.name == "script":
            inside = (
                self._text(node.text, depth) if is_export(node.text) or "json" in node.attrs.get("type", "") else ""
            )
        else:
            inside = "".join(self.node(child, depth) for child in node.contents)
        return f"<{tag}{attributes}>" + ("" if node.can_be_empty_element else f"{inside}</{tag}>")

    def _value(self, attribute: str, value: str, depth: int) -> str:
        if attribute == "style":
            return self._css(traits_declared(value))
        is_name = _NAMING.fullmatch(attribute) and re.fullmatch(r"[\w#.-]{0,80}", value, re.ASCII)
        if is_name or attribute == "class" or (attribute == "href" and value.startswith("#")):
            return self._name(value)
        if attribute == "srcdoc" and depth < _DEEPEST:
            return self.node(Page(value).root, depth + 1)
        if attribute.startswith("on"):
            return "f({})".format(
                ", ".join(f"'{self._name(key)}'" for key in re.findall(r"[('\"]([\w-]+)[)'\"]", value))
            )
        return "data:," if value.startswith("data:") else self._text(value, depth)

    def _css(self, traits: frozenset[str]) -> str:
        return ";".join(sorted(_CSS[trait] for trait in traits))

    def _name(self, name: str) -> str:
        """`msg-anna-7` becomes `msg-x1-2`."""

        def part(found: re.Match[str]) -> str:
            word = found.group()
            return word if word.lower() in _NAME_WORDS else self._stand_in(word, "" if word.isdigit() else "x")

        return _NAME_PART.sub(part, name)

    def _text(self, text: str, depth: int) -> str:
        if depth < _DEEPEST and is_export(text) and text.lstrip().startswith("<"):
            return self.node(Page(text).root, depth + 1)
        if isinstance(data := parse_container(text), dict | list):
            return json.dumps(self._data(data, 0), ensure_ascii=False)
        pieces = (piece for line in text.splitlines(keepends=True) for piece in pieces_of(line))
        return "".join(re.sub(r"\S(?:.*\S)?", lambda line: self._line(line.group()), piece) for piece in pieces)

    def _data(self, value: Value, depth: int) -> Value:
        if isinstance(value, dict) and depth < _DEEPEST:
            return {self._line(name): self._data(part, depth + 1) for name, part in value.items()}
        if isinstance(value, list) and depth < _DEEPEST:
            return [self._data(part, depth + 1) for part in value[:3]]
        return self._stand_in(str(value))

    def _line(self, line: str) -> str:
        """What the page itself says at the start of a line stays, and the rest is one stand-in."""
        if is_date(line) or all(map(_is_fixed, re.findall(r"[^\Wℹ]+", line))):
            return self._fixed_words(line)
        if notice := REWRITE_NOTICE.match(line) or STOP_NOTICE.match(line) or TAKEOVER_NOTICE.match(line):
            return f"{self._fixed_words(notice.group(), keep_words=True)} {self._stand_in(line)}"
        if call := CALL_HEAD.search(line[:300]):
            head = f"{self._line(line[: call.start()])} {self._fixed_words(line[call.start() : call.start('name')])}"
            return head.lstrip() + self._words(line[call.start("name") :])
        if (key := _KEY.match(line)) and _SAID_BY_PAGE.issuperset(key[1].lower().split(".")):
            return key.group() + self._stand_in(line[key.end() :])
        if (caption := caption_in(line)) and (caption.party or caption.stamp):
            return self._fixed_words(line)
        return self._words(line)

    def _words(self, line: str) -> str:
        """Only an icon before them stays, and the brackets of a call."""
        lead = f"{line[0]} " if line[0] in ICONS else ""
        name, bracket, _ = line.partition("(") if re.match(r"[\w.]*\(", line) else (line, "", "")
        closing = re.search(r"\)[\sℹ🤖\ufe0f]*$", line[-20:])
        return lead + self._stand_in(name) + (bracket and "(x=") + (closing.group() if closing else "")

    def _fixed_words(self, text: str, *, keep_words: bool = False) -> str:
        """For a label, a stamp or a button. Each digit becomes 1, so a date keeps only its form."""

        def word(found: re.Match[str]) -> str:
            is_in_stamp = found[0] in ("T", "Z") and found.string.endswith("1", 0, found.start())
            if keep_words or is_in_stamp or _is_fixed(found[0]):
                return found[0]
            return "jan" if found[0].lower() in MONTHS else self._stand_in(found[0])

        return re.sub(r"[^\W\dℹ]+", word, re.sub(r"\d", "1", _ODD_SIGN.sub("", text)))

    def _stand_in(self, text: str, prefix: str = "Text") -> str:
        return f"{prefix}{self._numbers.setdefault(text.strip(), len(self._numbers) + 1)}" if text.strip() else text
