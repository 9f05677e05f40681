"""The export's details of the dialogue, the user and the bot: JSON, or names and values in any layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from tracetui.model import Value, as_text
from tracetui.readers.suvvy.html.calls.lines import Landmark
from tracetui.readers.suvvy.html.captions import caption_in
from tracetui.readers.suvvy.html.page.runs import Element, Run, elements_around, records_of, text_of, within
from tracetui.readers.values import fields_of, parse_container

Header = dict[str, Value]

FIELDS = {
    "dialogue": ("_id", "channel_name", "channel_variables", "fields", "memory", "source"),
    "user": ("_id", "email"),
    "bot": ("_id", "name", "llm_code", "test_llm_code", "timezone"),
}
_CONTAINERS = ("channel_variables", "fields", "memory")
"""The fields that hold names and values of their own."""
_TELLING = ("_id", "channel_name", "channel_variables", "llm_code", "test_llm_code")
"""The names that nothing but a header has."""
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
_FIELD = rf"(?:\w+\.){{0,2}}(?:{'|'.join(name for names in FIELDS.values() for name in names)})(?:\.\w+)?"
_NAME = re.compile(
    rf"[\s•*-]*+\"?(?:[\w ]*\((?={_FIELD}\)))?({_FIELD}(?=[ )])|[^\W\d][\w. ()-]{{0,60}}?(?=\"?\s*+(?:[:=]|$)))[\")]?"
)
_NEXT_PAIR = re.compile(rf"\s*+[·•|,;]?\s*+(?<=\s)(?={_FIELD}[:=])")
_ATTRIBUTE = re.compile(rf"(?:(?:data|suvvy)[_.:])?(?:({'|'.join(FIELDS)})[_.:])?((?(1)[\w.]+|\w+_(?:code|name)))")
_SIGN = re.compile(r"\b_?id\b|llm_code|hannel_name", re.IGNORECASE)
_RUNS_AFTER_SIGN = 200


@dataclass(slots=True, eq=False)
class _Pair:
    name: str
    """A group, a field or any other name; empty for a line that names nothing."""
    rest: str
    runs: list[Run]
    group: str = ""
    """Given if the name says so, as `bot.name` does."""
    is_translated: bool = False
    """Whether the name was an everyday word, which a message may use too."""

    @property
    def is_sure(self) -> bool:
        return self.name in FIELDS[self.group] if self.group else self.name in _TELLING and not self.is_translated

    @property
    def text(self) -> str:
        return re.sub(r"^\s*(?:[:=]|[—–] )?", "", self.rest).strip()

    @property
    def value(self) -> Value:
        text = self.text
        if text in ("", "null", "None", "—", "~"):
            return None
        if self.name == "timezone" and re.fullmatch(r"[+-]?\d\d?", text):
            return int(text)
        return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else parse_container(text)


_NO_PAIR = _Pair("", "", [])


def read_header(runs: list[Run], root: Element) -> tuple[Header, list[Run]]:
    """The header, and the runs that are no part of it."""
    texts = [run for run in runs if run.text and not run.has("stored")]
    found = _from_json(texts) or _from_pairs([*_near_sure_names(_pairs_in(texts))]) or _from_json(runs)
    header, read = found or _from_pairs(_pairs_in_attributes([root, *elements_around(runs, root)])) or ({}, set())
    return header, [run for run in runs if run not in read]


def header_in(value: Value) -> Header:
    """The header in a decoded document, whose other groups may be inside `dialogue`."""
    if not isinstance(value, dict):
        return {}
    groups = {name: part for name, part in value.items() if name in FIELDS and isinstance(part, dict)}
    if "dialogue" not in groups and "_id" in value:
        groups["dialogue"] = {name: part for name, part in value.items() if name not in groups}
    if dialogue := groups.get("dialogue"):
        inner = {name: dialogue[name] for name in ("user", "bot") if isinstance(dialogue.get(name), dict)}
        details = {_latin(name): part for name, part in dialogue.items() if name not in (*inner, "messages")}
        groups = {**groups, "dialogue": details, **inner}
    return groups if any(name in _TELLING for part in groups.values() for name in part) else {}


def detail(header: Header, group: str, name: str) -> str:
    value = header.get(group, {}).get(name)
    value = value.get("$oid", value) if isinstance(value, dict) else value
    return "" if value is None else as_text(value)


def _latin(name: str) -> str:
    """The vendor's guide spells `channel_name` with a Cyrillic first letter."""
    return name.replace("сhannel", "channel")


