"""What is in the opened folders. Paths are strings here: `Path` objects make 50,000 files take a second longer."""

import math
import os
import re
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model.files import os_cause
from tracetui.workspace.problem import Problem

# Archives and single-file saved pages cannot be read, but people do put traces in them, so they get named.
_UNREADABLE_ENDINGS = (".zip", ".zst", ".bz2", ".xz", ".mhtml")
_TRACE_ENDINGS = (".json", ".jsonl", ".ndjson", ".html", ".htm", ".pb", ".binpb", ".otlp", ".gz", ".traj", ".eval")
_MAYBE_TRACE_ENDINGS = (".txt", ".log", ".out", ".bin", ".csv", ".db", ".sqlite", ".sqlite3")
TABLE_ENDINGS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".sqlite", ".sqlite3", ".db", ".db3")
_CASE_ENDINGS = (".case.yaml", ".case.yml")
_DOWNLOAD_ENDINGS = (".crdownload", ".part", ".download")
_NEVER_TRACE_ENDINGS = (".baseline.json", ".tar.gz")
_TOOLING_FOLDERS = {"node_modules", "__pycache__", "site-packages", "__MACOSX"}
KEEPS_TIME_OF_CHANGE = os.name != "nt"
TICK_NS = 50 * 10**6
_COARSE_TICK_NS = 3 * 10**9  # FAT counts in twos of seconds
_SAVED_PAGE_FOLDER = re.compile(r"(.+)[_.]files")


class Certainty(Enum):
    """How sure it is that a file is meant as a trace, which decides what is said if it is none."""

    NAMED = auto()
    LIKELY = auto()
    POSSIBLE = auto()


class Stamp(NamedTuple):
    modified_ns: int
    size: int
    inode: int
    changed_ns: int
    """Unlike the time of modification, a program cannot set it back. On Windows it is the time of creation."""

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        # A named tuple's own constructor is Python code, which a huge folder's first frame would wait for.
        return tuple.__new__(cls, (status.st_mtime_ns, status.st_size, status.st_ino, status.st_ctime_ns))

    @property
    def is_coarse(self) -> bool:
        """Whether it is from a file system with a slow clock, such as FAT, which keeps no time of change either."""
        return not self.changed_ns % 10**7

    @property
    def shows_every_edit(self) -> bool:
        """Otherwise an edit can keep the size, set the time of modification back, and leave the same stamp."""
        return KEEPS_TIME_OF_CHANGE and not self.is_coarse

    def is_settled(self, now_ns: int) -> bool:
        """Whether the file system's clock has ticked since, so that another edit would give another stamp."""
        return all(
            abs(now_ns - moment) > (TICK_NS if moment % 10**9 else _COARSE_TICK_NS)
            for moment in (self.modified_ns, self.changed_ns)
        )


def stamp_of(file: Path) -> Stamp | None:
    try:
        return Stamp.of(file.stat())
    except OSError:
        return None


