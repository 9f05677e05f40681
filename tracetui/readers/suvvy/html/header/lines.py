"""Each line of a page as a name and a value, whether it is a table row, a list item or `name: value`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tracetui.readers.suvvy.html.page.nodes import CELLS, Element, Landmark, Node, select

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
_NAME = re.compile(r"[\s•*-]*+\"?(?P<name>[^\W\d][\w. ()-]{0,60}?)\"?\s*+(?:[:=]|$)")
_NAME_IN_BRACKETS = re.compile(r".*\(([\w.]+)\)")
_ATTRIBUTE = re.compile(rf"(?:(?:data|suvvy)[_.:])?(?:({'|'.join(FIELDS)})[_.:])?((?(1)[\w.]+|\w+_(?:code|name)))")
_NEXT_PAIR = re.compile(rf"\s*+[·•|,;]?\s*+(?<=\s)(?=(?:\w+\.)?(?:{'|'.join(_FIELD_NAMES)})[:=])")


@dataclass(slots=True)
class Pair:
    name: str
    """A group, a field or any other name; empty for a line that names nothing."""
    value: str | None
    leaves: list[Node]
    group: str = ""
    """Given if the name says so, as `bot.name` does."""
    is_translated: bool = False
    """Whether the name was an everyday word, which a message may use too."""


def latin(name: str) -> str:
    """The vendor's guide spells `channel_name` with a Cyrillic first letter."""
    return name.replace("сhannel", "channel")


def pairs_in(leaves: list[Node]) -> list[Pair]:
    """A value may be on the line of its name, on the next line or in the cell below."""
    pairs: list[Pair] = []
    columns: dict[Node, Pair] = {}
    for line in _lines(leaves):
        text = "".join(leaf.shown for leaf in line).strip()
        previous = pairs[-1] if pairs else None
        owner = columns.get(line[0].block) or (previous if previous and _goes_on(previous, text, line) else None)
        if owner:
            owner.value = (owner.value or "") + text
            owner.leaves += line
        else:
            pairs += _pairs_on(line, text)
            if below := _cell_below(line[0].block, pairs[-1]):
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


def _lines(leaves: list[Node]) -> Iterator[list[Node]]:
    """An element that begins with a field's name begins a line, since CSS may set it apart as a chip."""
    line: list[Node] = []
    for leaf in leaves:
        if line and (not leaf.is_on_line_of(line[-1]) or _begins_field(leaf)):
            yield line
            line = []
        if line or leaf.is_text:
            line.append(leaf)
    if line:
        yield line


def _begins_field(leaf: Node) -> bool:
    named = _NAME.match(leaf.shown) if leaf.place == leaf.home.place + 1 and '"' not in leaf.shown[:2] else None
    pair = named and _named(named["name"], "", [])
    return pair is not None and (bool(pair.group) or is_field(pair.name))


def _pairs_on(line: list[Node], text: str) -> Iterator[Pair]:
    first = line[0].shown.strip()
    rest = text[len(first) :].strip()
    if rest and rest[0] not in ":=" and (is_field(first) or (first in FIELDS and rest[0] == "{")):
        yield _named(first, rest.removeprefix("— ").removeprefix("– "), line)
    else:
        parts = (
            list(filter(None, _NEXT_PAIR.split(latin(text))))
            if len(text) < 1000 and text.count(":") + text.count("=") > 1 and not isinstance(line[0], Landmark)
            else [text]
        )
        yield from (_pair(part, line) for part in parts)


def _pair(text: str, line: list[Node]) -> Pair:
    title, _, value = text.partition(": ")
    if heading := _GROUP.fullmatch(title):
        return Pair(heading.lastgroup or "", value or None, list(line))
    named = _NAME.match(text)
    return _named(named["name"], text[named.end() :].strip(), line) if named else Pair("", text, list(line))


def _named(name: str, value: str, line: list[Node]) -> Pair:
    if (bracketed := _NAME_IN_BRACKETS.fullmatch(name)) and is_field(bracketed[1]):
        name = bracketed[1]
    known = _TRANSLATIONS.get(name.lower()) or latin(name.lower() if is_field(name.lower()) else name)
    group, _, rest = known.replace(" ", ".", 1).partition(".")
    if group.lower() in FIELDS and rest:
        return Pair(rest, value or None, list(line), group.lower())
    return Pair(known, value or None, list(line), is_translated=name.lower() in _TRANSLATIONS)


def is_field(name: str) -> bool:
    return latin(name).rpartition(".")[2] in _FIELD_NAMES


def _cell_below(cell: Element, pair: Pair) -> Node | None:
    """The cell with the value, in a table that has the names across its top."""
    if cell.name != "th" or not is_field(pair.name):
        return None
    names, row = select(cell.home, ":scope > th, :scope > td"), cell.find_next("tr")
    values = select(row, "td") if isinstance(row, Element) and all(name.name == "th" for name in names) else []
    return values[names.index(cell)] if len(values) == len(names) > 1 else None


def _goes_on(pair: Pair, text: str, line: list[Node]) -> bool:
    """Whether this line is the pair's value, or more of it."""
    name, value = pair.leaves[0].block, line[0].block
    if pair.value is not None:
        return (
            pair.value[:1] == "{" and value is pair.leaves[-1].block and pair.value.count("{") > pair.value.count("}")
        )
    if not pair.name or isinstance(line[0], Landmark) or name is value:
        return False
    if text.startswith("{") or pair.name in FIELDS or pair.name in CONTAINERS:
        return text.startswith("{") or (pair.name in CONTAINERS and text in ("[]", "—", "-", "null", "None"))
    if name.name == "dt":
        return value.outermost_without(name).name == "dd"
    if name.name in CELLS:
        return name.home.holds(value) and value.name != "th"
    return name.home.holds(value) and not is_field(text.partition(":")[0]) and not _GROUP.fullmatch(text)
