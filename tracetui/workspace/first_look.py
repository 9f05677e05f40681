"""What a worker gets ready for the explorer's first frame, while the explorer is still importing its screen."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracetui.model.decoding import decode
from tracetui.workspace.scan import Listing, scan_newest

if TYPE_CHECKING:
    from tracetui.model import Dialogue

_FILES = 4
_LARGEST_PAGE = 10**6


class FirstLook(NamedTuple):
    newest: Listing
    pages: dict[str, "Dialogue"]
    """The web pages among those files, by their text. Importing their parser would delay the first frame."""


def first_look(root: Path) -> FirstLook:
    look = FirstLook(scan_newest(root, _FILES), {})
    for path, (stamp, _) in look.newest.traces.items():
        if path.lower().endswith((".html", ".htm")) and stamp.size <= _LARGEST_PAGE:
            from tracetui.readers.suvvy.html.export import read_export

            with suppress(Exception):  # the index reads it again, and reports why it cannot
                text = decode(Path(path).read_bytes()).text
                look.pages[text] = read_export(text)
    return look
