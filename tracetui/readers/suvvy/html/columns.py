"""A dialogue that is laid out as a table, whose headings say what each column holds."""

from collections.abc import Iterator

from tracetui.readers.suvvy.html.attachments import is_attachment
from tracetui.readers.suvvy.html.tree import CELLS, Node, text_of, walk, words_in
from tracetui.readers.suvvy.html.wording import LABELS, Party

_SENDER_COLUMNS = frozenset({"отправитель", "автор", "роль", "кто", "от кого", "sender", "author", "role", "from"})
_MESSAGE_COLUMNS = frozenset({"сообщение", "текст", "содержимое", "содержание", "message", "text", "content"})
_COUNT_COLUMNS = frozenset({"#", "№", "id", "токены", "токенов", "tokens", "стоимость", "cost", "модель", "model"})


def take_count_columns(table: Node) -> None:
    """Take the row numbers and counts of a dialogue that is laid out as a table."""
    rows = _rows(table)
    top = next(rows, [])
    headings = _headings(top)
    if _SENDER_COLUMNS.isdisjoint(headings) or _MESSAGE_COLUMNS.isdisjoint(headings):
        return
    body = list(rows)
    # A result or an answer may hold a table of letters, but the bot is not among their senders.
    senders = (
        text_of(walk([cell]))
        for row in body
        for heading, cell in zip(headings, row, strict=False)
        if heading in _SENDER_COLUMNS
    )
    if not any(LABELS.get(word) == "agent" for sender in senders for word in words_in(sender)):
        return
    for row in (top, *body):
        if len(row) == len(headings):
            for heading, cell in zip(headings, row, strict=True):
                cell.taken = row is top or heading in _COUNT_COLUMNS


def parties_by_column(table: Node) -> dict[Node, Party]:
    """Whose each cell is, where each party has a column and no row fills two of them."""
    rows = _rows(table)
    parties = [LABELS.get(heading) for heading in _headings(next(rows, []))]
    if "user" not in parties or "agent" not in parties:
        return {}
    found: dict[Node, Party] = {}
    for row in (row for row in rows if len(row) == len(parties)):
        filled = {cell: party for cell, party in zip(row, parties, strict=True) if party and _is_filled(cell)}
        if len(filled) > 1:
            return {}
        found |= filled
    return found


def _is_filled(cell: Node) -> bool:
    return any(node.is_text or is_attachment(node) for node in walk([cell]))


def _headings(top: list[Node]) -> list[str]:
    return [text_of(walk([cell])).lower() for cell in top if cell.tag == "th"]


def _rows(table: Node) -> Iterator[list[Node]]:
    parts = (part for child in table.children() for part in (child, *child.children()))
    return ([cell for cell in row.children() if cell.tag in CELLS] for row in parts if row.tag == "tr")
