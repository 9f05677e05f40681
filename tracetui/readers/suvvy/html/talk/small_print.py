"""Which texts are small print. A customer may write just `16:30` or `Оператор`, and a bot may list `Клиент: Анна`."""

import re
from bisect import bisect_left
from dataclasses import replace

from tracetui.readers.suvvy.html.captions import SEPARATORS, Caption, caption_in, is_figure, is_name, is_set_small
from tracetui.readers.suvvy.html.page.nodes import HEADINGS, Element, Landmark, Node, after, is_only_text
from tracetui.readers.suvvy.html.stamps import has_date, is_date, stamp_in
from tracetui.readers.suvvy.html.wording import STOP_NOTICE, Party

Captions = dict[Node, Caption]

_STAMP_WORDS = frozenset({"time", "timestamp", "date", "datetime", "ts", "stamp", "meta", "muted", "when"})
_SURE_AUTHOR_WORDS = frozenset({"author", "sender", "avatar", "initials", "userpic"})
_AUTHOR_WORDS = _SURE_AUTHOR_WORDS | {"name", "who", "role", "label", "speaker", "nick", "username"}
_BODY_WORDS = frozenset({"text", "content", "body", "bubble"})
_EMPHASIS = frozenset({"b", "strong", "em", "code", "li"})
_NUMBERING = re.compile(r"\s*\d+[.)] ")


def possible_captions(leaves: list[Node], names: dict[str, Party], marks: dict[Node, Party]) -> Captions:
    """`names` are the customer's and the bot's, which a page may use as labels."""
    lists = {party: {mark.home for mark in marks if marks[mark] == party} for party in ("user", "agent")}
    texts = [leaf for leaf in leaves if leaf.is_text and not isinstance(leaf, Landmark)]
    neighbours = list(zip([None, *texts], texts, strict=False))
    captions: Captions = {}
    for previous, text in neighbours:
        # Where `sender-user` and `sender-bot` follow one another, they are messages and not names.
        is_entry = text.home in marks and all(text.home.home in homes for homes in lists.values())
        if previous in captions and previous.block is text.block and not text.shown.strip(SEPARATORS):
            captions[text] = Caption(length=len(text.shown))
        elif caption := caption_in(text.shown) if is_entry else _caption_of(text, names):
            is_top = previous is None and text.block.name in HEADINGS and caption.author in names
            is_title = is_top and all(other.block.name != text.block.name for other in texts[1:])
            captions[text] = Caption(length=caption.length) if is_title else caption
    # The header lacks an employee's name, but it is set like the bot's label, and a stamp or a role follows it.
    styles = {_style(text) for text, caption in captions.items() if caption.party == "agent" and not is_body(text.home)}
    for previous, text in neighbours:
        label = captions.get(previous) if previous and previous.home.home is text.home.home else None
        is_answer = label and label.party and not label.is_avatar
        is_placed = text not in captions and _style(text) in styles
        if is_placed and not is_answer and is_name(text.shown) and _is_signed(text):
            captions[text] = Caption(author=text.shown.strip(), length=len(text.shown))
    return captions


def _style(text: Node) -> tuple[int, str, str]:
    return text.depth, text.home.name, text.home.attrs.get("class", "")


def _caption_of(text: Node, names: dict[str, Party]) -> Caption | None:
    """What a text could say about an entry, by its own words and the name of its element."""
    words, length = text.shown.strip().removesuffix(":"), len(text.shown)
    number = _NUMBERING.match(text.shown) if text.block.name in HEADINGS else None
    if number and (label := caption_in(text.shown[number.end() :])):
        return replace(label, length=number.end() + label.length)
    caption = caption_in(text.shown)
    if caption and text.block.name == "th" and not text.block.home.find("td"):
        return None  # A column's heading.
    if caption and caption.party is None and caption.author in names:
        return replace(caption, party=names[caption.author])
    if length > 200 or len(words) > 60 or STOP_NOTICE.match(words):
        return caption
    stamp = stamp_in(words)
    name = words.replace(stamp, "").strip(SEPARATORS) if has_date(stamp) or is_set_small(text) else words
    if name in names and not is_body(text.home) and (stamp or is_only_text(text) or _is_signed(text)):
        return Caption(party=names[name], author=name, stamp=stamp, length=length)
    if not is_only_text(text):
        return caption
    if caption is None and is_figure(words) and is_set_small(text):
        return Caption(length=length, is_remark=True)
    if caption is None and is_date(words) and is_named_small(text.home):
        return Caption(stamp=words, length=length)
    if not _is_authors_place(text) or (caption and caption.is_all_of(text)):
        return caption
    if caption:
        return replace(caption, author=text.shown[caption.length :].strip(), length=length)
    return Caption(author=words if len(words) > 2 else "", length=length)  # Two letters are an avatar's initials.


