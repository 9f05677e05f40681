"""Correcting tracetui's own checks, and taking any setting back."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from tracetui.analysis.arguments import is_blank
from tracetui.config.listing import Entry, entries_in
from tracetui.config.save import config_path, put_settings, remove_setting
from tracetui.locale import Phrase, phrase, worded
from tracetui.model import Finding, ToolCall, ToolKind
from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.screens.picker import Option
from tracetui.ui.screens.setup.form import Field, FormScreen
from tracetui.ui.screens.setup.scene import Scene


async def mute(scene: Scene, finding: Finding) -> None:
    def switch_off(*keys: str) -> None:
        path = put_settings(scene.config, (*keys, "rules"), {finding.rule: "off"})
        scene.saved(path, phrase("setup.mute.done", title=finding.title))

    for_tool = (line(worded("setup.mute.for-tool", tool=finding.tool)), partial(switch_off, "tools", finding.tool))
    options = [*[for_tool] * bool(finding.tool), (line(worded("setup.mute.everywhere")), partial(switch_off))]
    await scene.choose(worded("setup.mute", title=finding.title), options)


async def name_required(scene: Scene, call: ToolCall) -> None:
    def names_in(text: str) -> list[str]:
        return text.replace(",", " ").replace(";", " ").split()

    def effect(text: str) -> Phrase:
        names = names_in(text)
        return phrase("saved.required" if names else "saved.none-required", tool=call.name, names=names)

    def preview(text: str) -> Iterator[Line]:
        yield line(str(effect(text)))
        if call.arguments:
            yield line((worded("setup.required.passed", names=list(call.arguments)), "muted"))

    def save(text: str) -> None:
        scene.saved(put_settings(scene.config, ("tools", call.name), {"required": names_in(text)}), effect(text))

    known = scene.config.tools[call.name].required if call.name in scene.config.tools else None
    names = [name for name, value in call.arguments.items() if not is_blank(value)] if known is None else known
    field = Field(worded("setup.required.names"), ", ".join(names))
    await scene.show(FormScreen(scene.session, worded("setup.required", tool=call.name), [field], preview, save))


def name_kind(scene: Scene) -> None:
    def save(tool: str, kind: str) -> None:
        path = put_settings(scene.config, ("tools", tool), {"kind": kind})
        scene.saved(path, phrase(f"saved.kind.{kind}", tool=tool))

    async def ask(tool: str) -> None:
        options = [(line(worded(f"saved.kind.{k}", tool=tool)), partial(save, tool, k)) for k in get_args(ToolKind)]
        await scene.choose(worded("setup.kind.title", tool=tool), options)

    scene.choose_tool(worded("setup.kind.which"), ask, scene.rehearsal())


async def review_settings(scene: Scene) -> None:
    async def confirm(entry: Entry) -> None:
        def remove() -> None:
            path = remove_setting(scene.config, entry.keys, entry.value)
            scene.saved(path, phrase("setup.list.removed", setting=entry.text))

        back = partial(review_settings, scene)
        options: list[Option] = [(line(worded("setup.list.remove")), remove), (line(worded("setup.list.keep")), back)]
        await scene.choose(worded("setup.list.confirm"), options)
        scene.session.say(str(entry.text))

    if entries := entries_in(config_path(scene.config)):
        await scene.choose(worded("setup.list.title"), [(line(str(x.text)), partial(confirm, x)) for x in entries])
    else:
        scene.session.say(worded("setup.list.empty"))
