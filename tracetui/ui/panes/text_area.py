"""A box of several lines. The first screen does not import it, since Textual's is slow to load."""

from textual.widgets import TextArea

from tracetui.model import printable


def text_area(id: str, placeholder: str, text: str = "") -> TextArea:
    area = TextArea(printable(text), id=id, compact=True, highlight_cursor_line=False, placeholder=placeholder)
    area.cursor_blink = False
    return area
