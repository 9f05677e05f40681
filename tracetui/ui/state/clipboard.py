"""Copying, without claiming a success that cannot be confirmed."""

import asyncio
import tempfile
from typing import Any

from textual.app import App

from tracetui.model import printable
from tracetui.ui.state.session import Session

# Terminals drop longer sequences, or stall on them.
_LONGEST_FOR_TERMINAL = 100_000


def copy(app: App[Any], session: Session, text: str, what: str) -> None:
    # Pasted into a shell, control characters would act.
    session.copied = text = printable(text)
    fits_terminal = len(text) <= _LONGEST_FOR_TERMINAL
    if fits_terminal:
        app.copy_to_clipboard(text)
    app.run_worker(_confirm(session, text, what, fits_terminal), group="copy", exclusive=True)


async def _confirm(session: Session, text: str, what: str, fits_terminal: bool) -> None:
    if await asyncio.to_thread(_copy_to_system, text):
        session.say(f"Copied {what}.", "good")
    elif fits_terminal:
        session.say(f"Sent {what} to the terminal's clipboard. If it does not paste, S saves it to a file.")
    else:
        session.say(f"The terminal's clipboard cannot take {what}: it is too long. S saves it to a file.", "warning")


def save_copied(session: Session) -> None:
    if not session.copied:
        session.say("Copy something with y or Y first.")
        return
    try:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="tracetui-", suffix=".md", delete=False) as file:
            file.write(session.copied)
    except OSError as error:
        session.say(f"It could not be saved: {error.strerror}.", "error")
    else:
        session.say(f"Saved to {file.name}", "good")


def _copy_to_system(text: str) -> bool:
    import pyperclip

    try:
        pyperclip.copy(text)
        # A clipboard command without a display fails silently.
        return bool(pyperclip.paste().splitlines() == text.splitlines())
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False
