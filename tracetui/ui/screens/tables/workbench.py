"""The table workbench: a query, the settings as switches, and rows and a diagnosis that follow every change."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from textual.containers import Container
from textual.widget import Widget

from tracetui.analysis.finding_causes import is_shared_fault
from tracetui.config.load import load_config
from tracetui.config.save import config_path, save_table_settings
from tracetui.locale import worded
from tracetui.model import Config, TableSettings, ToolCall, printable
from tracetui.model.files import InputError
from tracetui.tables.bench import Bench, QueryTrial, bench_for_call, try_query
from tracetui.tables.proof import Asked, Best, asked_of, best_settings, prove
from tracetui.tables.suvvy_settings import described, switched
from tracetui.ui.detail.database import outline_lines, stage_lines
from tracetui.ui.detail.findings import finding_lines
from tracetui.ui.detail.proof import proof_lines
from tracetui.ui.drawing.code import sql_lines
from tracetui.ui.drawing.lines import BLANK, Line, line, titled
from tracetui.ui.drawing.values import INDENT, section, table_lines
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.column_switches import ColumnSwitches
from tracetui.ui.panes.text_area import text_area
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.session import Session
from tracetui.workspace.rehearsal import Rehearsal

_BEST_SECONDS = 10


@dataclass
class _Evidence:
    """The folder's queries of this table."""

    queries: tuple[Asked, ...]
    best: Best
    left_out: int
    shown_for: TableSettings | None = None


