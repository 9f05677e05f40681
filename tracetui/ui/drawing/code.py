"""Highlighted SQL, XML and JSON. Each is made a line at a time, so that size costs nothing until it is scrolled to."""

import json
import re
from collections.abc import Iterator

from tracetui.model import Value
from tracetui.model.outline import size_label
from tracetui.ui.drawing.lines import Line, Part, split_lines

_LONGEST_HIGHLIGHTED = 20_000
_KEYWORDS = (
    "select from where and or not in is null like ilike glob between group by order having limit offset as on join "
    "left inner outer union all distinct case when then else end asc desc with exists insert into values update set "
    "delete cast intersect except"
)
_SQL = re.compile(
    rf"""(?P<string>'(?:[^']|'')*+'?)|(?P<key>"[^"]*+"|`[^`]*+`)|(?P<muted>--.*)|(?P<number>\b\d++(?:\.\d++)?\b)"""
    rf"|(?P<keyword>\b(?:{_KEYWORDS.replace(' ', '|')})\b)",
    re.IGNORECASE,
)
_XML_TOKEN = re.compile(r"""(?P<key></?[\w:.-]++|/?>)|(?P<string>(?<==)(?:"[^"]*+"|'[^']*+'))""")
# An element that holds only text stays on one line.
_XML_PIECE = re.compile(r"<[^/<>!?][^<>]*+(?<!/)>[^<]*+</[^<>]*+>|<[^<>]*+>|<?[^<]++|<")
_XML_OPENING = re.compile(r"<(?!br\b|hr\b|img\b|meta\b|link\b|input\b)[^/<>!?][^<>]*+(?<!/)>")
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{200,}+={0,2}")
_SCANNED_AT_ONCE = 100_000


def sql_lines(sql: str, indent: int) -> Iterator[Line]:
    return (Line(_highlighted(text, _SQL), indent) for text in split_lines(sql.strip()))


def looks_like_xml(text: str) -> bool:
    return re.match(r"\s*<[\w?!]", text) is not None and text[-100:].rstrip().endswith(">")


def xml_lines(xml: str, indent: int) -> Iterator[Line]:
    depth = 0
    for match in _XML_PIECE.finditer(xml):
        if piece := match.group().strip():
            depth = max(0, depth - piece.startswith("</"))
            for text in split_lines(piece):
                yield Line(_highlighted(_folded(text.strip()), _XML_TOKEN), indent + 2 * depth)
            depth += bool(_XML_OPENING.fullmatch(piece))


def text_lines(text: str, indent: int, ink: str = "") -> Iterator[Line]:
    for piece in split_lines(text):
        # Looking through one enormous line for base64 would hold up its first screenful.
        is_prose = len(piece) > _SCANNED_AT_ONCE and not _BASE64.search(piece, 0, _SCANNED_AT_ONCE)
        yield Line(((piece if is_prose else _folded(piece), ink),), indent)


def json_lines(value: Value, indent: int, before: tuple[Part, ...] = (), after: str = "") -> Iterator[Line]:
    if isinstance(value, str):
        yield from _string_lines(value, indent, before, after)
    elif not isinstance(value, dict | list | tuple) or not value:
        yield Line((*before, (json.dumps(value, default=str), "number"), (after, "muted")), indent)
    else:
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        yield Line((*before, (opening, "muted")), indent)
        for number, item in enumerate(value, 1):
            comma = "," * (number < len(value))
            if isinstance(value, dict):
                yield from json_lines(value[item], indent + 2, ((f'"{item}"', "key"), (": ", "muted")), comma)
            else:
                yield from json_lines(item, indent + 2, (), comma)
        yield Line(((closing + after, "muted"),), indent)


def _string_lines(text: str, indent: int, before: tuple[Part, ...], after: str) -> Iterator[Line]:
    """Line breaks in a string are shown as line breaks."""
    lines = text_lines(text, indent + 2, "string")
    held = Line((*before, ('"', "string"), *next(lines).parts), indent)
    for following in lines:
        yield held
        held = following
    yield held._replace(parts=(*held.parts, ('"', "string"), (after, "muted")))


def _folded(text: str) -> str:
    return _BASE64.sub(_fold, text) if len(text) >= 200 else text


def _fold(match: re.Match[str]) -> str:
    head = match.string[match.start() : match.start() + 200]
    if head.isdigit() or head.islower():
        return match.group()
    return f"‹base64, {size_label((match.end() - match.start()) * 3 // 4)}›"


def _highlighted(text: str, tokens: re.Pattern[str]) -> list[Part]:
    parts, end = [], 0
    for match in tokens.finditer(text, 0, _LONGEST_HIGHLIGHTED):
        parts += [(text[end : match.start()], ""), (match.group(), match.lastgroup or "")]
        end = match.end()
    return [*parts, (text[end:], "")]
