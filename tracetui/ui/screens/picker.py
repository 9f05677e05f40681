"""A short list to choose from."""

from collections.abc import Callable, Sequence

from tracetui.ui.drawing.lines import Line
from tracetui.ui.panes.cursor_pane import Choices
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import ExplorerSession


class Picker(Window):
    def __init__(
        self, session: ExplorerSession, title: str, lines: Sequence[Line], on_pick: Callable[[int], object]
    ) -> None:
        super().__init__(session)
        self._on_pick = on_pick
        self._choices = Choices()
        self._choices.heading = Line([(title, "bold")], right=[("Enter chooses", "")])
        self._choices.styles.height = min(len(lines), 15) + 1
        self._choices.show(lines)
        self._choices.on_chosen = self._pick

    @property
    def panes(self) -> list[Choices]:
        return [self._choices]

    async def _pick(self) -> None:
        self.action_close()
        self._on_pick(self._choices.cursor)
