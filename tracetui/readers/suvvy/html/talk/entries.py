"""What is left of an export without its header and panels, grouped into what will become its steps."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from tracetui.readers.suvvy.html.calls.controls import Opened
from tracetui.readers.suvvy.html.calls.lines import CallLine, Landmark
from tracetui.readers.suvvy.html.page.runs import PLACE, Element, Run, elements_around, position, records_of, within
from tracetui.readers.suvvy.html.page.styles import class_words, words_in
from tracetui.readers.suvvy.html.stamps import is_date
from tracetui.readers.suvvy.html.talk.attachments import with_attachments
from tracetui.readers.suvvy.html.talk.small_print import Captions, Part, SmallPrint, possible_captions
from tracetui.readers.suvvy.html.talk.speakers import Clues, Row, Speakers
from tracetui.readers.suvvy.html.wording import LABELS, PEOPLE, STOP_NOTICE, Party

_SENDER_COLUMNS = frozenset({"отправитель", "автор", "роль", "кто", "от кого", "sender", "author", "role", "from"})
_COUNT_COLUMNS = frozenset({"#", "№", "id", "токены", "токенов", "tokens", "стоимость", "cost", "модель", "model"})


@dataclass(slots=True)
class Entry:
    """A message, a call, a rewrite notice or a piece of unplaced text."""

    runs: list[Run]
    row: Row | None
    captions: Captions = field(default_factory=dict)


def entries_in(runs: list[Run], root: Element, names: dict[str, Party], opened: dict[CallLine, Opened]) -> list[Entry]:
    elements = elements_around(runs, root)
    marks: Clues = {element: element.party for element in elements if element.party and element.name != "body"}
    runs = with_attachments([run for run in runs if not (run.has("menu") and run.has("button"))])
    for table in (element for element in elements if element.name == "table"):
        runs, columns = _by_columns(table, runs)
        marks |= columns
    captions = possible_captions(runs, names)
    speakers = Speakers(runs, root, captions, marks)
    blocks = groupby(runs, lambda run: speakers.row_at(run) or run.home.block)
    parts = _without_avatars([(key if isinstance(key, Row) else None, list(part)) for key, part in blocks], captions)
    small_print = SmallPrint(parts, captions, speakers.labels)
    controls = sorted((run for call in runs if isinstance(call, CallLine) for run in opened[call].controls), key=PLACE)
    entries: list[Entry] = []
    printed: list[tuple[Row | None, Captions]] = []
    for row, part in parts:
        own = small_print.of(part, row)
        own = {run: caption for run, caption in own.items() if row or not is_date(run.text)}
        # A label in words is surer than a class, an avatar or a side.
        if row and (label := next((caption.label for caption in own.values() if caption.label in PEOPLE), None)):
            row = replace(row, party=label)
        words = [piece for run in part if run not in own for piece in _as_typed(run, row, opened)]
        is_lost = row and not words and (isinstance(row.clue, Element) or not speakers.labels.issuperset(part))
        if row and is_lost and row.party in PEOPLE and not within(controls, row):
            # Somebody spoke and nothing is left, so the small print is shown as text that was not understood.
            row, words, own = None, part, {}
        entries += _entries(sorted(words, key=PLACE), row)
        printed.append((row, own))
    _share_captions(printed, entries)
    return entries


def _by_columns(table: Element, runs: list[Run]) -> tuple[list[Run], Clues]:
    """A log table's headings say whose each cell is, or which cells are only row numbers and counts."""
    records = records_of(table)
    cells = {cell: name.text.strip().lower() for row in records for name, cell in row.items()}
    spoken = {cell: LABELS[heading] for cell, heading in cells.items() if heading in LABELS and within(runs, cell)}
    is_one_to_a_row = len({cell.home for cell in spoken}) == len(spoken)
    has_party_columns = is_one_to_a_row and {"user", "agent"} <= set(map(LABELS.get, cells.values()))
    senders = (cell.text[:80] for cell, heading in cells.items() if heading in _SENDER_COLUMNS)
    if not (has_party_columns or any(LABELS.get(word) == "agent" for name in senders for word in words_in(name))):
        return runs, {}
    unsaid = [*records[0], *(cell for cell, heading in cells.items() if heading in _COUNT_COLUMNS)]
    dropped = {run for cell in unsaid for run in within(runs, cell)}
    return [run for run in runs if run not in dropped], dict(spoken.items()) if has_party_columns else {}


def _without_avatars(parts: list[Part], captions: Captions) -> list[Part]:
    """An avatar is a picture of one class with which every message of both parties begins."""
    messages = [(row.party, part) for row, part in parts if row and row.party in PEOPLE]
    first = {next((run for run in part if run not in captions), part[0]) for _, part in messages}
    are_pictures = all(run.home.name == "img" and "class" in run.home.attrs for run in first)
    is_exchange = len({party for party, _ in messages}) > 1 and all(len(part) > 1 for _, part in messages)
    avatars = first if are_pictures and is_exchange and len({run.home.style for run in first}) == 1 else set()
    return [(row, [run for run in part if run not in avatars]) for row, part in parts]


def _as_typed(run: Run, row: Row | None, opened: dict[CallLine, Opened]) -> list[Run]:
    """A person may paste a call into a message. Its icons are then plain text too, and open nothing."""
    if not (isinstance(run, CallLine) and row and row.party in ("user", "operator")):
        return [run]
    own = opened[run]
    parts = [*own.controls, *(part for panel in own.panels for part in panel.runs)]
    is_plain = all(part.home is run.home for part in parts) and not any(panel.is_stored for panel in own.panels)
    return [Run(run.place, run.stop, run.home, run.text, run.space, run.line), *parts] if is_plain else [run]


def _entries(runs: list[Run], row: Row | None) -> list[Entry]:
    entries: list[Entry] = []
    for run in runs:
        first = entries[-1].runs[0] if entries else None
        is_apart = first is None or isinstance(first, Landmark) or isinstance(run, Landmark)
        if is_apart or (first and _is_next_bubble(first, run) if row else STOP_NOTICE.match(run.text)):
            entries.append(Entry([], row))
        entries[-1].runs.append(run)
    return entries


def _is_next_bubble(first: Run, run: Run) -> bool:
    """One avatar may stand beside several messages."""
    one, other = first.outermost_without(run), run.outermost_without(first)
    if not (isinstance(one, Element) and isinstance(other, Element)) or first.home.block is run.home.block:
        return False
    words = class_words(one)
    return words == class_words(other) and one.name != "p" and not words.isdisjoint({"bubble", "message", "msg"})


def _share_captions(printed: list[tuple[Row | None, Captions]], entries: list[Entry]) -> None:
    """A stamp or a name goes to the neighbouring entry that it is closer to in the tree."""
    starts = [entry.runs[0] for entry in entries]
    for row, run, caption in ((row, *item) for row, captions in printed for item in captions.items()):
        index = position(starts, run.place)
        neighbours = entries[max(index - 1, 0) : index + 1] if caption.stamp or (row and caption.author) else []
        if neighbours:
            max(reversed(neighbours), key=partial(_closeness, run, row)).captions[run] = caption


def _closeness(run: Run, row: Row | None, entry: Entry) -> tuple[bool, int, bool, bool]:
    is_earlier = entry.runs[0].place < run.place
    nearest = entry.runs[-1 if is_earlier else 0]
    lacks_stamp = not (isinstance(nearest, Landmark) or any(caption.stamp for caption in entry.captions.values()))
    return entry.row is row, run.shared_ancestor(nearest).depth, run.line == nearest.line, is_earlier and lacks_stamp
