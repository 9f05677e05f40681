"""Finding the line of each call and each rewrite notice, which a page may spread over any number of elements."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import TypeVar, cast

from tracetui.readers.suvvy.html.captions import caption_in, is_small_print
from tracetui.readers.suvvy.html.page.nodes import Element, Landmark, Node, Text, after, markup_of, text_of, texts_in
from tracetui.readers.suvvy.html.stamps import STAMP, masked, stamp_in
from tracetui.readers.suvvy.html.wording import CALL_HEAD, GEAR, REWRITE_NOTICE, rewritten_sql

LARGEST_ROW = 80
"""In nodes. A larger element is more than one step's."""

_LANDMARK_WORD = re.compile(f"{GEAR}|sql|выполняется|running|executing|calling|function is")
_MAY_BEGIN = re.compile(
    rf"(?:[\s\[]*+{STAMP}[\s\]·|—-]*+)?\s*+(?:\w{{2,12}}: |(?!{GEAR})[^\w\s\0-\u22ff]\ufe0f?\s*+)?"
    rf"(?=(?P<rewrite>\$?\s?(?:the\s)?SQL[\s-](?:запрос|query))"
    rf"|{GEAR}|выполняется|running|executing|calling|function is)",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"\)[\s`.…]{{0,9}}(?:[(\[]?{STAMP}[)\]]?\s*)?$")
_SQL_GOES_ON = re.compile(r"\s*(?:FROM|WHERE|AND|OR|ORDER|GROUP|HAVING|LIMIT|JOIN|UNION)\b|[ \t]+[^\s\[{<]", re.I)

Folded = TypeVar("Folded", bound=Landmark)


class CallLine(Landmark):
    function: str
    arguments: str | None
    """As printed; None if they lack their closing bracket."""
    printed: str
    stamp: str
    source: Node
    """The element that held the whole line."""
    markup: str


class Rewrite(Landmark):
    """The notice that a query was replaced."""

    sql: str
    printed: str


def fold_landmarks(root: Element) -> list[CallLine]:
    """Replace the pieces of each call and notice by one node that reads the same. Returns the calls."""
    calls = []
    for text in list(texts_in(root)):
        lead = text.shown[:300]
        start = _MAY_BEGIN.match(masked(lead)) if _LANDMARK_WORD.search(lead.lower()) else None
        if start is None or text.parent is None or not _begins_line(text):
            continue
        if start["rewrite"]:
            _fold_rewrite(text, start.end())
        elif call := _fold_call(text, start.end()):
            calls.append(call)
    return calls


def _begins_line(text: Text) -> bool:
    """A call in the middle of a sentence is only being quoted."""
    before = (node for node in islice(cast(Iterator[Node], text.previous_elements), 50) if node.is_text)
    is_first = all(map(is_small_print, takewhile(text.is_on_line_of, before)))
    return is_first or (text.home is not text.block and text.lstrip().startswith(GEAR))


def _pieces_from(first: Text) -> Iterator[Text]:
    """The text from here on, as far as it could be one call's."""
    yield first
    for piece in islice(after(first), 5000):
        if isinstance(piece, Text) and piece.shown and piece.concealer is first.concealer:
            if piece.lstrip().startswith(GEAR) or piece.strip(" \n\ufe0f") in ("ℹ", "ⓘ"):
                return
            yield piece


def _fold_call(first: Text, offset: int) -> CallLine | None:
    pieces, upcoming, head, text = [], _pieces_from(first), None, ""
    for piece in islice(upcoming, 24):
        pieces.append(piece)
        text = _joined(pieces, offset)
        if (head := CALL_HEAD.match(text)) and head.end() < len(text):
            break
    has_bracket = head and text[head.end() :].lstrip().startswith("(")
    if head is None or not (has_bracket or head["gear"]):
        return None
    if has_bracket:
        pieces = _up_to_closing_bracket(pieces, upcoming)
    while not has_bracket and len(pieces) > 1 and len(_joined(pieces[:-1], offset)) >= head.end():
        pieces.pop()
    text = _joined(pieces, offset)
    closing = _closing_in(text) if has_bracket else len(text)
    if closing is None and not (head["gear"] or head["other"]):
        return None
    source = first.home.shared_ancestor(pieces[-1])
    markup = markup_of(source) if source.stop - source.place < LARGEST_ROW else ""
    call = _fold(pieces, CallLine)
    call.function, call.printed, call.source, call.markup = head["name"].rstrip("."), text, source, markup
    printed = text[head.end() : closing]
    call.arguments = None if closing is None else printed.lstrip()[1:] if has_bracket else printed.strip(" .")
    call.stamp = stamp_in(first.shown[:offset]) or stamp_in(text[closing or len(text) :])
    return call


