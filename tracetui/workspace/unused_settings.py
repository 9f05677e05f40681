"""The settings that applied to nothing in the opened dialogues. Their silence would otherwise pass for approval."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model import Config
from tracetui.model.policy import is_among
from tracetui.text.likeness import key_of
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.problem import Problem

_SLIP = 0.9


def unused_settings(dialogues: Sequence[Listed]) -> list[Problem]:
    by_config: dict[Path | None, list[Listed]] = defaultdict(list)
    for listed in dialogues:
        if listed.summary.cast:
            by_config[listed.setup.config.path].append(listed)
    return [Problem(str(path), cause, "skipped") for path, group in by_config.items() for cause in _causes(group)]


def _causes(dialogues: list[Listed]) -> Iterator[Phrase]:
    config = dialogues[0].setup.config
    casts = {listed.summary.cast for listed in dialogues if listed.summary.cast}
    agents, tools = {name for cast in casts for name in cast.agents}, {name for cast in casts for name in cast.tools}
    # The rest of the config's folder may well use what this part does not, so there only a slip is worth a word.
    is_whole = any(listed.setup.is_whole for listed in dialogues)
    known = set(map(key_of, agents))
    strangers = [name for name in config.prompts if key_of(name) not in known]
    yield from _unknown("agent", strangers, agents, is_whole)
    expected = [want.tool for want in config.expected_calls if want.tool not in agents]
    strangers = [name for name in dict.fromkeys([*config.tables, *config.tools, *expected]) if name not in tools]
    yield from _unknown("tool", strangers, tools, is_whole)
    yield from _idle_policies(config, {use for listed in dialogues for use in listed.summary.policies or ()}, tools)


def _unknown(kind: str, names: list[str], known: Collection[str], is_whole: bool) -> Iterator[Phrase]:
    slips = {name: meant for name in names if (meant := _meant(name, known))}
    yield from (phrase(f"unused.{kind}.misspelt", name=name, meant=meant) for name, meant in slips.items())
    if is_whole and (others := [f"`{name}`" for name in names if name not in slips]):
        shown = [f"`{name}`" if name else phrase("unused.nameless") for name in sorted(known)]
        yield phrase(f"unused.{kind}", names=others, count=len(others), known=shown or [phrase("unused.none")])


def _idle_policies(config: Config, uses: set[tuple[int, bool]], tools: set[str]) -> Iterator[Phrase]:
    unused = []
    for number, policy in enumerate(config.policies):
        for tool in (*policy.tools, *policy.after):
            if not any(is_among(name, (tool,)) for name in tools) and (meant := _meant(tool, tools)):
                yield phrase("policy.misspelt", line=policy.line, tool=tool, name=meant)
        if (number, True) in uses:
            continue
        if (number, False) in uses:
            yield phrase("policy.starved", line=policy.line)
        else:
            unused.append(policy.line)
    if unused:
        yield phrase("policy.unused", lines=unused, count=len(unused))


def _meant(name: str, known: Collection[str]) -> str:
    spellings = {each.lower(): each for each in sorted(known)}
    return next((spellings[close] for close in get_close_matches(name.lower(), spellings, n=1, cutoff=_SLIP)), "")
