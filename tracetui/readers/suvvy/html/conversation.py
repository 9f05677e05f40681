"""What is left of an export once its header and panels are taken, sorted into content and small print."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tracetui.readers.suvvy.html.attachments import is_attachment
from tracetui.readers.suvvy.html.captions import Caption, is_name
from tracetui.readers.suvvy.html.marks import marks_in, whole_entries
from tracetui.readers.suvvy.html.remarks import SEPARATORS, is_set_small
from tracetui.readers.suvvy.html.small_print import (
    caption_of,
    is_before_stamp,
    is_body,
    is_named_small_print,
    next_text,
)
from tracetui.readers.suvvy.html.stamps import has_date
from tracetui.readers.suvvy.html.tree import HEADINGS, TEXT, Node, is_only_text, is_same_line, texts_in, walk
from tracetui.readers.suvvy.html.wording import Party

_EMPHASIS = frozenset({"b", "strong", "em", "code", "li"})

_Style = tuple[tuple[int, str], str]


class Conversation:
    """`names` are the customer's and the bot's, which a page may use as labels."""

    def __init__(self, roots: list[Node], names: dict[str, Party]) -> None:
        self.roots = roots
        self.nodes = list(walk(roots))
        self.captions: dict[Node, Caption] = {}
        self.content: list[int] = []
        """The indexes of the nodes that say something, in order."""
        self.marks = marks_in(self.nodes)
        self._whole_entries = whole_entries(self.marks)
        said = self._said = {
            node: caption_of(node, names, is_in_entry=node.parent in self._whole_entries)
            for node in self.nodes
            if node.is_text and not node.landmark
        }
        self._label_shapes = _shapes_naming("user", said) & _shapes_naming("agent", said)
        labels = (node for node, caption in said.items() if caption and caption.party)
        self._label_styles = {_style(node) for node in labels if node.shape in self._label_shapes}
        self._body_styles = _body_styles(said)
        self._sort()
        self._keep_names_said()
        self._keep_times_said()

    def content_between(self, start: int, stop: int) -> int:
        return bisect_left(self.content, stop) - bisect_left(self.content, start)

    def content_in(self, node: Node) -> int:
        return self.content_between(node.index, node.stop)

    def entry_around(self, cue: Node) -> Node:
        """The smallest element around a cue that has content."""
        return next((node for node in cue.lineage() if node.tag != TEXT and self.content_in(node)), cue.parent)

    def make_content(self, node: Node) -> None:
        del self.captions[node]
        if not self.content_in(node):
            insort(self.content, node.index)

    def _sort(self) -> None:
        previous: Node | None = None
        label: Node | None = None
        """A label that nothing has followed yet but small print."""
        for node in self.nodes:
            if node.landmark or (node.tag != TEXT and is_attachment(node) and node not in self.marks):
                self.content.append(node.index)
                previous = label = None
            elif node.is_text:
                caption = (
                    self._separator(node, previous) or self._said[node] or (None if label else self._signature(node))
                )
                if caption and self._is_title(node, caption):
                    caption = Caption(length=caption.length)
                if caption and not self._is_really_content(node, caption, previous, label):
                    self.captions[node] = caption
                    is_legend = (
                        label is not None
                        and not self.captions[label].is_avatar
                        and self.captions[label].party != caption.party
                    )
                    label = label if not caption.party else None if is_legend else node
                if node not in self.captions or (caption and not caption.is_all_of(node)):
                    self.content.append(node.index)
                    label = None
                previous = node

    def _separator(self, node: Node, previous: Node | None) -> Caption | None:
        """Punctuation between a caption's parts."""
        is_between = previous is not None and previous in self.captions and previous.block is node.block
        return Caption(length=len(node.text)) if is_between and not node.text.strip(SEPARATORS) else None

    def _signature(self, node: Node) -> Caption | None:
        """An employee's name, which the header lacks: it is set like the labels, and a stamp or role follows."""
        is_placed = _style(node) in self._label_styles and not is_body(node.parent) and is_name(node.text)
        following = next_text(node, node.block) if is_placed and next(texts_in(node.block)) is node else None
        is_signature = following and (after := self._said.get(following)) and (after.stamp or after.party)
        return Caption(author=node.text.strip(), length=len(node.text)) if is_signature else None

    def _is_really_content(self, node: Node, caption: Caption, previous: Node | None, label: Node | None) -> bool:
        """A customer may write just `16:30` or `Оператор`, and a bot may list `Клиент: Анна`."""
        parent = node.parent
        is_mid_sentence = previous is not None and previous not in self.captions and is_same_line(previous, node)
        if not caption.is_all_of(node):
            return label is not None or is_mid_sentence
        is_alone = is_only_text(node, parent)
        if caption.is_remark:
            is_like_last = previous is not None and previous not in self.captions and _style(previous) == _style(node)
            return not is_set_small(node) and (
                is_like_last or not is_alone or parent.tag in _EMPHASIS or is_body(parent)
            )
        if (is_alone or caption.party) and _style(node) in self._body_styles:
            return True
        if self._is_small_print(parent) or not (caption.party or caption.stamp):
            return False
        if is_alone and caption.party and self._is_all_that_another_says(node, caption):
            return True
        if label is None and is_alone and caption.party and node.shape in self._label_shapes and not is_mid_sentence:
            return False
        if label and not is_alone and label.text.rstrip().endswith(":") and is_same_line(label, node):
            return not has_date(caption.stamp)
        is_bare = not is_alone and caption.party in (None, "operator") and is_before_stamp(node, parent)
        if is_bare and caption.party is None and not has_date(caption.stamp):
            return True
        if (is_alone or (is_bare and parent.class_words)) and is_body(parent) and not (caption.party and caption.stamp):
            return True
        if caption.party is None:
            is_listed = previous is not None and previous not in self.captions and _is_next_line(previous, node)
            return (
                parent.tag in _EMPHASIS
                or is_listed
                or (not is_alone and is_mid_sentence and not has_date(caption.stamp))
            )
        if (
            label
            and not self.captions[label].is_avatar
            and (caption.is_avatar or self.captions[label].party != caption.party)
        ):
            is_in_label_place = node.shape in self._label_shapes and label.shape != node.shape
            return not is_in_label_place and _is_answer_to(label, node, caption)
        return is_mid_sentence and not caption.stamp

    def _is_small_print(self, element: Node) -> bool:
        return element not in self._whole_entries and is_named_small_print(element)

    def _is_title(self, node: Node, caption: Caption) -> bool:
        """A heading with the customer's or the bot's name, above entries that tell the parties in another way."""
        is_heading = node.block.tag in HEADINGS and caption.author == node.text.strip() and not self.content
        if not is_heading or node.shape in self._label_shapes:
            return False
        return bool(self._label_shapes or self.marks) and self.marks.keys().isdisjoint(node.lineage())

    def _is_all_that_another_says(self, node: Node, caption: Caption) -> bool:
        """Whether it reads like a label, but its entry is marked as another party's and has nothing else to say."""
        entry = next((outer for outer in islice(node.lineage(), 5) if outer in self.marks), None)
        if entry is None or self.marks[entry] == caption.party:
            return False
        inside = (inner for inner in walk([entry]) if inner is not node)
        return not any(is_attachment(inner) or (inner.is_text and not self._said.get(inner)) for inner in inside)

    def _keep_names_said(self) -> None:
        """A customer who is asked their name says just that, on a page that mostly tells them in another way."""
        named = {
            node
            for node, caption in self.captions.items()
            if caption.party == "user" and caption.author == node.text.strip()
        }
        cues = sorted((node.index, party) for node, party in self._cues() if node not in named)
        if 2 * len(named) > sum(party == "user" for _, party in cues):
            return
        for node in named:
            later = bisect_left(cues, (node.index,))
            if not later or cues[later - 1][1] != "user" or self._is_small_print(node.parent):
                continue
            stop = cues[later][0] if later < len(cues) else len(node.nodes)
            position = bisect_left(self.content, cues[later - 1][0])
            said = node.nodes[self.content[position]] if position < len(self.content) else None
            if said is None or said.index >= stop or (said.landmark and said.index > node.index):
                self.make_content(node)

    def _keep_times_said(self) -> None:
        """A time or a remark is the message if its entry would otherwise be empty."""
        cues = sorted((node.index, party) for node, party in self._cues())
        places = [index for index, _ in cues]
        for node, caption in list(self.captions.items()):
            may_be_said = (caption.stamp or caption.is_remark) and not caption.party and not has_date(caption.stamp)
            if not may_be_said or self._is_small_print(node.parent) or (caption.is_remark and is_set_small(node)):
                continue
            row = node
            while row.depth and not self.content_in(row.parent):
                row = row.parent
            own, later = bisect_left(places, row.index), bisect_left(places, row.stop)
            if own == later or cues[own][1] == "platform":
                continue
            position = bisect_left(self.content, row.stop)
            if position == len(self.content):
                is_empty = row in self.marks or (own > 0 and places[own - 1] > row.parent.index)
            else:
                following = node.nodes[self.content[position]]
                is_next_entry = later < len(places) and places[later] <= following.index
                is_empty = row.parent.holds(following) and (
                    is_next_entry or (following.landmark is not None and cues[own][1] != "agent")
                )
            if is_empty:
                self.make_content(node)

    def _cues(self) -> Iterator[tuple[Node, Party]]:
        yield from self.marks.items()
        yield from ((node, caption.party) for node, caption in self.captions.items() if caption.party)


