"""Parsing one HTML document into nodes, and telling whether it was written to the end."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from lxml import etree

from tracetui.model.files import InputError
from tracetui.readers.suvvy.html.script_data import ScriptData
from tracetui.readers.suvvy.html.styles import stylesheet
from tracetui.readers.suvvy.html.tree import INERT, TEXT, Node
from tracetui.readers.suvvy.html.wording import AGENT_ICON, AVATARS, GEAR, RESULT_ICONS, STOP_NOTICE, is_page_wording

MAX_ELEMENT_DEPTH = 500

_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "br", "button", "cite", "code", "del", "em", "font", "i", "img", "input", "ins",
     "kbd", "label", "mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
)  # fmt: skip
_CONCEALED = frozenset({"template", "dialog", "script", "textarea", "iframe"})
_VERBATIM = frozenset({"pre", "textarea", "xmp"})
_END_TAG_OPTIONAL = frozenset({"html", "body", "p"})
_PHOTO_WORDS = frozenset({"attachment", "photo", "media", "file", "preview", "thumb", "thumbnail", "fluid"})
_LONG_TEXT = 100_000
_END_MARK = "tracetui-end"
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_DOCUMENT_START = re.compile(r"<(?:body|html)[\s>]", re.IGNORECASE)
_ICON_AT_LINE_END = re.compile(
    rf"(?<=\))(\s{{0,9}}[{RESULT_ICONS}]\ufe0f?)(?:(\s{{0,9}}{AGENT_ICON})\s*$|(?![\s\ufe0f]*{AGENT_ICON}))"
)
_ANY_ICON = re.compile(f"[{RESULT_ICONS}]")
_LAST_ICONS = re.compile(rf"([{RESULT_ICONS}]\ufe0f?\s*+)({AGENT_ICON}\s*+)?$")
_ICON_AT_LINE_START = re.compile(rf"\s*[{RESULT_ICONS}]\ufe0f?(?=\s+\S)")
_PICTURED_ICONS = frozenset({GEAR, *RESULT_ICONS, *AVATARS})
_LIGATURES = {"person": "👤", "account_circle": "👤", "smart_toy": AGENT_ICON, "support_agent": "🎧", "info": "ℹ"}


class Page:
    """A document: the file itself, or one that `outer` embeds as text."""

    def __init__(self, markup: str, outer: "Page | None" = None) -> None:
        self.outer = outer
        self.nodes: list[Node] = []
        self.ids: dict[str, list[Node]] = {}
        """An id may repeat, since each sub-agent's export numbers its own elements."""
        self._markup = markup
        root = _parse(markup)
        self._styles = stylesheet("".join(style.text or "" for style in root.iter("style")))
        self._add(root, None)
        self.root = self.nodes[0]

    def with_outer_pages(self) -> Iterator["Page"]:
        page: Page | None = self
        while page:
            yield page
            page = page.outer

    @cached_property
    def script_data(self) -> ScriptData:
        return ScriptData([node for node in self.nodes if node.tag == "script"])

    @cached_property
    def concealed_by_key(self) -> dict[str, list[Node]]:
        """Hidden elements by each `data-` value and each ending of their id: `result-3` is found under `3`."""
        found: dict[str, list[Node]] = {}
        for node in self.nodes:
            if node.concealer and node.attributes:
                keys = {value for name, value in node.attributes.items() if name.startswith("data-")}
                name = node.attributes.get("id", "")[:200]
                keys.update(name[edge.start() :] for edge in re.finditer(r"(?<=[-_])|(?<=\D)(?=\d+$)", name))
                keys.add(re.sub(r"[-_][a-z]+$", "", name))
                for key in keys - {""}:
                    found.setdefault(key, []).append(node)
        return found

    @cached_property
    def avatar_classes(self) -> set[str]:
        """The classes of images that show the same few pictures again and again, here or in the page around."""
        pictures: dict[str, Counter[str]] = {}
        for node in self.nodes:
            if node.tag == "img" and node.class_words and node.class_words.isdisjoint(_PHOTO_WORDS):
                pictures.setdefault(node.attributes["class"], Counter())[node.attributes.get("src", "")] += 1
        own = {
            name
            for name, seen in pictures.items()
            if len(seen) < 5 <= seen.total() and sum(count > 1 for count in seen.values()) > 1
        }
        return own | self.outer.avatar_classes if self.outer else own

    @cached_property
    def is_closed(self) -> bool:
        """Whether the document has the end tags that it began. They are optional, so their absence proves nothing."""
        ends = len(_DOCUMENT_END.findall(self._markup))
        return ends > 0 and ends >= len(_DOCUMENT_START.findall(self._markup))

    @property
    def is_cut_off(self) -> bool:
        """Whether the text stops inside a tag, or inside an element that has to be closed."""
        end = next((node for node in reversed(self.nodes) if node.tag == _END_MARK), None)
        if end is None:
            return True
        if self.is_closed:
            return False
        still_open = {node.tag for node in end.parent.lineage()}
        stops_in_paragraph = "p" in still_open and "</p>" in self._markup
        return stops_in_paragraph or not still_open <= _END_TAG_OPTIONAL or self._markup.rstrip().endswith("<")

    def _add(self, element: etree._Element, parent: Node | None) -> None:
        tag = element.tag
        node = Node(self.nodes, parent, tag, element)
        if node.depth > MAX_ELEMENT_DEPTH:
            raise InputError(f"its elements are nested more than {MAX_ELEMENT_DEPTH} deep")
        self._describe(node)
        if tag in INERT:
            node.text = element.text or ""
        elif tag == "br":
            Node(self.nodes, node, TEXT, element, "\n")
        elif node.attributes and (shown := _shown_text(node)):
            node.tag = "span"
            Node(self.nodes, node, TEXT, element, shown)
        elif tag == "textarea" or tag == "xmp":
            Node(self.nodes, node, TEXT, element, element.text or "")
        elif tag != "iframe":
            if text := element.text:
                self._add_text(text, node)
            for child in element:
                self._add(child, node)
                if text := child.tail:
                    self._add_text(text, node)
        node.stop = len(self.nodes)

    def _describe(self, node: Node) -> None:
        tag = node.tag
        attributes = node.attributes = dict(node.element.items())  # type: ignore[arg-type]
        traits = node.traits = self._styles.traits(tag, attributes)
        if "id" in attributes:
            self.ids.setdefault(attributes["id"], []).append(node)
        if tag in _CONCEALED or "concealed" in traits or (attributes and _is_marked_hidden(attributes)):
            node.concealer = node
        if tag not in _INLINE or node.concealer is node:
            node.block = node
        if tag in _VERBATIM or "verbatim" in traits:
            node.verbatim = True

    def _add_text(self, text: str, parent: Node) -> None:
        nodes, element = self.nodes, parent.element
        if text.isspace():
            if parent.verbatim:
                Node(nodes, parent, TEXT, element, text)
            elif nodes[-1].block is parent.block and nodes[-1] is not parent:
                Node(nodes, parent, TEXT, element, " ")
        elif text.lstrip().startswith(("{", "<", "[{", "[\n")) or (len(text) > _LONG_TEXT and GEAR not in text):
            # A result may run to a million lines, and holds no landmarks.
            Node(nodes, parent, TEXT, element, text)
        else:
            for line in text.splitlines(keepends=True):
                for piece in _icons_apart(line) if _ANY_ICON.search(line) else (line,):
                    Node(nodes, parent, TEXT, element, piece)


