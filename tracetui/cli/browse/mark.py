"""`tracetui mark`: record a review, as the explorer does."""

from pathlib import Path

import click

from tracetui.cli.messages import tell
from tracetui.cli.options import json_option
from tracetui.cli.reading import read_paths, report_left_out
from tracetui.locale import worded
from tracetui.model.files import InputError
from tracetui.model.review import VERDICTS, Mark, Review, standing, tags_in
from tracetui.report.json_lines import print_json, review_record
from tracetui.report.terminal import say, styled
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.review.store import Reviews
from tracetui.workspace.search.ids import dialogue_named, step_named


@click.command("mark")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--dialogue", "name", metavar="ID", required=True, help="The id that `tracetui list` prints.")
@click.option("--verdict", type=click.Choice(VERDICTS, case_sensitive=False))
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="May be repeated.")
@click.option("--note", default="")
@click.option("--step", metavar="ID", default="", help="Put the tags and the note on this step.")
@click.option("--remove", is_flag=True, help="Take back these marks.")
@json_option
def command(
    path: Path, name: str, verdict: str | None, tags: tuple[str, ...], note: str, step: str, remove: bool, as_json: bool
) -> None:
    """Mark a dialogue good or bad, tag it, or add a note. Prints its review."""
    snapshot = read_paths([path], None)
    try:
        listed = dialogue_named(snapshot.current, name)
    except InputError:
        report_left_out(snapshot, needs_content=False)
        raise
    if step:
        step = step_named(Loader().load(listed.summary, listed.id), step).id
    marks = [Mark("verdict", verdict)] if verdict else []
    marks += [Mark("tag", tag, step) for tag in tags_in(",".join(tags))]
    marks += [Mark("note", note.strip(), step)] if note.strip() else []
    marks = [mark.undone for mark in marks] if remove else marks
    if marks:
        reviews = Reviews([path])
        reviews.attach(snapshot)
        if notice := reviews.add(listed, marks):
            tell(notice)
    review = Review(standing([*listed.summary.review.marks, *marks]))
    if as_json:
        print_json({"dialogue": listed.id, "source": listed.summary.path, **review_record(review)})
    else:
        heading = [f"{listed.id}:", worded(f"review.{review.verdict or 'none'}"), *(f"#{tag}" for tag in review.tags)]
        say(styled("\n  ".join([" ".join(heading), *(note.text for note in review.notes)])))
