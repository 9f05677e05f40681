"""What is left of an export once its header and panels are cut out, grouped into what will become its steps."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

from tracetui.readers.suvvy.html.calls.lines import CallLine
from tracetui.readers.suvvy.html.calls.panels import Opened
from tracetui.readers.suvvy.html.captions import party_marked
from tracetui.readers.suvvy.html.page.document import Page
from tracetui.readers.suvvy.html.page.nodes import Element, Landmark, Node, Text, children_of, walk
from tracetui.readers.suvvy.html.stamps import has_date, is_date
from tracetui.readers.suvvy.html.talk.attachments import is_attachment
from tracetui.readers.suvvy.html.talk.small_print import Captions, possible_captions, small_print_of
from tracetui.readers.suvvy.html.talk.speakers import Cues, Rows, Speaker
from tracetui.readers.suvvy.html.talk.tables import cut_party_headings
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, Party

_Opened = Mapping[CallLine, Opened]


@dataclass(slots=True)
class Entry:
    """A message, a call, a rewrite notice or a piece of unplaced text."""

    first: Node
    speaker: Speaker | None
    landmark: Landmark | None = None
    texts: list[Node] = field(default_factory=list)
    attachments: list[Node] = field(default_factory=list)
    stamp: str = ""
    stamp_node: Node | None = None
    author: str = ""


def entries_in(root: Element, page: Page, names: dict[str, Party], opened: _Opened) -> list[Entry]:
    marks = _marks(root)
    nodes = list(_said_in(root, marks, page.avatar_classes))
    leaves = [node for node in nodes if node.is_text or node.name]
    captions = possible_captions(leaves, names, marks)
    rows = Rows(root, leaves, captions, marks)
    entries: list[Entry] = []
    small_print: Captions = {}
    for speaker, part in _parts(nodes, rows.speakers):
        row = speaker.row if speaker and speaker.party != "platform" else None
        own = small_print_of([node for node in part if node.is_text or node.name], captions, rows.labels, row)
        small_print |= own
        entries += _entries(part, _relabelled(speaker, own) if speaker else None, own, opened)
    _share_captions(small_print, entries)
    return entries


def _marks(root: Element) -> Cues:
    """The elements that are one party's by their markup alone. A panel's own element is no message."""
    nodes = [node for node in walk(root) if isinstance(node, Element) and node.depth > max(1, root.depth)]
    by_column = {
        cell: party for node in nodes if node.name == "table" for cell, party in cut_party_headings(node).items()
    }
    own = children_of(root) if root.depth and len(root.contents) == 1 else []
    return {node: party for node in nodes if (party := by_column.get(node) or party_marked(node)) and node not in own}


def _said_in(root: Element, marks: Cues, avatar_classes: set[str]) -> Iterator[Node]:
    """The texts, the spaces between them, and the attachments."""
    passed = 0
    for node in (node for node in walk(root) if node.place >= passed):
        if node.shown:
            yield node
        elif node.name and is_attachment(node) and node not in marks and node.attrs.get("class") not in avatar_classes:
            passed = node.stop
            yield node


def _parts(nodes: list[Node], speakers: list[Speaker]) -> Iterator[tuple[Speaker | None, list[Node]]]:
    """Each speaker's nodes, and each block of those that are nobody's."""
    starts = [speaker.row.place for speaker in speakers]

    def owner(node: Node) -> Speaker | Element:
        last = bisect_left(starts, node.place + 1) - 1
        return speakers[last] if last >= 0 and node.place < speakers[last].stop else node.block

    return ((key if isinstance(key, Speaker) else None, list(part)) for key, part in groupby(nodes, owner))


def _relabelled(speaker: Speaker, captions: Captions) -> Speaker:
    """A label in words is surer than a class, an avatar or a side."""
    labels = (caption for caption in captions.values() if caption.party not in (None, "platform"))
    label = next((caption for caption in labels if not caption.is_avatar), None)
    return replace(speaker, party=label.party, author=label.author) if label and label.party else speaker


def _entries(part: list[Node], speaker: Speaker | None, captions: Captions, opened: _Opened) -> list[Entry]:
    entries: list[Entry] = []
    for node in part:
        if node in captions:
            node = _reworded(node, node.shown[captions[node].length :])
        elif isinstance(node, CallLine) and speaker and speaker.party in ("user", "operator"):
            node = _as_typed(node, opened.get(node, Opened()))
        last = entries[-1] if entries and not entries[-1].landmark else None
        if isinstance(node, Landmark):
            entries.append(Entry(node, speaker, node, stamp=node.stamp if isinstance(node, CallLine) else ""))
        elif node.is_text or node.name:
            if last is None or (_is_next_bubble(last.first, node) if speaker else STOP_NOTICE.match(node.shown)):
                entries.append(last := Entry(node, speaker))
            (last.attachments if node.name else last.texts).append(node)
        elif last and last.texts and last.texts[-1].block is node.block:
            last.texts.append(node)
    return entries


def _reworded(text: Node, shown: str) -> Text:
    other = Text(shown)
    vars(other).update(vars(text), shown=shown, is_text=bool(shown.strip()))
    return other


def _as_typed(call: CallLine, opened: Opened) -> Text:
    """A person may paste a call into a message. Its icons are then plain text too, and open nothing."""
    parts = [control.icon for control in opened.controls] + [node for panel in opened.panels for node in panel.nodes]
    if any(part.name or part.home is not call.home for part in parts) or any(panel.value for panel in opened.panels):
        return call
    return _reworded(call, "".join(part.shown for part in sorted([call, *parts], key=lambda part: part.place)))


def _is_next_bubble(first: Node, node: Node) -> bool:
    """One avatar may stand beside several messages."""
    one, other = first.outermost_without(node), node.outermost_without(first)
    is_bubble = one.class_words == other.class_words and one.class_words & {"bubble", "message", "msg"}
    return bool(is_bubble) and first.block is not node.block and one.name != "p"


def _share_captions(captions: Captions, entries: list[Entry]) -> None:
    """A stamp or a name goes to the neighbouring entry that it is closer to in the tree."""
    starts = [entry.first.place for entry in entries]
    for node, caption in captions.items():
        position = bisect_left(starts, node.place)
        neighbours = entries[max(position - 1, 0) : position + 1]
        if not neighbours or not (caption.stamp or caption.author):
            continue
        entry = max(reversed(neighbours), key=lambda entry: _closeness(node, entry))
        entry.author = entry.author or caption.author
        if is_date(caption.stamp) or (entry.stamp and is_date(entry.stamp)):
            entry.stamp = f"{entry.stamp} {caption.stamp}".strip()
        elif caption.stamp and (not entry.stamp or has_date(caption.stamp)):
            entry.stamp, entry.stamp_node = caption.stamp, node


def _closeness(node: Node, entry: Entry) -> tuple[bool, int, bool, bool]:
    last = entry.texts[-1] if entry.texts and entry.first.place < node.place else entry.first
    lacks_stamp = not entry.stamp and last.place < node.place and not entry.landmark
    is_by_label = entry.speaker is not None and not entry.landmark and node.is_on_line_of(entry.speaker.cue)
    return is_by_label, node.shared_ancestor(last).depth, node.is_on_line_of(last), lacks_stamp
