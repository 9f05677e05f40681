"""Cutting a conversation into entries, each with the party that it comes from.

A cue says who speaks: an attribute, a label, an avatar or, failing those, a side of the page. Its entry is the smallest
element around it that has content. Where several cues share that element, each has what follows it, up to the next.
"""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from tracetui.readers.suvvy.html.calls import Call
from tracetui.readers.suvvy.html.conversation import Conversation
from tracetui.readers.suvvy.html.tree import HEADINGS, TEXT, Node, walk
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, Party


@dataclass(slots=True, eq=False)
class Speaker:
    party: Party
    cue: Node
    entry: Node
    author: str = ""
    start: int = 0
    stop: int = 0
    """The range of nodes that are this speaker's."""
    is_enclosed: bool = True
    """Whether the entry is this speaker's alone."""


def find_speakers(conversation: Conversation) -> list[Speaker]:
    marked = _without_wrappers(_marked(conversation), conversation)
    speakers = _without_inner_calls(_merged(marked, _labelled(conversation), conversation))
    if not any(speaker.party in ("user", "agent") for speaker in speakers):
        speakers += _by_side(conversation, speakers)
    speakers += _unmarked_twins(conversation, speakers)
    speakers.sort(key=lambda speaker: speaker.cue.index)
    speakers += _sequels(conversation, speakers)
    speakers.sort(key=lambda speaker: speaker.cue.index)
    _set_ranges(speakers, conversation)
    # Among entries with elements of their own, a label without one is a title or a legend.
    enclosed = [speaker for speaker in speakers if speaker.is_enclosed]
    people = sum(speaker.party != "platform" for speaker in enclosed)
    return enclosed if people > len(speakers) - len(enclosed) and people > 1 else speakers


def _marked(conversation: Conversation) -> list[Speaker]:
    def held_header(node: Node) -> bool:
        return not conversation.content_in(node) and any(inner.taken for inner in node.nodes[node.index : node.stop])

    return [
        Speaker(party, node, conversation.entry_around(node))
        for node, party in conversation.marks.items()
        if conversation.roots != [node] and not held_header(node)
    ]


def _without_wrappers(marked: list[Speaker], conversation: Conversation) -> list[Speaker]:
    """Drop `<div class="bot-chat">` around the messages, and `<p class="user-text">` inside one."""
    labels = [(node, caption.party) for node, caption in conversation.captions.items() if caption.party]
    has_two_parties = len({party for _, party in labels}) > 1
    kept: list[Speaker] = []
    for position, speaker in enumerate(marked):
        last = kept[-1] if kept else None
        if last and (
            last.cue.holds(speaker.cue)
            or (last.entry is speaker.entry and not conversation.content_between(last.cue.index, speaker.cue.index))
        ):
            continue
        stop = bisect_left(marked, speaker.cue.stop, position, key=lambda other: other.cue.index)
        inner = [
            other
            for other in marked[position + 1 : stop]
            if other.entry is not speaker.entry and other.party != "platform"
        ]
        repeats = Counter(other.cue.attributes.get("class") for other in inner)
        holds_messages = any(other.party != speaker.party for other in inner) or max(repeats.values(), default=0) > 1
        holds_all_labels = (
            has_two_parties
            and stop - position == len(marked)
            and speaker.cue.holds(labels[0][0])
            and speaker.cue.holds(labels[-1][0])
        )
        if not (holds_messages or holds_all_labels):
            kept.append(speaker)
    return kept


def _labelled(conversation: Conversation) -> list[Speaker]:
    found: list[Speaker] = []
    for node, caption in list(conversation.captions.items()):
        if caption.party is None:
            continue
        speaker = Speaker(caption.party, node, conversation.entry_around(node), caption.author)
        last = found[-1] if found and found[-1].entry.holds(node) else None
        is_next = last is not None and not conversation.content_between(last.cue.index, node.index)
        if (
            last
            and is_next
            and conversation.content_in(last.entry) > conversation.content_in(speaker.entry) > 0
            and (
                speaker.entry.depth > last.entry.depth + 1
                or last.cue.shape == node.shape
                or _is_loose(last, conversation)
            )
        ):
            found[-1] = speaker
        elif last and is_next:
            # An avatar and a label: the label is surer.
            last.party = last.party if caption.is_avatar else caption.party
            last.author = last.author or caption.author
        elif (
            last
            and last.cue.shape != node.shape
            and last.entry.holds(speaker.entry)
            and not _is_loose(last, conversation)
        ):
            conversation.make_content(node)
        else:
            found.append(speaker)
    return found


