"""All that can be set up from where the user stands."""

from collections.abc import Callable, Iterator
from functools import partial

from tracetui.config.listing import agent_name
from tracetui.locale import Phrase, phrase, worded
from tracetui.model import ToolCall
from tracetui.rules.calls import argument_missing
from tracetui.ui.drawing.lines import line
from tracetui.ui.screens.picker import offer
from tracetui.ui.screens.setup.checks import mute, name_kind, name_required, review_settings
from tracetui.ui.screens.setup.demands import add_policy, expect_call, wish_case
from tracetui.ui.screens.setup.prompts import choose_prompt, paste_prompt
from tracetui.ui.screens.setup.scene import Scene
from tracetui.ui.screens.setup.tables import browse_table, choose_table
from tracetui.workspace.rehearsal import table_tools


async def set_up(scene: Scene, topic: str = "", first: tuple[str, ...] = ()) -> None:
    """The whole menu with the `first` topics on top, or one topic of it."""
    offers = sorted(_offers(scene), key=lambda each: each[0] not in first)
    options = [(line(str(text)), action) for about, text, action in offers if topic in ("", about)]
    if_none = f"setup.none.{topic.removeprefix('paste-')}" if scene.opened else "setup.none.dialogue"
    await offer(scene.screen, worded("setup.title"), options, worded(if_none))


def _offers(scene: Scene) -> Iterator[tuple[str, Phrase, Callable[[], object]]]:
    """Each one's topic, words and action."""
    if opened := scene.opened:
        queried = table_tools(opened.dialogue)
        for tool in (tool for tool in scene.tools if tool in queried):
            yield "table", phrase("setup.table", tool=tool), partial(choose_table, scene, tool)
        for agent in scene.agents:
            name = agent_name(agent)
            yield "prompt", phrase("setup.prompt", agent=name), partial(choose_prompt, scene, agent)
            yield "paste-prompt", phrase("setup.paste", agent=name), partial(paste_prompt, scene, agent)
        yield "expect", phrase("setup.key.expect"), partial(expect_call, scene)
        yield "wish", phrase("setup.key.wish"), partial(wish_case, scene, opened)
        yield "policy", phrase("setup.key.policy"), partial(add_policy, scene)
        for finding in {(each.rule, each.tool): each for each in scene.findings}.values():
            yield "mute", phrase("setup.mute", title=finding.title), partial(mute, scene, finding)
            node = opened.nodes.by_id.get(finding.step)
            if finding.rule == argument_missing.DOC.name and node and isinstance(call := node.step, ToolCall):
                yield "required", phrase("setup.required", tool=call.name), partial(name_required, scene, call)
        yield "kind", phrase("setup.kind"), partial(name_kind, scene)
    yield "browse", phrase("setup.key.browse"), partial(browse_table, scene)
    yield "list", phrase("setup.key.list"), partial(review_settings, scene)
