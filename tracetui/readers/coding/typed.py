"""A coding agent sends its own text under the user's role too. Only what was typed is shown as the user's."""

import re
from collections.abc import Iterator
from typing import Literal

from tracetui.model import Event, Value, one_line
from tracetui.readers.times import parse_time
from tracetui.readers.values import first_of

_WIDTH = 160
_TAG = re.compile(r"</?[\w-]+[^<>]{0,200}>")


def notice(text: str, record: Value) -> Event:
    """What the program said, in a line. The rest is in its details."""
    line = one_line(_TAG.sub(" ", text[: _WIDTH * 10]), _WIDTH) or one_line(text, _WIDTH)
    start = parse_time(first_of(record, "timestamp"))
    # Claude Code does not show these itself.
    topic: Literal["plumbing", "notice"] = "plumbing" if first_of(record, "isMeta") else "notice"
    return Event(id="", text=line, topic=topic, details=None if line == text else text, start=start, raw=record)


def failure(text: str, record: Value) -> Event:
    return Event(id="", text=text, topic="error", start=parse_time(first_of(record, "timestamp")), raw=record)


def as_parts(content: Value) -> list[Value]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}] if content else []


def split_off(text: str, own_tag: re.Pattern[str]) -> tuple[str, list[str]]:
    """What was typed, and the program's own elements around it. `own_tag` finds an opening tag and its name."""
    typed, own, position = [], [], 0
    while found := own_tag.search(text, position):
        closing = f"</{found[1]}>"
        end = text.find(closing, found.end())
        if end < 0:
            break
        typed.append(text[position : found.start()])
        position = end + len(closing)
        own.append(text[found.start() : position])
    return ("".join([*typed, text[position:]]).strip() if own else text), own


def user_items(typed: list[Value], own: list[str], record: Value) -> Iterator[Value]:
    """A message with the typed parts, if there are any, and then a notice for the program's."""
    if typed:
        yield {"role": "user", "content": typed, "timestamp": first_of(record, "timestamp")}
    if own:
        yield notice("\n".join(own), record)
