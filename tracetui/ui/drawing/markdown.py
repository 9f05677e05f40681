"""Markdown as styled lines. A link's address is shown beside its words, HTML stays text, and nothing can be clicked."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from tracetui.locale import worded
from tracetui.model import one_line
from tracetui.ui.drawing.code import text_lines
from tracetui.ui.drawing.lines import BLANK, Line, Part, width_of, wrapped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Parsing is all or nothing, and a longer text would hold up the key that shows it.
_LONGEST_PARSED = 12_000
_LONGEST_ADDRESS = 500
_MARKUP = re.compile(r"[*`|]|~~|\]\(|(?<!\w)_|^ *(?:[-+>#]|\d+[.)] )", re.MULTILINE)
_INLINE_INKS = {"strong": "bold", "em": "italic", "s": "strike", "a": "underline"}


def markdown_lines(text: str, width: int) -> Iterator[Line]:
    """Wrapped to the width."""
    tokens = _parser().parse(text) if len(text) <= _LONGEST_PARSED and _MARKUP.search(text) else []
    if tokens and not any(_drops_cells(token, text) for token in tokens if token.type == "table_open"):
        return _blocks(iter(tokens), width)
    return (piece for each in text_lines(text, 0) for piece in wrapped(each, width))


def _drops_cells(table: "Token", text: str) -> bool:
    """Markdown cuts a row that has more cells than the header."""
    rows = re.split(r"\r\n?|\n", text)[slice(*table.map or [0])]
    counts = [len(re.findall(r"(?<!\\)\|", row.strip("> \t").removeprefix("|").removesuffix("|"))) for row in rows]
    return max(counts) > counts[1]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most first screens need none

    # These rules would hide or change what was written: link definitions, `&#27;`, the indent of a line.
    parser = MarkdownIt("js-default").disable(["reference", "entity", "code", "lheading", "autolink"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return parser


def _blocks(tokens: Iterator["Token"], width: int) -> Iterator[Line]:
    """Up to the token that closes the enclosing block."""
    is_first = True
    for token in tokens:
        if token.nesting < 0:
            return
        if not is_first and token.level == 0:
            yield BLANK
        is_first = False
        yield from _block(token, tokens, width)


def _block(token: "Token", tokens: Iterator["Token"], width: int) -> Iterator[Line]:
    match token.type:
        case "paragraph_open" | "heading_open":
            inline, _ = next(tokens), next(tokens)
            if token.markup == "#" and inline.content.partition(" ")[0].isdigit():  # an order's number
                yield from wrapped(Line([(f"# {inline.content}", "")]), width)
                return
            for parts in _inline(inline, "bold accent" if token.type == "heading_open" else ""):
                yield from wrapped(Line(parts), width)
        case "list_item_open":
            bullet = f"{token.info}{token.markup} " if token.info else "• "
            yield from _hung(_blocks(tokens, max(8, width - len(bullet))), bullet, " " * len(bullet))
        case "blockquote_open":
            yield from _hung(_blocks(tokens, max(8, width - 2)), "│ ", "│ ")
        case "fence":
            yield from wrapped(Line([(token.info, "muted")], 2), width) if token.info.strip() else ()
            for each in text_lines(token.content.rstrip("\n"), 2, "string"):
                yield from wrapped(each, width)
        case "hr":
            yield Line([("─" * min(width, 20), "faint")])
        case "table_open":
            yield from _table(tokens, width)
        case _:
            yield from _blocks(tokens, width)


def _hung(lines: Iterator[Line], first: str, later: str) -> Iterator[Line]:
    for number, each in enumerate(list(lines) or [BLANK]):
        yield Line([(later if number else first, "muted"), (" " * each.indent, ""), *each.parts])


def _inline(token: "Token", ink: str) -> list[list[Part]]:
    """The parts of each line."""
    lines: list[list[Part]] = [[]]
    inks, address = [ink], ""
    kept: list[str] = []
    for child in token.children or ():
        if child.tag in ("em", "strong"):
            # The asterisks of `2*3*4` are no emphasis.
            before = "".join(text for text, _ in lines[-1][-2:])[-1:]
            kept += [child.markup * (before.isdigit() or before == ")")] * (child.nesting > 0)
            if sign := kept[-1] if child.nesting > 0 else kept.pop():
                lines[-1].append((sign, " ".join(inks)))
                continue
        if child.type in ("softbreak", "hardbreak"):
            lines.append([])
        elif child.nesting > 0:
            inks.append(_INLINE_INKS.get(child.tag, ""))
            address = _address(child) or address
        elif child.nesting < 0:
            inks.pop()
            lines[-1] += [(f" ({address})", "muted")] * (child.tag == "a")
        elif child.type == "image":
            lines[-1] += [(worded("ui.picture.link", text=child.content), "accent"), (f" ({_address(child)})", "muted")]
        else:
            lines[-1].append((child.content, " ".join([*inks, "string" * (child.type == "code_inline")])))
    return lines


def _address(token: "Token") -> str:
    """With its title, if it has one. A picture's address may hold the whole picture."""
    return one_line(" ".join(str(value) for value in token.attrs.values() if value), _LONGEST_ADDRESS)


def _table(tokens: Iterator["Token"], width: int) -> Iterator[Line]:
    """In columns if they fit; otherwise each row as a list of its cells."""
    rows: list[list[Sequence[Part]]] = []
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_inline(token, "bold" * (len(rows) == 1))[0])
    widths = [max(map(width_of, column)) + 2 for column in zip(*rows, strict=True)]
    if sum(widths) - 2 <= width or len(rows) == 1:
        rows.insert(1, [[("─" * (each - 2), "faint")] for each in widths])
        for row in rows:
            cells = ((*cell, (" " * (room - width_of(cell)), "")) for cell, room in zip(row, widths, strict=True))
            yield from wrapped(Line([part for cell in cells for part in cell][:-1]), width)
        return
    for number, row in enumerate(rows[1:]):
        yield from [BLANK] * bool(number)
        for name, cell in zip(rows[0], row, strict=True):
            yield from wrapped(Line([*name, (": ", "muted"), *cell]), width)
