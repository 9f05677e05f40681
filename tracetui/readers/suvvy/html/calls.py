"""Finding each call in a page, with the ℹ️ and 🤖 that belong to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from tracetui.readers.suvvy.html.captions import caption_in, party_marked
from tracetui.readers.suvvy.html.controls import Control, control_at
from tracetui.readers.suvvy.html.page import Page
from tracetui.readers.suvvy.html.panels import Panel, Panels
from tracetui.readers.suvvy.html.remarks import is_figure, is_small_figure
from tracetui.readers.suvvy.html.stamps import STAMP, masked, stamp_in
from tracetui.readers.suvvy.html.tree import TEXT, Node, is_same_line, text_of
from tracetui.readers.suvvy.html.wording import CALL_HEAD, GEAR, REWRITE_NOTICE, is_page_wording

_PICTOGRAM = rf"(?!{GEAR})[^\w\s\0-\u22ff]\ufe0f?"
_LANDMARK_WORD = re.compile(f"{GEAR}|sql|выполняется|running|executing|calling|function is")
_MAY_BEGIN = re.compile(
    rf"(?:[\s\[]*+{STAMP}[\s\]·|—-]*+)?\s*+(?:\w{{2,12}}: |{_PICTOGRAM}\s*+)?"
    rf"(?=(?P<rewrite>\$?\s?(?:the\s)?SQL[\s-](?:запрос|query))"
    rf"|{GEAR}|выполняется|running|executing|calling|function is)",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"\)[\s`.…]{{0,9}}(?:[(\[]?{STAMP}[)\]]?\s*)?$")
_SQL_GOES_ON = re.compile(
    r"\s*(?:FROM|WHERE|AND|OR|ORDER|GROUP|HAVING|LIMIT|JOIN|UNION)\b|[ \t]+[^\s\[{<]", re.IGNORECASE
)
_PUNCTUATION = re.compile(r"(?:[^\w\[\]{}]|ℹ)*+")
_LONGEST_LEAD = 300
_HEAD_PIECES = 16
_MOST_PIECES = 5000
_MOST_ASIDES = 3
_MOST_CONTROLS = 40


@dataclass(slots=True, kw_only=True)
class Call:
    name: str
    printed_arguments: str
    is_complete: bool
    """Whether the arguments have their closing bracket."""
    text: str
    stamp: str
    first: Node
    last: Node
    controls: list[Control] = field(default_factory=list)
    result: Panel | None = None
    sub_agent: Panel | None = None


@dataclass(slots=True)
class Rewrite:
    """The notice that a query was replaced."""

    sql: str
    text: str
    last: Node


def mark_calls(page: Page, panels: Panels) -> None:
    """Put each call and rewrite notice on the node where it begins, and take what the call's icons open."""
    waiting: list[Call] = []
    for node in page.nodes:
        if node.tag == TEXT and not node.taken and node.landmark is None:
            _mark(node, panels)
        if isinstance(call := node.landmark, Call):
            _open_controls(call, waiting, panels)
            waiting = [*waiting[-_MOST_CONTROLS:], call] if call.result is None else []
    panels.pair_leftovers()


def _mark(node: Node, panels: Panels) -> None:
    lead = node.text[:_LONGEST_LEAD]
    start = _MAY_BEGIN.match(masked(lead)) if _LANDMARK_WORD.search(lead.lower()) else None
    if start is None or panels.is_in_result(node) or not _begins_line(node):
        return
    node.landmark = _rewrite_at(node, start.end()) if start["rewrite"] else _call_at(node, start)
    if node.landmark:
        for piece in node.following(node.landmark.last.stop):
            piece.taken = piece.tag == TEXT


def _begins_line(node: Node) -> bool:
    """A call in the middle of a sentence is only being quoted."""
    for index in range(node.index - 1, max(node.block.index, node.index - 50), -1):
        before = node.nodes[index]
        if before.tag == TEXT and (before.block is not node.block or before.text.endswith("\n")):
            return True
        if before.is_text and not before.taken and not _is_small_print(before.text):
            return node.parent is not node.block and node.text.lstrip().startswith(GEAR)
    return True


def _is_small_print(text: str) -> bool:
    caption = caption_in(text)
    if caption and caption.length == len(text):
        return True
    return _PUNCTUATION.fullmatch(text) is not None or is_page_wording(text)


def _pieces_from(node: Node) -> Iterator[Node]:
    """The text from here on, as far as it could be one call's."""
    yield node
    for piece in islice(node.following(), _MOST_PIECES):
        if piece.tag == TEXT and piece.concealer is node.concealer:
            if piece.text.lstrip().startswith(GEAR) or piece.text.strip(" \n\ufe0f") in ("ℹ", "ⓘ"):
                return
            yield piece


