"""Correcting tracetui's own checks, and taking any setting back."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from tracetui.analysis.arguments import is_blank
from tracetui.config.listing import Entry, entries_in
from tracetui.config.save import config_path, put_settings, remove_setting
from tracetui.locale import Phrase, phrase, worded
from tracetui.model import Finding, ToolCall, ToolKind
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import Line, line
from tracetui.ui.screens.picker import Option
from tracetui.ui.screens.setup.form import Field, FormScreen
from tracetui.ui.screens.setup.scene import Scene


async def mute(scene: Scene, finding: Finding) -> None:
    def option(text: str, *keys: str) -> Option:
        write = partial(put_settings, scene.config, (*keys, "rules"), {finding.rule: "off"})
        return line(text), partial(scene.save_or_say, write, phrase("setup.mute.done", title=finding.title))

    own = [option(worded("setup.mute.for-tool", tool=finding.tool), "tools", finding.tool)] if finding.tool else []
    await scene.choose(worded("setup.mute", title=finding.title), [*own, option(worded("setup.mute.everywhere"))])


async def name_required(scene: Scene, call: ToolCall) -> None:
    def names_in(text: str) -> list[str]:
        return text.replace(",", " ").replace(";", " ").split()

    def effect(text: str) -> Phrase:
        return phrase(
            "saved.required" if names_in(text) else "saved.none-required", tool=call.name, names=names_in(text)
        )

    def preview(text: str) -> Iterator[Line]:
        yield line(str(effect(text)))
        if call.arguments:
            yield line((worded("setup.required.passed", names=list(call.arguments)), "muted"))

    def save(text: str) -> None:
        scene.save(
            partial(put_settings, scene.config, ("tools", call.name), {"required": names_in(text)}), effect(text)
        )

    known = scene.config.tools[call.name].required if call.name in scene.config.tools else None
    names = [name for name, value in call.arguments.items() if not is_blank(value)] if known is None else known
    field = Field(worded("setup.required.names"), ", ".join(names))
    await scene.show(FormScreen(scene.session, worded("setup.required", tool=call.name), [field], preview, save))


def name_kind(scene: Scene) -> None:
    async def ask(tool: str) -> None:
        def option(kind: str) -> Option:
            text = phrase(f"saved.kind.{kind}", tool=tool)
            write = partial(put_settings, scene.config, ("tools", tool), {"kind": kind})
            return line(str(text)), partial(scene.save_or_say, write, text)

        await scene.choose(worded("setup.kind.title", tool=tool), list(map(option, get_args(ToolKind))))

    scene.choose_tool(worded("setup.kind.which"), ask, scene.rehearsal())


async def review_settings(scene: Scene) -> None:
    async def confirm(entry: Entry) -> None:
        write = partial(remove_setting, scene.config, entry.keys, entry.value)
        remove = partial(scene.save_or_say, write, phrase("setup.list.removed", setting=entry.text))
        back = partial(review_settings, scene)
        options: list[Option] = [(line(worded("setup.list.remove")), remove), (line(worded("setup.list.keep")), back)]
        await scene.choose(worded("setup.list.confirm"), options)
        scene.session.say(str(entry.text))

    try:
        entries = entries_in(config_path(scene.config))
    except InputError as error:
        scene.session.say(str(error), "error")
        return
    if entries:
        await scene.choose(worded("setup.list.title"), [(line(str(x.text)), partial(confirm, x)) for x in entries])
    else:
        scene.session.say(worded("setup.list.empty"))
