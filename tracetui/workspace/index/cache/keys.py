"""All that a summary depends on besides its own file. A change in any of it gives another key."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple

from tracetui.locale import language
from tracetui.model.files import LOADED_NS
from tracetui.workspace.index.setup import Setup, stamps_of
from tracetui.workspace.scan import Stamp

PACKAGE = Path(__file__).parents[3]


class Key(NamedTuple):
    subject: bytes
    """What was asked for. Only one version of each is kept."""
    version: bytes


def digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=16).digest()


def program_version() -> bytes | None:
    """Of our files, since an editable install keeps its number. None if the running code may be older than they are."""
    files = sorted(_files_under(str(PACKAGE)))
    if not all(max(stamp.modified_ns, stamp.changed_ns) < LOADED_NS for _, stamp in files):
        return None
    return digest(files, sorted(_libraries()), sys.version, sqlite3.sqlite_version)


def key_of(setup: Setup, roots: Sequence[Path], program: bytes) -> Key | None:
    """None if a file behind the setup is so fresh that it could change again without its stamp showing it."""
    config, now = setup.config, time.time_ns()
    stamps = dict(setup.stamps + stamps_of(_table_files(setup)))
    if not all(stamp.is_settled(now) for stamp in stamps.values() if stamp):
        return None
    contents = [_content_of(file) for file, stamp in stamps.items() if stamp and not stamp.shows_every_edit]
    stages = [(stage.__module__, stage.__qualname__) for stage in setup.stages]
    # Summaries spell paths as they were given, and the same spelling is another file from another folder.
    opened = [(root, root.absolute()) for root in roots]
    subject = digest(opened, config.folder, config.path, stages, language())
    return Key(subject, digest(program, config, setup.cases, stamps, contents))


def _content_of(file: Path) -> bytes:
    with suppress(OSError), file.open("rb") as opened:
        return file_digest(opened, "sha256").digest()
    return b""


def _table_files(setup: Setup) -> list[Path]:
    """A database changes in its journal, and a folder of tables in its files."""
    config = setup.config
    if not (tables := [*config.table_files, *(table.file for table in config.tables.values() if table.file)]):
        return []
    from tracetui.tables.load.table import parts_of

    return [part for table in tables for part in (table, *parts_of(table))]


def _files_under(folder: str) -> Iterator[tuple[str, Stamp]]:
    with os.scandir(folder) as found:
        for item in found:
            if not item.is_dir():
                yield item.path, Stamp.of(item.stat())
            elif item.name != "__pycache__":
                yield from _files_under(item.path)


def _libraries() -> Iterator[str]:
    """These names hold the versions. `importlib.metadata` would take longer than a small check does."""
    for folder in sys.path:
        with suppress(OSError):
            yield from (name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info")))  # noqa: PTH208
