"""The export's details of the dialogue, the user and the bot: JSON, or names and values in any layout."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from tracetui.model import Value
from tracetui.readers.suvvy.html.captions import caption_in, party_marked
from tracetui.readers.suvvy.html.header.lines import (
    CONTAINERS,
    FIELDS,
    Pair,
    is_field,
    latin,
    pairs_in,
    pairs_in_attributes,
)
from tracetui.readers.suvvy.html.page.nodes import Element, Landmark, Node, after, text_of, walk
from tracetui.readers.values import parse_container

Header = dict[str, Value]

_TELLING = ("channel_name", "channel_variables", "llm_code", "test_llm_code")
"""The names that nothing but a header has."""
_SIGN = re.compile(r"\b_?id\b|llm_code|hannel_name", re.IGNORECASE)
_LINES_AFTER_SIGN = 200
_MOST_UNKNOWN_LINES = 300


def cut_header(root: Element) -> Header:
    """Read the header, and remove its lines and the elements that they leave without text."""
    nodes = list(walk(root))
    leaves = [node for node in nodes if node.shown]
    header, read = _json_header(leaves) or _read_pairs(_pairs_near_header(leaves))
    for leaf in read:
        leaf.extract()
        while (leaf := leaf.home).depth > max(1, root.depth) and not any(node.is_text for node in walk(leaf)):
            leaf.extract()
    stored = (header_in(parse_container(node.text)) for node in nodes if node.name == "script")
    if header := header or next(filter(None, stored), {}):
        return header
    pairs = list(pairs_in_attributes(nodes))
    return _read_pairs(pairs)[0] if any(pair.name in _TELLING for pair in pairs) else {}


def header_in(value: Value) -> Header:
    """The header in a decoded document, whose other groups may be inside `dialogue`."""
    if not isinstance(value, dict):
        return {}
    groups = {name: part for name, part in value.items() if name in FIELDS and isinstance(part, dict)}
    if "dialogue" not in groups and "_id" in value:
        groups["dialogue"] = {name: part for name, part in value.items() if name not in groups}
    if dialogue := groups.get("dialogue"):
        inner = {name: dialogue[name] for name in ("user", "bot") if isinstance(dialogue.get(name), dict)}
        details = {latin(name): part for name, part in dialogue.items() if name not in (*inner, "messages")}
        groups = {**groups, "dialogue": details, **inner}
    return groups if any(name in _TELLING or name == "_id" for part in groups.values() for name in part) else {}


def _json_header(leaves: list[Node]) -> tuple[Header, list[Node]] | None:
    """Highlighting may have cut it into many pieces."""
    openings = {leaf.block: leaf for leaf in reversed(leaves) if leaf.shown.lstrip().startswith("{")}
    for leaf in sorted(openings.values(), key=lambda leaf: leaf.place):
        for part in ([leaf], [leaf, *(node for node in after(leaf, leaf.block) if node.shown)]):
            if len(header := header_in(parse_container(text_of(part)))) > 1:
                return header, part
    return None


def _pairs_near_header(leaves: list[Node]) -> list[Pair]:
    last_sign = next((place for place in reversed(range(len(leaves))) if _SIGN.search(leaves[place].text)), None)
    if last_sign is None:
        return []
    tail = takewhile(lambda leaf: not isinstance(leaf, Landmark), leaves[last_sign + 1 : last_sign + _LINES_AFTER_SIGN])
    return pairs_in([*leaves[: last_sign + 1], *tail])


def _read_pairs(pairs: list[Pair]) -> tuple[Header, list[Node]]:
    reader = _HeaderReader()
    for pair, following in zip(pairs, [*pairs[1:], None], strict=False):
        reader.offer(pair, following)
    reader.leave(None)
    return reader.header, reader.read


@dataclass(slots=True)
class _HeaderReader:
    """Goes down the page. Lines with unknown names are kept only if they turn out to be inside the header."""

    header: Header = field(default_factory=dict)
    read: list[Node] = field(default_factory=list)
    _group: str = ""
    _container: str = ""
    _unknown: list[Pair] = field(default_factory=list)

    def offer(self, pair: Pair, following: Pair | None) -> None:
        if self._starts_group(pair, following):
            self._keep_unknown()
            self._group, self._container = pair.name, ""
            if pair.value:
                value = _value(pair)
                details = value if isinstance(value, dict) else {"_id" if pair.name == "dialogue" else "name": value}
                self.header[pair.name] = {latin(name): part for name, part in details.items()}
            self.read += pair.leaves
        elif group := self._group_of(pair, following):
            self._keep_unknown()
            self._group, self._container = group, pair.name if pair.name in CONTAINERS and not pair.value else ""
            self._keep(pair, "", {} if self._container else _value(pair))
        elif self._group and (self._is_entry(pair) or len(self._unknown) > _MOST_UNKNOWN_LINES):
            self.leave(pair.leaves[0])
        elif self._group:
            self._unknown.append(pair)

    def leave(self, outside: Node | None) -> None:
        """Keep the last unknown lines if they are in one list or table with the last known one."""
        if self._unknown:
            last = self.read[-1]
            box = next((node for node in last.lineage() if node.name in ("ul", "dl", "table", "pre")), last.block)
            is_apart = outside is None or not box.holds(outside)
            self._unknown = [pair for pair in self._unknown if is_apart and pair.name and box.holds(pair.leaves[0])]
            self._keep_unknown()
        self._group = self._container = ""

    def _starts_group(self, pair: Pair, following: Pair | None) -> bool:
        """`Бот` is a group's title, and no label of a message, if the header goes on after it."""
        if pair.name not in FIELDS or self.header.get(pair.name):
            return False
        if isinstance(details := parse_container(pair.value), dict):
            return "_id" in details
        if following is None:
            return False
        is_inside = bool(self._group) and not self._is_entry(following)
        return following.name in ("_id", *_TELLING) or (is_inside and following.name in FIELDS[pair.name])

    def _group_of(self, pair: Pair, following: Pair | None) -> str:
        """The group in which this is a field that has not been seen yet."""
        groups = [pair.group] if pair.group else [group for group, names in FIELDS.items() if pair.name in names]
        unfilled = [group for group in groups if pair.name not in self.header.get(group, {})]
        if not unfilled or (pair.is_translated and self._container):
            return ""
        if pair.name == "_id" and not pair.group and self._group not in unfilled:
            return next((group for group in unfilled if following and following.name in FIELDS[group][1:]), "")
        is_sure = (pair.group and pair.name in FIELDS[pair.group]) or (
            pair.name in ("_id", *_TELLING) and not pair.is_translated
        )
        if not is_sure and (not (self._group or self._resumes_list(pair)) or self._is_entry(pair)):
            return ""
        if self._group in unfilled:
            return self._group
        return unfilled[0] if is_sure or not self._container else ""

    def _resumes_list(self, pair: Pair) -> bool:
        """The guide lists the messages among the fields, as `memory`, so more fields may follow them."""
        item = pair.leaves[0].block
        return bool(self.read) and item.home.name in ("ul", "dl") and item.home is self.read[-1].block.home

    def _is_entry(self, pair: Pair) -> bool:
        """Whether the line is part of the conversation."""
        leaf = pair.leaves[0]
        if any(isinstance(part, Landmark) for part in pair.leaves):
            return True
        # A field of the dialogue may be called `manager`.
        is_own_field = self._container in ("fields", "channel_variables") and leaf.shown.islower()
        if (caption := caption_in(leaf.shown)) and caption.party and not is_own_field and not is_field(pair.name):
            return True
        top = leaf.outermost_without(self.read[-1])
        return any(party_marked(node) for node in leaf.lineage() if node.depth >= top.depth)

    def _keep_unknown(self) -> None:
        for pair in self._unknown:
            if pair.name and (pair.value or self._container):
                self._keep(pair, self._container, _value(pair))
        self._unknown = []

    def _keep(self, pair: Pair, container: str, value: Value) -> None:
        details = self.header.setdefault(self._group, {})
        prefix, _, name = pair.name.partition(".")
        container, name = (prefix, name) if prefix in CONTAINERS and name else (container, pair.name)
        inner = details.setdefault(container, {}) if container else details
        (inner if isinstance(inner, dict) else details)[name] = value
        self.read += pair.leaves


def _value(pair: Pair) -> Value:
    text = pair.value
    if text in ("", "null", "None", "—", "~"):
        return None
    if pair.name == "timezone" and re.fullmatch(r"[+-]?\d\d?", text):
        return int(text)
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1] if is_quoted else parse_container(text)
