"""The elements that are one party's by their markup alone."""

from tracetui.readers.suvvy.html.captions import party_marked
from tracetui.readers.suvvy.html.columns import parties_by_column
from tracetui.readers.suvvy.html.tree import TEXT, Node, texts_in
from tracetui.readers.suvvy.html.wording import Party


def marks_in(nodes: list[Node]) -> dict[Node, Party]:
    """The elements that are one party's, in order."""
    marks: dict[Node, Party] = {}
    by_column: dict[Node, Party] = {}
    for node in nodes:
        if node.tag == "table":
            by_column |= parties_by_column(node)
        if node.tag != TEXT and node.depth > 1 and (party := by_column.get(node) or party_marked(node)):
            marks[node] = party
    return marks


def whole_entries(marks: dict[Node, Party]) -> set[Node]:
    """Marked elements that follow one another with little between them: `sender-bot` is then a message, not a name."""
    lists: dict[Node, list[Node]] = {}
    for node in marks:
        lists.setdefault(node.parent, []).append(node)
    found: set[Node] = set()
    for parent, marked in lists.items():
        if len({marks[node] for node in marked} - {"platform"}) > 1:
            others = (child for child in parent.children() if child not in marks and not child.taken)
            firsts = (next(texts_in(child), None) for child in others)
            if sum(1 for text in firsts if text and not text.landmark) <= len(marked) / 2:
                found.update(marked)
    return found
