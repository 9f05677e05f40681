"""Saving what a driven run left. It is unmasked, and so private."""

import json
import re
import shlex
import tempfile
import threading
from itertools import count
from pathlib import Path

from tracetui.locale import Phrase, phrase
from tracetui.model.files import write_atomically
from tracetui.regression.casefile.case import Case


class Keeper:
    """Keeps runs under a folder or, given none, under a temporary one that it makes when first needed."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def keep(self, case: Case, trace: bytes, stderr: bytes, fault: Phrase | None) -> tuple[Path, list[Path]]:
        """The run's file, in a folder named after the case so that it is matched again; and its trace and stderr."""
        with self._lock:
            folder = self._folder = self._folder or Path(tempfile.mkdtemp(prefix="tracetui-failed-"))
            folder.mkdir(0o700, parents=True, exist_ok=True)
            for part in case.id.split("/"):
                folder /= re.sub(r"^\.|[^\w. -]", "_", part)
                folder.mkdir(0o700, exist_ok=True)
            path = next(path for number in count(1) if not (path := folder / f"run-{number}.json").exists())
            if fault:
                # What a crashed agent left may look like a good run, or like none, so the crash takes the run's place.
                asked = [{"role": "user", "content": text} for text in case.input[:1]]
                write_atomically(path, json.dumps({"messages": asked, "error": str(fault)}).encode(), private=True)
            kept = [path.with_suffix(".output") if fault else path, path.with_suffix(".stderr")]
            write_atomically(kept[0], trace, private=True)
            if stderr:
                write_atomically(kept[1], stderr, private=True)
        return path, kept


def how_to_open(case: Case, trace: Path | None, stderr: Path) -> tuple[Phrase, ...]:
    ways = []
    if trace:
        ways.append(phrase("kept.open", trace=shlex.quote(str(trace))))
        if case.reference and not case.tolerated and not case.overrides:
            ways.append(phrase("kept.diff", case=shlex.quote(case.source), trace=shlex.quote(str(trace))))
    if stderr.exists():
        ways.append(phrase("kept.stderr", path=str(stderr)))
    return tuple(ways)
