"""Policies that a model drafted from a prompt, each tried on the user's dialogues before it is offered."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import tomlkit

from tracetui.assistant.opinions import line_with, quote_of
from tracetui.config.policies import read_policies
from tracetui.locale import Phrase, phrase
from tracetui.model import Config, Dialogue, Severity, Value
from tracetui.model.files import InputError
from tracetui.model.policy import Policy
from tracetui.report.brief import Brief
from tracetui.report.censor import Censor
from tracetui.rules.context import Context
from tracetui.rules.policies.enforcement import Enforcement

_KEYS = ("says", "tool", "confirm", "after", "at_most", "same")
_MOST_EXAMPLES = 3


@dataclass(slots=True)
class Draft:
    section: dict[str, Value]
    policy: Policy
    applied: int = 0
    """In how many dialogues."""
    flagged: int = 0
    examples: list[Phrase] = field(default_factory=list)

    @property
    def toml(self) -> str:
        return tomlkit.dumps({"policies": [self.section]}).strip()

    @property
    def outcome(self) -> Phrase:
        key = "ask.would-flag" if self.applied else "ask.would-not-apply"
        return phrase(key, flagged=self.flagged, count=self.applied)


def drafts_of(items: list[Value], brief: Brief) -> Iterator[Draft]:
    for item in items:
        section = {key: item[key] for key in _KEYS if item.get(key) or (key == "at_most" and item.get(key) == 0)}
        with suppress(InputError):
            [policy] = read_policies([section], (), "")
            if line_with(quote_of(policy.says), brief) and {*policy.tools, *policy.after} <= set(brief.tools):
                yield Draft(section, policy)


def try_out(drafts: list[Draft], dialogues: Iterable[tuple[Dialogue, Config]]) -> None:
    for dialogue, config in dialogues if drafts else ():
        for draft in drafts:
            enforcement = Enforcement(Context(dialogue, replace(config, policies=(draft.policy,))))
            alarms = [each for each in enforcement.findings() if each.severity is not Severity.NOTE]
            draft.applied += bool(enforcement.applied)
            draft.flagged += bool(alarms)
            if alarms and len(draft.examples) < _MOST_EXAMPLES:
                censor = Censor(dialogue)
                title, message = censor.text(dialogue.title), censor.text(alarms[0].message)
                draft.examples.append(phrase("ask.example", title=title, message=message))