def _is_loose(speaker: Speaker, conversation: Conversation) -> bool:
    """Whether a label has the whole conversation for its entry, as a legend or the label of an empty message does."""
    is_heading = speaker.cue.block.tag in HEADINGS or speaker.cue.block.tag == "dt"
    return not is_heading and conversation.content_in(speaker.entry) == len(conversation.content)


def _merged(marked: list[Speaker], labelled: list[Speaker], conversation: Conversation) -> list[Speaker]:
    """A label in a marked entry names its party if it stands first or last; elsewhere it is part of the text."""
    found = list(marked)
    people = sum(speaker.party != "platform" for speaker in marked)
    are_labels_usual = 2 * len(labelled) > people
    for label in labelled:
        position = bisect_left(marked, label.cue.index, key=lambda speaker: speaker.cue.index)
        around = marked[position - 1] if position and marked[position - 1].entry.holds(label.cue) else None
        if around is None:
            ahead = marked[position] if position < len(marked) else None
            if (
                ahead
                and ahead.party == label.party
                and not conversation.content_between(label.cue.index, ahead.cue.index)
            ):
                ahead.author = label.author
            else:
                found.append(label)
            continue
        caption = conversation.captions[label.cue]
        is_first = not conversation.content_between(around.cue.index, label.cue.index)
        is_last = not conversation.content_between(label.cue.index, around.entry.stop)
        if (is_first or is_last) and (caption.is_all_of(label.cue) or are_labels_usual):
            around.party = around.party if caption.is_avatar or label.party == "platform" else label.party
            around.author = label.author
        else:
            conversation.make_content(label.cue)
    return found


def _without_inner_calls(speakers: list[Speaker]) -> list[Speaker]:
    """A call's card inside one party's entry does not end that entry."""
    people = [speaker for speaker in speakers if speaker.party != "platform"]
    cues = sorted(speaker.cue.index for speaker in people)
    own = {speaker.entry for speaker in people if _count_in(speaker.entry, cues) == 1 < len(cues)}
    return people + [
        speaker
        for speaker in speakers
        if speaker.party == "platform"
        and (own.isdisjoint(speaker.entry.parent.lineage()) or not any(node.landmark for node in walk([speaker.entry])))
    ]


def _by_side(conversation: Conversation, known: list[Speaker]) -> list[Speaker]:
    """The agent's side is the one that answers after a call; without calls, the customer writes first."""
    cues = sorted(speaker.cue.index for speaker in known)
    call = next((node for node in conversation.nodes if isinstance(node.landmark, Call)), None)
    entries = [
        (node, side)
        for node, side in _aligned(conversation)
        if not _count_in(node, cues) and not (call and node.holds(call))
    ]
    if not entries:
        return []
    first, first_side = entries[0]
    if all(side == first_side for _, side in entries):
        is_user_first = not conversation.content_between(first.parent.index, first.index)
    else:
        answer = next((side for node, side in entries if call and node.index > call.index), None)
        is_user_first = answer != first_side
    found = [
        Speaker("user" if (side == first_side) == is_user_first else "agent", node, node) for node, side in entries
    ]
    _tell_staff_by_look([speaker for speaker in found if speaker.party == "agent"])
    return found


def _tell_staff_by_look(answers: list[Speaker]) -> None:
    """Employees share the agent's side, in a style of their own."""
    looks = [frozenset(speaker.cue.attributes.get("class", "").split()) for speaker in answers]
    usual = next((look for look, _ in Counter(looks).most_common(1)), frozenset())
    for speaker, look in zip(answers, looks, strict=True):
        if look - usual and usual - look:
            speaker.party = "operator"


