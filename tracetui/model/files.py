"""What every layer needs in order to read and write users' files."""

import errno
import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from tracetui.locale import Phrase, phrase, worded

# This module is among the first to load. The cache must know whether the code on disk is still the code that runs.
LOADED_NS = time.time_ns()
_READER_WAIT_SECONDS = 3
# Each system has words of its own for these, and none has the user's language for certain.
_COMMON_ERRORS = ("ENOENT", "EACCES", "EISDIR", "ENOTDIR", "ENOSPC", "EROFS")


class InputError(Exception):
    """A file cannot be used. The message gives the cause in the user's terms."""

    @property
    def cause(self) -> str | Phrase:
        """What it was raised with. A phrase is worded only when it is shown."""
        return self.args[0] if self.args and isinstance(self.args[0], Phrase) else str(self)


def os_cause(error: OSError) -> str:
    """The system's reason without its number or path, to follow a colon: `permission denied`."""
    name = errno.errorcode.get(error.errno or 0, "")
    return worded(f"os.{name}") if name in _COMMON_ERRORS else (error.strerror or str(error)).lower()


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace the file, so that a crash or a full disk leaves either the old content or the new.

    A private file can be read by its owner alone, from its first byte on.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if path.exists() and not private:
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def save_file(path: Path, data: bytes) -> None:
    """With its folder. Raises `InputError`, which names it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    except OSError as error:
        raise InputError(phrase("cli.cannot-write", path=str(path), cause=os_cause(error))) from None


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while anyone has the file open, as the explorer and virus scanners do for a moment."""
    deadline = time.monotonic() + _READER_WAIT_SECONDS
    while os.name == "nt" and time.monotonic() < deadline:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.02)
    draft.replace(path)