def _parse(markup: str) -> etree._Element:
    """A mark is put after the text, to show which elements were still open there."""
    # The parser drops whatever follows the end of the document.
    for end in reversed(list(_DOCUMENT_END.finditer(markup))[-2:]):
        markup = markup[: end.start()] + markup[end.end() :]
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    source = f"{markup.removeprefix(chr(0xFEFF))}<{_END_MARK}></{_END_MARK}>".encode(errors="replace")
    root: etree._Element | None = etree.fromstring(source, parser)
    return etree.Element("html") if root is None else root


def _is_marked_hidden(attributes: dict[str, str]) -> bool:
    return (
        "hidden" in attributes
        or "popover" in attributes
        or "x-show" in attributes
        or attributes.get("role") in ("dialog", "tooltip")
        or attributes.get("type") == "hidden"
        or attributes.get("slot") == "content"
    )


def _shown_text(node: Node) -> str:
    """The icon that an image, an input button or an icon font's word stands for, or what a read-only field says."""
    if node.attributes.get("class", "").startswith(("material-icons", "material-symbols")):
        return _LIGATURES.get((node.element.text or "").strip().removesuffix("_outline"), " ")
    if node.tag == "input" and "readonly" in node.attributes:
        return node.attributes.get("value", "")
    if node.tag != "img" and node.tag != "input":
        return ""
    text = node.attributes.get("alt") or node.attributes.get("value", "")
    return text if len(text) < 6 and text[:1] in _PICTURED_ICONS else ""


def _icons_apart(line: str) -> list[str]:
    """A line in pieces, so that a ℹ️ after a call or before its result is a node of its own."""
    if (icon := _ICON_AT_LINE_START.match(line)) and not STOP_NOTICE.match(line):
        return [icon.group(), line[icon.end() :]]
    if (icon := _LAST_ICONS.search(line)) and is_page_wording(line[: icon.start()]):
        return [piece for piece in (line[: icon.start()], *icon.groups()) if piece]
    return [piece for piece in _ICON_AT_LINE_END.split(line, maxsplit=1) if piece]
