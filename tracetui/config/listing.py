"""What `tracetui.toml` holds, an entry at a time and in plain words, so that any can be taken out again."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tracetui.config.load import load_config
from tracetui.config.sections import spelt
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import ExpectedCall, Value, as_text
from tracetui.model.decoding import decode_file
from tracetui.model.files import InputError
from tracetui.model.policy import Policy

_Keys = tuple[str | int, ...]


class Entry(NamedTuple):
    keys: _Keys
    """As the file spells them."""
    value: Value
    text: Phrase


def entries_in(path: Path) -> list[Entry]:
    """Also of a config that names a prompt which has gone. Raises InputError if it is broken in another way."""
    if not path.exists():
        return []
    config, _ = load_config(path, with_prompts=False)
    try:
        document = tomllib.loads(decode_file(path.read_bytes(), path))
    except (OSError, ValueError):
        raise InputError(phrase("config.changed")) from None
    entries: list[Entry] = []
    for top, section in document.items():
        match top.strip().lower():
            case "tables":
                entries += [each for tool, fields in section.items() for each in _table((top, tool), fields)]
            case "tools":
                entries += [each for tool, fields in section.items() for each in _tool((top, tool), fields)]
            case "agents":
                for agent, fields in section.items():
                    text = phrase("saved.prompt", agent=agent_name(agent), file=fields.get(spelt(fields, "prompt"), ""))
                    entries.append(Entry((top, agent), fields, text))
            case "rules":
                entries += [Entry((top, rule), level, _rule(rule, level)) for rule, level in section.items()]
            case "expected_calls":
                entries += [Entry((top, n), section[n], _expected(x)) for n, x in enumerate(config.expected_calls)]
            case "policies":
                entries += [Entry((top, n), section[n], described(x)) for n, x in enumerate(config.policies)]
    return entries


def agent_name(agent: str) -> str | Phrase:
    return agent or phrase("saved.the-agent")


def described(policy: Policy) -> Phrase:
    tool = list(policy.tools)
    limit = phrase("saved.at-most", tool=tool, count=policy.at_most) if policy.at_most else None
    return sentences(
        phrase("saved.confirm", tool=tool) if policy.confirm else None,
        phrase("saved.after", tool=tool, first=list(policy.after)) if policy.after else None,
        phrase("saved.never", tool=tool) if policy.at_most == 0 else limit,
        phrase("saved.require", tool=tool, condition=policy.says or policy.require) if policy.require else None,
        phrase("saved.when", condition=policy.when) if policy.when else None,
    )


def _table(keys: _Keys, fields: dict[str, Value]) -> Iterator[Entry]:
    file = fields.get(spelt(fields, "file"), "")
    yield Entry(keys, fields, phrase("saved.table" if file else "saved.table-settings", tool=keys[1], file=file))
    key = spelt(fields, "columns")
    for name, flags in fields.get(key, {}).items():
        switches = {flag: is_on for flag, is_on in flags.items() if isinstance(is_on, bool)}
        states = [phrase("ui.replay.on" if on else "ui.replay.off", setting=flag) for flag, on in switches.items()]
        yield Entry((*keys, key, name), flags, phrase("saved.column", tool=keys[1], column=name, settings=states))


def _tool(keys: _Keys, fields: dict[str, Value]) -> Iterator[Entry]:
    tool = keys[1]
    for key, value in fields.items():
        match key.strip().lower():
            case "rules":
                for rule, level in value.items():
                    text = phrase("saved.for-tool", setting=_rule(rule, level), tool=tool)
                    yield Entry((*keys, key, rule), level, text)
            case "kind":
                yield Entry((*keys, key), value, phrase(f"saved.kind.{value.strip().lower()}", tool=tool))
            case "required":
                text = phrase("saved.required" if value else "saved.none-required", tool=tool, names=value)
                yield Entry((*keys, key), value, text)


def _rule(rule: str, level: Value) -> Phrase:
    level = "off" if level is False else as_text(level).strip().lower()
    return phrase(f"saved.rule.{level}", title=phrase(f"{rule.strip().lower()}.title"))


def _expected(want: ExpectedCall) -> Phrase:
    words = [phrase("saved.quoted", text=text) for text in want.words or [want.when]]
    return phrase("saved.expected", words=words, tool=want.tool)
