"""The folder's dialogues, read again so that a setting can be tried on them before it is saved."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tracetui.analysis.sql_text import runs_query, sql_of
from tracetui.analysis.summary.at_a_glance import topic_of
from tracetui.analysis.summary.cast import cast_of
from tracetui.analysis.turns import user_turns
from tracetui.model import Config, Dialogue, ExpectedCall, Severity, ToolCall, walk
from tracetui.model.policy import Policy
from tracetui.rules.context import Context
from tracetui.rules.missing_calls import asking, skipped_calls
from tracetui.rules.policies.enforcement import Enforcement
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Snapshot

MOST_DIALOGUES = 1000


class Tried(NamedTuple):
    """A dialogue that a setting applies to."""

    text: str
    is_flagged: bool


class Rehearsal:
    """Of the newest dialogues that the config governs; with `tool`, of those that call it. It reads on demand."""

    def __init__(self, snapshot: Snapshot, config: Config, tool: str = "") -> None:
        self._config, self._tool = config, tool
        own = [listed for listed in snapshot.current if listed.setup.config.path == config.path]
        self._called = {use.name for listed in own for use in listed.summary.tools}
        self._listed = [each for each in own if not tool or any(use.name == tool for use in each.summary.tools)]
        self.left_out = max(0, len(self._listed) - MOST_DIALOGUES)

    @cached_property
    def dialogues(self) -> list[Dialogue]:
        return [dialogue for _, dialogue in Loader().load_each(self._listed[:MOST_DIALOGUES])]

    def tools(self) -> list[str]:
        offered = (name for dialogue in self.dialogues for name in cast_of(dialogue).tools)
        return sorted({*self._called, *offered, *self._config.tables, *self._config.tools})

    def table_tools(self) -> list[str]:
        return sorted({tool for dialogue in self.dialogues for tool in table_tools(dialogue)})

    def calls(self) -> list[tuple[str, list[ToolCall]]]:
        """Each dialogue's format, and its calls to the tool."""
        return [(each.format, calls) for each in self.dialogues if (calls := _calls(each, self._tool))]

    def questions_before(self, tool: str) -> list[str]:
        """The messages that the agent did answer with a call to the tool."""
        contexts = (Context(dialogue, self._config) for dialogue in self.dialogues if _calls(dialogue, tool))
        turns = (turn for context in contexts for turn in context.turns if not turn.owner)
        return [turn.asked for turn in turns if any(call.name == tool for call in turn.calls)]

    def expecting(self, want: ExpectedCall) -> Iterator[Tried]:
        config = replace(self._config, expected_calls=(want,))
        for dialogue in self.dialogues:
            if asked := [turn.text for turn in user_turns(dialogue.steps) if asking(want, turn.text)]:
                skipped = next(skipped_calls(Context(dialogue, config)), None)
                yield Tried(skipped.words if skipped else asked[0], skipped is not None)

    def enforcing(self, policy: Policy) -> Iterator[Tried]:
        config = replace(self._config, policies=(policy,))
        for dialogue in self.dialogues:
            enforcement = Enforcement(Context(dialogue, config))
            findings = list(enforcement.findings())
            is_flagged = any(finding.severity is not Severity.NOTE for finding in findings)
            # A note is an attempt that failed, or a doubt: neither shows that the policy was kept.
            if is_flagged or (not findings and any(enforcement.applied.values())):
                yield Tried(topic_of(dialogue), is_flagged)


def table_tools(dialogue: Dialogue) -> list[str]:
    calls = (step for step in walk(dialogue.steps) if isinstance(step, ToolCall))
    return list(dict.fromkeys(call.name for call in calls if sql_of(call) and runs_query(call)))


def _calls(dialogue: Dialogue, tool: str) -> list[ToolCall]:
    return [step for step in walk(dialogue.steps) if isinstance(step, ToolCall) and step.name == tool]
