"""What a text is by its own words and the name of its element, before the rest of the page is weighed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tracetui.readers.suvvy.html.captions import Caption, caption_in
from tracetui.readers.suvvy.html.remarks import SEPARATORS, is_set_small, is_small_figure
from tracetui.readers.suvvy.html.stamps import has_date, is_date, stamp_in
from tracetui.readers.suvvy.html.tree import HEADINGS, Node, is_only_text
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, Party

_STAMP_WORDS = frozenset({"time", "timestamp", "date", "datetime", "ts", "stamp", "meta", "muted", "when"})
_SURE_AUTHOR_WORDS = frozenset({"author", "sender", "avatar", "initials", "userpic"})
_AUTHOR_WORDS = _SURE_AUTHOR_WORDS | {"name", "who", "role", "label", "speaker", "nick", "username"}
_ROUND_WORDS = frozenset({"rounded", "circle"})
_NUMBERING = re.compile(r"\s*\d+[.)] ")
_BODY_WORDS = frozenset({"text", "content", "body", "bubble"})


def caption_of(node: Node, names: dict[str, Party], *, is_in_entry: bool) -> Caption | None:
    """What the text says about an entry, by its words or by the name of its element."""
    parent, text, length = node.parent, node.text.strip().removesuffix(":"), len(node.text)
    caption = caption_in(node.text)
    if caption and node.block.tag == "th" and all(cell.tag != "td" for cell in node.block.parent.children()):
        return replace(caption, party=None)  # A column's heading.
    if caption and caption.party is None and caption.author in names:
        return replace(caption, party=names[caption.author])
    if text in names and not is_body(parent) and is_before_stamp(node, parent):
        return Caption(party=names[text], author=text, length=length)
    stamp = stamp_in(text) if caption is None and len(text) < 100 else ""
    if (
        stamp
        and (name := text.replace(stamp, "").strip(SEPARATORS)) in names
        and (has_date(stamp) or is_set_small(node))
    ):
        return Caption(party=names[name], author=name, stamp=stamp, length=length)
    if node.block.tag in HEADINGS and (number := _NUMBERING.match(node.text)):
        label = caption_in(node.text[number.end() :])
        return label and replace(label, length=number.end() + label.length)
    if (
        is_in_entry
        or len(text) > 60
        or STOP_NOTICE.match(text)
        or parent.stop - parent.index > 4
        or not is_only_text(node, parent)
    ):
        return caption
    if caption is None and is_small_figure(node):
        return Caption(length=length, is_remark=True)
    words = parent.class_words
    is_author = bool(words & _AUTHOR_WORDS and not words & {"file", *_BODY_WORDS})
    is_author = is_author or any(wrapper.class_words & _SURE_AUTHOR_WORDS for wrapper in _wrappers(node))
    is_author = is_author or (len(text) < 3 and text.isupper() and not words.isdisjoint(_ROUND_WORDS))
    if text in names and (is_author or not is_body(parent)):
        return Caption(party=names[text], author=text, length=length)
    if caption is None and is_date(text) and (parent.tag == "time" or words & _STAMP_WORDS):
        return Caption(stamp=text, length=length)
    if caption and is_author and not caption.is_all_of(node):
        return replace(caption, author=node.text[caption.length :].strip(), length=length)
    # Two letters are an avatar's initials.
    return caption or (Caption(author=text if len(text) > 2 else "", length=length) if is_author else None)


def _wrappers(text: Node) -> Iterator[Node]:
    """The element of a text, and the one around it if that holds nothing else."""
    yield text.parent
    if (outer := text.parent.parent).stop - outer.index == 3:
        yield outer


def next_text(node: Node, within: Node) -> Node | None:
    return next((later for later in node.following(within.stop) if later.is_text), None)


def is_before_stamp(node: Node, within: Node) -> bool:
    following = next_text(node, within)
    caption = caption_in(following.text) if following else None
    return caption is not None and bool(caption.stamp)


def is_named_small_print(element: Node) -> bool:
    return element.tag == "time" or bool(element.class_words & (_STAMP_WORDS | _AUTHOR_WORDS))


def is_body(element: Node) -> bool:
    words = element.class_words
    # In `text-xs` and `text-muted` the word is about the font.
    if is_named_small_print(element) or "text-" in element.attributes.get("class", ""):
        return False
    return (
        bool(words & _BODY_WORDS)
        or "verbatim" in element.traits
        or (element.tag in ("p", "dd", "blockquote") and not words)
    )
