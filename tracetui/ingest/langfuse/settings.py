"""Which server to ask, and for what."""

import os
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from tracetui.ingest.credentials import REMOVED, without_langfuse_keys
from tracetui.locale import phrase
from tracetui.model.files import InputError

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DURATION = re.compile(r"(\d+(?:\.\d+)?) *(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?: ago)?")

# Anything shorter is a placeholder, and removing it would eat ordinary words.
_SHORTEST_KEY = 8


@dataclass(frozen=True)
class Account:
    url: str
    public_key: str = field(repr=False)
    secret_key: str = field(repr=False)

    def without_keys(self, text: str) -> str:
        for key in sorted((self.secret_key, self.public_key), key=len, reverse=True):
            if len(key) >= _SHORTEST_KEY:
                text = text.replace(key, REMOVED)
        return without_langfuse_keys(text)


@dataclass(frozen=True)
class Selection:
    """A trace is selected if it meets every condition that is set."""

    since: datetime | None = None
    sessions: tuple[str, ...] = ()
    traces: tuple[str, ...] = ()


def account_from_environment() -> Account:
    """There is no default server: a self-hosted project's keys must not go to the cloud because of a missing line."""
    url = _variable("LANGFUSE_BASE_URL") or _variable("LANGFUSE_HOST")
    keys = {name: _variable(name) for name in ("LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY")}
    missing = [name for name, value in (keys | {"LANGFUSE_BASE_URL": url}).items() if not value]
    if missing:
        raise InputError(phrase("pull.missing-settings", names=missing))
    if not _is_plain_url(url):
        raise InputError(phrase("pull.bad-address"))
    return Account(url.rstrip("/"), *keys.values())


def parse_since(text: str) -> datetime:
    """`90m`, `2 days`, or an ISO date or time, which is local unless it names a zone."""
    try:
        if duration := _DURATION.fullmatch(text.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[duration[2][0]]: float(duration[1])})
        moment = datetime.fromisoformat(text.strip().upper()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(phrase("pull.bad-since", text=text)) from None
    if moment > datetime.now(UTC):
        raise InputError(phrase("pull.future-since", text=text))
    return moment


def _variable(name: str) -> str:
    # Langfuse shows its settings in quotes, and `docker run --env-file` and cmd.exe keep them.
    return os.environ.get(name, "").strip().strip("\"'")


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_server = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_server and url.isprintable() and "@" not in parts.netloc and not parts.query and not parts.fragment