def _up_to_closing_bracket(pieces: list[Text], upcoming: Iterator[Text]) -> list[Text]:
    """A value may hold any bracket, so the call ends at a `)` that ends its line or its element."""
    home, head = pieces[0].shared_ancestor(pieces[-1]).block, len(pieces)
    depth = sum(map(_depth_change, pieces))
    end = head if _is_closing(pieces[-1]) else 0
    for piece in takewhile(home.holds, upcoming):
        if piece.is_text and depth <= 0:
            last = next(earlier for earlier in reversed(pieces) if earlier.is_text)
            is_new_line = not piece.is_on_line_of(last)
            is_apart = piece.home is not last.home and _depth_change(piece) >= 0
            is_over = is_apart or (is_new_line and not _closes_later(piece, home))
            if (is_new_line and caption_in(piece.shown)) or (is_over and _is_closing(last)):
                break
        pieces.append(piece)
        depth += _depth_change(piece)
        end = len(pieces) if _is_closing(piece) else end
    return pieces[:end] or [*pieces[:head], *takewhile(lambda piece: piece.block is home, pieces[head:])]


def _closes_later(piece: Text, home: Element) -> bool:
    """Whether the same element ends with a bracket that its next lines did not open, as after a `:)`."""
    rest = [later for later in islice(_pieces_from(piece), 50) if later.home is piece.home and later.is_text]
    is_last = piece.home.name != "body" and not any(later.is_text for later in after(rest[-1], piece.home))
    return piece.block is home and is_last and _is_closing(rest[-1]) and sum(map(_depth_change, rest)) < 0


def _depth_change(piece: Text) -> int:
    return piece.count("(") - piece.count(")")


def _is_closing(piece: Text) -> bool:
    return _closing_in(piece.rstrip()) is not None


def _closing_in(text: str) -> int | None:
    """Where the bracket is that nothing follows but a stamp."""
    tail = text[-80:]
    closing = _CLOSING.search(masked(tail))
    return len(text) - len(tail) + closing.start() if closing else None


def _fold_rewrite(first: Text, offset: int) -> None:
    pieces = [first]
    for piece in islice(_pieces_from(first), 1, 200):
        goes_on = piece.is_on_line_of(pieces[-1]) or (piece.block is pieces[-1].block and _SQL_GOES_ON.match(piece))
        is_stamp = piece.home is not pieces[-1].home and (caption := caption_in(piece.shown)) and caption.stamp
        if (is_stamp or not goes_on) and not REWRITE_NOTICE.fullmatch(_joined(pieces, offset)):
            break
        pieces.append(piece)
    text = _joined(pieces, offset)
    if notice := REWRITE_NOTICE.match(text):
        rewrite = _fold(pieces, Rewrite)
        rewrite.sql, rewrite.printed = rewritten_sql(text[notice.end() :]), text


def _joined(pieces: list[Text], offset: int) -> str:
    return text_of(pieces, as_shown=True)[len(pieces[0].shown[:offset].lstrip()) :].replace("\xa0", " ")


def _fold(pieces: list[Text], kind: type[Folded]) -> Folded:
    first, last = pieces[0], pieces[-1]
    lead, tail = first.shown[: -len(first.shown.lstrip())], last.shown[len(last.shown.rstrip()) :]
    folded = kind(lead + text_of(pieces) + tail)
    for fact in ("place", "stop", "depth", "home", "block", "line", "concealer", "verbatim", "is_text"):
        setattr(folded, fact, getattr(first, fact))
    folded.shown, folded.next_line = str(folded), (last if last.block is first.block else first).next_line
    first.replace_with(folded)
    for piece in pieces[1:]:
        piece.extract()
    return folded