def _is_next_line(previous: Node, node: Node) -> bool:
    """Whether it is one more whole line of the same text, as in a list of free times."""
    following = next_text(node, node.parent)
    return previous.parent is node.parent and not (following and is_same_line(node, following))


def _style(node: Node) -> _Style:
    return node.shape, node.parent.attributes.get("class", "")


def _body_styles(said: dict[Node, Caption | None]) -> set[_Style]:
    """The classes in which this page mostly prints ordinary words. Those vary, unlike a label that is not known."""
    classed = {node: caption for node, caption in said.items() if "class" in node.parent.attributes}
    balance = Counter(style for style, _ in {(_style(node), node.text) for node in classed if not classed[node]})
    balance.subtract(_style(node) for node, caption in classed.items() if caption and caption.is_all_of(node))
    for_bot = {_style(node) for node, caption in said.items() if caption and caption.party == "agent"}
    return set(+balance) - for_bot


def _shapes_naming(party: Party, said: dict[Node, Caption | None]) -> set[tuple[int, str]]:
    """A place that names the customer in one entry and the bot in another is for labels, whatever its element."""
    return {
        node.shape for node, caption in said.items() if caption and caption.party == party and caption.is_all_of(node)
    }


def _is_answer_to(label: Node, node: Node, caption: Caption) -> bool:
    """Whether a text that reads like a second label is the message under the first, and no part of a legend."""
    if label.shape == node.shape:
        return label.parent.parent is node.parent.parent and (caption.party == "operator" or caption.is_avatar)
    return label.shared_ancestor(node).depth > max(1, label.depth - 4)
