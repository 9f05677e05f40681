"""The step that an entry makes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tracetui.analysis.failures import error_in
from tracetui.model import Event, Message, Step, ToolCall, as_text
from tracetui.readers.suvvy.html.calls.arguments import Reading
from tracetui.readers.suvvy.html.calls.controls import Opened
from tracetui.readers.suvvy.html.calls.lines import CallLine, Rewrite
from tracetui.readers.suvvy.html.calls.results import read_result
from tracetui.readers.suvvy.html.page.runs import Element, Node, Run, markup_of, text_of
from tracetui.readers.suvvy.html.stamps import Clock, has_date, is_date
from tracetui.readers.suvvy.html.talk.attachments import read_attachment
from tracetui.readers.suvvy.html.talk.entries import Entry
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, TAKEOVER_NOTICE, is_page_wording

_FURNITURE = frozenset({"button", "summary", "footer", "th"})
_LARGEST_ROW = 160
"""In places. A larger element is more than one step's."""


def time_of(entry: Entry, clock: Clock) -> float | None:
    first = entry.runs[0]
    stamps = {run: caption.stamp for run, caption in entry.captions.items() if caption.stamp}
    own = [entry.row.clue, entry.row.box] if entry.row else []
    around = [*(run.home for run in stamps), *own, first.home.block, first.home.block.home]
    printed = [first.stamp] if isinstance(first, CallLine) else []
    # A date and a time may be printed apart.
    printed += sorted(stamps.values(), key=lambda stamp: not (has_date(stamp) or is_date(stamp)))
    attributes = (given for element in around if isinstance(element, Element) for given in element.attrs.items())
    return clock.read(" ".join(printed).strip(), attributes)


def text_step(entry: Entry, step_id: str, clock: Clock) -> Step | None:
    """A message or a notice; None for a date line or a heading that says nothing, such as «Сообщения»."""
    row, home, start = entry.row, entry.runs[0].home, time_of(entry, clock)
    text = text_of(_with_list_markers(entry.runs, row.box if row.is_enclosed else row.box.home) if row else entry.runs)
    attachments = tuple(read_attachment(run.home) for run in entry.runs if not run.text)
    box = row.box if row and row.is_enclosed else home.block
    is_own = (row.is_enclosed or not box.holds(row.box)) if row else box.size < _LARGEST_ROW
    raw = markup_of(box) if is_own and isinstance(box, Element) else text
    if row and row.party != "platform":
        author = next((caption.author for caption in entry.captions.values() if caption.author), "")
        return Message(
            id=step_id, role=row.party, text=text, author=author, attachments=attachments, start=start, raw=raw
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
    is_furniture = _FURNITURE & {home.name, home.block.name} or home.all_traits & {"heading", "menu"}
    return Event(
        id=step_id, topic="plumbing" if is_furniture and not row else "notice", text=text, start=start, raw=raw
    )


def _with_list_markers(runs: list[Run], message: Node) -> Iterator[Run]:
    items: set[Element] = set()
    numbers = Counter[Element]()
    for run in runs:
        item = run.home.block if run.home.block.name == "li" else run.home.block.home
        if item.name == "li" and run.text and item not in items and message.holds(item.home):
            items.add(item)
            numbers[item.home] += 1
            run = replace(run, text=(f"{numbers[item.home]}. " if item.home.name == "ol" else "• ") + run.text)
        yield run


def call_step(line: CallLine, reading: Reading, opened: Opened, step_id: str, *, expects_result: bool) -> ToolCall:
    """A call without a ℹ️ got no answer only if the other calls show that this page prints results."""
    panel, arguments = opened.result, reading.arguments
    result, sql = read_result(panel) if panel and panel.runs else (None, "")
    is_unanswered = expects_result and panel is None and opened.sub_agent is None
    error = error_in(result)
    source = next((box for box in line.home.lineage() if box.stop >= line.stop), line.home)
    is_own = source.size < _LARGEST_ROW
    boxes = dict.fromkeys([*(run.home for run in opened.controls), *([panel.root] if panel else [])])
    apart = [box for box in boxes if not (box.holds(source) or (is_own and source.holds(box)))]
    outermost = [box for box in apart if not any(other is not box and other.holds(box) for other in apart)]
    return ToolCall(
        id=step_id,
        name=line.function,
        arguments=arguments or {},
        arguments_recorded=arguments is not None,
        other_reading=reading.otherwise,
        result=result,
        result_recorded=is_unanswered or bool(panel and panel.runs),
        status="error" if error else "unanswered" if is_unanswered else "ok",
        error=error,
        rewritten_sql=sql,
        # The page, not the model, is the likely cause of arguments that cannot be read.
        steps=(Event(id=f"{step_id}.0", text=line.printed),) if arguments is None else (),
        raw="\n".join([markup_of(source) if is_own else line.printed, *map(markup_of, outermost)]),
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
