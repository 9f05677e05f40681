"""One file to send to a colleague: the top problems, a to-do list, the reviews, and the dialogues concerned.

`contents` gathers it as masked plain text, and `html` and `markdown` only lay that out and escape it.
"""

from collections.abc import Sequence
from pathlib import Path

from tracetui.locale import phrase
from tracetui.model.files import InputError
from tracetui.report.document.contents import contents_of
from tracetui.report.document.html import as_html
from tracetui.report.document.markdown import as_markdown
from tracetui.workspace.index.snapshot import Listed, Snapshot

_RENDERERS = {".html": as_html, ".htm": as_html, ".md": as_markdown, ".markdown": as_markdown}


def check_destination(path: Path, snapshot: Snapshot) -> None:
    """Raises `InputError` unless the name says which format is wanted, and the file is no export."""
    if path.suffix.lower() not in _RENDERERS:
        raise InputError(phrase("report.bad-name", name=path.name))
    sources = {place.path for listed in snapshot.dialogues for place in listed.summary.places}
    sources |= {problem.path for problem in snapshot.problems if problem.state != "skipped"}
    if path.exists() and any(Path(source).exists() and path.samefile(source) for source in sources):
        raise InputError(phrase("report.is-input", path=str(path)))


def report_for(path: Path, snapshot: Snapshot, dialogues: Sequence[Listed], search: str) -> bytes:
    """`dialogues` are those that the search found, or all of the snapshot's."""
    return _RENDERERS[path.suffix.lower()](contents_of(snapshot, dialogues, search)).encode()
