"""What a worker gets ready for the explorer's first frame, while the explorer is still importing its screen."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tracetui.workspace.scan import scan

if TYPE_CHECKING:
    from tracetui.workspace.index.index import Index
    from tracetui.workspace.index.loading import ReadAhead
    from tracetui.workspace.index.snapshot import Snapshot

_FILES_TRIED = (1, 4)  # the newest file may hold no dialogue


class FirstLook(NamedTuple):
    snapshot: "Snapshot"
    newest: "ReadAhead"
    pickled_index: bytes
    """To go on from. Unpickling it imports the readers, for which the first frame must not wait."""


def new_index(named_config: Path | None) -> "Index":
    from tracetui.workspace.index.index import Index
    from tracetui.workspace.stages import check_cases, diagnose, judge

    return Index(named_config, (diagnose, judge), check_cases)


def first_look(roots: Sequence[Path], named_config: Path | None) -> FirstLook:
    from tracetui.workspace.index.loading import Loader

    index = new_index(named_config)
    for count in _FILES_TRIED:
        index.preview([scan(root, count) for root in roots])
        snapshot = index.snapshot()
        if snapshot.current:
            break
    look = FirstLook(replace(snapshot, progress=0), {}, pickle.dumps(index))
    for listed, dialogue in Loader().load_each(look.snapshot.current[:1]):
        look.newest[listed.summary.places, listed.summary.ordinal] = dialogue
    return look
