"""The prompts of a folder, each checked against all its dialogues."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tracetui.analysis.prompts import Prompt
from tracetui.analysis.turns import Turns, prompt_at
from tracetui.model import Config, Dialogue
from tracetui.rules.prompt_text import check_prompt
from tracetui.rules.prompt_text.lines import Remark
from tracetui.rules.prompt_text.surroundings import Surroundings
from tracetui.text.likeness import key_of
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.index.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class CheckedPrompt:
    prompt: Prompt
    source: str
    remarks: list[Remark]
    tools: list[str]
    """Those that the folder shows."""


def newest_first(snapshot: Snapshot) -> Iterator[tuple[Dialogue, Config]]:
    for listed, dialogue in Loader().load_each(sorted(snapshot.current, key=lambda each: -(each.summary.started or 0))):
        yield dialogue, listed.setup.config


def prompts_in(dialogues: Iterable[tuple[Dialogue, Config]]) -> list[tuple[Prompt, str, Config]]:
    """Each agent's prompt in the first dialogue that has it, and the file that it is in."""
    found: dict[str, tuple[Prompt, str, Config]] = {}
    for dialogue, config in dialogues:
        for place in Turns(dialogue, config).places.values():
            if (prompt := place.setup.prompt) and prompt.text.strip():
                source = dialogue.source if prompt.step else str(config.path)
                known = found.setdefault(_whose(prompt), (prompt, source, config))
                if known[1] == source and prompt.text.startswith(known[0].text):  # it came in several messages
                    found[_whose(prompt)] = (prompt, source, config)
    return list(found.values())


def check_prompts(
    prompts: Iterable[tuple[Prompt, str, Config]],
    dialogues: Iterable[tuple[Dialogue, Config]],
    called: Iterable[str] = (),
) -> Iterator[CheckedPrompt]:
    """`called` are the tools of the dialogues that are not given."""
    subjects = [(prompt, source, Surroundings(config, tools=set(called))) for prompt, source, config in prompts]
    for dialogue, config in dialogues:
        for place in Turns(dialogue, config).places.values():
            whose = _whose(place.setup.prompt) if place.setup.prompt else None
            for prompt, _, around in subjects:
                around.take_in(place, is_own=whose == _whose(prompt))
    for prompt, source, around in subjects:
        remarks = check_prompt(prompt, around, around.config)
        yield CheckedPrompt(prompt, source, remarks, sorted(around.offered or around.tools))


def check_prompt_at(dialogue: Dialogue, config: Config, step: str, called: Iterable[str]) -> CheckedPrompt | None:
    """The prompt in force at a step, for the screen, which cannot wait for the whole folder to be read again."""
    prompts = [(prompt, dialogue.source, config)] if (prompt := prompt_at(Turns(dialogue, config), step)) else []
    return next(check_prompts(prompts, [(dialogue, config)], called), None)


def called_in(snapshot: Snapshot) -> set[str]:
    return {use.name for listed in snapshot.current for use in listed.summary.tools}


def _whose(prompt: Prompt) -> str:
    """Where agents have no names, their prompts tell them apart by how they begin."""
    return key_of(prompt.agent) or "".join(filter(str.isalpha, prompt.text[:200]))[:60]