def _aligned(conversation: Conversation) -> list[tuple[Node, str]]:
    """The elements with content that are set to one side, but not a wrapper that holds both sides."""
    found: list[tuple[Node, str]] = []
    for node in conversation.nodes:
        side = "right" if "right" in node.traits else "left" if "left" in node.traits else ""
        if not side or node.depth < 2 or not conversation.content_in(node):
            continue
        if found and found[-1][0].holds(node):
            outer, outer_side = found[-1]
            if outer_side == side or conversation.content_in(outer) == conversation.content_in(node):
                continue
            found.pop()
        found.append((node, side))
    return found


def _unmarked_twins(conversation: Conversation, speakers: list[Speaker]) -> list[Speaker]:
    """Entries built like the others but with no cue come from the party that has none."""
    people = [speaker for speaker in speakers if speaker.party != "platform"]
    parties = {speaker.party for speaker in people}
    missing: Party = "user" if "user" not in parties else "agent" if "agent" not in parties else "operator"
    cues = sorted(speaker.cue.index for speaker in speakers)
    rows = [row for speaker in people[:20] if (row := _row(speaker, cues, conversation)).holds(speaker.entry)]
    if not rows or missing in parties:
        return []
    shapes = {(row.parent, row.tag) for row in rows}
    shared = frozenset.intersection(*(row.class_words for row in rows))
    found = []
    for node in conversation.nodes:
        if (node.parent, node.tag) not in shapes or _count_in(node, cues) or not conversation.content_in(node):
            continue
        captions = (conversation.captions[inner] for inner in walk([node]) if inner in conversation.captions)
        author = next((caption.author for caption in captions if caption.author), "")
        is_alike = bool(node.class_words & shared) if shared else bool(author) or not node.class_words
        if is_alike and not _holds_notice(node) and (author or missing != "operator"):
            found.append(Speaker(missing, node, node, author))
    return found


def _sequels(conversation: Conversation, speakers: list[Speaker]) -> list[Speaker]:
    """A messenger names the sender of a run of messages once: the rest are styled like the first, and have no cue."""
    cues = [speaker.cue.index for speaker in speakers]
    found = []
    for speaker in speakers:
        row = _row(speaker, cues, conversation)
        if speaker.party == "platform" or not row.class_words or not row.holds(speaker.entry):
            continue
        for node in (node for node in row.following(row.parent.stop) if node.parent is row.parent and node.tag != TEXT):
            if _count_in(node, cues) or not node.class_words >= row.class_words:
                break
            if conversation.content_in(node) and not _holds_notice(node):
                found.append(Speaker(speaker.party, node, node, speaker.author))
    return found


def _holds_notice(element: Node) -> bool:
    """A call line that runs on into other words may be a customer's quotation."""
    return any(
        node.landmark.is_complete if isinstance(node.landmark, Call) else node.landmark or STOP_NOTICE.match(node.text)
        for node in walk([element])
    )


def _count_in(element: Node, cues: list[int]) -> int:
    return bisect_left(cues, element.stop) - bisect_left(cues, element.index)


def _row(speaker: Speaker, cues: list[int], conversation: Conversation) -> Node:
    """The largest element around a cue that adds no other entry to it."""
    row = speaker.cue
    own = conversation.content_in(speaker.entry)
    while row.depth > 2 and _count_in(row.parent, cues) < 2:
        if conversation.content_in(row.parent) > own and not _may_be_body(row.parent, speaker, cues):
            break
        row = row.parent
    return row


def _may_be_body(element: Node, speaker: Speaker, cues: list[int]) -> bool:
    """What stands beside a label may be more small print, such as a count of tokens, with the message further out."""
    is_one_of_several = len(cues) > 1 and speaker.cue is not speaker.entry
    return is_one_of_several and not _holds_notice(element)


def _set_ranges(speakers: list[Speaker], conversation: Conversation) -> None:
    cues = [speaker.cue.index for speaker in speakers]
    for speaker in speakers:
        row = _row(speaker, cues, conversation)
        speaker.is_enclosed = row.holds(speaker.entry)
        speaker.entry = row if speaker.is_enclosed else speaker.entry
        speaker.start, speaker.stop = row.index, speaker.entry.stop
    for speaker, following in pairwise(speakers):
        if not speaker.is_enclosed:
            speaker.stop = min(speaker.stop, following.start)
