"""A one-line text box."""

from collections.abc import Callable
from inspect import isawaitable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.keys import KEY_NAME_REPLACEMENTS
from textual.widgets import Input

from tracetui.ui.drawing.lines import flat


async def act(action: Callable[[], object]) -> None:
    if isawaitable(result := action()):
        await result


class TextBox(Input):
    """Its text is selected, to be typed over, unless it `is_draft`."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "finish", priority=True)]

    def __init__(
        self,
        text: str,
        placeholder: str,
        on_finish: Callable[[], object],
        *,
        is_draft: bool = False,
        id: str | None = None,
    ) -> None:
        super().__init__(flat(text), placeholder=placeholder, compact=True, select_on_focus=not is_draft, id=id)
        self.cursor_blink = False
        self._on_finish = on_finish

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual cannot tell that its own short names, such as `minus`, are characters, and would run their bindings.
        return key in KEY_NAME_REPLACEMENTS.values() or super().check_consume_key(key, character)

    async def action_finish(self) -> None:
        await act(self._on_finish)
