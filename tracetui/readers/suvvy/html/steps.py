"""The step that an entry makes."""

import re
from dataclasses import replace

from tracetui.analysis.failures import error_in
from tracetui.model import Event, Message, Step, ToolCall, as_text
from tracetui.readers.suvvy.html.calls.arguments import parse_arguments
from tracetui.readers.suvvy.html.calls.lines import LARGEST_ROW, CallLine, Rewrite
from tracetui.readers.suvvy.html.calls.panels import Opened
from tracetui.readers.suvvy.html.calls.results import read_result
from tracetui.readers.suvvy.html.page.nodes import HEADINGS, Text, markup_of, text_of
from tracetui.readers.suvvy.html.stamps import Clock, is_date
from tracetui.readers.suvvy.html.talk.attachments import read_attachment
from tracetui.readers.suvvy.html.talk.entries import Entry
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, TAKEOVER_NOTICE, is_page_wording

_FURNITURE = frozenset({"button", "summary", "footer", "th", *HEADINGS})


def time_of(entry: Entry, clock: Clock) -> float | None:
    around = [entry.stamp_node.home] if entry.stamp_node else []
    own = [entry.speaker.cue, entry.speaker.row] if entry.speaker else []
    return clock.read(entry.stamp, [*around, *own, entry.first.block, entry.first.block.home])


def text_step(entry: Entry, step_id: str, clock: Clock) -> Step | None:
    """A message or a notice; None for a date line or a heading that says nothing, such as «Сообщения»."""
    speaker, block, start = entry.speaker, entry.first.block, time_of(entry, clock)
    own = speaker.row if speaker and speaker.is_enclosed else block
    within = (own if speaker.is_enclosed else speaker.row.home) if speaker else None
    text = text_of(entry.texts, as_shown=True, within=within)
    attachments = tuple(map(read_attachment, entry.attachments))
    is_shared = speaker and not speaker.is_enclosed and block.holds(speaker.row)
    raw = text if is_shared or (not speaker and own.stop - own.place > LARGEST_ROW) else markup_of(own)
    if speaker and speaker.party != "platform":
        text = text.removeprefix(": ") if isinstance(speaker.cue, Text) else text
        author = speaker.author or entry.author
        return Message(
            id=step_id, role=speaker.party, text=text, author=author, attachments=attachments, start=start, raw=raw
        )
    if stop := STOP_NOTICE.match(text):
        return Event(id=step_id, topic="stopped", text=text[stop.end() :].strip("() ") or text, start=start, raw=raw)
    if TAKEOVER_NOTICE.match(text):
        # The API's name for this reason.
        return Event(id=step_id, topic="stopped", text="intercepted_by_employee", start=start, raw=raw)
    if is_date(text):
        clock.parse(text.strip("—–- "))
        return None
    text = text or ", ".join(attachment.name or attachment.type for attachment in attachments)
    if not re.search(r"[^\Wℹ]", text) or is_page_wording(text):
        return None
    is_furniture = speaker is None and not _FURNITURE.isdisjoint((entry.first.home.name, block.name))
    return Event(id=step_id, topic="plumbing" if is_furniture else "notice", text=text, start=start, raw=raw)


def call_step(
    call: CallLine, opened: Opened, step_id: str, start: float | None, *, expects_result: bool, is_json: bool
) -> ToolCall:
    """A call without a ℹ️ got no answer only if the other calls show that this page prints results."""
    panel = opened.result
    parts = [*(control.element for control in opened.controls), *(panel.nodes if panel else [])]
    elsewhere = [markup_of(part) for part in parts if not (call.markup and call.source.holds(part))]
    arguments = None if call.arguments is None else parse_arguments(call.arguments, is_json=is_json)
    result, sql = read_result(panel) if panel else (None, "")
    is_unanswered = expects_result and panel is None and opened.sub_agent is None
    error = error_in(result)
    return ToolCall(
        id=step_id,
        name=call.function,
        arguments=arguments or {},
        arguments_recorded=arguments is not None,
        result=result,
        result_recorded=is_unanswered or (panel is not None and not panel.is_missing),
        status="error" if error else "unanswered" if is_unanswered else "ok",
        error=error,
        rewritten_sql=sql,
        # The page, not the model, is the likely cause of arguments that cannot be read.
        steps=(Event(id=f"{step_id}.0", text=call.printed),) if arguments is None else (),
        start=start,
        raw="\n".join([call.markup or call.printed, *elsewhere]),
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
            steps[place] = Event(id=f"{prefix}{place + 1}", text=rewrite.printed, raw=rewrite.printed)
    return tuple(step for step in steps if isinstance(step, Step))