def _from_json(runs: list[Run]) -> tuple[Header, set[Run]] | None:
    """Highlighting may have cut it into many pieces."""
    openings = {run.home.block: run for run in reversed(runs) if run.text.startswith("{")}
    for block, first in reversed(openings.items()):
        for part in ([first], [run for run in within(runs, block) if run.place >= first.place]):
            if len(header := header_in(parse_container(text_of(part)))) > (not first.has("stored")):
                return header, set(part)
    return None


def _from_pairs(pairs: list[_Pair]) -> tuple[Header, set[Run]] | None:
    header: Header = {}
    read: set[Run] = set()
    group = container = ""
    for pair, following in zip(pairs, [*pairs[1:], _NO_PAIR], strict=False):
        if _is_title(pair, following) and not header.get(pair.name):
            group, container = pair.name, ""
            given = {"_id" if group == "dialogue" else "name": pair.value} if pair.text else {}
            header[group] = {_latin(name): part for name, part in (fields_of(pair.value) or given).items()}
        elif own := _group_of(pair, following, header, group, container):
            group, container = own, pair.name if pair.name in _CONTAINERS and not pair.text else ""
            header.setdefault(group, {})[pair.name] = {} if container else pair.value
        elif group and pair.name and (pair.text or container):
            group = pair.group or group
            outer, _, name = pair.name.partition(".")
            outer, name = (outer, name) if outer in _CONTAINERS and name else (container, pair.name)
            details = header.setdefault(group, {})
            fields_of(details.setdefault(outer, {}) if outer else details)[name] = pair.value
        else:
            continue
        read.update(pair.runs)
    return (header, read) if header else None


def _group_of(pair: _Pair, following: _Pair, header: Header, group: str, container: str) -> str:
    """The group in which this is a field that has not been seen yet."""
    groups = [name for name, fields in FIELDS.items() if pair.name in fields and pair.group in ("", name)]
    unfilled = [name for name in groups if pair.name not in header.get(name, {})]
    if container and (pair.is_translated or not (pair.is_sure or group in unfilled)):
        return ""
    if group not in unfilled and pair.name == "_id" and not pair.group:
        unfilled = [name for name in unfilled if following.name in FIELDS[name][1:]]
    return group if group in unfilled else next(iter(unfilled), "")


def _is_title(pair: _Pair, following: _Pair) -> bool:
    """`Бот` is a group's title, and no label of a message, if the header goes on after it."""
    return pair.name in FIELDS and ("_id" in fields_of(pair.value) or following.name in FIELDS[pair.name])


def _near_sure_names(pairs: list[_Pair]) -> Iterator[_Pair]:
    """Of each stretch between messages that has a sure name, the pairs from the first known name to the last."""
    followed = zip(pairs, [*pairs[1:], _NO_PAIR], strict=False)
    titles = {pair for pair, following in followed if _is_title(pair, following)}
    said = {pair for before, pair in pairwise(pairs) if _is_said(pair.runs[0], before.runs[-1])} - titles
    for _, group in groupby(pairs, lambda pair: pair in said and not pair.is_sure):
        stretch = list(group)
        known = [pair for pair in stretch if pair in titles or pair.group or re.fullmatch(_FIELD, pair.name)]
        if any(pair.is_sure or "_id" in fields_of(pair.value) for pair in known):
            first, last = known[0].runs[0], known[-1].runs[-1]
            # More may follow in the header's own list or table.
            box = next((box for box in last.home.lineage() if box.name in ("ul", "dl", "table", "pre")), last)
            stop = last.stop if any(box.holds(pair.runs[0]) for pair in said) else box.stop
            yield from (pair for pair in stretch if first.place <= pair.runs[0].place < stop)


