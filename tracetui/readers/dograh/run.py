"""A Dograh run, as its API returns it. The token and the public links in it open the recording to anyone."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from tracetui.locale import phrase
from tracetui.model import Attachment, Dialogue, Value
from tracetui.readers.dograh import text_chat
from tracetui.readers.dograh.events import steps_of
from tracetui.readers.dograh.nodes import NAME_IN_SPAN
from tracetui.readers.format import JsonFormat, NoTraceError
from tracetui.readers.values import Record, first_of, objects_in, text_of
from tracetui.text.masking import MASK, without_credentials

_SECRET_FIELD = re.compile(r"(?:^|_)(?:access_token|public_url)$")
_PUBLIC_LINK = re.compile(r"https?://[^\s\"'<>]{0,200}?/public/download/[^\s\"'<>]*")
_SHORTEST_SECRET = 6


def _recognises(value: Value) -> bool:
    is_whole = _is_run(value) and ("logs" in value or text_chat.is_session(value))
    return is_whole or any(map(_is_run, objects_in(first_of(value, "runs"))[:1]))


def _is_run(value: Value) -> bool:
    return (
        isinstance(value, dict) and "workflow_id" in value and ("is_completed" in value or "gathered_context" in value)
    )


def _read(value: Record) -> Iterator[Dialogue]:
    if _is_run(value):
        yield _dialogue(text_chat.as_run(value) if text_chat.is_session(value) else value)
        return
    runs = objects_in(value["runs"])
    yield from (_dialogue(run) for run in runs if run.get("logs"))
    if not all(run.get("logs") for run in runs):
        raise NoTraceError(phrase("dograh.run-list"))


def _dialogue(given: Record) -> Dialogue:
    secrets = sorted(set(_secrets_in(given)), key=len, reverse=True)
    run = _without(secrets, given)
    events = objects_in(first_of(run.get("logs"), "realtime_feedback_events"))
    steps, model = steps_of(events, is_spoken=run.get("mode") != "textchat")
    run_id, created = text_of(run, "id"), text_of(run, "created_at")
    details = {name: value for name, value in run.items() if name != "logs" and value not in (None, {}, [])}
    return Dialogue(
        format="dograh",
        id=run_id,
        # Each Dograh server numbers its runs from 1.
        identity=f"dograh/{run['workflow_id']}/{run_id}/{created}" if run_id and created else "",
        agent=text_of(run, "workflow_name"),
        model=model,
        name_limit=NAME_IN_SPAN,
        meta=without_credentials(_without_links(details)),
        attachments=tuple(_recordings(given)),
        gaps=(str(phrase("dograh.no-prompts" if events else "dograh.no-events")),),
        steps=steps,
    )


def _secrets_in(value: Value) -> Iterator[str]:
    for name, item in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        if isinstance(item, str) and len(item) >= _SHORTEST_SECRET and _SECRET_FIELD.search(str(name)):
            yield item
        elif isinstance(item, dict | list):
            yield from _secrets_in(item)


def _without(secrets: list[str], value: Value) -> Value:
    """A copy without the secret fields, and with their values masked wherever a tool or a message repeats them."""
    if isinstance(value, dict):
        return {name: _without(secrets, item) for name, item in value.items() if not _SECRET_FIELD.search(name)}
    if isinstance(value, list):
        return [_without(secrets, item) for item in value]
    if not isinstance(value, str):
        return value
    value = _PUBLIC_LINK.sub(MASK, value)
    for secret in secrets:
        value = value.replace(secret, MASK)
    return value


def _without_links(details: Record) -> Record:
    """Links to the recording, the transcript or the trace may be signed or shared, so none is a detail."""
    kept = {name: value for name, value in details.items() if not name.endswith("_url")}
    return {name: _without_links(value) if isinstance(value, dict) else value for name, value in kept.items()}


def _recordings(run: Record) -> Iterator[Attachment]:
    for track in ("recording", "user_recording", "bot_recording"):
        address = text_of(run, f"{track}_public_url", f"{track}_url")
        if address.startswith(("https://", "http://")):
            suffix = PurePosixPath(text_of(run, f"{track}_url").partition("?")[0]).suffix
            yield Attachment(
                type="audio", name=track + (suffix if suffix in (".wav", ".mp3") else ""), location=address
            )


FORMAT = JsonFormat(recognises=_recognises, read=_read)
