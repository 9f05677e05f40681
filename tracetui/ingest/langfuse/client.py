"""Asks a Langfuse server for JSON. It only reads, follows no redirect and waits out passing trouble."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import count
from time import sleep
from typing import TypeAlias
from urllib.parse import quote, urlsplit

import httpx

from tracetui.ingest.langfuse.settings import Account
from tracetui.locale import Phrase, phrase
from tracetui.model.files import InputError
from tracetui.model.text import Value, one_line

Row: TypeAlias = dict[str, Value]
"""An observation, a trace or a score as the API spells it, without the fields that are null."""

ATTEMPTS = 6
LONGEST_WAIT_SECONDS = 300

# Two lists of this length fit in the 8 KB that proxies allow for a URL.
_LIST_LENGTH = 2500
_TOO_LARGE = (413, 422)


class UnavailableError(InputError):
    """The server is down or busy, and may answer later."""


class NotFoundError(InputError):
    """The server has no such endpoint, or no such trace."""


class TooLargeError(InputError):
    """The server will not send that much in one reply."""


class Client:
    def __init__(self, account: Account, on_notice: Callable[[Phrase], object]) -> None:
        self.on_notice = on_notice
        self._account = account
        self._has_answered = False
        self._page_sizes: dict[tuple[str, Value], int] = {}
        is_local = urlsplit(account.url).hostname in ("localhost", "127.0.0.1", "::1")
        keys = (account.public_key, account.secret_key)
        self._http = httpx.Client(auth=keys, timeout=60, follow_redirects=False, trust_env=not is_local)

    def close(self) -> None:
        self._http.close()

    def pages_by_cursor(self, path: str, limit: int, *required: str, **query: Value) -> Iterator[list[Row]]:
        """Only a missing cursor marks the end: a page may be short, or even empty, before it."""
        cursor, kind = None, (path, query.get("fields"))
        while True:
            size = self._page_sizes.get(kind, limit)
            try:
                rows, meta = self._page(path, required, limit=size, cursor=cursor, **query)
            except TooLargeError:
                if size == 1:
                    raise
                self._page_sizes[kind] = max(size // 4, 1)
                continue
            yield rows
            if not meta.get("cursor"):
                return
            if meta["cursor"] == cursor:
                raise InputError(phrase("pull.same-page", url=self._account.url))
            cursor = meta["cursor"]

    def rows_by_page(self, path: str, *required: str, **query: Value) -> Iterator[Row]:
        for number in count(1):
            rows, meta = self._page(path, required, limit=100, page=number, **query)
            yield from rows
            if not rows or not isinstance(last := meta.get("totalPages"), int) or number >= last:
                return

    def rows_in(self, listed: Value, *required: str) -> list[Row]:
        """Raises unless it is a list of objects with an id and these other texts."""
        if not isinstance(listed, list) or not all(
            isinstance(row, dict) and all(isinstance(row.get(key), str) for key in ("id", *required)) for row in listed
        ):
            raise self._not_langfuse()
        return [{name: value for name, value in row.items() if value is not None} for row in listed]

    def get(self, path: str, **query: Value) -> Row:
        url = self._account.url
        parameters = {name: _as_parameter(value) for name, value in query.items() if value is not None}
        for attempt in count(1):
            try:
                reply = self._http.get(f"{url}/api/public/{path}", params=parameters)
            except httpx.RequestError as error:
                trouble, seconds = phrase("pull.unreachable", url=url, error=self._quoted(error)), ""
                if not self._has_answered:  # far likelier a wrong address than a passing fault
                    raise InputError(trouble) from None
            else:
                if reply.is_success:
                    self._has_answered = True
                    if (document := _object_in(reply)) is None:
                        raise self._not_langfuse()
                    return document
                trouble, seconds = self._passing_trouble(reply), reply.headers.get("retry-after", "")
            wait = (int(seconds) if seconds.isdecimal() else 0) or 2 ** (attempt - 1)
            if wait > LONGEST_WAIT_SECONDS:
                raise UnavailableError(phrase("pull.long-wait", trouble=trouble, count=wait // 60))
            if attempt == ATTEMPTS:
                break
            self.on_notice(phrase("pull.retrying", trouble=trouble, seconds=wait))
            sleep(wait)
        raise UnavailableError(trouble)

    def _page(self, path: str, required: tuple[str, ...], **query: Value) -> tuple[list[Row], Row]:
        reply = self.get(path, **query)
        if not isinstance(reply.get("meta"), dict):
            raise self._not_langfuse()
        return self.rows_in(reply.get("data"), *required), reply["meta"]

    def _passing_trouble(self, reply: httpx.Response) -> Phrase:
        """What to say while waiting. Raises if waiting would not help."""
        url, status = self._account.url, reply.status_code
        if status == 429:
            return phrase("pull.rate-limited", url=url)
        if status == 401:
            raise InputError(phrase("pull.wrong-keys", url=url))
        if status in (404, 405, 501):
            raise NotFoundError(phrase("pull.no-api", url=url))
        if status == 408 or status >= 500:
            return phrase("pull.status", url=url, status=status)
        if 300 <= status < 400:
            target = reply.headers.get("location", "").partition("?")[0].partition("/api/public/")[0]
            raise InputError(phrase("pull.redirect", url=url, target=self._quoted(target)))
        reason = self._quoted((_object_in(reply) or {}).get("message", "")) or phrase("pull.no-reason")
        refusal = phrase("pull.refused", url=url, status=status, reason=reason)
        raise TooLargeError(refusal) if status in _TOO_LARGE else InputError(refusal)

    def _not_langfuse(self) -> InputError:
        return InputError(phrase("pull.not-langfuse", url=self._account.url))

    def _quoted(self, remote: object) -> str:
        return one_line(self._account.without_keys(str(remote)), 200)


def in_groups(names: Iterable[str]) -> Iterator[list[str]]:
    """Lists that are short enough for a URL."""
    group: list[str] = []
    length = 0
    for name in names:
        size = len(quote(json.dumps(name) + ",", safe=""))
        if group and length + size > _LIST_LENGTH:
            yield group
            group, length = [], 0
        group.append(name)
        length += size
    if group:
        yield group


def _as_parameter(value: Value) -> str:
    return value.astimezone(UTC).isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else str(value)


def _object_in(reply: httpx.Response) -> Row | None:
    try:
        document = reply.json()
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None