def _is_said(run: Run, before: Run) -> bool:
    """Whether it is part of the conversation. In lower case, `manager` is more likely a field than a label."""
    is_label = (caption := caption_in(run.text)) and caption.party and not run.text.islower()
    is_marked = any(element.party for element in run.home.lineage(run.shared_ancestor(before)))
    return bool(is_label) or is_marked or isinstance(run, Landmark)


def _pairs_in(runs: list[Run]) -> list[_Pair]:
    """A value may be on the line of its name, on the next line or in the cell below."""
    end = max((index + 1 for index, run in enumerate(runs) if _SIGN.search(run.text)), default=0)
    tail = takewhile(lambda run: not isinstance(run, Landmark), runs[end : end and end + _RUNS_AFTER_SIGN])
    runs = [*runs[:end], *tail]
    tables = {run.home.nearest("box") for run in runs if run.home.block.name == "th" and _SIGN.search(run.text)}
    headings = {cell: name for table in tables if table for row in records_of(table)[:1] for name, cell in row.items()}
    pairs: list[_Pair] = []
    for run in sorted(runs, key=lambda run: headings[run.home.block].stop if run.home.block in headings else run.place):
        if pairs and (run.home.block in headings or _goes_on(pairs[-1], run)):
            pairs[-1].rest += run.space + run.text
            pairs[-1].runs.append(run)
        else:
            is_line = len(run.text) < 1000 and not isinstance(run, Landmark)
            pairs += [
                _pair(part, run) for part in (_NEXT_PAIR.split(_latin(run.text)) if is_line else [run.text]) if part
            ]
    return pairs


def _pair(text: str, run: Run) -> _Pair:
    title, _, value = text.partition(": ")
    if heading := _GROUP.fullmatch(title):
        return _Pair(heading.lastgroup or "", value, [run])
    if (named := _NAME.match(text)) is None:
        return _Pair("", text, [run])
    name, rest = named[1], text[named.end() :]
    known = _TRANSLATIONS.get(name.lower()) or (name.lower() if re.fullmatch(_FIELD, name.lower()) else name)
    group, _, field = known.replace(" ", ".", 1).partition(".")
    if group.lower() in FIELDS and field:
        return _Pair(field, rest, [run], group.lower())
    return _Pair(known, rest, [run], is_translated=name.lower() in _TRANSLATIONS)


def _goes_on(pair: _Pair, run: Run) -> bool:
    """Whether this text is the pair's value, or more of it."""
    block, last = pair.runs[0].home.block, pair.runs[-1]
    if pair.text[:1] == "{" and pair.rest.count("{") > pair.rest.count("}"):
        return run.home.block is last.home.block
    # An element that begins with a field's name begins a pair, since CSS may set it apart as a chip.
    own = _pair(_latin(run.text[:200]), run)
    if isinstance(run, Landmark) or (run.place < run.home.place + 3 and (own.group or re.fullmatch(_FIELD, own.name))):
        return False
    if run.line == last.line or pair.text or not pair.name or block is run.home.block:
        return run.line == last.line
    if pair.name in FIELDS or pair.name in _CONTAINERS:
        return run.text[0] == "{" or run.text in ("[]", "—", "-", "null", "None")
    is_title = run.home.block.name in ("th", "dt") or (run.home.block.name not in ("td", "dd") and own.name in FIELDS)
    return block.home.holds(run) and not is_title


def _pairs_in_attributes(elements: list[Element]) -> list[_Pair]:
    """The fields in `<meta name="bot.name">` tags, and in attributes such as `data-bot-name`."""
    given = [(tag.attrs.get("name", ""), tag.attrs.get("content", "")) for tag in elements if tag.name == "meta"]
    given += [attribute for element in elements for attribute in element.attrs.items()]
    named = ((_ATTRIBUTE.fullmatch(name.replace("-", "_")), value) for name, value in given)
    pairs = [_Pair("_id" if name[2] == "id" else name[2], value, [], name[1] or "") for name, value in named if name]
    return pairs if any(pair.name in _TELLING[1:] for pair in pairs) else []
