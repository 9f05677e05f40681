"""Parsing one HTML document, laying it out as runs, and telling whether it was written to the end."""

import re
from functools import cached_property
from itertools import count

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.readers.suvvy.html.captions import pieces_of
from tracetui.readers.suvvy.html.page.runs import BREAK, Element, Run
from tracetui.readers.suvvy.html.page.stored import collections_in, script_data, stored_text
from tracetui.readers.suvvy.html.page.styles import party_marked, stylesheet
from tracetui.readers.suvvy.html.wording import GEAR, ICONS, LIGATURES

MAX_ELEMENT_DEPTH = 500
END_MARK = "tracetui-end"

_UNSHOWN = frozenset({"style", "title", "noscript", "svg"})
_LONG_TEXT = 100_000
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_DOCUMENT_START = re.compile(r"<(?:body|html)[\s>]", re.IGNORECASE)


class Page:
    """A document: the file itself, or one that `outer` embeds as text."""

    def __init__(self, markup: str, outer: "Page | None" = None) -> None:
        self.outer, self._markup = outer, markup
        self.decodes_base64: bool = "atob(" in markup or (outer is not None and outer.decodes_base64)
        # The mark shows which elements were still open at the end.
        soup = _parse(f"{markup}<{END_MARK}></{END_MARK}>")
        self.elements = [node for node in soup.descendants if isinstance(node, Element)] or [Element(name="html")]
        self.root = self.elements[0]
        self.runs: list[Run] = []
        self._styles = stylesheet("".join(element.text for element in self.elements if element.name == "style"))
        self._numbers, self._line, self._space = count(), 0, ""
        self._lay_out(self.root, self.root, 0)

    @cached_property
    def data(self) -> dict[str, Value]:
        """What its scripts keep, by name."""
        return script_data([element for element in self.elements if element.name == "script"])

    @cached_property
    def collections(self) -> list[dict[str, Value]]:
        return collections_in(self.data) + (self.outer.collections if self.outer else [])

    @cached_property
    def is_closed(self) -> bool:
        """Whether the document has the end tags that it began. They are optional, so their absence proves nothing."""
        return len(_DOCUMENT_END.findall(self._markup)) >= max(1, len(_DOCUMENT_START.findall(self._markup)))

    @property
    def is_cut_off(self) -> bool:
        """Whether the text stops inside a tag, or inside an element that has to be closed."""
        if self.elements[-1].name != END_MARK:
            return True
        may_stay_open = {"[document]", "html", "body", *([] if "</p>" in self._markup else ["p"])}
        is_open = any(parent.name not in may_stay_open for parent in self.elements[-1].parents)
        return not self.is_closed and (is_open or self._markup.rstrip().endswith("<"))

    def _lay_out(self, element: Element, home: Element, depth: int, *, is_shown: bool = True) -> None:
        if depth > MAX_ELEMENT_DEPTH:
            raise InputError(phrase("suvvy.elements-too-deep", limit=MAX_ELEMENT_DEPTH))
        element.place, element.home, element.depth = next(self._numbers), home, depth
        element.traits = traits = self._styles.traits(element)
        element.all_traits, element.party = home.all_traits | traits, party_marked(element)
        element.hider = element if "hidden" in traits else home.hider
        element.block = home.block if "inline" in traits and "hidden" not in traits else element
        line, space, runs_before = self._line, self._space, len(self.runs)
        if element.block is element:
            self._line, self._space = next(self._numbers), ""
        stand_in = _stand_in(element) if is_shown else ""
        self._add(stand_in or "", element)
        for child in element.contents:
            if isinstance(child, Element):
                self._lay_out(child, element, depth + 1, is_shown=stand_in is None)
            elif stand_in is None and type(child) is NavigableString:
                self._add_text(str(child), element)
        if is_shown and len(self.runs) == runs_before and element.name != "br":
            place = next(self._numbers)
            self.runs.append(Run(place, place + 1, element, "", line=self._line))
        element.stop = next(self._numbers)
        if element.hider is element:  # It takes no room in its line.
            self._line, self._space = line, space
        elif element.block is element:
            self._line, self._space = next(self._numbers), ""

    def _add_text(self, text: str, home: Element) -> None:
        """Each line gets runs of its own, since it may be a label or a call. Data may have a million, and has none."""
        is_data = text.lstrip().startswith(("{", "<", "[{", "[\n")) or (len(text) > _LONG_TEXT and GEAR not in text)
        if text.isspace():
            self._space += text if "verbatim" in home.all_traits else " "
        elif is_data or home.name == "textarea":
            self._add(text, home)
        else:
            for piece in (piece for line in text.splitlines(keepends=True) for piece in pieces_of(line)):
                self._add(piece, home)

    def _add(self, piece: str, home: Element) -> None:
        text = piece.strip()
        lead, _, tail = piece.partition(text) if text else (piece, "", "")
        self._space += lead
        if text:
            place = next(self._numbers)
            self._line = place if "\n" in self._space or BREAK in self._space else self._line
            self.runs.append(Run(place, place + 1, home, text, self._space, self._line))
            self._space = tail


def _parse(markup: str) -> BeautifulSoup:
    # The parser would drop whatever follows the end of the document.
    for end in reversed(list(_DOCUMENT_END.finditer(markup))[-2:]):
        markup = markup[: end.start()] + markup[end.end() :]
    return BeautifulSoup(
        markup.encode(errors="replace"),
        "lxml",
        from_encoding="utf-8",
        element_classes={Tag: Element},
        multi_valued_attributes=None,
        string_containers={},
        preserve_whitespace_tags={"html"},  # CSS may preserve it anywhere
        huge_tree=True,
    )


def _stand_in(element: Element) -> str | None:
    """The text that takes the place of an element's content: what it stores, the icon that it draws, or its value."""
    given = element.attrs
    if element.name == "br" or element.name in _UNSHOWN:
        return BREAK if element.name == "br" else ""
    if "stored" in element.traits:
        return stored_text(element)
    if given.get("class", "").startswith(("material-icons", "material-symbols")):
        return LIGATURES.get(element.text.strip().removesuffix("_outline"), "")
    if element.name in ("img", "input"):
        text = given.get("alt") or given.get("value", "")
        return text if "readonly" in given or (len(text) < 6 and text[:1] in ICONS) else ""
    return None