def _call_at(node: Node, start: re.Match[str]) -> Call | None:
    pieces: list[Node] = []
    head = None
    upcoming = _pieces_from(node)
    for piece in islice(upcoming, _HEAD_PIECES):
        pieces.append(piece)
        text = _joined(pieces, start.end())
        if (head := CALL_HEAD.match(text)) and head.end() < len(text):
            break
    if head is None:
        return None

    has_gear = bool(head["gear"] or head["other"])
    if not text[head.end() :].lstrip().startswith("("):
        return _call_without_brackets(head, pieces, start) if head["gear"] else None
    pieces = _up_to_closing_bracket(pieces, upcoming)
    text = _joined(pieces, start.end())
    opening = text.index("(", head.end()) + 1
    closing = _closing_in(text)
    if closing is None and not has_gear:
        return None
    return Call(
        name=head["name"],
        printed_arguments=text[opening:closing],
        is_complete=closing is not None,
        text=text,
        stamp=stamp_in(node.text[: start.end()]) or (stamp_in(text[closing:]) if closing else ""),
        first=node,
        last=pieces[-1],
    )


def _joined(pieces: list[Node], offset: int) -> str:
    skipped = pieces[0].text[:offset].lstrip()
    return text_of(pieces, as_shown=True)[len(skipped) :].replace("\xa0", " ")


def _call_without_brackets(head: re.Match[str], pieces: list[Node], start: re.Match[str]) -> Call:
    while len(pieces) > 1 and len(_joined(pieces[:-1], start.end())) >= head.end():
        pieces.pop()
    text = _joined(pieces, start.end())
    return Call(
        name=head["name"].rstrip("."),
        printed_arguments=text[head.end() :].strip(" ."),
        is_complete=True,
        text=text,
        stamp=stamp_in(pieces[0].text[: start.end()]),
        first=pieces[0],
        last=pieces[-1],
    )


def _up_to_closing_bracket(pieces: list[Node], upcoming: Iterator[Node]) -> list[Node]:
    """A value may hold any bracket, so the call ends at a `)` that ends its line or its element."""
    home, head = pieces[0].shared_ancestor(pieces[-1]).block, len(pieces)
    depth = sum(_depth_change(piece) for piece in pieces)
    closed_at = len(pieces) if _is_closing(pieces[-1]) else 0
    for piece in upcoming:
        is_new_line = piece.block is not pieces[-1].block or pieces[-1].text.endswith("\n")
        is_closed = closed_at and not any(later.is_text for later in pieces[closed_at:])
        if not home.holds(piece) or (depth <= 0 and _is_next_entry(piece, pieces)):
            break
        if is_closed and depth <= 0:
            is_apart = piece.parent is not pieces[closed_at - 1].parent and piece.parent.tag != "br"
            if (is_new_line and not _closes_later(piece, home)) or (is_apart and _depth_change(piece) >= 0):
                break
        pieces.append(piece)
        depth += _depth_change(piece)
        if _is_closing(piece):
            closed_at = len(pieces)
    if closed_at:
        return pieces[:closed_at]
    return [*pieces[:head], *takewhile(lambda piece: piece.block is home, pieces[head:])]


def _is_next_entry(piece: Node, before: list[Node]) -> bool:
    return any(earlier.text.endswith("\n") for earlier in before[-2:]) and caption_in(piece.text) is not None


def _closes_later(piece: Node, home: Node) -> bool:
    """Whether the next lines of the same element end with a bracket that they did not open, as after a `:)`."""
    if piece.block is not home:
        return False
    rest = [later for later in islice(_pieces_from(piece), 50) if later.parent is piece.parent and later.is_text]
    return bool(rest) and _is_closing(rest[-1]) and sum(map(_depth_change, rest)) < 0 and _is_last_text(rest[-1])


def _is_last_text(piece: Node) -> bool:
    return piece.parent.tag != "body" and not any(later.is_text for later in piece.following(piece.parent.stop))


def _depth_change(piece: Node) -> int:
    return piece.text.count("(") - piece.text.count(")")


def _is_closing(piece: Node) -> bool:
    return _closing_in(piece.text.rstrip()) is not None


def _closing_in(text: str) -> int | None:
    """Where the bracket is that nothing follows but a stamp."""
    tail = text[-80:]
    closing = _CLOSING.search(masked(tail))
    return len(text) - len(tail) + closing.start() if closing else None