def small_print_of(leaves: list[Node], captions: Captions, labels: set[Node], message: Node | None) -> Captions:
    """Of the captions that one entry seems to have, those that are not really its content.

    `labels` are sure to be labels. `message` is the row, if the entry is a message. A message says something, so if
    all of it looks like small print, one piece is not.
    """
    found = {leaf: captions[leaf] for leaf in leaves if leaf in captions}
    if not found:
        return {}
    label = next((leaf for leaf in leaves if leaf in labels), None)
    doubtful = [leaf for leaf in found if leaf is not label]
    said = {leaf for leaf in leaves if leaf not in found or not found[leaf].is_all_of(leaf)}
    said |= {leaf for leaf in doubtful if _is_in_body(leaf, found[leaf])}
    if message and not said:
        unsure = (
            leaf for leaf in doubtful if (leaf.home is message or not is_named_small(leaf.home)) and leaf not in labels
        )
        ranked = sorted(unsure, key=lambda leaf: (is_set_small(leaf), has_date(found[leaf].stamp)))
        said = {leaf for leaf in ranked[:1] if not is_set_small(leaf) or not found[leaf].stamp}
    words = [leaf for leaf in leaves if leaf in said and leaf.is_text and not isinstance(leaf, Landmark)]
    for leaf in doubtful:
        if leaf in said or _is_among(leaf, found[leaf], words, label):
            del found[leaf]
    return found


def _is_in_body(text: Node, caption: Caption) -> bool:
    """Whether its element is for a message's own words."""
    if caption.stamp and (caption.party or (has_date(caption.stamp) and not is_only_text(text))):
        return False
    if not (caption.party or caption.stamp or caption.is_remark) or is_set_small(text):
        return False
    return is_only_text(text) and (is_body(text.home) or (text.home.name in _EMPHASIS and not caption.party))


def _is_among(text: Node, caption: Caption, words: list[Node], label: Node | None) -> bool:
    """Whether it stands inside the entry's words, or goes on from them."""
    position = bisect_left(words, text.place, key=lambda word: word.place)
    before = words[position - 1] if position else None
    if before and text.home is before.home:
        return not (has_date(caption.stamp) and text.is_on_line_of(before))
    if not words or is_named_small(text.home) or is_set_small(text):
        return False
    if before is None:
        if label and label.is_on_line_of(text):
            return label.place < text.place and label.shown.rstrip().endswith(":") and not has_date(caption.stamp)
        return text.home is words[0].home and not (caption.party or has_date(caption.stamp))
    is_inside = text.place < words[-1].place or (caption.party and text.is_on_line_of(before))
    return bool(is_inside and not caption.stamp) or (caption.is_remark and _style(text) == _style(before))


def _is_authors_place(text: Node) -> bool:
    words, outer = text.home.class_words, text.home.home
    is_initials = len(text.shown.strip()) < 3 and text.shown.isupper() and words & {"rounded", "circle"}
    is_wrapped = outer.stop - outer.place <= 5 and outer.text.strip() == text.shown.strip()
    is_named = words & _SURE_AUTHOR_WORDS or (words & _AUTHOR_WORDS and not words & {"file", *_BODY_WORDS})
    return bool(is_initials or is_named or (is_wrapped and outer.class_words & _SURE_AUTHOR_WORDS))


def _is_signed(text: Node) -> bool:
    """Whether a stamp or a role follows it."""
    following = next((caption_in(later.shown) for later in after(text, text.block) if later.is_text), None)
    return following is not None and bool(following.stamp or following.party)


def is_named_small(element: Element) -> bool:
    return element.name == "time" or bool(element.class_words & (_STAMP_WORDS | _AUTHOR_WORDS))


def is_body(element: Element) -> bool:
    # In `text-xs` and `text-muted` the word is about the font.
    if is_named_small(element) or "text-" in element.attrs.get("class", ""):
        return False
    is_plain = element.name in ("p", "dd", "blockquote") and not element.class_words
    return is_plain or "verbatim" in element.traits or bool(element.class_words & _BODY_WORDS)
