"""A table by itself: its rows, its health, and what customers' words find in it as the switches are flipped."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from textual.containers import Container
from textual.widget import Widget

from tracetui.config.load import load_config
from tracetui.config.save import config_path, save_table_settings
from tracetui.locale import worded
from tracetui.model import Config, TableSettings
from tracetui.model.files import InputError
from tracetui.tables.browsing import MOST_WORDS, Hit, Sheet, owner_of, sheet_of, sheets_in, try_words
from tracetui.tables.proof import Best, best_settings
from tracetui.tables.suvvy_settings import described, switched
from tracetui.ui.detail.findings import finding_lines
from tracetui.ui.detail.proof import best_lines
from tracetui.ui.drawing.lines import Line, line, paragraph, titled
from tracetui.ui.drawing.values import INDENT, table_lines
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.column_switches import ColumnSwitches
from tracetui.ui.panes.text_area import text_area
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.screens.picker import NamePicker, choose
from tracetui.ui.state.session import Session
from tracetui.workspace.rehearsal import Rehearsal
from tracetui.workspace.scan import stamp_of

_WATCH_SECONDS = 1


class TableScreen(Window):
    KEY_GROUPS = ("Table", "Window")

    def __init__(self, session: Session, file: Path, config: Config) -> None:
        super().__init__(session)
        self._file, self._config = file, config
        self._tool, self._saved = "", TableSettings(file=file)
        self._chosen: str | None = None
        """The sheet, once the user has chosen one."""
        self._names: Sequence[str] = ()
        self._sheet: Sheet | None = None
        self._best: Best | None = None
        self._stamp = stamp_of(file)
        self._rows = TextPane("rows", titled(file.name))
        self._rows.show_text(worded("ui.reading"), "muted")
        self._health = TextPane("health", titled(worded("table.health")))
        self._found = TextPane("found", titled(worded("table.found")))
        self._words = text_area("words", worded("table.words.placeholder"))
        self._switches = ColumnSwitches(self._saved, self.on_text_area_changed)
        self.panes = [self._rows, self._health, self._words, self._switches, self._found]
        title = Caption(titled(worded("table.words")), "bar")
        asking = Container(title, self._words, self._switches, id="asking")
        asking.styles.min_width = min(self._switches.wanted_width, self.app.size.width)
        self.body = [Container(self._rows, self._health, id="look"), Container(asking, self._found, id="trying")]

    def on_mount(self) -> None:
        self.keep_up(self._load)
        self.set_interval(_WATCH_SECONDS, self._watch)

    def focus_on(self, pane: Widget) -> None:
        # A narrow screen has room for the rows or for the words.
        self.set_class(pane not in (self._rows, self._health), "trying")
        super().focus_on(pane)

    def on_text_area_changed(self) -> None:
        self.keep_up(self._try_words)

    def action_words(self) -> None:
        if self._words in self.panes:
            self.focus_on(self._words)
        else:
            self.session.say(worded("table.words.database"))

    def action_close(self) -> None:
        if self.has_class("trying"):
            self.focus_on(self._rows)
        else:
            super().action_close()

    def action_flip(self) -> None:
        if self.focused is self._switches:
            self._switches.flip()
        elif isinstance(self.focused, TextPane):
            self.focused.action_page(1)

    def action_best(self) -> None:
        if self._best and self._best.switches:
            self._switches.set_to(switched(self._switches.settings, self._best.switches))
        elif self._try_words in self._is_due:
            self.session.say(worded("proof.counting"))
        else:
            self.session.say(worded("proof.is-best" if self._words.text.strip() else "table.words.placeholder"))

    async def action_sheet(self) -> None:
        def show(name: str) -> None:
            self._chosen = name
            self.keep_up(self._load)

        if len(self._names) > 1:
            options = [(line(name), partial(show, name)) for name in self._names]
            await choose(self, worded("setup.table.which-sheet", file=self._file.name), options)
        else:
            self.session.say(worded("table.one-sheet"))

    def action_save(self) -> None:
        async def ask_tool() -> NamePicker:
            tools = await asyncio.to_thread(Rehearsal(self.session.snapshot, self._config).table_tools)
            options = [(line((tool, "call")), partial(self._save_for, tool)) for tool in tools]
            return NamePicker(self.session, worded("table.which-tool"), options, self._save_for)

        if self._sheet and self._tool:
            self._save_for(self._tool)
        elif self._sheet:
            self.open_window(ask_tool())

    def _save_for(self, tool: str) -> None:
        changes, path = self._switches.changes, config_path(self._config)
        # The file may have been edited since, and what was typed there must not be lost.
        known = load_config(path)[0].tables.get(tool) if path.exists() else None
        settings = replace(known or TableSettings(), file=self._file, sheet=self._switches.settings.sheet)
        settings = switched(settings, changes)
        save_table_settings(self._config, tool, settings)
        self._tool, self._saved = tool, settings
        self.session.workspace.look_again()
        key = "ui.workbench.saved" if changes else "workbench.saved"
        self.session.say(worded(key, path=str(path), changes=described(changes)), "good")
        self.keep_up(self._load)

    def _watch(self) -> None:
        if (stamp := stamp_of(self._file)) != self._stamp:
            self._stamp = stamp
            self.keep_up(self._load)

    async def _load(self) -> None:
        compute = self.session.compute
        try:
            if not self._tool:
                self._tool, self._saved = await compute(partial(owner_of, self._file, self._config))
            self._names = await compute(partial(sheets_in, self._file))
            is_sheet = self._chosen in self._names
            settings = replace(self._saved, sheet=self._chosen) if is_sheet else self._saved
            if is_sheet and self._saved.sheet != self._chosen != self._names[0]:
                settings = TableSettings(file=self._file, sheet=self._chosen)  # the saved ones are another sheet's
            sheet = self._sheet = await compute(partial(sheet_of, settings, self._chosen or ""))
        except InputError as error:
            self._sheet = None
            self._rows.show_text(str(error), "error")
            self._health.show(lambda _: ())
            return
        self._names = sheet.names if sheet.is_database else self._names
        if sheet.is_database:
            self.panes = [self._rows, self._health]
            self.focus_on(self._rows)
        self.set_class(sheet.is_database, "database")
        where = [sheet.name * (len(self._names) > 1), self._tool]
        about = (worded("ui.rows", count=sheet.row_count), "")
        title = [(self._file.name, "bold"), *((f" · {each}", "muted") for each in where if each)]
        self._rows.set_heading(Line(title, right=[about]))
        self._rows.show(lambda _: _row_lines(sheet), keep_place=True)
        count = (worded("table.remarks", count=len(sheet.health)), "warning") if sheet.health else ("", "")
        self._health.set_heading(titled(worded("table.health"), count))
        self._health.show(lambda _: list(finding_lines(sheet.health))[1:] or [_healthy(sheet)])
        self._switches.rebase(sheet.settings)
        self.keep_up(self._try_words)

    async def _try_words(self) -> None:
        if not self._sheet or self._sheet.is_database:
            return
        words = list(dict.fromkeys(filter(None, map(str.strip, re.split("[\r\n\t]", self._words.text)))))
        settings, self._best = self._switches.settings, None
        try:
            hits = await self.session.compute(partial(try_words, settings, words[:MOST_WORDS])) if words else []
            self._show_hits(hits, len(words))
            if not all(hit.row_count for hit in hits) and settings is self._switches.settings:
                self._best = await self.session.compute(partial(best_settings, settings, [hit.asked for hit in hits]))
                self._show_hits(hits, len(words))
        except InputError as error:
            self._found.show_text(str(error), "error")

    def _show_hits(self, hits: Sequence[Hit], typed: int) -> None:
        found = sum(hit.row_count > 0 for hit in hits)
        count = (worded("table.found.count", found=found, count=len(hits)), "good" if found == len(hits) else "warning")
        self._found.set_heading(Line([(worded("table.found"), "bold")], right=[count] if hits else []))
        self._found.show(lambda _: _hit_lines(hits, self._best, typed - len(hits)), keep_place=True)


def _healthy(sheet: Sheet) -> Line:
    return line((worded("table.unchecked"), "muted")) if sheet.is_database else line((worded("table.healthy"), "good"))


def _row_lines(sheet: Sheet) -> Iterator[Line]:
    yield from table_lines(sheet.columns, sheet.rows, 0)
    if more := sheet.row_count - len(sheet.rows):
        yield line((worded("ui.workbench.more-rows", count=more), "muted"))


def _hit_lines(hits: Sequence[Hit], best: Best | None, left_out: int) -> Iterator[Line]:
    if not hits:
        yield line((worded("table.found.none"), "muted"))
    if best and best.switches:
        yield from best_lines(worded("table.found.gain", count=best.proof.count("fixed")), best)
    if left_out:
        yield line((worded("table.found.left-out", count=left_out, limit=MOST_WORDS), "warning"))
    for hit in hits:
        if hit.row_count:
            rows = (f"  {hit.column}, {worded('ui.rows', count=hit.row_count)}", "muted")
            found = [("✔ ", "good"), (hit.word, "bold"), (" → " + "; ".join(hit.cells), "")]
            yield Line(found, right=[rows], rigid=True)
        else:
            yield line(("✖ ", "error"), (hit.word, "bold"), (f"  {hit.cause.title}" if hit.cause else "", "error"))
            yield from paragraph(str(hit.cause.message), "muted", INDENT) if hit.cause else ()
