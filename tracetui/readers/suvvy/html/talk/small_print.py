"""Which texts are small print. A customer may write just `16:30` or `Оператор`, and a bot may list `Клиент: Анна`.

The words alone cannot tell, but the page can: it sets every message in one style, and repeats its small print in each.
"""

from collections import Counter
from collections.abc import Iterator

from tracetui.readers.suvvy.html.calls.lines import Landmark
from tracetui.readers.suvvy.html.captions import LONGEST_CAPTION, Caption, caption_in, is_figure, is_name
from tracetui.readers.suvvy.html.page.runs import Node, Run
from tracetui.readers.suvvy.html.stamps import has_date, is_date
from tracetui.readers.suvvy.html.talk.speakers import Row
from tracetui.readers.suvvy.html.wording import PEOPLE, STOP_NOTICE, Party

Captions = dict[Run, Caption]
Part = tuple[Row | None, list[Run]]
"""The runs of a row, or of a block that is in none."""

_PROSE = frozenset({"p", "li", "b", "strong", "em", "code", "dd", "blockquote"})


def possible_captions(runs: list[Run], names: dict[str, Party]) -> Captions:
    """`names` are the customer's and the bot's, which a page may use as labels."""
    texts = [run for run in runs if 0 < len(run.text) <= LONGEST_CAPTION and not isinstance(run, Landmark)]
    captions = {run: caption for run in texts if (caption := _caption_of(run, names))}
    # The header lacks an employee's name, but it is set like the bot's label, and a stamp or a role follows it.
    styles = {run.home.style for run, caption in captions.items() if caption.label == "agent"}
    for before, run, after in zip([None, *runs], runs, runs[1:], strict=False) if styles else ():
        is_answer = before in captions and captions[before].label and before.home.home is run.home.home
        is_signed = after in captions and after.line == run.line and any(captions[after])
        if run.home.style in styles and run not in captions and is_signed and not is_answer and is_name(run.text):
            captions[run] = Caption(author=run.text)
    return {run: captions[run] for run in texts if run in captions}


def _caption_of(run: Run, names: dict[str, Party]) -> Caption | None:
    """What a text could say about an entry, by its own words and the name of its element."""
    text, home = run.text, run.home
    for name in (name for name in names if name in text):
        if caption := caption_in(text.replace(name, "|")):
            is_title = run.has("heading") and caption.label not in (None, names[name])  # It names both parties.
            return None if is_title else caption._replace(label=caption.label or names[name], author=name)
    if home.block.name == "th" and not home.block.home.find("td"):
        return None  # A column's heading.
    if caption := caption_in(text):
        return caption
    if "small" in home.traits | home.block.traits and (is_figure(text) or is_date(text)):
        return Caption(stamp=text if is_date(text) else "")
    # In `message sender-user` the word is about the message.
    boxes = [home, home.home] if home.home.size < 8 else [home]
    is_authors_place = any("author" in box.traits and "body" not in box.traits for box in boxes) and not home.party
    if is_authors_place and len(text) <= 60 and "body" not in home.traits and not STOP_NOTICE.match(text):
        return Caption(author=text if len(text) > 2 else "")  # Two letters are an avatar's initials.
    return None


class SmallPrint:
    """`labels` are sure to be small print."""

    def __init__(self, parts: list[Part], captions: Captions, labels: set[Node]) -> None:
        self._captions, self._labels = captions, labels
        words = (run for _, part in parts for run in part if run.text and run not in captions)
        self._spoken_styles = {run.home.style for run in words if not isinstance(run, Landmark)}
        slots: dict[object, list[tuple[Run, Party]]] = {}
        for row, part in parts if captions else ():
            for run, slot in _slots([run for run in part if run not in labels]):
                slots.setdefault(slot, []).append((run, row.party if row else "platform"))
        self._repeated: set[Run] = set()
        """The runs that stand where most entries, and not just one party's, have small print."""
        for filled in slots.values():
            parties = [party for run, party in filled if run in captions]
            if len(set(parties)) > 1 and 2 * len(parties) - len(filled) >= max(2, len(parts) / 8):
                self._repeated.update(run for run, _ in filled)

    def of(self, part: list[Run], row: Row | None) -> Captions:
        """A message says something, so if all of it looks like small print, the least likely piece is not."""
        captions = [run for run in part if run in self._captions]
        content = [run for run in part if run not in self._captions and not isinstance(run, Landmark)]
        words = [run for run in content if run.text]
        label = next((run for run in captions if run in self._labels), None)
        doubtful = [run for run in captions if run is not label and not _introduces(run, label)]
        said = {run for run in doubtful if self._is_speech(run, words)}
        # The bot's row may hold only its calls.
        is_silent = row and row.party in PEOPLE and (row.party != "agent" or len(captions) == len(part))
        if row and is_silent and not (said or content):
            likely = [run for run in doubtful if run.home.style in self._spoken_styles or not _is_set_apart(run)]
            likely.sort(key=lambda run: (not row.clue.holds(run), self._is_dated(run), run in self._repeated))
            is_stamp = len(likely) == 1 and self._is_dated(likely[0]) and likely[0] in self._repeated
            said = {run for run in likely if run.home is likely[0].home and not is_stamp}
        return {run: self._captions[run] for run in captions if run not in said}

    def _is_speech(self, run: Run, words: list[Run]) -> bool:
        is_after = bool(words) and words[0].place < run.place
        if any(word.home is run.home for word in words) and (is_after or not self._is_dated(run)):
            return True
        if self._is_dated(run):
            return False
        if is_after and run.home.name in _PROSE and not _is_set_apart(run) and "class" not in run.home.attrs:
            return True
        is_between = is_after and run.place < words[-1].place and not _is_set_apart(run)
        return run not in self._repeated and (is_between or run.home.style in self._spoken_styles)

    def _is_dated(self, run: Run) -> bool:
        """Whether it has a date and a time, or a party and a time, as nobody would write."""
        caption = self._captions[run]
        return ":" in caption.stamp and (bool(caption.party) or has_date(caption.stamp))


def _slots(part: list[Run]) -> Iterator[tuple[Run, object]]:
    """Where each element's first run stands among those of its style in an entry, from the top and from the bottom."""
    for side, runs in (("top", part), ("bottom", part[::-1])):
        seen = Counter[object]()
        for home, run in {run.home: run for run in runs if run.text and not isinstance(run, Landmark)}.items():
            seen[home.style] += 1
            yield run, (side, home.style, seen[home.style])


def _introduces(run: Run, label: Run | None) -> bool:
    """Whether it is the stamp before a label, or the colon after it."""
    return label is not None and run.line == label.line and (run.place < label.place or run.text == ":")


def _is_set_apart(run: Run) -> bool:
    return "small" in run.home.traits | run.home.block.traits or ("author" in run.home.traits and not run.home.party)
