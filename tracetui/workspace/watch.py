"""File-system events, used only as a hint to look at the disk sooner than the timer would."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path


def watch(folders: Iterable[Path], on_hint: Callable[[], None], stop: threading.Event, recursive: bool) -> None:
    """Blocks until `stop` is set, or until events turn out to be unavailable."""
    import watchfiles

    with suppress(OSError, RuntimeError):
        for _ in watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=100,
            step=20,
            stop_event=stop,
            recursive=recursive,
            force_polling=False,
            raise_interrupt=False,
            ignore_permission_denied=True,
        ):
            on_hint()
