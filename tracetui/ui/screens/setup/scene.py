"""What the user was looking at when they asked to set something up, and the steps that every setting shares."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tracetui.analysis.turns import Turns, user_turns
from tracetui.config.save import config_path
from tracetui.locale import Phrase, phrase, sentences, worded
from tracetui.model import Config, Finding, ToolCall
from tracetui.text.requests import is_small_talk, is_yes
from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.screens.base import BaseScreen
from tracetui.ui.screens.picker import NamePicker, Option, choose
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.session import Session
from tracetui.ui.state.step_nodes import StepNode
from tracetui.workspace.rehearsal import MOST_DIALOGUES, Rehearsal, Tried

_RELOAD_SECONDS = 3


@dataclass(frozen=True)
class Scene:
    screen: BaseScreen
    session: Session
    config: Config
    opened: OpenDialogue | None = None
    node: StepNode | None = None

    @property
    def folder(self) -> Path:
        return self.config.folder or config_path(self.config).parent

    @property
    def findings(self) -> list[Finding]:
        """Those at the cursor, or else all of the dialogue's. A case's differences are not among them."""
        every = self.opened.listed.summary.findings if self.opened else ()
        near = [*self.node.findings, *self.node.inner_findings] if self.node else []
        return [finding for finding in near if finding in every] or list(every)

    @property
    def tools(self) -> list[str]:
        """Those that the user most likely means, the likeliest first."""
        if not self.opened:
            return []
        own = [self.node.step.name] if self.node and isinstance(self.node.step, ToolCall) else []
        names = [*own, *(each.tool for each in self.findings), *(use.name for use in self.opened.listed.summary.tools)]
        return list(dict.fromkeys(filter(None, names)))

    @property
    def question(self) -> str:
        """The customer's request at the cursor, or else the nearest. A greeting or a yes is no request."""
        if not self.opened:
            return ""
        order = {node.step.id: node.index for node in self.opened.nodes.all}
        here = order.get(self.node.step.id, 0) if self.node else 0
        said = [(order.get(each.id, 0), each.text) for each in user_turns(self.opened.dialogue.steps) if each.text]
        requests = [(at, text) for at, text in said if not is_small_talk(text) and ("?" in text or not is_yes(text))]
        asked = requests or said
        return next((text for at, text in reversed(asked) if at <= here), asked[0][1] if asked else "")

    @property
    def agents(self) -> list[str]:
        """Those whose prompt the export does not hold, the one at the cursor first."""
        if not self.opened:
            return []
        places = Turns(self.opened.dialogue, self.config).places
        recorded = {place.setup.agent for place in places.values() if place.setup.prompt and place.setup.prompt.step}
        here = [places[self.node.step.id]] if self.node and self.node.step.id in places else []
        names = dict.fromkeys(place.setup.agent for place in (*here, *places.values()))
        return [name for name in names if name not in recorded]

    def rehearsal(self) -> Rehearsal:
        return Rehearsal(self.session.snapshot, self.config)

    async def show(self, window: BaseScreen) -> None:
        await self.screen.app.push_screen(window)

    async def choose(self, title: str, options: Sequence[Option]) -> None:
        await choose(self.screen, title, options)

    def choose_tool(
        self, title: str, then: Callable[[str], object], rehearsal: Rehearsal, others: Sequence[Option] = ()
    ) -> None:
        async def picker() -> NamePicker:
            names = list(dict.fromkeys([*self.tools, *await asyncio.to_thread(rehearsal.tools)]))
            options: list[Option] = [*((line((name, "call")), partial(then, name)) for name in names), *others]
            return NamePicker(self.session, title, options, then)

        self.screen.open_window(picker())

    def saved(self, path: Path, done: Phrase) -> None:
        session = self.session
        session.workspace.look_again()
        session.say(str(sentences(done, phrase("setup.saved", file=path.name))), "good")
        # The next key must find the setting in force.
        if before := session.opened:
            session.hold_keys(lambda: session.opened is not before, _RELOAD_SECONDS)


def tried_lines(tried: Sequence[Tried], rehearsal: Rehearsal, kind: str) -> Iterator[Line]:
    """What a setting would say of the folder."""
    flagged = sum(each.is_flagged for each in tried)
    key = f"setup.{kind}.tried" if tried else f"setup.{kind}.untried"
    yield line((worded(key, count=len(tried), flagged=flagged), "bold" if tried else "warning"))
    if rehearsal.left_out:
        yield line((worded("setup.newest-only", count=MOST_DIALOGUES), "muted"))
    for each in sorted(tried, key=lambda each: not each.is_flagged):
        yield Line([("✖ ", "error") if each.is_flagged else ("✔ ", "good"), (each.text[:300], "")], rigid=True)
