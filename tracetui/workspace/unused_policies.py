"""The policies that checked nothing in the opened dialogues. Their silence would otherwise pass for approval."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model.policy import Policy, is_among
from tracetui.workspace.index.snapshot import Listed
from tracetui.workspace.problem import Problem

_SLIP = 0.9


def unused_policies(dialogues: Sequence[Listed]) -> list[Problem]:
    by_config: dict[Path | None, list[Listed]] = defaultdict(list)
    for listed in dialogues:
        if listed.setup.config.policies and listed.summary.policies is not None:
            by_config[listed.setup.config.path].append(listed)
    return [problem for path, governed in by_config.items() for problem in _problems(str(path), governed)]


def _problems(path: str, dialogues: list[Listed]) -> Iterator[Problem]:
    uses = {use for listed in dialogues for use in listed.summary.policies or ()}
    called = sorted({use.name for listed in dialogues for use in listed.summary.tools})
    policies = dialogues[0].setup.config.policies
    unused = []
    for number, policy in enumerate(policies):
        for tool, meant in _slips(policy, called):
            yield Problem(path, phrase("policy.misspelt", line=policy.line, tool=tool, name=meant), "skipped")
        if (number, True) in uses:
            continue
        if (number, False) in uses:
            yield Problem(path, phrase("policy.starved", line=policy.line), "skipped")
        else:
            unused.append(policy.line)
    if unused:
        yield Problem(path, phrase("policy.unused", lines=unused, count=len(unused)), "skipped")


def _slips(policy: Policy, called: list[str]) -> Iterator[tuple[str, str]]:
    for tool in (*policy.tools, *policy.after):
        if not any(is_among(name, (tool,)) for name in called):
            yield from ((tool, close) for close in get_close_matches(tool, called, n=1, cutoff=_SLIP))
