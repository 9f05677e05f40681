"""A review, and the marks that it is made of."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from tracetui.model.finding import Finding

Kind: TypeAlias = Literal["verdict", "tag", "note", "dismissal"]

VERDICTS = ("good", "bad")


class Mark(NamedTuple):
    kind: Kind
    text: str
    """For a dismissal, the finding's rule."""
    step: str = ""
    """Empty for the whole dialogue."""
    is_removed: bool = False
    """It takes back the same mark, made earlier."""

    @property
    def undone(self) -> "Mark":
        return self._replace(is_removed=True)


class Review(NamedTuple):
    marks: tuple[Mark, ...] = ()
    """Those that stand, oldest first."""
    has_grown: bool = False
    """The dialogue went on after its last mark."""

    def __bool__(self) -> bool:
        return bool(self.marks)

    @property
    def verdict(self) -> str:
        """`good`, `bad`, or empty. A dialogue counts as reviewed once it has one."""
        return next((mark.text for mark in self.marks if mark.kind == "verdict"), "") if self.marks else ""

    @property
    def tags(self) -> tuple[str, ...]:
        """Of the dialogue and of its steps, each once."""
        return tuple(dict.fromkeys(mark.text for mark in self.marks if mark.kind == "tag"))

    @property
    def notes(self) -> tuple[Mark, ...]:
        return tuple(mark for mark in self.marks if mark.kind == "note")

    def texts(self, kind: Kind, step: str = "") -> list[str]:
        return [mark.text for mark in self.marks if mark.kind == kind and mark.step == step]

    def dismisses(self, finding: Finding) -> bool:
        return dismissal_of(finding) in self.marks


def dismissal_of(finding: Finding) -> Mark:
    return Mark("dismissal", finding.rule, finding.step)


def tags_in(text: str) -> list[str]:
    """Commas part tags. Each is made one lower-case word, so that `#Wrong price` and `wrong-price` count together."""
    tags = ("-".join(part.lower().split()) for part in text.replace("#", ",").split(","))
    return list(dict.fromkeys(filter(None, tags)))


def standing(history: Iterable[Mark]) -> tuple[Mark, ...]:
    """What is left when marks are made in this order. Only a verdict replaces another."""
    marks: dict[Mark, None] = {}
    for mark in history:
        if mark.is_removed:
            marks.pop(mark._replace(is_removed=False), None)
            continue
        if mark.kind == "verdict":
            marks = {each: None for each in marks if each.kind != "verdict"}
        marks[mark] = None
    return tuple(marks)
