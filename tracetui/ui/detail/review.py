"""How verdicts, tags, notes and dismissed findings are shown."""

from collections.abc import Iterator, Sequence

from tracetui.locale import worded
from tracetui.model import Finding, one_line
from tracetui.model.review import Mark, Review
from tracetui.ui.drawing.lines import BLANK, Line, Part, line, paragraph, with_keys
from tracetui.ui.drawing.values import INDENT

VERDICT_INKS = {"good": "good bold", "bad": "error bold"}


def verdict_parts(review: Review) -> list[Part]:
    if not review.verdict:
        return []
    return [(" " + worded(f"review.{review.verdict}") + "+" * review.has_grown, VERDICT_INKS[review.verdict])]


def tag_parts(tags: Sequence[str], has_note: bool, width: int) -> list[Part]:
    text = one_line(" ".join(["✎"] * has_note + [f"#{tag}" for tag in tags]), width)
    return [(f" {text}", "mark")] if text else []


def mark_lines(marks: Sequence[Mark], indent: int = 0) -> Iterator[Line]:
    if tags := " ".join(f"#{mark.text}" for mark in marks if mark.kind == "tag"):
        yield line((tags, "mark"), indent=indent)
    for note in (mark.text for mark in marks if mark.kind == "note"):
        yield from paragraph(f"✎ {note}", "mark italic", indent)


def dismissed_lines(findings: Sequence[Finding]) -> Iterator[Line]:
    for finding in findings:
        yield BLANK
        yield line((str(finding.title), "muted strike"), (f"  {finding.rule}", "muted"))
        yield Line(with_keys(worded("ui.review.dismissed")), INDENT)
