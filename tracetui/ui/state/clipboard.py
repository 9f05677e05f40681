"""Copying, without claiming a success that cannot be confirmed."""

import asyncio
import tempfile
from typing import Any

from textual.app import App

from tracetui.locale import Phrase, worded
from tracetui.model import printable
from tracetui.ui.state.session import Session

# Terminals drop longer sequences, or stall on them.
_LONGEST_FOR_TERMINAL = 100_000


def copy(app: App[Any], session: Session, text: str, what: Phrase) -> None:
    # Pasted into a shell, control characters would act.
    session.copied = text = printable(text)
    fits_terminal = len(text) <= _LONGEST_FOR_TERMINAL
    if fits_terminal:
        app.copy_to_clipboard(text)
    app.run_worker(_confirm(session, text, what, fits_terminal), group="copy", exclusive=True)


async def _confirm(session: Session, text: str, what: Phrase, fits_terminal: bool) -> None:
    if await asyncio.to_thread(_copy_to_system, text):
        session.say(worded("ui.copy.done", what=what), "good")
    elif fits_terminal:
        session.say(worded("ui.copy.sent", what=what))
    else:
        session.say(worded("ui.copy.too-long", what=what), "warning")


def save_copied(session: Session) -> None:
    if not session.copied:
        session.say(worded("ui.copy.nothing"))
        return
    try:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="tracetui-", suffix=".md", delete=False) as file:
            file.write(session.copied)
    except OSError as error:
        session.say(worded("ui.copy.not-saved", cause=error.strerror), "error")
    else:
        session.say(worded("ui.copy.saved", path=file.name), "good")


def _copy_to_system(text: str) -> bool:
    import pyperclip

    try:
        pyperclip.copy(text)
        # A clipboard command without a display fails silently.
        return bool(pyperclip.paste().splitlines() == text.splitlines())
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False
