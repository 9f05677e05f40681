"""What a dialogue is judged by: the config, tables and cases around its file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from tracetui.config.load import load_config, nearest_config
from tracetui.model import Config, Dialogue
from tracetui.model.files import InputError
from tracetui.workspace.index.dialogue_summary import DialogueSummary
from tracetui.workspace.problem import Problem
from tracetui.workspace.scan import Listing, Stamp, scan, stamp_of

Stamps = tuple[tuple[Path, Stamp | None], ...]
Stage = Callable[[DialogueSummary, Dialogue, "Setup"], DialogueSummary]
"""Adds to a summary. It runs in a worker, so it must be a module's own function."""


@dataclass(frozen=True)
class Setup:
    config: Config
    cases: tuple[Path, ...]
    stamps: Stamps
    """Of the tables and cases, so that editing one makes a different setup."""
    stages: tuple[Stage, ...] = ()
    is_whole: bool = True
    """False if only a file or a subfolder is open of the folder that the config is for."""


@dataclass
class _LoadedConfig:
    config: Config
    named_files: list[Path]
    stamps: Stamps = ()
    problem: Problem | None = None


class Setups:
    """Gives the same `Setup` object for a folder until one of the files behind it changes."""

    def __init__(self, named_config: Path | None, stages: tuple[Stage, ...] = ()) -> None:
        self._stages = stages
        self._named_config = named_config
        self._configs: dict[Path, _LoadedConfig] = {}
        self._setups: dict[tuple[Path, Path | None], Setup] = {}
        self._checked: set[tuple[Path, Path | None]] = set()

    def expire(self) -> None:
        """Look at the disk again the next time that each setup is asked for."""
        self._checked.clear()

    @property
    def problems(self) -> list[Problem]:
        in_use = sorted({file for _, file in self._checked if file})
        return [problem for file in in_use if (problem := self._configs[file].problem)]

    def for_folder(self, folder: Path, listing: Listing) -> Setup:
        file = self._named_config or nearest_config(folder)
        key = (listing.folder, file)
        if key not in self._checked:
            self._checked.add(key)
            loaded = self._load(file) if file else _LoadedConfig(Config(), [])
            cases = tuple(map(Path, sorted(listing.cases)))
            config = _with_tables(loaded.config, listing)
            stamps = stamps_of([*loaded.named_files, *config.table_files, *cases])
            is_above = file and not self._named_config and file.resolve().parent in listing.folder.resolve().parents
            setup = Setup(config, cases, stamps, self._stages, not (listing.is_one_file or is_above))
            if setup != self._setups.get(key):
                self._setups[key] = setup
        return self._setups[key]

    def _load(self, file: Path) -> _LoadedConfig:
        loaded = self._configs.setdefault(file, _LoadedConfig(Config(path=file), []))
        stamps = stamps_of([file, *loaded.named_files])
        if loaded.problem or stamps != loaded.stamps:
            loaded.stamps = stamps
            try:
                loaded.config, loaded.named_files = load_config(file)
                loaded.problem = None
            except InputError as error:
                # The last good config stays in force while the file is being edited.
                loaded.problem = Problem.from_error(str(file), error)
        return loaded


def config_for(path: Path, named: Path | None = None) -> Config:
    """The config that applies to a file or folder, with the tables found there."""
    listing = scan(path)
    file = named or nearest_config(listing.folder)
    return _with_tables(load_config(file)[0] if file else Config(), listing)


def _with_tables(config: Config, listing: Listing) -> Config:
    return replace(config, folder=listing.folder, table_files=tuple(map(Path, sorted(listing.tables))))


def stamps_of(files: list[Path]) -> Stamps:
    return tuple((file, stamp_of(file)) for file in files)