class WorkbenchScreen(Window):
    KEY_GROUPS = ("Workbench", "Window")

    def __init__(self, session: Session, call: ToolCall, opened: OpenDialogue, config: Config, bench: Bench) -> None:
        super().__init__(session)
        self._call, self._calls, self._bench = call, opened.calls_of(call.name), bench
        self._setup, self._format = opened.listed.setup, opened.dialogue.format
        self._config = config
        self._editor = text_area("query", "SELECT * FROM data", bench.sql)
        self._pre_query = text_area("pre-query", worded("ui.none"), bench.settings.pre_query)
        self._switches = ColumnSwitches(bench.settings, self.on_text_area_changed)
        self._outcome = TextPane("outcome")
        self._tables = TextPane("switches")
        # The switches and the pre-query are settings of a lone sheet. A database shows its tables in their place.
        self._is_database = bool(bench.tables)
        self._proof = TextPane("proof", titled(worded("proof.title")))
        self._proof.show_text(worded("proof.counting"), "muted")
        self._trial: QueryTrial | None = None
        self._evidence: _Evidence | None = None
        self._folder_state = self._state_now()

        beside: list[Widget] = [self._tables] if self._is_database else [self._switches, self._proof]
        side = Container(*beside, id="side")
        side.styles.min_width = min(self._switches.wanted_width, self.app.size.width)
        title = [(worded("ui.workbench.query"), "bold"), (f"  {bench.tool}", "call")]
        heading = Line(title, right=[(bench.settings.file.name if bench.settings.file else "", "")])
        self.panes = [self._editor, beside[0], self._outcome]
        self.body = [Caption(heading, "bar"), self._editor, Container(side, self._outcome, id="bench")]
        if not self._is_database:
            hint = ("  " + worded("ui.workbench.runs-first"), "muted")
            self.panes += [self._proof, self._pre_query]
            self.body += [Caption(line((worded("ui.workbench.pre-query"), "bold"), hint), "bar"), self._pre_query]

    def on_mount(self) -> None:
        self._editor.move_cursor(self._editor.document.end)
        self.on_text_area_changed()
        self.keep_up(self._gather)

    def on_text_area_changed(self) -> None:
        """Or a switch, or the table."""
        self._trial = None
        self.keep_up(self._run_trial)
        self.keep_up(self._prove)

    def follow_changes(self) -> None:
        opened = self.session.opened
        if opened and opened.listed.setup is not self._setup:
            self._setup, self._config = opened.listed.setup, opened.listed.setup.config
            self.run_worker(self._rebase(), group="rebase", exclusive=True)
        elif self._folder_state != self._state_now():
            self.keep_up(self._gather)

    def action_best(self) -> None:
        if self._is_database:
            self.session.say(worded("proof.database"))
        else:
            self.session.opening = self.run_worker(self._take_best())
            self.session.hold_keys(lambda: not self.session.is_opening, _BEST_SECONDS)

    async def _take_best(self) -> None:
        if self._evidence is None:
            await self._gather()
        if evidence := self._evidence:
            self._switches.set_to(switched(self._bench.settings, evidence.best.switches))
            self.session.say(worded("proof.best-taken" if evidence.best.switches else "proof.is-best"), "good")

    def action_flip(self) -> None:
        if self.focused is self._switches:
            self._switches.flip()

    def action_repair(self) -> None:
        if self._trial and (repair := self._trial.repair):
            self._editor.replace(printable(repair), (0, 0), self._editor.document.end)
            self.session.say(worded("ui.workbench.repaired"), "good")
        else:
            self.session.say(worded("ui.workbench.no-repair"))

    async def action_save(self) -> None:
        changes = ", ".join(map(str, described(self._switches.changes))) or worded("ui.workbench.unchanged")
        # The file may have been edited this very moment, and what was typed there must not be lost.
        config = self._config
        if (path := config_path(config)).exists():
            config = replace(config, tables=load_config(path)[0].tables)
        await self._load_bench(config)
        save_table_settings(config, self._bench.tool, self._settings())
        self.session.workspace.look_again()
        key = "ui.workbench.saved" if self._bench.platform.has_settings else "workbench.saved"
        self.session.say(worded(key, path=str(path), changes=changes), "good")

    def _settings(self) -> TableSettings:
        if self._is_database:
            return self._bench.settings
        return replace(self._switches.settings, pre_query=self._pre_query.text.strip())

    async def _rebase(self) -> None:
        try:
            await self._load_bench(self._config)
        except InputError as error:
            self._show_error(str(error))
        self.keep_up(self._gather)

    async def _load_bench(self, config: Config) -> None:
        before = self._bench
        self._bench = await self.session.compute(partial(bench_for_call, self._call, config, self._calls, self._format))
        self._switches.rebase(self._bench.settings)
        if self._pre_query.text == printable(before.settings.pre_query) != self._bench.settings.pre_query:
            self._pre_query.text = printable(self._bench.settings.pre_query)
        self.on_text_area_changed()

    def _state_now(self) -> object:
        """False while the folder is being read."""
        snapshot = self.session.snapshot
        return snapshot.progress is None and (snapshot.count, [each.modified_ns for each in snapshot.dialogues[:1]])

    async def _gather(self) -> None:
        bench, config, self._folder_state = self._bench, self._config, self._state_now()
        if self._is_database or not bench.settings.file:
            return
        rehearsal = Rehearsal(self.session.snapshot, config, bench.tool)
        calls = await asyncio.to_thread(rehearsal.calls)
        try:
            sample = await self.session.compute(partial(asked_of, bench.settings.file, calls, config))
            best = await self.session.compute(partial(best_settings, bench.settings, sample.queries))
        except InputError as error:
            self._proof.show_text(str(error), "error")
        else:
            self._evidence = _Evidence(sample.queries, best, sample.left_out + rehearsal.left_out)
            self.keep_up(self._prove)

    async def _prove(self) -> None:
        settings = self._settings()
        if not (evidence := self._evidence) or evidence.shown_for == settings:
            return
        evidence.shown_for = settings
        try:
            proof = await self.session.compute(partial(prove, settings, evidence.queries))
        except InputError as error:
            self._proof.show_text(str(error), "error")
        else:
            count = worded("proof.queries" if self._folder_state else "proof.so-far", count=proof.failed + proof.worked)
            self._proof.set_heading(titled(worded("proof.title"), (count, "muted")))
            self._proof.show(lambda _: proof_lines(proof, evidence.best, evidence.left_out))

    async def _run_trial(self) -> None:
        settings, sql = self._settings(), self._editor.text
        try:
            work = partial(try_query, settings, sql, self._bench.table_name, self._bench.platform, in_detail=True)
            trial = await self.session.compute(work)
        except InputError as error:
            self._show_error(str(error))
            return
        self._trial = trial if (settings, sql) == (self._settings(), self._editor.text) else None
        if self._is_database:
            self._show_tables(trial)
        elif trial.findings and self.focused is not self._switches:
            self._switches.point_at(trial.findings[0].column)
        count = (worded("ui.rows", count=trial.row_count), "good" if trial.row_count else "warning")
        self._outcome.set_heading(titled(worded("ui.result"), count))
        self._outcome.show(partial(_trial_lines, trial, sql))

    def _show_tables(self, trial: QueryTrial) -> None:
        tables = self._bench.tables
        count = (worded("workbench.table-count", count=len(tables)), "muted")
        self._tables.set_heading(titled(worded("workbench.tables"), count))
        self._tables.show(lambda _: outline_lines(tables, trial.tables), keep_place=True)

    def _show_error(self, message: str) -> None:
        self._outcome.set_heading(titled(worded("ui.result")))
        self._outcome.show_text(message, "error")


async def workbench_for(session: Session, call: ToolCall, opened: OpenDialogue, config: Config) -> WorkbenchScreen:
    """Raises `InputError` if the call has no table."""
    session.follows = False
    work = partial(bench_for_call, call, config, opened.calls_of(call.name), opened.dialogue.format)
    return WorkbenchScreen(session, call, opened, config, await session.compute(work))


def _trial_lines(trial: QueryTrial, written: str, _width: int) -> Iterator[Line]:
    about_query = [finding for finding in trial.findings if not is_shared_fault(finding)]
    lines = [*finding_lines(about_query)]
    lines += stage_lines(trial.stages)
    if trial.sql.strip() != written.strip():
        lines += [*section(worded("ui.workbench.as-run")), *sql_lines(trial.sql, INDENT)]
    yield from lines[1:]
    if trial.rows:
        yield from [BLANK] * bool(lines)
        yield from table_lines(trial.columns, trial.rows, 0)
    if trial.row_count > len(trial.rows):
        yield line((worded("ui.workbench.more-rows", count=trial.row_count - len(trial.rows)), "muted"))
    yield from finding_lines(finding for finding in trial.findings if finding not in about_query)
