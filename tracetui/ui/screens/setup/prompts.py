"""Giving an agent its prompt, from a file or pasted."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracetui.config.listing import agent_name
from tracetui.config.load import DOCUMENTS, read_prompt
from tracetui.config.save import name_prompt, save_prompt
from tracetui.locale import Phrase, phrase, worded
from tracetui.model.files import InputError
from tracetui.ui.drawing.lines import line, titled, with_keys
from tracetui.ui.panes.caption import Caption
from tracetui.ui.panes.text_area import text_area
from tracetui.ui.screens.base import Window
from tracetui.ui.screens.setup.file_picker import FilePicker
from tracetui.ui.screens.setup.scene import Scene

_ENDINGS = (".txt", ".md", ".markdown", ".prompt", ".j2", ".jinja")


async def choose_prompt(scene: Scene, agent: str) -> None:
    async def take(file: Path) -> Callable[[], None]:
        if file.suffix.lower() in DOCUMENTS:
            raise InputError(phrase("setup.prompt.document", file=file.name))
        text = read_prompt(file)
        if not text.strip() or "\0" in text:
            raise InputError(phrase("setup.prompt.no-text", file=file.name))
        return lambda: scene.saved(name_prompt(scene.config, agent, file), _done(agent, text))

    title = worded("setup.prompt.title", agent=agent_name(agent))
    paste = (line((worded("setup.prompt.paste-instead"), "accent")), partial(paste_prompt, scene, agent))
    await scene.show(FilePicker(scene.session, title, scene.folder, _ENDINGS, take, [paste]))


async def paste_prompt(scene: Scene, agent: str) -> None:
    await scene.show(PasteScreen(scene, agent))


class PasteScreen(Window):
    KEY_GROUPS = ("Form", "Window")

    def __init__(self, scene: Scene, agent: str) -> None:
        super().__init__(scene.session)
        self._scene, self._agent = scene, agent
        self._text = text_area("pasted", worded("setup.paste.placeholder"))
        title = titled(worded("setup.prompt.title", agent=agent_name(agent)), *with_keys(worded("setup.form.hint")))
        self.panes, self.body = [self._text], [Caption(title, "bar"), self._text]

    def action_save(self) -> None:
        if not (text := self._text.text).strip():
            raise InputError(phrase("setup.paste.placeholder"))
        self._scene.saved(save_prompt(self._scene.config, self._agent, text), _done(self._agent, text))
        self.action_close()


def _done(agent: str, text: str) -> Phrase:
    return phrase("setup.prompt.done", agent=agent_name(agent), count=len(text.strip().split("\n")))
