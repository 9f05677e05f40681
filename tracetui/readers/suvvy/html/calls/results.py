"""A call's result, without the frame that the page draws around it."""

import re
import textwrap

from tracetui.model import Value
from tracetui.readers.suvvy.html.calls.panels import Panel
from tracetui.readers.suvvy.html.calls.payloads import stored_text, unpacked
from tracetui.readers.suvvy.html.captions import caption_in
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.nodes import HEADINGS, Element, Node, children_of, rows_of, text_of, walk
from tracetui.readers.suvvy.html.wording import RESULT_WORD, REWRITE_NOTICE, is_page_wording, rewritten_sql
from tracetui.readers.values import decode_value

_FRAME_WORDS = frozenset({"close", "title", "header", "footer", "backdrop", "copy"})
_CLOSE = ("×", "✕", "✖", "закрыть", "close")
_RESULT_START = re.compile(r"\n(?=\s*[\[{<]|\s*\n)|\n(?![ \t]|(?:FROM|WHERE|AND|OR|ORDER|GROUP|HAVING|LIMIT)\b)", re.I)
_LEADING_CAPTION = re.compile(r"\A\s*(?:результат(?: функции)?|result):\s*(?=[\[{<])", re.IGNORECASE)
_LONGEST_ASIDE = 120


def read_result(panel: Panel) -> tuple[Value, str]:
    """The result, and the rewritten query if the panel gives one."""
    value, sql_beside = _content(panel.box, panel.page) if panel.box else (panel.value, "")
    if not isinstance(value, str):
        return decode_value(value), sql_beside
    text, sql = _without_rewrite(value)
    return decode_value(_LEADING_CAPTION.sub("", text)), sql or sql_beside


def remove_frame(box: Element) -> None:
    """Remove a panel's buttons and its title."""
    first, *others = children_of(box) or [box]
    has_title = bool(others) and first.name in (*HEADINGS, "dt") and "id" in first.attrs
    top, frame = box.stop, [first] if has_title else []
    for node in walk(box):
        if frame and frame[-1].holds(node):
            continue
        if node.is_text:
            top = min(top, node.place)
        elif node.name == "button" or (
            node.name and node is not box and (others or node is not first) and _is_frame(node, top)
        ):
            frame.append(node)
    for node in frame:
        node.extract()


def _is_frame(node: Node, first_text: int) -> bool:
    words, is_small = node.class_words, node.stop - node.place < 30
    if "close" in words or (words & _FRAME_WORDS and words & {"modal", "dialog", "popup", "popover"}):
        return is_small
    if node.name in ("a", "label", "span") and is_small and node.text.strip().lower() in _CLOSE:
        return True
    is_title = node.name in HEADINGS and RESULT_WORD.search(node.text)
    return node.place < first_text and bool(is_title or node.attrs.get("href", "").startswith("#"))


def _content(panel: Element, page: Page) -> tuple[Value, str]:
    """What the panel holds, and the rewritten query if that stands outside the result's box."""
    remove_frame(panel)
    nodes = list(walk(panel))
    if stored := next(filter(None, (stored_text(node) for node in nodes if node.name != "textarea")), ""):
        return unpacked(stored, page), ""
    texts = [node for node in nodes if node.is_text]
    boxes = [node for node in nodes if isinstance(node, Element) and node.name in ("pre", "textarea", "table")]
    if _are_lines(boxes, texts):
        return "\n".join(box.text for box in boxes).strip(), ""
    if boxes:
        box = next((box for box in reversed(boxes) if not REWRITE_NOTICE.match(text_of(walk(box))[:80])), boxes[-1])
        aside, sql = _without_rewrite(text_of(node for node in nodes if not box.holds(node)))
        # A panel may end with «Результат» and its box, after other parts such as the arguments.
        title = next((text for text in reversed(texts) if not box.holds(text)), box)
        is_titled = title.place < box.place and is_page_wording(title.shown) and RESULT_WORD.search(title.shown)
        if (is_titled or (len(aside) < _LONGEST_ASIDE and not sql)) and (box.name != "table" or (rows := _rows(box))):
            return rows if box.name == "table" else _verbatim(list(walk(box))), sql
    if len(texts) > 1 and texts[0].home is not texts[1].home and is_page_wording(texts[0].shown):
        nodes.remove(texts[0])
    if len(texts) > 1 and texts[-1].home.name == "time" and caption_in(texts[-1].shown):
        nodes.remove(texts[-1])
    return _verbatim(nodes), ""


def _are_lines(boxes: list[Element], texts: list[Node]) -> bool:
    """A code viewer may give each line a box of its own."""
    if len(boxes) < 2 or boxes[0].name != "pre" or len({(box.name, box.home, box.class_words) for box in boxes}) > 1:
        return False
    rest = (text for text in texts if not text.verbatim)
    return not any(boxes[0].place < text.place < boxes[-1].place or REWRITE_NOTICE.match(text.shown) for text in rest)


def _verbatim(nodes: list[Node]) -> str:
    texts = [node for node in nodes if node.is_text]
    first, _, rest = text_of(nodes).partition("\n")
    is_indented = texts and texts[0].shown[0].isspace() and not any(text.verbatim for text in texts)
    return f"{first}\n{textwrap.dedent(rest) if is_indented else rest}".strip()


def _rows(table: Element) -> list[dict[str, str]]:
    """A table with a row of headings, as records."""
    rows = rows_of(table)
    if not rows or any(cell.name != "th" for cell in rows[0]):
        return []
    names, *records = [[text_of(walk(cell)) for cell in row] for row in rows]
    return [dict(zip(names, record, strict=False)) for record in records]


def _without_rewrite(text: str) -> tuple[str, str]:
    notice = REWRITE_NOTICE.search(text, 0, 300) or REWRITE_NOTICE.search(text, max(0, len(text) - 2000))
    if notice is None or text[: notice.start()].rstrip(" ")[-1:] not in ("", "\n"):
        return text, ""
    sql, *rest = _RESULT_START.split(text[notice.end() :].lstrip(), maxsplit=1)
    return (text[: notice.start()] + "".join(rest)).strip(), rewritten_sql(sql)
