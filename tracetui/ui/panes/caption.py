"""A line of text that takes no focus."""

from textual.strip import Strip
from textual.widget import Widget

from tracetui.ui.drawing.inks import inks_of
from tracetui.ui.drawing.lines import BLANK, Line, wrapped


class Caption(Widget):
    ALLOW_SELECT = False

    def __init__(self, text: Line = BLANK, ground: str = "") -> None:
        super().__init__()
        self._rows, self._ground = [text], ground

    def show(self, text: Line, *, wraps: bool = False) -> None:
        self._rows = list(wrapped(text, self.app.size.width - 2)) if wraps else [text]
        self.styles.height = min(3, len(self._rows))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        text = self._rows[y] if y < len(self._rows) else BLANK
        text = text._replace(indent=1, right=[*text.right, (" ", "")])
        return inks_of(self.app).paint(text, self.size.width, self._ground)
