"""A call's result, without the frame that the page draws around it."""

import re
import textwrap

from tracetui.model import Value
from tracetui.readers.suvvy.html.captions import caption_in
from tracetui.readers.suvvy.html.contents import stored_text
from tracetui.readers.suvvy.html.panels import Panel
from tracetui.readers.suvvy.html.payloads import unpacked
from tracetui.readers.suvvy.html.tree import CELLS, HEADINGS, TEXT, Node, text_of, walk
from tracetui.readers.suvvy.html.wording import RESULT_WORD, REWRITE_NOTICE, is_page_wording
from tracetui.readers.values import decode_value

_FRAME_WORDS = frozenset({"close", "title", "header", "footer", "backdrop", "copy"})
_CLOSE = ("×", "✕", "✖", "закрыть", "close")
_RESULT_START = re.compile(r"\n(?=\s*[\[{<]|\s*\n)|\n(?![ \t]|(?:FROM|WHERE|AND|OR|ORDER|GROUP|HAVING|LIMIT)\b)", re.I)
_LEADING_CAPTION = re.compile(r"\A\s*(?:результат(?: функции)?|result):\s*(?=[\[{<])", re.IGNORECASE)
_LONGEST_ASIDE = 120


def read_result(panel: Panel) -> tuple[Value, str]:
    """The result, and the rewritten query if the panel gives one."""
    value, sql_beside = _content(panel) if panel.nodes else (panel.value, "")
    if not isinstance(value, str):
        return decode_value(value), sql_beside
    text, sql = _without_rewrite(value)
    return decode_value(_LEADING_CAPTION.sub("", text)), sql or sql_beside


def take_frame(roots: list[Node]) -> None:
    """Take a panel's buttons and its title."""
    is_top = True
    for node in walk(roots):
        if node.is_text:
            is_top = False
        elif node.tag == "button" or (node not in roots and _is_frame(node, is_top)):
            node.taken = True


def _is_frame(node: Node, is_top: bool) -> bool:
    words, size = node.class_words, node.stop - node.index
    if "close" in words or (words & _FRAME_WORDS and words & {"modal", "dialog", "popup", "popover"}):
        return size < 20
    if node.tag in ("a", "label", "span") and size == 2 and node.nodes[node.index + 1].text.strip().lower() in _CLOSE:
        return True
    is_way_back = node.attributes.get("href", "").startswith("#")
    return is_top and (is_way_back or (node.tag in HEADINGS and bool(RESULT_WORD.search(text_of(walk([node]))))))


def _content(panel: Panel) -> tuple[Value, str]:
    """What the panel holds, and the rewritten query if that stands outside the result's box."""
    take_frame(panel.nodes)
    nodes = [node for node in walk(panel.nodes) if node.tag != "button"]
    if stored := next(filter(None, (stored_text(node) for node in nodes if node.tag != "textarea")), ""):
        return unpacked(stored, panel.page), ""
    leaves = [node for node in nodes if node.tag == TEXT]
    boxes = [node for node in nodes if node.tag in ("pre", "textarea", "table")]
    if _are_lines(boxes, leaves):
        return "\n".join("".join(node.text for node in walk([box])) for box in boxes).strip(), ""
    if boxes:
        box = next((box for box in reversed(boxes) if not REWRITE_NOTICE.match(text_of(walk([box]))[:80])), boxes[-1])
        aside, sql = _without_rewrite(text_of(leaf for leaf in leaves if not box.holds(leaf)))
        is_all = (len(aside) < _LONGEST_ASIDE and not sql) or _is_titled_result(box, leaves)
        if is_all and (box.tag != "table" or (rows := _rows(box))):
            return rows if box.tag == "table" else _verbatim(list(walk([box]))), sql
    return _verbatim(_without_captions(leaves)), ""


def _are_lines(boxes: list[Node], leaves: list[Node]) -> bool:
    """A code viewer may give each line a box of its own."""
    kinds = {(box.tag, box.parent, box.class_words) for box in boxes}
    if len(boxes) < 2 or len(kinds) > 1 or boxes[0].tag != "pre":
        return False
    rest = [leaf for leaf in leaves if leaf.is_text and not leaf.verbatim]
    return not any(boxes[0].index < leaf.index < boxes[-1].index or REWRITE_NOTICE.match(leaf.text) for leaf in rest)


def _is_titled_result(box: Node, leaves: list[Node]) -> bool:
    """Whether the panel ends with «Результат» and this box, after other parts such as the arguments."""
    outside = [leaf for leaf in leaves if leaf.is_text and not box.holds(leaf)]
    title = outside[-1]
    return title.index < box.index and is_page_wording(title.text) and RESULT_WORD.search(title.text) is not None


def _without_captions(leaves: list[Node]) -> list[Node]:
    texts = [leaf for leaf in leaves if leaf.is_text]
    if len(texts) > 1:
        first, last = texts[0], texts[-1]
        if first.parent is not texts[1].parent and is_page_wording(first.text):
            leaves.remove(first)
        if last.parent.tag == "time" and caption_in(last.text):
            leaves.remove(last)
    return leaves


def _verbatim(nodes: list[Node]) -> str:
    if any(node.verbatim for node in nodes if node.is_text):
        return text_of(nodes)
    first, _, rest = text_of(nodes).partition("\n")
    indented = next((node.text[:1].isspace() for node in nodes if node.is_text), False)
    return f"{first}\n{textwrap.dedent(rest) if indented else rest}".strip()


def _rows(table: Node) -> list[dict[str, str]]:
    """A table with a row of headings, as records."""
    rows = [[cell for cell in row.children() if cell.tag in CELLS] for row in walk([table]) if row.tag == "tr"]
    if not rows or any(cell.tag != "th" for cell in rows[0]):
        return []
    names, *records = [[text_of(walk([cell])) for cell in row] for row in rows]
    return [dict(zip(names, record, strict=False)) for record in records]


def _without_rewrite(text: str) -> tuple[str, str]:
    notice = REWRITE_NOTICE.search(text, 0, 300) or REWRITE_NOTICE.search(text, max(0, len(text) - 2000))
    if notice is None or text[: notice.start()].rstrip(" ")[-1:] not in ("", "\n"):
        return text, ""
    sql, *rest = _RESULT_START.split(text[notice.end() :].lstrip(), maxsplit=1)
    return (text[: notice.start()] + "".join(rest)).strip(), sql.strip()
