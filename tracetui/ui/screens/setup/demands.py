"""What the user demands of the agent: a tool for a kind of question, a policy, or a case."""

import asyncio
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from tracetui.config.listing import described
from tracetui.config.policies import read_policies
from tracetui.config.save import add_section
from tracetui.locale import phrase, worded
from tracetui.model import ExpectedCall, Value, one_line
from tracetui.model.files import InputError, save_file
from tracetui.model.policy import Policy
from tracetui.regression.casefile.case import SUFFIXES, Case
from tracetui.regression.casefile.write import case_text
from tracetui.regression.derive.wish import wished_case
from tracetui.regression.judge.judging import judge
from tracetui.text.likeness import words_of
from tracetui.text.requests import telling_words
from tracetui.ui.drawing.lines import BLANK, Line, line, paragraph
from tracetui.ui.drawing.values import INDENT
from tracetui.ui.screens.picker import Option
from tracetui.ui.screens.setup.form import Field, FormScreen
from tracetui.ui.screens.setup.scene import Scene, tried_lines
from tracetui.ui.state.open_dialogue import OpenDialogue


def expect_call(scene: Scene) -> None:
    rehearsal, question = scene.rehearsal(), scene.question

    def wanted(tool: str, text: str) -> ExpectedCall:
        if not (words := tuple(" ".join(words_of(each)) for each in re.split("[,;]", text) if words_of(each))):
            raise InputError(phrase("setup.expect.no-words"))
        return ExpectedCall(tool=tool, words=words)

    def preview(tool: str, text: str) -> Iterator[Line]:
        yield from (line((worded("setup.expect.from", question=one_line(question, 200)), "muted")), BLANK)
        yield from tried_lines(list(rehearsal.expecting(wanted(tool, text))), rehearsal, "expect")

    def save(tool: str, text: str) -> None:
        section = {"words": list(wanted(tool, text).words), "tool": tool}
        scene.saved(add_section(scene.config, "expected_calls", section), phrase("setup.expect.done", tool=tool))

    async def form(tool: str) -> FormScreen:
        words = await asyncio.to_thread(lambda: telling_words(question, rehearsal.questions_before(tool)))
        field = Field(worded("setup.expect.words"), " ".join(words), worded("setup.expect.placeholder"))
        title = worded("setup.expect.title", tool=tool)
        return FormScreen(scene.session, title, [field], partial(preview, tool), partial(save, tool))

    scene.choose_tool(worded("setup.expect.which"), lambda tool: scene.screen.open_window(form(tool)), rehearsal)


def add_policy(scene: Scene) -> None:
    rehearsal = scene.rehearsal()

    async def ask_demand(tool: str) -> None:
        def after() -> None:
            title = worded("setup.policy.after-which", tool=tool)
            scene.choose_tool(title, lambda first: fill_in({"tool": tool, "after": first}), rehearsal)

        options: list[Option] = [
            (line(worded("setup.policy.confirm")), partial(fill_in, {"tool": tool, "confirm": True})),
            (line(worded("setup.policy.after")), after),
            (line(worded("setup.policy.at-most")), partial(fill_in, {"tool": tool, "at_most": 1})),
            (line(worded("setup.policy.never")), partial(fill_in, {"tool": tool, "at_most": 0})),
        ]
        await scene.choose(worded("setup.policy.may-call", tool=tool), options)

    async def fill_in(start: dict[str, Value]) -> None:
        def read(*texts: str) -> tuple[dict[str, Value], Policy]:
            *limit, says = texts
            if limit and not re.fullmatch("[0-9]{1,6}", limit[0]):
                raise InputError(phrase("setup.policy.no-number"))
            section = ({"says": says} if says else {}) | start | ({"at_most": int(limit[0])} if limit else {})
            return section, read_policies([section], (), "")[0]

        def preview(*texts: str) -> Iterator[Line]:
            policy = read(*texts)[1]
            yield from (line(str(described(policy))), BLANK)
            yield from tried_lines(list(rehearsal.enforcing(policy)), rehearsal, "policy")

        def save(*texts: str) -> None:
            section, policy = read(*texts)
            scene.saved(add_section(scene.config, "policies", section), described(policy))

        fields = [Field(worded("setup.policy.times"), "1")] if start.get("at_most") else []
        fields.append(Field(worded("setup.policy.says"), "", worded("setup.optional")))
        title = worded("setup.policy.title", tool=start["tool"])
        await scene.show(FormScreen(scene.session, title, fields, preview, save))

    scene.choose_tool(worded("setup.policy.which"), ask_demand, rehearsal)


def wish_case(scene: Scene, opened: OpenDialogue) -> None:
    def case_of(tool: str, says: str, never_says: str, question: str) -> Case:
        return wished_case(opened.dialogue, question.replace("↵", "\n"), tool, _facts(says), _facts(never_says))

    def preview(tool: str, *texts: str) -> Iterator[Line]:
        verdict = judge(case_of(tool, *texts), opened.dialogue, scene.config)
        yield line((worded(f"setup.wish.{verdict.outcome}"), "warning" if verdict.passed else "bold"))
        for difference in verdict.differences:
            yield from paragraph(f"✖ {difference.message}", "error", INDENT)
        yield from (BLANK, line((worded("setup.wish.next"), "muted")))

    def save(tool: str, *texts: str) -> None:
        path = _write_case(case_of(tool, *texts), scene.folder / "cases")
        scene.session.workspace.look_again()
        scene.session.say(worded("ui.checklist.saved", path=str(path)), "good")

    async def fill_in(tool: str) -> None:
        fields = [
            Field(worded("setup.wish.says"), "", worded("setup.wish.says-placeholder")),
            Field(worded("setup.wish.never-says"), "", worded("setup.optional")),
            Field(worded("setup.wish.question"), scene.question),
        ]
        title = worded("setup.wish.title" if tool else "setup.wish.title-no-tool", tool=tool)
        await scene.show(FormScreen(scene.session, title, fields, partial(preview, tool), partial(save, tool)))

    no_tool = (line((worded("setup.wish.no-tool"), "muted")), partial(fill_in, ""))
    scene.choose_tool(worded("setup.wish.which"), fill_in, scene.rehearsal(), [no_tool])


def _facts(text: str) -> list[str]:
    """A comma between digits is part of a number."""
    return [fact.strip() for fact in re.split(r";|,(?!\d)|(?<!\d),", text) if words_of(fact)]


def _write_case(case: Case, folder: Path) -> Path:
    """An earlier case of the same question stays, and a run must then pass both."""
    names = (case.id if number == 1 else f"{case.id}-{number}" for number in count(1))
    name = next(name for name in names if not os.path.lexists(folder / (name + SUFFIXES[0])))
    path = folder / (name + SUFFIXES[0])
    save_file(path, case_text(replace(case, id=name)).encode())
    return path
