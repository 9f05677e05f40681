"""Briefs for an assistant, and the window that asks the user's own model. It sends nothing until Enter is pressed."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from functools import partial

from tracetui.assistant.consult import Consultation, consult
from tracetui.assistant.drafts import Draft
from tracetui.assistant.endpoint import Endpoint
from tracetui.config.save import add_section
from tracetui.locale import phrase, worded
from tracetui.model import Config
from tracetui.model.files import InputError
from tracetui.report.brief import Brief, dialogue_brief, prompt_brief
from tracetui.report.censor import Censor
from tracetui.ui.drawing.lines import BLANK, Line, line, paragraph, titled, with_keys
from tracetui.ui.drawing.values import INDENT
from tracetui.ui.panes.text_pane import TextPane
from tracetui.ui.screens.base import Window
from tracetui.ui.screens.picker import choose
from tracetui.ui.state.open_dialogue import OpenDialogue
from tracetui.ui.state.session import Session
from tracetui.workspace.prompts import called_in, check_prompt_at, newest_first

_INKS = {"text": "", "code": "accent", "quote": "muted"}


async def brief_on(session: Session, opened: OpenDialogue, prompt_step: str | None) -> Brief:
    """On the prompt in force at a step, if one is given. Raises InputError."""
    if prompt_step is None:
        return await asyncio.to_thread(dialogue_brief, opened.listed, opened.dialogue)
    config, called = opened.listed.setup.config, called_in(session.snapshot)
    if not (checked := await session.compute(partial(check_prompt_at, opened.dialogue, config, prompt_step, called))):
        raise InputError(phrase("brief.no-prompt-here"))
    return await asyncio.to_thread(prompt_brief, checked, Censor(opened.dialogue))


async def ask_screen(session: Session, opened: OpenDialogue, prompt_step: str | None) -> "AskScreen":
    endpoint = Endpoint.from_environment()
    return AskScreen(session, endpoint, await brief_on(session, opened, prompt_step), opened.listed.setup.config)


class AskScreen(Window):
    KEY_GROUPS = ("Assistant", "Window")

    def __init__(self, session: Session, endpoint: Endpoint, brief: Brief, config: Config) -> None:
        super().__init__(session)
        self._endpoint, self._brief, self._config = endpoint, brief, config
        self._is_sent = False
        self._drafts: list[Draft] = []
        self._text = TextPane(heading=titled(worded("ui.ask.title")))
        self._show_brief(worded("ui.ask.confirm", host=endpoint.host, model=endpoint.model))
        self.panes = [self._text]

    async def action_go_on(self) -> None:
        if self._drafts:
            options = [(line(draft.policy.says), partial(self._save, draft)) for draft in self._drafts]
            await choose(self, worded("ui.ask.choose"), options)
        elif not self._is_sent:
            self._is_sent = True
            self._show_brief(worded("ui.ask.waiting", host=self._endpoint.host))
            self.run_worker(self._ask())

    def _show_brief(self, notice: str, ink: str = "warning") -> None:
        self._text.show(lambda _: iter((Line(with_keys(notice, ink)), BLANK, *paragraph(self._brief.facts, "muted"))))

    async def _ask(self) -> None:
        answer: Future[Consultation] = Future()
        answer.set_running_or_notify_cancel()

        def work() -> None:
            try:
                answer.set_result(consult(self._endpoint, self._brief, newest_first(self.session.snapshot)))
            except Exception as error:
                answer.set_exception(error)

        # Quitting would wait for a thread from the usual pool.
        threading.Thread(target=work, daemon=True).start()
        try:
            found = await asyncio.wrap_future(answer)
        except InputError as error:
            self._is_sent = False
            self._show_brief(worded("ask.failed", cause=error.cause), "error")
        else:
            self._drafts = list(found.drafts)
            self._text.show(lambda _: _answer_lines(found))

    def _save(self, draft: Draft) -> None:
        path = add_section(self._config, "policies", draft.section)
        self._drafts.remove(draft)
        self.session.say(worded("ui.ask.saved", path=str(path)), "good")


def _answer_lines(answer: Consultation) -> Iterator[Line]:
    yield line((str(answer.heading), "warning"))
    for kind, text in answer.paragraphs():
        yield from (BLANK, titled(text)) if kind == "title" else paragraph(text, _INKS[kind], INDENT)
    if answer.drafts:
        yield from (BLANK, Line(with_keys(worded("ui.ask.accept"))))