@dataclass
class Listing:
    folder: Path
    traces: dict[str, tuple[Stamp, Certainty]] = field(default_factory=dict)
    tables: list[str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    is_one_file: bool = False
    has_subfolders: bool = False
    most_traces: float = math.inf
    """Only the newest are kept."""
    oldest_ns: float = -math.inf
    """No older trace can be among them."""

    def add_trace(self, path: str, stamp: Stamp, certainty: Certainty) -> None:
        self.traces[path] = (stamp, certainty)
        if len(self.traces) > self.most_traces:
            self.oldest_ns, oldest = min((each.modified_ns, name) for name, (each, _) in self.traces.items())
            del self.traces[oldest]


def scan(root: Path, most_traces: float = math.inf) -> Listing:
    """Everything under a folder; or one file, with the tables and cases that lie near it."""
    try:
        status = root.stat()
    except OSError as error:
        return Listing(root.parent, problems=[Problem(str(root), os_cause(error))])
    if stat.S_ISDIR(status.st_mode):
        return _walk(root, most_traces)
    if not stat.S_ISREG(status.st_mode):
        return Listing(root.parent, problems=[Problem(str(root), phrase("file.not-regular"))])
    nearby = _walk(root.parent, 0, depth=1)
    traces = {str(root): (Stamp.of(status), Certainty.NAMED)}
    # Claude Code keeps a session's sub-agents in a folder of its name.
    if os.path.isdir(sub_agents := root.with_suffix("") / "subagents"):  # noqa: PTH112 - it never raises
        traces |= _walk(sub_agents, most_traces).traces
    return Listing(root.parent, traces, nearby.tables, nearby.cases, is_one_file=True)


def folder_of(root: Path) -> Path:
    return root if os.path.isdir(root) else root.parent  # noqa: PTH112 - it never raises


def without_overlap(listings: Sequence[Listing]) -> Sequence[Listing]:
    """A file that several of the opened paths hold stays in the first."""
    if len(listings) == 1:
        return listings
    seen: set[str] = set()
    apart = [replace(listing, traces={}) for listing in listings]
    for listing, own in zip(listings, apart, strict=True):
        for path, found in listing.traces.items():
            if (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                own.traces[path] = found
    return apart


def _is_hidden_folder(name: str) -> bool:
    # ADK keeps its sessions and eval results in `.adk`.
    return (name.startswith(".") and name != ".adk") or name in _TOOLING_FOLDERS


def _walk(root: Path, most_traces: float, depth: int = 100) -> Listing:
    listing = Listing(root, most_traces=most_traces)
    visited: set[tuple[int, int]] = set()
    pending = [(str(root), 0)]
    while pending:
        folder, level = pending.pop(0)
        try:
            status = os.stat(folder)  # noqa: PTH116
            if status.st_ino and (status.st_dev, status.st_ino) in visited:
                continue
            visited.add((status.st_dev, status.st_ino))
            subfolders = _list_folder(folder, listing)
        except OSError as error:
            listing.problems.append(Problem(folder, os_cause(error)))
        else:
            listing.has_subfolders |= bool(subfolders)
            pending += [(path, level + 1) for path in sorted(subfolders) if level < depth]
    # A link such as `latest.jsonl` must not make its target count twice.
    if links := listing.traces.keys() & listing.links:
        targets = {stamp for path, (stamp, _) in listing.traces.items() if path not in links}
        for path in [path for path in links if listing.traces[path][0] in targets]:
            del listing.traces[path]
    return listing


def _list_folder(folder: str, listing: Listing) -> list[str]:
    subfolders = []
    prefix = "" if folder == "." else os.path.join(folder, "")  # noqa: PTH118
    with os.scandir(folder) as found:
        for item in found:
            name = item.name
            path = prefix + name
            try:
                if item.is_dir():
                    if not _is_hidden_folder(name) and not _belongs_to_saved_page(path):
                        subfolders.append(path)
                    continue
                kind = None if name.startswith((".", "~$")) else _kind_of(name.lower(), path, listing)
                if kind and listing.most_traces and item.is_file():
                    # On Windows a folder's entry keeps the old size for as long as a log is held open.
                    status = os.stat(path) if os.name == "nt" else item.stat()  # noqa: PTH116
                    if status.st_mtime_ns >= listing.oldest_ns:
                        listing.add_trace(path, Stamp.of(status), kind)
                        if item.is_symlink():
                            listing.links.append(path)
                elif kind and item.is_symlink():
                    item.stat()  # raises if the link leads nowhere
            except OSError as error:
                # A file that vanished in mid-scan is no problem; a link that leads nowhere is.
                if os.path.lexists(path) and path.lower().endswith(_TRACE_ENDINGS):
                    listing.problems.append(Problem(path, os_cause(error)))
    return subfolders


def _kind_of(name: str, path: str, listing: Listing) -> Certainty | None:
    """How sure it is to be a trace. A table, a case or an archive is noted in the listing."""
    if name.endswith(_TRACE_ENDINGS):
        if name.endswith(_NEVER_TRACE_ENDINGS) or (name.endswith(".meta.json") and name.startswith("agent-")):
            return None
        return Certainty.LIKELY
    if name.endswith(TABLE_ENDINGS):
        listing.tables.append(path)
    elif name.endswith(_CASE_ENDINGS):
        listing.cases.append(path)
    elif name.endswith(_DOWNLOAD_ENDINGS):
        listing.problems.append(Problem(path, phrase("file.downloading"), "skipped"))
    elif name.endswith(_UNREADABLE_ENDINGS):
        listing.problems.append(Problem(path, phrase("file.maybe-archive"), "skipped"))
    # A rotated log ends in a number.
    is_possible = name.endswith(_MAYBE_TRACE_ENDINGS) or "." not in name or name.rpartition(".")[2].isdigit()
    return Certainty.POSSIBLE if is_possible else None


def _belongs_to_saved_page(folder: str) -> bool:
    match = _SAVED_PAGE_FOLDER.fullmatch(folder)
    return match is not None and any(Path(match[1] + ending).exists() for ending in (".html", ".htm"))
