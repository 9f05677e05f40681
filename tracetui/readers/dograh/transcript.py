"""The transcript that Dograh offers after a call: lines of `[time] user: text`."""

import re

from tracetui.locale import phrase
from tracetui.model import Dialogue, Message
from tracetui.readers.format import TextFormat
from tracetui.readers.times import parse_time

_TURN = re.compile(r"^(?:\[(?P<times>[^\]\n]{1,90})\][ \xa0]?)?(?P<role>user|assistant):(?=\s|$)", re.MULTILINE)


def _recognises(text: str) -> bool:
    head = _tidy(text[:20_000])
    first = _TURN.match(head)
    # Without times, `user: root` could be any settings file.
    return first is not None and (bool(first["times"]) or len({turn["role"] for turn in _TURN.finditer(head)}) == 2)


def _read(text: str) -> list[Dialogue]:
    text = _tidy(text)
    turns = list(_TURN.finditer(text))
    ends = [turn.start() for turn in turns[1:]] + [len(text)]
    messages = []
    for number, (turn, end) in enumerate(zip(turns, ends, strict=True), 1):
        began, _, ended = (turn["times"] or "").partition("->")
        message = Message(
            id=str(number),
            role="user" if turn["role"] == "user" else "agent",
            text=text[turn.end() : end].strip(),
            start=parse_time(began),
            end=parse_time(ended),
            raw=text[turn.start() : end].rstrip(),
        )
        messages.append(message)
    return [Dialogue(format="dograh-transcript", steps=tuple(messages), gaps=(str(phrase("dograh.transcript")),))]


def _tidy(text: str) -> str:
    return "\n".join(text.lstrip("\ufeff \r\n").splitlines())


FORMAT = TextFormat(recognises=_recognises, read=_read)
