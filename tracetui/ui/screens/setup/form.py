"""A few lines to fill in, above a preview that follows every key."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from tracetui.locale import worded
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import Line, line, paragraph, titled, with_keys
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.text_box import TextBox
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.state.session import Session


class Field(NamedTuple):
    label: str
    text: str = ""
    placeholder: str = ""


class FormScreen(Window):
    """`preview` and `save` get the fields' texts, and may raise InputError. `preview` runs off the screen's thread."""

    KEY_GROUPS = ("Form", "Window")

    def __init__(
        self,
        session: Session,
        title: str,
        fields: Sequence[Field],
        preview: Callable[..., Iterable[Line]],
        save: Callable[..., object],
    ) -> None:
        super().__init__(session)
        self._preview, self._save = preview, save
        self._boxes = [TextBox(field.text, field.placeholder, self._go_on, is_draft=True) for field in fields]
        self._effect = TextPane("effect", titled(worded("setup.effect"), *with_keys(worded("setup.form.hint"))))
        self.panes = [*self._boxes, self._effect]
        labels = (Caption(line((field.label, "muted"))) for field in fields)
        self.body = [Caption(titled(title), "bar"), *chain(*zip(labels, self._boxes, strict=True)), self._effect]

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.keep_up(self._show_effect)

    def action_save(self) -> None:
        if self.is_active:
            self._save(*self._texts)
            self.action_close()

    @property
    def _texts(self) -> list[str]:
        return [box.value.strip() for box in self._boxes]

    def _go_on(self) -> None:
        if self.focused is self._boxes[-1]:
            self.action_save()
        else:
            self.action_next_pane(1)

    async def _show_effect(self) -> None:
        texts = self._texts
        try:
            lines = await asyncio.to_thread(lambda: list(self._preview(*texts)))
        except InputError as error:
            lines = list(paragraph(str(error), "warning"))
        self._effect.show(lambda _: lines)
