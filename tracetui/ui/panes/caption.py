"""One line of text that takes no focus."""

from textual.strip import Strip
from textual.widget import Widget

from tracetui.ui.drawing.inks import inks_of
from tracetui.ui.drawing.lines import BLANK, Line


class Caption(Widget):
    ALLOW_SELECT = False

    def __init__(self, text: Line = BLANK, ground: str = "") -> None:
        super().__init__()
        self._text, self._ground = text, ground

    def show(self, text: Line) -> None:
        self._text = text
        self.refresh()

    def render_line(self, y: int) -> Strip:
        text = self._text._replace(indent=1, right=[*self._text.right, (" ", "")])
        return inks_of(self.app).paint(text, self.size.width, self._ground)
