"""Saving a dialogue as a case, after a look at what the case will require."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tracetui.locale import phrase, worded
from tracetui.model.files import save_file
from tracetui.regression.casefile.parse import is_case_file
from tracetui.regression.derive.draft import Draft, changes, draft_case
from tracetui.ui.drawing.lines import Line, line, paragraph, titled
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.cursor_pane import Choices
from tracetui.ui.panes.text_box import TextBox
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.session import Session

_DIFF_INKS = {"+": "good", "-": "error", "@": "accent"}


class ChecklistScreen(Window):
    KEY_GROUPS = ("Checklist", "Window")

    def __init__(self, session: Session, opened: OpenDialogue, draft: Draft) -> None:
        super().__init__(session)
        self._folder = opened.listed.setup.config.folder or Path()
        self._draft, self._items = draft, draft.items()
        self._unticked: set[str] = set()
        self._shown_replacement: tuple[Path, str] | None = None
        self._checklist = Choices[str]("checklist", titled(worded("ui.checklist.title")))
        self._checklist.on_chosen = self.action_tick
        self._notes = TextPane("notes", titled(worded("ui.checklist.before")))
        self._file = TextBox(f"cases/{draft.file_name}", "NAME.case.yaml", self.action_save)
        self.panes = [self._checklist, self._file, self._notes]
        folder = ("  " + worded("ui.checklist.folder", folder=str(self._folder.absolute())), "muted")
        hint = (worded("ui.checklist.rename"), "muted")
        save_as = Caption(Line([(worded("ui.checklist.save-as"), "bold"), folder], right=[hint]), "bar")
        self.body = [self._checklist, save_as, self._file, self._notes]
        self._show_checklist()
        self._notes.show(lambda _: self._warning_lines())

    def action_tick(self) -> None:
        if self._items and self.focused is self._checklist:
            self._unticked ^= {self._checklist.choice}
            self._show_checklist()

    def action_save(self) -> None:
        name = self._file.value.strip()
        path = self._folder / (name if is_case_file(Path(name)) else f"{name}.case.yaml")
        if path.name.startswith("."):
            self.session.say(worded("ui.checklist.no-name"), "warning")
            return
        text = self._draft.text(path, self._unticked)
        if path.exists() and self._shown_replacement != (path, text) and (difference := changes(path, text)):
            self._ask_to_replace(path, text, difference)
            return
        save_file(path, text.encode())
        self.action_close()
        self.session.workspace.look_again()
        self.session.say(worded("ui.checklist.saved", path=str(path)), "good")

    def _ask_to_replace(self, path: Path, text: str, difference: str) -> None:
        self._shown_replacement = (path, text)
        self._notes.set_heading(line((worded("ui.checklist.exists", name=path.name), "warning bold")))
        self._notes.show(lambda _: (line((row, _DIFF_INKS.get(row[:1], ""))) for row in difference.split("\n")[2:]))
        self.add_class("replacing")
        self.focus_on(self._notes)
        self.session.say(worded("ui.checklist.replace"), "warning")

    def _show_checklist(self) -> None:
        rows = []
        for item in self._items:
            is_off = any(f"{item.key}.".startswith(f"{key}.") for key in self._unticked)
            box = ("[ ] " if item.key in self._unticked else "[-] ", "muted") if is_off else ("[x] ", "good")
            rows.append((line(box, (item.label, "muted" if is_off else ""), indent=item.depth * 4), item.key))
        self._checklist.show(rows or [(line((worded("ui.checklist.nothing"), "muted")), "")])

    def _warning_lines(self) -> Iterator[Line]:
        for warning in (*self._draft.warnings, *[phrase("draft.slight")] * self._draft.case.expect.is_slight):
            yield from paragraph(f"⚠ {warning}", "warning")
        yield line((worded("ui.checklist.free"), "muted"))


async def checklist_for(session: Session, opened: OpenDialogue) -> ChecklistScreen:
    draft = await session.compute(partial(draft_case, [opened.dialogue], opened.listed.setup.config))
    return ChecklistScreen(session, opened, draft)
