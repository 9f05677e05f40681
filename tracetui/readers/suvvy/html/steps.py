"""The step that an entry makes."""

import re
from dataclasses import replace

from tracetui.analysis.failures import error_in
from tracetui.model import Event, Message, Step, ToolCall, as_text
from tracetui.readers.suvvy.html.attachments import read_attachment
from tracetui.readers.suvvy.html.call_syntax import parse_arguments
from tracetui.readers.suvvy.html.calls import Call, Rewrite
from tracetui.readers.suvvy.html.entries import Entry
from tracetui.readers.suvvy.html.results import read_result
from tracetui.readers.suvvy.html.stamps import Clock, is_date
from tracetui.readers.suvvy.html.tree import HEADINGS, TEXT, text_of
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, is_page_wording

_FURNITURE = frozenset({"button", "summary", "footer", "th", *HEADINGS})
_LARGEST_ROW = 50


def time_of(entry: Entry, clock: Clock) -> float | None:
    around = [entry.stamp_node.parent] if entry.stamp_node else []
    around += [entry.speaker.cue, entry.speaker.entry] if entry.speaker else []
    return clock.read(entry.stamp, [*around, entry.first.block, entry.first.block.parent])


def text_step(entry: Entry, step_id: str, clock: Clock) -> Step | None:
    """A message or a notice; None for a date line or a heading that says nothing, such as «Сообщения»."""
    speaker, start = entry.speaker, time_of(entry, clock)
    text = text_of(entry.texts, as_shown=True, within=speaker.entry if speaker else None)
    attachments = tuple(map(read_attachment, entry.attachments))
    raw = _entry_markup(entry) or text
    if speaker and speaker.party != "platform":
        return Message(
            id=step_id,
            role=speaker.party,
            text=text.removeprefix(": ") if speaker.cue.tag == TEXT else text,
            author=speaker.author or entry.author,
            attachments=attachments,
            start=start,
            raw=raw,
        )
    if stop := STOP_NOTICE.match(text):
        return Event(id=step_id, topic="stopped", text=text[stop.end() :].strip("() ") or text, start=start, raw=raw)
    if is_date(text):
        clock.parse(text)
        return None
    text = text or ", ".join(attachment.name or attachment.type for attachment in attachments)
    if not re.search(r"[^\Wℹ]", text) or is_page_wording(text):
        return None
    is_furniture = speaker is None and not _FURNITURE.isdisjoint((entry.first.parent.tag, entry.first.block.tag))
    return Event(id=step_id, topic="plumbing" if is_furniture else "notice", text=text, start=start, raw=raw)


def call_step(call: Call, step_id: str, start: float | None, *, expects_result: bool) -> ToolCall:
    """A call without a ℹ️ got no answer only if the other calls show that this page prints results."""
    arguments = parse_arguments(call.printed_arguments) if call.is_complete else None
    has_result = call.result is not None and not call.result.is_missing
    result, sql = read_result(call.result) if call.result and has_result else (None, "")
    is_unanswered = expects_result and call.result is None and call.sub_agent is None
    error = error_in(result)
    return ToolCall(
        id=step_id,
        name=call.name,
        arguments=arguments or {},
        arguments_recorded=arguments is not None,
        result=result,
        result_recorded=has_result or is_unanswered,
        status="error" if error else "unanswered" if is_unanswered else "ok",
        error=error,
        rewritten_sql=sql,
        # The page, not the model, is the likely cause of arguments that cannot be read.
        steps=(Event(id=f"{step_id}.0", text=call.text),) if arguments is None else (),
        start=start,
        raw=_call_markup(call),
    )


def with_rewrites(steps: list[Step | Rewrite], prefix: str) -> tuple[Step, ...]:
    """A notice belongs to the query before it or, failing that, to the one after it."""
    steps = list(steps)
    for place, rewrite in enumerate(steps):
        if not isinstance(rewrite, Rewrite):
            continue
        for near in (place - 1, place + 1):
            call = steps[near] if 0 <= near < len(steps) else None
            if isinstance(call, ToolCall) and not call.rewritten_sql and "select" in as_text(call.arguments).lower():
                steps[near] = replace(call, rewritten_sql=rewrite.sql)
                break
        else:
            steps[place] = Event(id=f"{prefix}{place + 1}", text=rewrite.text, raw=rewrite.text)
    return tuple(step for step in steps if isinstance(step, Step))


def _entry_markup(entry: Entry) -> str:
    """Empty where the entry has no element of its own."""
    speaker, block = entry.speaker, entry.first.block
    if speaker and speaker.is_enclosed:
        return speaker.entry.markup
    is_own = not speaker or block is not speaker.entry
    return block.markup if is_own and block.stop - block.index < _LARGEST_ROW else ""


def _call_markup(call: Call) -> str:
    """The call's own elements, and its result's where those are elsewhere."""
    own = call.first.parent.shared_ancestor(call.last)
    is_small = own.stop - own.index < _LARGEST_ROW
    others = [*(control.element for control in call.controls), *(call.result.nodes if call.result else [])]
    parts = (part.markup for part in others if not (is_small and own.holds(part)))
    return "\n".join([own.markup if is_small else call.text, *parts])
