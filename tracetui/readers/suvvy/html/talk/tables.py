"""A dialogue that is laid out as a table, whose headings say what each column holds."""

from tracetui.readers.suvvy.html.page.nodes import Element, Node, rows_of, text_of, walk, words_in
from tracetui.readers.suvvy.html.talk.attachments import is_attachment
from tracetui.readers.suvvy.html.wording import LABELS, Party

_SENDER_COLUMNS = frozenset({"отправитель", "автор", "роль", "кто", "от кого", "sender", "author", "role", "from"})
_MESSAGE_COLUMNS = frozenset({"сообщение", "текст", "содержимое", "содержание", "message", "text", "content"})
_COUNT_COLUMNS = frozenset({"#", "№", "id", "токены", "токенов", "tokens", "стоимость", "cost", "модель", "model"})


def remove_count_columns(table: Element) -> None:
    """Remove the headings, row numbers and counts of a log, which has the bot among its senders."""
    top, cells = _cells(table)
    senders = (cell.text for row in cells for heading, cell in row if heading in _SENDER_COLUMNS)
    if _MESSAGE_COLUMNS & top.keys() and any(
        LABELS.get(word) == "agent" for name in senders for word in words_in(name)
    ):
        for cell in (*top.values(), *(cell for row in cells for heading, cell in row if heading in _COUNT_COLUMNS)):
            cell.extract()


def cut_party_headings(table: Element) -> dict[Node, Party]:
    """Whose each cell is, where each party has a column and no row fills two of them."""
    top, cells = _cells(table)
    rows = [{cell: LABELS[heading] for heading, cell in row if heading in LABELS and _is_filled(cell)} for row in cells]
    if not {"user", "agent"} <= set(map(LABELS.get, top)) or any(len(row) > 1 for row in rows):
        return {}
    for cell in top.values():
        cell.extract()
    return {cell: party for row in rows for cell, party in row.items()}


def _is_filled(cell: Node) -> bool:
    return any(node.is_text or is_attachment(node) for node in walk(cell))


def _cells(table: Element) -> tuple[dict[str, Node], list[list[tuple[str, Node]]]]:
    """The headings by their text, and each full row's cells with their headings."""
    top, *rows = rows_of(table) or [[]]
    headings = [text_of(walk(cell)).lower() for cell in top if cell.name == "th"]
    full: list[list[tuple[str, Node]]] = [
        list(zip(headings, row, strict=True)) for row in rows if len(row) == len(headings)
    ]
    return dict(zip(headings, top, strict=False)), full
