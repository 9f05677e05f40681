"""A bare list of messages, such as the lines of a log, may hold several conversations."""

import re
from functools import lru_cache

from tracetui.model import Value
from tracetui.readers.chat.messages.roles import role_of
from tracetui.readers.chat.speakers import written_role
from tracetui.readers.values import first_of, text_of

# From the surest on: one session may hold several chats.
_CONVERSATIONS = ("conversation", "conv", "convo", "dialogue", "dialog", "chat", "thread", "ticket", "session", "room")
_KEY = re.compile(rf"({'|'.join(_CONVERSATIONS)})[_. -]?(?:u?u?id)?", re.IGNORECASE | re.ASCII)
_PERSON_KEYS = ("user_id", "userId", "customer_id", "customerId", "client_id", "clientId")

Group = tuple[str, list[Value]]


def conversation_named(record: Value) -> str:
    """The id that a record, its metadata or its message gives for its conversation."""
    for holder in (record, first_of(record, "metadata", "meta"), first_of(record, "message")):
        if isinstance(holder, dict):
            for key in _naming_keys(tuple(holder)):
                name = text_of(holder[key], "id") or text_of(holder, key)
                if name and (key.lower().endswith("id") or " " not in name):
                    return name
    return ""


def conversations_in(items: list[Value]) -> list[Group]:
    """Each with its id, if it has one. A message that names none goes with the one before it."""
    if any(names := [conversation_named(item) for item in items]):
        return _grouped(items, names)
    by_person = _grouped(items, [text_of(item, *_PERSON_KEYS) for item in items])
    # In a group chat the id is the author's, and only one of the authors is the agent.
    if len(by_person) > 1 and all(map(_has_both_sides, by_person)):
        return by_person
    return _cut_at_prompt(items)


@lru_cache(maxsize=256)
def _naming_keys(keys: tuple[str, ...]) -> list[str]:
    ranked = [(_CONVERSATIONS.index(found[1].lower()), key) for key in keys if (found := _KEY.fullmatch(key))]
    return [key for _, key in sorted(ranked)]


def _grouped(items: list[Value], names: list[str]) -> list[Group]:
    groups: dict[str, list[Value]] = {}
    current = next(filter(None, names), "")
    caller: dict[str, str] = {}
    for item, name in zip(items, names, strict=True):
        current = name or caller.get(text_of(item, "tool_call_id"), current)
        groups.setdefault(current, []).append(item)
        if isinstance(calls := first_of(item, "tool_calls"), list):
            caller.update((call_id, current) for call in calls if (call_id := text_of(call, "id")))
    return list(groups.items())


def _has_both_sides(group: Group) -> bool:
    return {"user", "assistant"} <= {role_of(written_role(item)) for item in group[1]}


def _cut_at_prompt(items: list[Value]) -> list[Group]:
    """A program that starts again writes its system prompt again."""
    groups: list[Group] = [("", items[:1])]
    prompt = first_of(items[0], "content") if written_role(items[0]) == "system" else None
    for item in items[1:]:
        if prompt and first_of(item, "content") == prompt and written_role(groups[-1][1][-1]) != "system":
            groups.append(("", []))
        groups[-1][1].append(item)
    return groups
