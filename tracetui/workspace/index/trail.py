"""The fingerprint by which a later version of a dialogue is known."""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracetui.model import Dialogue, Event, Handoff, LlmCall, Message, Step, ToolCall, Value

_NAMES_A_RUN = re.compile(
    r"(?i:(?:^|[\W_])(?:u?u?id|guid|task|trial|run|request|episode|attempt|seed|variant|model"
    r"|user|username|customer|client|account|tenant|email|phone))$|[a-z](?:Id|ID)$"
)
# A provider's random id. A script's `call_1` is the same in every run.
_RANDOM_ID = re.compile(r"[A-Za-z0-9]{16}|[0-9a-f]{8}-[0-9a-f]{4}")
LOGGED_REQUEST = "request"


class Trail(NamedTuple):
    said: bytes
    """A checksum of each utterance, call and error."""
    results: bytes
    details: tuple[str, ...]
    """Those that tell one run from another that went the same way."""
    witnesses: tuple[str, ...]
    """Signs that, if shared, show two dialogues without an id to be one."""
    rest: int
    """A checksum of what `said` and `results` leave out: attachments, calls' errors and sub-agents' work."""

    def continues(self, earlier: "Trail") -> bool:
        return self.said.startswith(earlier.said) and self.results.startswith(earlier.results)


def trail_of(dialogue: Dialogue) -> Trail:
    said, results, call_id, is_request = [], [], "", False
    for step in dialogue.steps:
        match step:
            case Message():
                said.append(step.role + step.text)
            case ToolCall():
                said.append(f"{step.name}{step.arguments}")
                call_id = call_id or step.call_id
                if step.status != "unanswered":
                    results.append(step.result_text or str(step.result))
            case Handoff():
                said.append(step.target)
            case Event(topic="error" | "stopped"):
                said.append(step.topic + step.text)
            case LlmCall():
                said += [step.error] if step.error else []
                # In a log of requests, a response that comes back in a later request is the same conversation.
                is_request |= bool(step.history and step.response)
    witnesses = (call_id if _RANDOM_ID.search(call_id) else "", LOGGED_REQUEST if is_request else "")
    details, rest = tuple(_details(dialogue.meta)), zlib.crc32(_checksums([*_rest(dialogue.steps)]))
    return Trail(_checksums(said), _checksums(results), details, tuple(filter(None, witnesses)), rest)


def _rest(steps: Iterable[Step], *, is_inside: bool = False) -> Iterator[str]:
    for step in steps:
        if isinstance(step, Message):
            yield from [step.text] if is_inside else ()
            # A link is signed anew for each export.
            yield from (each.location if each.location.startswith("data:") else each.name for each in step.attachments)
        elif isinstance(step, ToolCall):
            yield from [f"{step.name}{step.arguments}", step.result_text or str(step.result)] if is_inside else ()
            yield from [step.error] if step.status == "error" else ()
        if step.steps and not (isinstance(step, ToolCall) and step.status == "unanswered"):  # or it may yet grow
            yield from _rest(step.steps, is_inside=True)


def _details(meta: dict[str, Value], prefix: str = "") -> Iterator[str]:
    for name, value in meta.items():
        if isinstance(value, dict):
            yield from _details(value, f"{prefix}{name}.")
        elif value not in (None, "") and _NAMES_A_RUN.search(str(name)):
            yield f"{prefix}{name}={value}"


def _checksums(texts: list[str]) -> bytes:
    return b"".join([zlib.crc32(text.encode(errors="replace")).to_bytes(4) for text in texts])
