"""A streamed reply or transcription is written in fragments and then, usually, once more in full."""

from typing import TypeAlias

from tracetui.model import Value
from tracetui.readers.adk.fields import field, objects_field, text_field

_CHANNELS = ("input_transcription", "output_transcription", "content")
# By author and channel: the place of the first fragment, and the fragments.
_Streams: TypeAlias = dict[tuple[str, str], tuple[int, list[dict[str, Value]]]]


def whole_events(events: list[dict[str, Value]]) -> list[tuple[int, dict[str, Value]]]:
    """The events with their places in the file. Fragments are dropped if their whole follows, and joined if not."""
    kept: dict[int, dict[str, Value]] = {}
    streams: _Streams = {}
    invocation = ""
    for place, event in enumerate(events):
        if text_field(event, "invocation_id") != invocation:
            invocation = text_field(event, "invocation_id")
            kept |= _close(streams)
        channel = next((name for name in _CHANNELS if field(event, name)), "")
        key = (text_field(event, "author") if channel == "content" else "", channel)
        if channel and (event.get("partial") is True or field(field(event, channel), "finished") is False):
            streams.setdefault(key, (place, []))[1].append(event)
        else:
            kept[streams.pop(key)[0] if key in streams else place] = event
        if field(event, "turn_complete"):
            kept |= _close(streams)
    return sorted((kept | _close(streams)).items())


def _close(streams: _Streams) -> dict[int, dict[str, Value]]:
    joined = {place: {**own[0], channel: _joined(own, channel)} for (_, channel), (place, own) in streams.items()}
    streams.clear()
    return joined


def _joined(events: list[dict[str, Value]], channel: str) -> dict[str, Value]:
    fragments = [field(event, channel) for event in events]
    if channel != "content":
        return {"text": "".join(text_field(fragment, "text") for fragment in fragments)}
    parts = [part for fragment in fragments for part in objects_field(fragment, "parts")]
    thought = "".join(text_field(part, "text") for part in parts if part.get("thought"))
    said = "".join(text_field(part, "text") for part in parts if not part.get("thought"))
    others = [part for part in parts if not part.get("text")]
    return {"parts": [{"text": thought, "thought": True}, {"text": said}, *others]}
