"""Typing a note or tags, for the open dialogue or for the step under the cursor."""

from collections import Counter
from typing import Literal

from textual.suggester import Suggester

from tracetui.locale import numeral, phrase, worded
from tracetui.model import Step
from tracetui.model.outline import headline
from tracetui.model.review import Mark, tags_in
from tracetui.ui.drawing.lines import Line, flat, line, with_keys
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.text_box import TextBox
from tracetui.ui.screens.base import Window
from tracetui.ui.state.reviewing import add_marks
from tracetui.ui.state.session import Session
from tracetui.workspace.index.snapshot import Listed

_TAGS_OFFERED = 12


class _KnownTags(Suggester):
    def __init__(self, tags: list[str]) -> None:
        super().__init__(case_sensitive=True)
        self._tags = tags

    async def get_suggestion(self, value: str) -> str | None:
        start = value.rpartition(",")[2].lstrip(" #").lower()
        return next((value + flat(tag[len(start) :]) for tag in self._tags if start and tag.startswith(start)), None)


class MarkEditor(Window):
    KEY_GROUPS = ("Editor",)

    def __init__(self, session: Session, kind: Literal["tag", "note"], listed: Listed, step: Step | None) -> None:
        super().__init__(session)
        self._kind, self._listed, self._step = kind, listed, step
        self._is_on_step = False
        self._heading = Caption(ground="bar")
        tags = Counter(tag for each in session.snapshot.current for tag in each.summary.review.tags).most_common()
        self._box = TextBox(self._text_before, worded(f"ui.editor.{kind}.placeholder"), self.action_save, is_draft=True)
        self.panes, self.body = [self._box], [self._heading, self._box]
        if kind == "tag" and tags:
            self._box.suggester = _KnownTags([tag for tag, _ in tags])
            used = [f"#{tag} {numeral(count)}" for tag, count in tags[:_TAGS_OFFERED]]
            self.body.append(Caption(line((worded("ui.editor.known", tags="  ".join(used)), "muted"))))

    def on_mount(self) -> None:
        self._show_target()

    def action_switch_target(self) -> None:
        """What was typed goes along; what was there already stays where it is."""
        if self._step:
            before = self._text_before
            self._is_on_step = not self._is_on_step
            typed, now = self._box.value.removeprefix(before).strip(), self._text_before
            self._box.value = f"{now.rstrip()} {typed}".lstrip() if typed else now
            self._show_target()

    async def action_save(self) -> None:
        if not self.is_active:
            return
        self.action_close()
        text, before = self._box.value.strip(), self._before
        if text == self._text_before.strip():
            return
        after = tags_in(text) if self._kind == "tag" else [text.replace("↵", "\n")] * bool(text)
        marks = [Mark(self._kind, each, self._target).undone for each in before if each not in after]
        marks += [Mark(self._kind, each, self._target) for each in after if each not in before]
        await add_marks(self.session, self._listed, marks, phrase("ui.review.saved"))

    @property
    def _target(self) -> str:
        return self._step.id if self._step and self._is_on_step else ""

    @property
    def _before(self) -> list[str]:
        """Of several notes, as from several people, the last is the one to edit."""
        texts = self._listed.summary.review.texts(self._kind, self._target)
        return texts if self._kind == "tag" else texts[-1:]

    @property
    def _text_before(self) -> str:
        return flat("".join(f"{text}, " if self._kind == "tag" else text for text in self._before))

    def _show_target(self) -> None:
        step = self._step if self._is_on_step else None
        title = worded(f"ui.editor.{self._kind}.{'step' if step else 'dialogue'}")
        about = headline(step, 100) if step else self._listed.summary.title
        hint = [("  ", ""), *with_keys(worded("ui.editor.hint"))]
        self._heading.show(Line([(title, "bold"), (f"  {about}", "muted")], right=hint))
        self._box.cursor_position = len(self._box.value)
