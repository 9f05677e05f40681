"""What a prompt is checked against: the tools, tables and sub-agents that the folder shows."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from tracetui.analysis.schemas import properties_of
from tracetui.analysis.sql_text import sql_of
from tracetui.analysis.turns import Place
from tracetui.model import Config, Handoff, Step, TableSettings, ToolCall
from tracetui.model.files import InputError
from tracetui.tables.load.source import Source, copies, newest, open_source
from tracetui.tables.load.table import Table
from tracetui.tables.replay.recorded import recorded_of


@dataclass
class Surroundings:
    config: Config
    offered: set[str] = field(default_factory=set)
    """The agent's own tools, where the trace lists them."""
    tools: set[str] = field(default_factory=set)
    """Every tool that any agent had or called."""
    other_names: set[str] = field(default_factory=set)
    """Of arguments, columns in results, and agents: a prompt writes them as it does a tool's."""
    sources: dict[str, str] = field(default_factory=dict)
    """The agent's tables and sub-agents, by tool, each with the sub-agent's name if it is one."""
    queried: set[str] = field(default_factory=set)
    """The words of queries that found rows, among them the columns of tables that are not at hand."""
    _whole_rows: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.tools.update(self.config.tables)

    def take_in(self, place: Place[Step], *, is_own: bool) -> None:
        """`is_own`: the step is the work of the agent whose prompt it is."""
        step = place.step
        if place.step is place.setup.model_call or not self.tools.issuperset(place.setup.tools):
            self.tools.update(place.setup.tools)
            self.other_names.update(name for spec in place.setup.tools.values() for name in properties_of(spec.schema))
        self.offered.update(place.setup.tools if is_own else ())
        if isinstance(step, Handoff):
            self.other_names.update((step.tool, step.target))
        elif isinstance(step, ToolCall):
            self.tools.add(step.name)
            self.other_names.update(step.arguments)
            if sql := sql_of(step):
                recorded = recorded_of(step)
                self.other_names.update(columns := recorded.columns)
                self.queried.update(re.findall(r"\w+", sql) if recorded.has_rows else ())
                self._whole_rows.update(columns if "*" in sql.replace("(*)", "") else ())
            if is_own and (sql or step.has_sub_agent):
                self.sources[step.name] = step.agent or ("" if sql else step.name)

    @property
    def tables(self) -> list[Table]:
        return [table for source in self._opened for _, table in source.sheets]

    @cached_property
    def columns(self) -> list[str]:
        """Empty unless all of some table's columns are known."""
        in_files = (name for source in self._opened for outline in source.outlines for name in outline.columns)
        renamed = (name for table in self.config.tables.values() for name in table.columns if self._opened)
        return list(dict.fromkeys((*in_files, *renamed, *sorted(self._whole_rows))))

    @cached_property
    def _opened(self) -> list[Source]:
        """The config's tables or, if it names none, the newest download of each in the folder."""
        named = {table.file: table.sheet for table in self.config.tables.values() if table.file}
        opened = []
        for file, sheet in (named or dict.fromkeys(map(newest, copies(self.config.table_files)))).items():
            with suppress(InputError):  # the calls that query it report that
                opened.append(open_source(TableSettings(file=file, sheet=sheet), file.stem, is_database=True))
        return opened
