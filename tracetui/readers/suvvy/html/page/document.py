"""Parsing one HTML document, and telling whether it was written to the end."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import count

from bs4 import BeautifulSoup
from bs4.element import Comment, Doctype, NavigableString, ProcessingInstruction, Tag

from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.readers.suvvy.html.page.nodes import Element, Node, Text, children_of
from tracetui.readers.suvvy.html.page.scripts import ScriptData
from tracetui.readers.suvvy.html.page.styles import stylesheet
from tracetui.readers.suvvy.html.wording import GEAR, ICONS, LIGATURES, icons_apart

MAX_ELEMENT_DEPTH = 500

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "br", "button", "cite", "code", "del", "em", "font", "i", "img", "input", "ins",
     "kbd", "label", "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
)  # fmt: skip
_UNSHOWN = frozenset({"script", "style", "title", "noscript", "svg", "iframe"})
_NOT_CONTENT = (Comment, Doctype, ProcessingInstruction)
_PHOTO_WORDS = frozenset({"attachment", "photo", "media", "file", "preview", "thumb", "thumbnail", "fluid"})
_LONG_TEXT = 100_000
END_MARK = "tracetui-end"
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_DOCUMENT_START = re.compile(r"<(?:body|html)[\s>]", re.IGNORECASE)


class _Comment(Text):
    """Dropped as soon as the page is laid out."""


class _Gap(Text):
    """Space inside a text, which is the writer's, unlike that between two tags."""


def parse(markup: str) -> BeautifulSoup:
    # The parser would drop whatever follows the end of the document.
    for end in reversed(list(_DOCUMENT_END.finditer(markup))[-2:]):
        markup = markup[: end.start()] + markup[end.end() :]
    return BeautifulSoup(
        markup.encode(errors="replace"),
        "lxml",
        from_encoding="utf-8",
        element_classes={Tag: Element, NavigableString: Text, **dict.fromkeys(_NOT_CONTENT, _Comment)},
        multi_valued_attributes=None,
        string_containers={},
        preserve_whitespace_tags={"html"},  # CSS may preserve it anywhere
        huge_tree=True,
    )


