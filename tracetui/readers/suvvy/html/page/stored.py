"""Content that a page stores without showing it: in frames, `data:` addresses, click handlers and scripts."""

import base64
import html
import json
import re
from contextlib import suppress
from urllib.parse import unquote

from tracetui.model import Value
from tracetui.readers.suvvy.html.page.runs import Element
from tracetui.readers.suvvy.html.wording import RESULT_WORD, RUNNING
from tracetui.readers.values import fields_of, objects_in, parse_container

MAX_LITERAL_DEPTH = 100
MAX_COLLECTIONS = 200
TEXT_ADDRESSES = ("data:text/", "data:application/")

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
_ASSIGNMENT = re.compile(
    r"""\b(?P<name>\w{1,80})(?:\[["']?(?P<key>[\w.:-]{1,80})["']?\])?\s*=\s*(?:JSON\.parse\(\s*)?(?=[\[{"'`])"""
)
_TOKEN = re.compile(rf"[\s,:]*+(?:(?P<string>{_STRING})|(?P<bracket>[\[\]{{}}])|(?P<word>[\w.+$-]+))", re.DOTALL)
_ARGUMENT = re.compile(rf"({_STRING})|(?<![\w.])(\d+\b|\w+(?=\.(?:show|open|toggle|hidden|style)))", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_PERCENT_ENCODED = re.compile(r"(?:[\w.~!*'()/-]|%[0-9A-F]{2})*+", re.ASCII)
_RECORD_FIELD = re.compile(r"id|name|func|tool|arg|call|type|title|agent|export|sub|nested")
_EXPORT = re.compile(rf"llm_code|hannel_name|{RUNNING}|class=\\?[\"'][^\"']{{0,80}}\b(?:message|msg)\b", re.IGNORECASE)


def is_export(value: Value) -> bool:
    """Whether a stored value is a whole export, as markup or as JSON."""
    if isinstance(value, str) and value.lstrip().startswith("<"):
        return _EXPORT.search(value) is not None
    value = parse_container(value) if isinstance(value, str) and '"messages"' in value else value
    return isinstance(value, dict) and "messages" in value and ("bot" in value or "dialogue" in value)


def stored_text(element: Element) -> str:
    given = element.attrs
    if element.name == "script":
        return "" if given.get("type", "module").endswith(("module", "javascript")) else _script_text(element)
    addresses = (value for value in given.values() if value.startswith("data:text/"))
    return given.get("srcdoc") or given.get("data-srcdoc") or given.get("value") or decoded(next(addresses, ""))


def decoded(text: str, *, may_be_base64: bool = False) -> str:
    """A word may look like base64, so it is that only on a hint, or if it turns out to be an export."""
    if text.startswith(TEXT_ADDRESSES):
        kind, _, data = text.partition(",")
        text, may_be_base64 = unquote(data), kind.endswith(";base64")
        if not may_be_base64:
            return text
    with suppress(ValueError):
        unpacked = base64.b64decode(text, validate=True).decode()
        text = unpacked if may_be_base64 or is_export(unpacked) else text
    return unquote(text) if _PERCENT_ENCODED.fullmatch(text) else text


def handler_arguments(attribute: str, code: str) -> list[str] | None:
    """If it is a click handler, its strings and numbers, and the names of the elements that it shows."""
    if not (re.fullmatch(r"on\w+|@click.*|[xv]-on:.*", attribute) or code.startswith("javascript:")):
        return None
    return [_string(string) if string else word for string, word in _ARGUMENT.findall(code.replace("void(0)", ""))]


def script_data(scripts: list[Element]) -> dict[str, Value]:
    """Each JSON script under its id, and each literal under the name that it is assigned to."""
    found: dict[str, Value] = {}
    for script in scripts:
        code, position = script.text, 0
        if isinstance(whole := parse_container(_script_text(script)), dict | list):
            found[script.attrs.get("id") or f"script{script.place}"] = whole
            continue
        while match := _ASSIGNMENT.search(code, position):
            value, position = _literal(code, match.end())
            value = parse_container(value) if "JSON.parse" in match[0] else value
            if value and match["key"]:
                found.setdefault(f"{match['name']}[]", {})[match["key"]] = value
            elif value:
                found.setdefault(match["name"], value)
    return found


def collections_in(data: dict[str, Value]) -> list[dict[str, Value]]:
    """The variables, and the few parts of one such as `{results: […], agents: […]}`, by key, index and id."""
    parts = [part for value in data.values() if isinstance(value, dict) and len(value) < 9 for part in value.items()]
    found = []
    for _, value in sorted([*data.items(), *parts][:MAX_COLLECTIONS], key=lambda part: not RESULT_WORD.search(part[0])):
        by_index = {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else {}
        found.append(fields_of(value) or by_index | {str(item.get("id")): item for item in objects_in(value)})
    return [*found, data]


def part_of(entry: Value, *, export: bool) -> Value:
    """The export or the result, where a script keeps a record of the whole call."""
    if not isinstance(entry, dict) or is_export(entry):
        return entry
    if export:
        return next(filter(is_export, entry.values()), None)
    result = next((name for name in entry if RESULT_WORD.fullmatch(name.removeprefix("tool_"))), None)
    others = (name for name, value in entry.items() if name != result and value is not None and not is_export(value))
    return entry[result] if result and all(map(_RECORD_FIELD.match, others)) else entry


def _script_text(script: Element) -> str:
    """Entities mean nothing in a script, but template engines write them all the same."""
    text = script.text.strip()
    if "json" in script.attrs.get("type", "") and re.fullmatch(_STRING, text):
        return _string(text)
    return text.replace("<\\/", "</") if "<" in text or '"' in text else html.unescape(text)


def _string(literal: str) -> str:
    """What a JavaScript string literal, with its quotes, says."""

    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else {"n": "\n", "t": "\t", "r": "\r"}.get(escape[3], escape[3])

    return _ESCAPE.sub(character, literal[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _literal(code: str, position: int) -> tuple[Value, int]:
    """The JavaScript literal that starts here, or None if it holds code; and how far it was read."""
    levels: list[list[Value]] = [[]]
    while not levels[0]:
        token = _TOKEN.match(code, position)
        if token is None or len(levels) > MAX_LITERAL_DEPTH:
            return None, position
        position = token.end()
        if token["bracket"] in ("[", "{"):
            levels.append([])
        elif token["bracket"]:
            items = levels.pop()
            pairs = zip(map(str, items[::2]), items[1::2], strict=False)
            levels[-1].append(items if token["bracket"] == "]" else dict(pairs))
        else:
            levels[-1].append(_string(token["string"]) if token["string"] else _word(token["word"]))
    return levels[0][0], position


def _word(word: str) -> Value:
    """A number or a constant as its value; a bare name as text."""
    try:
        return json.loads(word)
    except ValueError:
        return word
