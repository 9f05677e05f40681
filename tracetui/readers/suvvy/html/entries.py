"""A conversation's nodes, grouped in order into what will become its steps."""

from dataclasses import dataclass, field

from tracetui.readers.suvvy.html.attachments import is_attachment
from tracetui.readers.suvvy.html.calls import Call, Rewrite
from tracetui.readers.suvvy.html.captions import Caption
from tracetui.readers.suvvy.html.conversation import Conversation
from tracetui.readers.suvvy.html.speakers import Speaker, find_speakers
from tracetui.readers.suvvy.html.stamps import has_date, is_date
from tracetui.readers.suvvy.html.tree import HEADINGS, TEXT, Node, is_same_line
from tracetui.readers.suvvy.html.wording import STOP_NOTICE


@dataclass(slots=True, kw_only=True)
class Entry:
    """A message, a call, a rewrite notice or a piece of unplaced text."""

    first: Node
    speaker: Speaker | None = None
    landmark: Call | Rewrite | None = None
    texts: list[Node] = field(default_factory=list)
    attachments: list[Node] = field(default_factory=list)
    stamp: str = ""
    stamp_node: Node | None = None
    author: str = ""


def entries_of(conversation: Conversation) -> list[Entry]:
    entries: list[Entry] = []
    captions: list[tuple[Node, Caption]] = []
    speakers = iter(find_speakers(conversation))
    speaker, upcoming = None, next(speakers, None)
    passed = 0
    for node in conversation.nodes:
        while upcoming and upcoming.start <= node.index:
            speaker, upcoming = upcoming, next(speakers, None)
        if speaker and (node.index >= speaker.stop or (not speaker.is_enclosed and _ends_run(node, speaker, entries))):
            speaker = None
        if node.index < passed:
            continue
        if caption := conversation.captions.get(node):
            captions.append((node, caption))
            node.text = node.text[caption.length :]
        if node.landmark:
            _add_landmark(node, speaker, entries)
        elif node.is_text:
            _entry_for(node, speaker, entries).texts.append(node)
        elif node.tag == TEXT:
            if entries and entries[-1].texts and entries[-1].texts[-1].block is node.block:
                entries[-1].texts.append(node)
        elif is_attachment(node) and node not in conversation.marks:
            _entry_for(node, speaker, entries).attachments.append(node)
            passed = node.stop
    _share_captions(captions, entries)
    return entries


def _ends_run(node: Node, speaker: Speaker, entries: list[Entry]) -> bool:
    """Where an entry has no element of its own, whether this is no longer part of it."""
    if not entries or entries[-1].speaker is not speaker:
        return False
    if node.tag == TEXT:
        return (
            entries[-1].landmark is not None or STOP_NOTICE.match(node.text) is not None or is_date(node.text.strip())
        )
    return node.tag in ("footer", "hr", "dt") or (node.tag in HEADINGS and node.parent is speaker.entry)


def _add_landmark(node: Node, speaker: Speaker | None, entries: list[Entry]) -> None:
    call = node.landmark
    if speaker and isinstance(call, Call) and _is_pasted(call, speaker, entries):
        ends = [call.last, *(control.icon for control in call.controls), *(call.result.nodes if call.result else [])]
        typed = node.nodes[node.index : max(end.stop for end in ends)]
        node.text = "".join(piece.text for piece in typed if piece is node or piece.taken)
        _entry_for(node, speaker, entries).texts.append(node)
    else:
        entries.append(
            Entry(first=node, speaker=speaker, landmark=call, stamp=call.stamp if isinstance(call, Call) else "")
        )


def _is_pasted(call: Call, speaker: Speaker, entries: list[Entry]) -> bool:
    """Whether a person has put the line in a message. Any icons in it are then plain text too."""
    is_first = not entries or entries[-1].speaker is not speaker
    is_theirs = speaker.party in ("user", "operator") and (speaker.is_enclosed or is_first)
    opened = [panel for panel in (call.result, call.sub_agent) if panel]
    parts = [*(control.icon for control in call.controls), *(node for panel in opened for node in panel.nodes)]
    is_plain = all(part.tag == TEXT and part.parent is call.first.parent for part in parts)
    return is_theirs and is_plain and all(panel.value is None for panel in opened)


def _entry_for(node: Node, speaker: Speaker | None, entries: list[Entry]) -> Entry:
    """Unplaced text makes an entry of each block."""
    last = entries[-1] if entries else None
    is_open = last and last.landmark is None and last.speaker is speaker
    if not (last and is_open and (_is_same_bubble(last.first, node) if speaker else _is_same_notice(last, node))):
        entries.append(Entry(first=node, speaker=speaker))
    return entries[-1]


def _is_same_bubble(first: Node, node: Node) -> bool:
    """One avatar may stand beside several messages."""
    if first.block is node.block:
        return True
    one, other = first.outermost_without(node), node.outermost_without(first)
    return (
        one.class_words != other.class_words
        or one.class_words.isdisjoint(("bubble", "message", "msg"))
        or one.tag == "p"
    )


def _is_same_notice(entry: Entry, node: Node) -> bool:
    return entry.first.block is node.block and not STOP_NOTICE.match(node.text)


def _share_captions(captions: list[tuple[Node, Caption]], entries: list[Entry]) -> None:
    """A stamp or a name goes to the neighbouring entry that it is closer to in the tree."""
    position = 0
    for node, caption in captions:
        while position < len(entries) and entries[position].first.index < node.index:
            position += 1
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
    last = entry.texts[-1] if entry.texts and entry.first.index < node.index else entry.first
    lacks_stamp = not entry.stamp and last.index < node.index and not entry.landmark
    is_by_label = entry.speaker is not None and not entry.landmark and is_same_line(entry.speaker.cue, node)
    return is_by_label, node.shared_ancestor(last).depth, is_same_line(last, node), lacks_stamp
