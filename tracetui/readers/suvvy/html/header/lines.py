"""Each line of a page as a name and a value, whether it is a table row, a list item or `name: value`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tracetui.readers.suvvy.html.page.nodes import Element, Landmark, Node, select

FIELDS = {
    "dialogue": ("_id", "channel_name", "channel_variables", "fields", "memory", "source"),
    "user": ("_id", "email"),
    "bot": ("_id", "name", "llm_code", "test_llm_code", "timezone"),
}
CONTAINERS = ("channel_variables", "fields", "memory")
"""The fields that hold names and values of their own."""

_FIELD_NAMES = frozenset(name for names in FIELDS.values() for name in names)
_PLAIN_WORDS = {
    "dialogue._id": "id диалога,dialogue id,dialog id,dialogue_id",
    "user._id": "id пользователя,id клиента,user id,user_id",
    "bot._id": "id бота,id агента,bot id,bot_id",
    "bot.name": "имя бота,название бота,bot name,bot_name",
    "_id": "id",
    "channel_name": "канал,channel",
    "source": "источник",
    "email": "e-mail,почта",
    "name": "имя,название",
    "llm_code": "модель,model",
    "test_llm_code": "тестовая модель,test model",
    "timezone": "часовой пояс,time zone",
}
_TRANSLATIONS = {words: name for name, spellings in _PLAIN_WORDS.items() for words in spellings.split(",")}
_GROUP = re.compile(
    r"\W{0,4}(?:(?:информация об?|данные) )?"
    r"(?:(?P<dialogue>dialog(?:ue)?|диалог[ае]?)|(?P<bot>bot|agent|бот[ае]?|агент[ае]?)"
    r"|(?P<user>user|пользовател[ьяе]|клиент[ае]?))(?: (?:info(?:rmation)?|details|\(\w+\)))?\W{0,2}",
    re.IGNORECASE,
)
_FIELD = rf"(?:\w+\.){{0,2}}(?:{'|'.join(_FIELD_NAMES)})(?:\.\w+)?"
_NAME = re.compile(rf"[\s•*-]*+\"?(?P<name>{_FIELD}(?= )|[^\W\d][\w. ()-]{{0,60}}?(?=\"?\s*+(?:[:=]|$)))\"?")
_BEFORE_VALUE = re.compile(r"\s*(?:[:=]|[—–] )?\s*")
_NAME_IN_BRACKETS = re.compile(r".*\(([\w.]+)\)")
_ATTRIBUTE = re.compile(rf"(?:(?:data|suvvy)[_.:])?(?:({'|'.join(FIELDS)})[_.:])?((?(1)[\w.]+|\w+_(?:code|name)))")
_NEXT_PAIR = re.compile(rf"\s*+[·•|,;]?\s*+(?<=\s)(?={_FIELD}[:=])")


@dataclass(slots=True)
class Pair:
    name: str
    """A group, a field or any other name; empty for a line that names nothing."""
    rest: str
    leaves: list[Node]
    group: str = ""
    """Given if the name says so, as `bot.name` does."""
    is_translated: bool = False
    """Whether the name was an everyday word, which a message may use too."""

    @property
    def value(self) -> str:
        return _BEFORE_VALUE.sub("", self.rest, count=1).strip()


def latin(name: str) -> str:
    """The vendor's guide spells `channel_name` with a Cyrillic first letter."""
    return name.replace("сhannel", "channel")


def pairs_in(leaves: list[Node]) -> list[Pair]:
    """A value may be on the line of its name, on the next line or in the cell below."""
    pairs: list[Pair] = []
    columns: dict[Node, Pair] = {}
    for leaf in leaves:
        if owner := columns.get(leaf.block) or (pairs[-1] if pairs and _goes_on(pairs[-1], leaf) else None):
            owner.rest += leaf.shown
            owner.leaves.append(leaf)
        elif leaf.is_text:
            may_be_several = len(leaf.shown) < 1000 and not isinstance(leaf, Landmark)
            parts = _NEXT_PAIR.split(latin(leaf.shown)) if may_be_several else [leaf.shown]
            pairs += [_pair(part, leaf) for part in parts if part.strip()]
            if below := _cell_below(leaf.block, pairs[-1]):
                columns[below] = pairs[-1]
    return pairs


def pairs_in_attributes(nodes: list[Node]) -> Iterator[Pair]:
    """The fields in `<meta name="bot.name">` tags, and in attributes such as `data-bot-name`."""
    for node in nodes:
        given = node.attrs
        named = {given.get("name", ""): given.get("content", "")} if node.name == "meta" else given
        for name, value in named.items():
            if found := _ATTRIBUTE.fullmatch(name.replace("-", "_")):
                yield Pair("_id" if found[2] == "id" else found[2], value, [node], found[1] or "")


def _pair(text: str, leaf: Node) -> Pair:
    title, _, value = text.strip().partition(": ")
    if heading := _GROUP.fullmatch(title):
        return Pair(heading.lastgroup or "", value, [leaf])
    if (named := _NAME.match(text)) is None:
        return Pair("", text, [leaf])
    name, rest = named["name"], text[named.end() :]
    if (bracketed := _NAME_IN_BRACKETS.fullmatch(name)) and is_field(bracketed[1]):
        name = bracketed[1]
    known = _TRANSLATIONS.get(name.lower()) or latin(name.lower() if is_field(name.lower()) else name)
    group, _, field = known.replace(" ", ".", 1).partition(".")
    if group.lower() in FIELDS and field:
        return Pair(field, rest, [leaf], group.lower())
    return Pair(known, rest, [leaf], is_translated=name.lower() in _TRANSLATIONS)


def is_field(name: str) -> bool:
    return latin(name).rpartition(".")[2] in _FIELD_NAMES


def _cell_below(cell: Element, pair: Pair) -> Node | None:
    """The cell with the value, in a table that has the names across its top."""
    if cell.name != "th" or not is_field(pair.name):
        return None
    names, row = select(cell.home, ":scope > th, :scope > td"), cell.find_next("tr")
    values = select(row, "td") if isinstance(row, Element) and all(name.name == "th" for name in names) else []
    return values[names.index(cell)] if len(values) == len(names) > 1 else None


def _goes_on(pair: Pair, leaf: Node) -> bool:
    """Whether this text is the pair's value, or more of it."""
    name, last, text = pair.leaves[0].block, pair.leaves[-1], leaf.shown.strip()
    if pair.value[:1] == "{" and pair.rest.count("{") > pair.rest.count("}"):
        return leaf.block is last.block
    # An element that begins with a field's name begins a pair, since CSS may set it apart as a chip.
    own = _pair(text[:200], leaf)
    if isinstance(leaf, Landmark) or (leaf.place == leaf.home.place + 1 and (own.group or is_field(own.name))):
        return False
    if leaf.is_on_line_of(last) or not text or pair.value or not pair.name or name is leaf.block:
        return leaf.is_on_line_of(last)
    if pair.name in FIELDS or pair.name in CONTAINERS:
        return text[0] == "{" or text in ("[]", "—", "-", "null", "None")
    is_title = leaf.block.name in ("th", "dt") or (leaf.block.name not in ("td", "dd") and own.name in FIELDS)
    return name.home.holds(leaf) and not is_title
