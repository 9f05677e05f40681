"""The data that a page keeps in its scripts, as JSON or as JavaScript literals."""

import html
import json
import re
from collections.abc import Iterator
from functools import cached_property

from tracetui.model import Value
from tracetui.readers.suvvy.html.page.nodes import Element
from tracetui.readers.values import parse_container

MAX_LITERAL_DEPTH = 100
MAX_COLLECTIONS = 200

STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
_ASSIGNMENT = re.compile(
    r"""\b(?P<name>\w{1,80})(?:\[["']?(?P<key>[\w.:-]{1,80})["']?\])?\s*=\s*(?:JSON\.parse\(\s*)?(?=[\[{"'`])"""
)
_TOKEN = re.compile(rf"[\s,:]*+(?:(?P<string>{STRING})|(?P<bracket>[\[\]{{}}])|(?P<word>[\w.+$-]+))", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)


class ScriptData:
    def __init__(self, scripts: list[Element]) -> None:
        self._scripts = scripts

    @cached_property
    def variables(self) -> dict[str, Value]:
        """Each JSON script under its id, and each literal under the name that it is assigned to."""
        found: dict[str, Value] = {}
        for script in self._scripts:
            if isinstance(whole := parse_container(script_text(script)), dict | list):
                found[script.attrs.get("id") or f"script{script.place}"] = whole
                continue
            for name, key, value in _assignments(script.text):
                if key is None:
                    found.setdefault(name, value)
                elif isinstance(entries := found.setdefault(f"{name}[]", {}), dict):
                    entries[key] = value
        return found

    def entries(self, key: str) -> Iterator[tuple[str, Value]]:
        """What each collection has under this key or index, with the collection's name."""
        for name, collection in self._collections:
            if collection.get(key) is not None:
                yield name, collection[key]

    @cached_property
    def decodes_base64(self) -> bool:
        return any("atob" in script.text for script in self._scripts)

    @cached_property
    def _collections(self) -> list[tuple[str, dict[str, Value]]]:
        """The variables, and the few parts of one such as `{results: […], agents: […]}`."""
        named = list(self.variables.items())
        parts = [part for _, value in named if isinstance(value, dict) and len(value) < 9 for part in value.items()]
        collections = [(name, _by_key(value)) for name, value in named + parts if isinstance(value, dict | list)]
        return [*collections[:MAX_COLLECTIONS], ("", self.variables)]


def script_text(script: Element) -> str:
    """A script's text. Entities mean nothing there, but template engines write them all the same."""
    text = script.text.strip()
    if re.fullmatch(STRING, text) and "json" in script.attrs.get("type", ""):
        return string_value(text)
    if "<" not in text and '"' not in text:
        return html.unescape(text)
    return text.replace("<\\/", "</")


def string_value(literal: str) -> str:
    """What a JavaScript string literal, with its quotes, says."""
    text = _ESCAPE.sub(_unescaped, literal[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(match: re.Match[str]) -> str:
    if code := match[1] or match[2]:
        return chr(int(code, 16))
    return {"n": "\n", "t": "\t", "r": "\r"}.get(match[3], match[3])


def _by_key(collection: dict[str, Value] | list[Value]) -> dict[str, Value]:
    if isinstance(collection, dict):
        return collection
    by_id = {str(item["id"]): item for item in collection if isinstance(item, dict) and "id" in item}
    return {str(index): item for index, item in enumerate(collection)} | by_id


def _assignments(code: str) -> Iterator[tuple[str, str | None, Value]]:
    position = 0
    while match := _ASSIGNMENT.search(code, position):
        value, position = _literal(code, match.end())
        if value:
            yield match["name"], match["key"], parse_container(value) if "JSON.parse" in match.group() else value


def _literal(code: str, position: int) -> tuple[Value, int]:
    """The literal that starts here, or None if it holds code; and how far it was read."""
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
            levels[-1].append(string_value(token["string"]) if token["string"] else _word_value(token["word"]))
    return levels[0][0], position


def _word_value(word: str) -> Value:
    try:
        return json.loads(word)
    except ValueError:
        return word