class Page:
    """A document: the file itself, or one that `outer` embeds as text."""

    def __init__(self, markup: str, outer: "Page | None" = None) -> None:
        self.outer, self._markup = outer, markup
        # The mark shows which elements were still open at the end.
        soup = parse(f"{markup}<{END_MARK}></{END_MARK}>")
        self.elements = [node for node in soup.descendants if isinstance(node, Element)]
        """All that it was parsed with, for a control may name one that is in a panel already cut out."""
        self._styles = stylesheet("".join(element.string or "" for element in self.elements if element.name == "style"))
        self._places: Iterator[int] = count(outer.last_place if outer else 0)
        self.root = self.elements[0] if self.elements else Element(name="html")
        self.root.home = self.root.block = self.root
        self._lay_out(self.root, 0, is_shown=True)
        self.last_place: int = self.root.stop
        self.elements = [element for element in self.elements if self.root.holds(element) and element.stop]

    def with_outer_pages(self) -> list["Page"]:
        return [self, *(self.outer.with_outer_pages() if self.outer else [])]

    @cached_property
    def script_data(self) -> ScriptData:
        return ScriptData([element for element in self.elements if element.name == "script"])

    @cached_property
    def avatar_classes(self) -> set[str]:
        """The classes of images that show the same few pictures again and again, here or in the page around."""
        pictures: dict[str, Counter[str]] = {}
        for image in (element for element in self.elements if element.name == "img" and element.class_words):
            if image.class_words.isdisjoint(_PHOTO_WORDS):
                pictures.setdefault(image.attrs["class"], Counter())[image.attrs.get("src", "")] += 1
        few = {name: seen.values() for name, seen in pictures.items() if len(seen) < 5 <= seen.total()}
        own = {name for name, counts in few.items() if sum(count > 1 for count in counts) > 1}
        return own | self.outer.avatar_classes if self.outer else own

    @cached_property
    def by_id(self) -> dict[str, list[Element]]:
        """An id may repeat, since each sub-agent's export numbers its own elements."""
        found: dict[str, list[Element]] = {}
        for element in self.elements:
            if "id" in element.attrs:
                found.setdefault(element.attrs["id"], []).append(element)
        return found

    @cached_property
    def hidden_by_key(self) -> dict[str, list[Element]]:
        """Hidden elements by each `data-` value and each ending of their id: `result-3` is found under `3`."""
        found: dict[str, list[Element]] = {}
        for element in (element for element in self.elements if element.concealer and element.attrs):
            keys = {value for name, value in element.attrs.items() if name.startswith("data-")}
            name = element.attrs.get("id", "")[:200]
            keys.update(name[edge.start() :] for edge in re.finditer(r"(?<=[-_])|(?<=\D)(?=\d+$)", name))
            for key in {*keys, re.sub(r"[-_][a-z]+$", "", name)} - {""}:
                found.setdefault(key, []).append(element)
        return found

    @cached_property
    def is_closed(self) -> bool:
        """Whether the document has the end tags that it began. They are optional, so their absence proves nothing."""
        return len(_DOCUMENT_END.findall(self._markup)) >= max(1, len(_DOCUMENT_START.findall(self._markup)))

    @property
    def is_cut_off(self) -> bool:
        """Whether the text stops inside a tag, or inside an element that has to be closed."""
        if not self.elements or self.elements[-1].name != END_MARK:
            return True
        still_open = {node.name for node in self.elements[-1].home.lineage()} - {"html", "body"}
        may_stay_open = set() if "</p>" in self._markup else {"p"}
        return not self.is_closed and (bool(still_open - may_stay_open) or self._markup.rstrip().endswith("<"))

    def _lay_out(self, element: Element, line: int, *, is_shown: bool) -> int:
        """Give each node its place. Returns the line that follows the element in the block around it."""
        if element.depth > MAX_ELEMENT_DEPTH:
            raise InputError(phrase("suvvy.elements-too-deep", limit=MAX_ELEMENT_DEPTH))
        name, home = element.name, element.home
        element.place, element.line = next(self._places), line
        element.traits = self._styles.traits(element)
        element.concealer = element if "concealed" in element.traits else home.concealer
        element.block = home.block if name in _INLINE and element.concealer is not element else element
        element.verbatim = home.verbatim or "verbatim" in element.traits
        is_shown = is_shown and name not in _UNSHOWN
        for child in _children_by_line(element, is_shown):
            child.home, child.depth = element, element.depth + 1
            if isinstance(child, Element):
                line = self._lay_out(child, line, is_shown=is_shown)
                continue
            child.place, child.line = next(self._places), line
            child.stop, child.block = child.place + 1, element.block
            child.concealer, child.verbatim = element.concealer, element.verbatim
            if is_shown:
                child.is_text = bool(child.strip())
                child.shown = str(child) if child.is_text or child.verbatim or isinstance(child, _Gap) else " "
                line += child.shown.endswith("\n")
            child.next_line = line
        element.stop = element.contents[-1].stop if element.contents else element.place + 1  # type: ignore[attr-defined]
        return element.line if element.block is element else line + (name == "br")


def _children_by_line(element: Element, is_shown: bool) -> list[Node]:
    """Drop comments, spell out an icon, and give each line of text a node, since a line may be a label or a call."""
    children = children_of(element)
    if element.attrs and (spelt := _spelt_out(element)):
        wanted: list[Node] = [Text(spelt)]
    else:
        may_split = is_shown and element.name != "textarea"
        kept = (child for child in children if not isinstance(child, _Comment))
        wanted = [piece for child in kept for piece in (_lines(child) if may_split else [child])]
    if wanted != children:
        element.clear()
        element.extend(wanted)
    return wanted


def _lines(node: Node) -> list[Node]:
    # A result may run to a million lines, and holds no landmarks.
    if isinstance(node, Element) or node.isspace() or (len(node) > _LONG_TEXT and GEAR not in node):
        return [node]
    if node.lstrip().startswith(("{", "<", "[{", "[\n")):
        return [node]
    pieces = [piece for line in node.splitlines(keepends=True) for piece in icons_apart(line)]
    return [node] if len(pieces) < 2 else [(Text if piece.strip() else _Gap)(piece) for piece in pieces]


def _spelt_out(element: Element) -> str:
    """The icon that an image, an input button or an icon font's word stands for, or what a read-only field says."""
    if element.attrs.get("class", "").startswith(("material-icons", "material-symbols")):
        return LIGATURES.get((element.string or "").strip().removesuffix("_outline"), " ")
    if element.name not in ("img", "input"):
        return ""
    text = element.attrs.get("alt") or element.attrs.get("value", "")
    return text if "readonly" in element.attrs or (len(text) < 6 and text[:1] in ICONS) else ""