def _rewrite_at(node: Node, offset: int) -> Rewrite | None:
    pieces = [node]
    for piece in islice(_pieces_from(node), 1, 200):
        text = _joined(pieces, offset)
        is_new_line = piece.block is not pieces[-1].block or pieces[-1].text.endswith("\n")
        goes_on = piece.block is pieces[-1].block and _SQL_GOES_ON.match(piece.text)
        is_stamp = piece.parent is not pieces[-1].parent and (caption := caption_in(piece.text)) and caption.stamp
        if not REWRITE_NOTICE.fullmatch(text) and ((is_new_line and not goes_on) or is_stamp):
            break
        pieces.append(piece)
    text = _joined(pieces, offset)
    notice = REWRITE_NOTICE.match(text)
    return Rewrite(text[notice.end() :].strip(), text, pieces[-1]) if notice else None


def _open_controls(call: Call, waiting: list[Call], panels: Panels) -> None:
    """Follow the call up to the next entry. Parallel calls may be printed first and their results after them."""
    results: list[Panel] = []
    sub_agents: dict[int, Panel] = {}
    """By the place of the result that each stands beside."""
    for control in islice(_controls_of(call, waiting, panels), _MOST_CONTROLS):
        if control.opens == "result" and len(results) > len(waiting):
            break
        if control.opens == "result":
            results.append(panels.result(control, call.first))
        elif (place := max(len(results) - 1, 0)) not in sub_agents and (panel := panels.sub_agent(control, call.first)):
            sub_agents[place] = panel
        else:
            continue
        call.controls.append(control)
        control.element.taken = True
    owners = [*waiting, call][len(waiting) + 1 - len(results) :]
    for place, (owner, result) in enumerate(zip(owners, results, strict=True)):
        owner.result, owner.sub_agent = result, owner.sub_agent or sub_agents.get(place)
    if not results:
        call.sub_agent = sub_agents.get(0)
        call.result = panels.result_without_icon(call.first, call.last)


def _controls_of(call: Call, waiting: list[Call], panels: Panels) -> Iterator[Control]:
    """Where icons stand before their calls, those on a later line are the next call's."""
    leading = _controls_before(call.first)
    yield from leading
    has_icons_first = any(control.opens == "result" for control in leading)
    blocks = {call.first.block, *(control.icon.block for control in leading)}
    yield from takewhile(
        lambda later: not has_icons_first or later.icon.block in blocks, _controls_after(call, waiting, panels)
    )


def _controls_before(first: Node) -> list[Control]:
    """Those on the call's line, and the buttons that its entry begins with."""
    entry = first.block.parent if first.index - first.block.parent.index < _HEAD_PIECES else first.block
    before = first.nodes[max(entry.index, first.index - _HEAD_PIECES) : first.index]
    texts = [node for node in before if node.is_text and node.concealer is first.concealer]
    is_own_entry = all(control_at(node) or _is_small_print(node.text) for node in texts)
    controls = (control_at(node) for node in texts if not (node.taken or node.parent.taken))
    return [
        control
        for control in filter(None, controls)
        if (control.icon.block is first.block and control.opens == "result")
        or (control.is_clickable and (is_own_entry or control.icon.block is first.block))
    ]


def _controls_after(call: Call, waiting: list[Call], panels: Panels) -> Iterator[Control]:
    first = call.first
    asides = passed = 0
    for node in call.last.following():
        if first.concealer and not first.concealer.holds(node):
            return
        if node.concealer is not first.concealer or node.index < passed:
            continue
        if control := control_at(node):
            yield control
            opened = (control.element, control.element.parent)
            passed = max((part.stop for part in opened if part.taken and not part.holds(first)), default=0)
        elif node.is_text:
            if node.landmark is None:
                _mark(node, panels)
            if node.landmark is None and _is_about_call(node, call, waiting):
                node.taken = True
            elif node.landmark is None and not (_is_small_print(node.text) or is_small_figure(node)):
                asides += 1 if _is_aside(node, first) else _MOST_ASIDES
            if isinstance(node.landmark, Call) or asides >= _MOST_ASIDES:
                return


def _is_about_call(text: Node, call: Call, waiting: list[Call]) -> bool:
    """Whether it is the call's name or duration, or is on the line of a ℹ️ and says no more than «Результат»."""
    if text.text.strip() in (other.name for other in (call, *waiting)):
        return True
    if is_figure(text.text) and is_same_line(call.last, text):
        return True
    if not is_page_wording(text.text):
        return False
    later = takewhile(lambda node: node.tag != "br", islice(text.following(text.block.stop), _HEAD_PIECES))
    icons = (found.icon for node in later if (found := control_at(node)) and found.opens == "result")
    return any(is_same_line(text, icon) or (icon.block is text.block and not text.verbatim) for icon in icons)


def _is_aside(text: Node, call: Node) -> bool:
    """A remark such as `0.4 s`, in the call's own entry."""
    top = text.outermost_without(call)
    return (text.block is call.block or top.parent.stop - top.parent.index < 40) and not any(
        party_marked(node) for node in text.lineage() if node.depth >= top.depth
    )
