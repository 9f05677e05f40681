"""A list to choose from, and the command palette."""

from collections.abc import Callable, Sequence
from functools import partial

from tracetui.locale import worded
from tracetui.ui.drawing.lines import Line, line, titled
from tracetui.ui.panes.cursor_pane import Choices
from tracetui.ui.panes.text_box import TextBox, act
from tracetui.ui.screens.base import BaseScreen, Window
from tracetui.ui.state.session import Session

Option = tuple[Line, Callable[[], object]]


class Picker(Window):
    def __init__(self, session: Session, title: str, options: Sequence[Option], cursor: int = 0) -> None:
        super().__init__(session)
        self._options = options
        self._choices = Choices[Callable[[], object]](heading=titled(title, (worded("ui.picker.hint"), "")))
        self._choices.styles.height = max(2, min(len(options) + 1, 16, self.app.size.height - 5))
        self._choices.show(options)
        self._choices.cursor = cursor
        self._choices.on_chosen = self._pick
        self.panes = [self._choices]

    async def _pick(self) -> None:
        if self._choices.items and self.is_active:
            await self.carry_out(self._choices.choice)

    async def carry_out(self, action: Callable[[], object]) -> None:
        self.action_close()
        await act(action)


async def choose(screen: BaseScreen, title: str, options: Sequence[Option], cursor: int = 0) -> None:
    await screen.app.push_screen(Picker(screen.session, title, options, cursor))


async def offer(screen: BaseScreen, title: str, options: Sequence[Option], if_none: str) -> None:
    """A lone option is taken without asking."""
    if len(options) > 1:
        await choose(screen, title, options)
    elif options:
        await act(options[0][1])
    else:
        screen.session.say(if_none)


class PaletteScreen(Picker):
    """Textual's own passes keys through several queues, so those that arrive together act out of order, or twice."""

    KEY_GROUPS = ("Palette", "Window")

    def __init__(self, session: Session, options: Sequence[Option], title: str = "", placeholder: str = "") -> None:
        super().__init__(session, title or worded("ui.palette.title"), options)
        self._box = TextBox("", placeholder or worded("ui.palette.placeholder"), self._pick)
        self.panes.insert(0, self._box)

    def matching(self, typed: str) -> list[Option]:
        words = typed.casefold().split()
        return [each for each in self._options if all(word in each[0].parts[0][0].casefold() for word in words)]

    def on_input_changed(self) -> None:
        found = self.matching(self._box.value)
        if [text for text, _ in found] != [text for text, _ in self._choices.items]:
            self._choices.cursor = 0
        self._choices.show(found)

    def action_move(self, lines: int) -> None:
        self.on_input_changed()  # this key may have overtaken the box's message about the last letter
        self._choices.action_move(lines)

    async def _pick(self) -> None:
        self.on_input_changed()
        await super()._pick()


class NamePicker(PaletteScreen):
    """A name from the list, or one that the user types."""

    def __init__(self, session: Session, title: str, options: Sequence[Option], take: Callable[[str], object]) -> None:
        super().__init__(session, options, title, worded("setup.name.placeholder"))
        self._take = take

    def matching(self, typed: str) -> list[Option]:
        found, name = super().matching(typed), typed.strip()
        exact = [each for each in found if each[0].parts[0][0] == name]
        own = (line(name, ("  " + worded("setup.name.typed"), "muted")), partial(self._take, name))
        return [*exact, *(each for each in found if each not in exact), *([own] if name and not exact else [])]
