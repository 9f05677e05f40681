"""Finding the line of each call and each rewrite notice, which a page may spread over any number of elements."""

import re
from dataclasses import dataclass
from itertools import takewhile

from tracetui.readers.suvvy.html.captions import caption_in
from tracetui.readers.suvvy.html.page.runs import Run, text_of
from tracetui.readers.suvvy.html.stamps import stamp_in
from tracetui.readers.suvvy.html.wording import CALL_HEAD, GEAR, RESULT_ICONS, REWRITE_NOTICE, rewritten_sql

_MOST_PIECES = 2000
_START = re.compile(
    rf"{GEAR}|выполняется|running|executing|calling|function is"
    r"|(?P<rewrite>(?:\$\s?)?(?:the\s)?sql[\s-](?:запрос|query))"
)
_CLOSING = re.compile(r"\)[\s`.…]*(?:[(\[]?\0+[)\]]?)?$")
_SQL_GOES_ON = re.compile(r"(?:FROM|WHERE|AND|OR|ORDER|GROUP|HAVING|LIMIT|JOIN|UNION)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False, kw_only=True)
class Landmark(Run):
    """The pieces of a call's line or of a rewrite notice, as one run."""

    printed: str
    stamp: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class CallLine(Landmark):
    function: str
    arguments: str | None
    """As printed; None if they lack their closing bracket."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Rewrite(Landmark):
    sql: str


def with_landmarks(runs: list[Run]) -> list[Run]:
    """The same runs, with the pieces of each call and notice joined."""
    found: list[Run] = []
    joined: set[Run] = set()
    for index, run in enumerate(runs):
        if run in joined:
            continue
        start = _START.search(run.text[:100].lower())
        if start and "\n" not in run.text and not run.has("stored") and _begins_line(run, start.start(), found[-20:]):
            pieces = _pieces_from(run, runs[index + 1 : index + _MOST_PIECES])
            run = (_rewrite if start["rewrite"] else _call)(pieces, start.start()) or run
            joined.update(filter(run.holds, pieces))
        found.append(run)
    return found


def _pieces_from(first: Run, later: list[Run]) -> list[Run]:
    """The text in view from here to the next call."""
    shown = (run for run in later if run.text and run.home.hider is first.home.hider)
    return [first, *takewhile(lambda run: run.text[0] != GEAR, shown)]


def _begins_line(run: Run, offset: int, earlier: list[Run]) -> bool:
    """A call in the middle of a sentence is only being quoted, unless it has an element of its own."""
    is_set_apart = run.text[0] == GEAR and run.home is not run.home.block and run.place == run.home.place + 1
    before = [run.text[:offset], *(other.text for other in earlier if other.line == run.line and not is_set_apart)]
    return all(caption_in(text.strip()) or re.fullmatch(r"[^\w«\"']*|\w{2,12}: ", text) for text in before)


def _call(pieces: list[Run], offset: int) -> CallLine | None:
    for size in range(1, min(len(pieces), 12) + 1):
        text = _printed(pieces[:size], offset)
        if (head := CALL_HEAD.match(text)) and head.end() < len(text):
            break
    if head is None:
        return None
    if text[head.end() :].lstrip().startswith("("):
        pieces = _up_to_closing_bracket(pieces, size)
        text = _printed(pieces, offset)
        closing = _closing_in(text)
        arguments = None if closing is None else text[head.end() : closing].lstrip()[1:]
        is_sure = closing is not None or head["gear"] or head["other"]
    else:
        pieces = pieces[: size - (size > 1 and len(_printed(pieces[: size - 1], offset)) == head.end())]
        text, closing, is_sure = _printed(pieces, offset), None, head["gear"]
        arguments = text[head.end() :].strip(" .")
    first, name = pieces[0], head["name"].rstrip(".")
    stamp = stamp_in(first.text[:offset]) or stamp_in(text[closing or len(text) :])
    run = first.place, pieces[-1].stop, first.home, text_of(pieces), first.space, first.line
    return CallLine(*run, printed=text, stamp=stamp, function=name, arguments=arguments) if is_sure else None


def _up_to_closing_bracket(pieces: list[Run], head: int) -> list[Run]:
    """A value may hold any bracket, so the call ends at the `)` that ends a piece and leaves the fewest open."""
    box = pieces[0].shared_ancestor(pieces[head - 1]).block
    ends: list[tuple[int, int]] = []
    depth = size = 0
    for piece in takewhile(box.holds, pieces):
        last = pieces[size - 1]
        is_apart = piece.home is not last.home
        is_icon = piece.text[0] in RESULT_ICONS and (is_apart or bool(ends))
        is_over = bool(ends) and (is_apart if depth <= 0 else piece.home.block is not last.home.block)
        is_label = piece.line != last.line and (caption := caption_in(piece.text)) and caption.party
        if size >= head and (is_icon or is_over or (is_label and ends)):
            break
        size, depth = size + 1, depth + piece.text.count("(") - piece.text.count(")")
        if size >= head and _closing_in(piece.text) is not None:
            ends.append((depth, size))
    if ends:
        return pieces[: min(ends)[1]]
    return [*pieces[:head], *takewhile(lambda piece: piece.home.block is box, pieces[head:size])]


def _closing_in(text: str) -> int | None:
    """Where the bracket is that nothing follows but a stamp."""
    stamp = stamp_in(text[-60:].partition(")")[2])
    tail = text[-80:].replace(stamp, "\0" * len(stamp))
    closing = _CLOSING.search(tail)
    return len(text) - len(tail) + closing.start() if closing else None


def _rewrite(pieces: list[Run], offset: int) -> Rewrite | None:
    own = pieces[:1]
    for piece in pieces[1:]:
        is_more_sql = _SQL_GOES_ON.match(piece.text) or (piece.space[-1:] in (" ", "\t") and piece.text[0] not in "[{<")
        goes_on = piece.line == own[-1].line or (piece.home.block is own[-1].home.block and is_more_sql)
        is_caption = caption_in(piece.text) and (piece.home is not own[-1].home and piece.text != ".")
        if (is_caption or not goes_on) and not REWRITE_NOTICE.fullmatch(_printed(own, offset)):
            break
        own.append(piece)
    first, text = own[0], _printed(own, offset)
    notice = REWRITE_NOTICE.match(text)
    run = first.place, own[-1].stop, first.home, text_of(own), first.space, first.line
    return Rewrite(*run, printed=text, sql=rewritten_sql(text[notice.end() :])) if notice else None


def _printed(pieces: list[Run], offset: int) -> str:
    return text_of(pieces)[offset:].replace("\xa0", " ")
