"""Reads from Langfuse's Observations API v2, the only endpoint that is ever called."""

import json
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from time import sleep
from typing import Any, TypeAlias
from urllib.parse import quote, urlsplit

import httpx
from langfuse.api.client import LangfuseAPI
from langfuse.api.core.api_error import ApiError
from langfuse.api.observations.client import ObservationsClient
from langfuse.api.observations.types.observations_v2response import ObservationsV2Response

from tracetui.ingest.langfuse.settings import Account
from tracetui.model.files import InputError
from tracetui.model.text import Value, one_line

Observation: TypeAlias = dict[str, Value]
"""As the API spells it, without the fields that are null."""

ATTEMPTS = 6
LONGEST_WAIT_SECONDS = 300

_OUTLINE = "core,basic,time"
_EVERYTHING = "core,basic,time,io,metadata,model,usage,prompt,metrics,trace_context"
_CUT_METADATA_LENGTH = 200
# Two lists of this length fit in the 8 KB that proxies allow for a URL.
_LIST_LENGTH = 2500
_TOO_LARGE = (413, 422)


class UnavailableError(InputError):
    """The server is down or busy, and may answer later."""


class Client:
    def __init__(self, account: Account, on_wait: Callable[[str], object]) -> None:
        self._account = account
        self._on_wait = on_wait
        self._has_answered = False
        self._page_sizes = {_OUTLINE: 1000, _EVERYTHING: 200, "metadata": 200}
        is_local = urlsplit(account.url).hostname in ("localhost", "127.0.0.1", "::1")
        self._http = httpx.Client(timeout=60, follow_redirects=False, trust_env=not is_local)
        # The bare API client: the SDK's `Langfuse` class would also start a span exporter.
        api = LangfuseAPI(
            base_url=account.url, username=account.public_key, password=account.secret_key, httpx_client=self._http
        )
        self._observations: ObservationsClient = api.observations

    def close(self) -> None:
        self._http.close()

    def outlines(self, since: datetime | None, session: str | None = None) -> Iterator[list[Observation]]:
        """Pages of observations without their content, newest first."""
        for page in self._pages(_OUTLINE, from_start_time=since, session_id=session):
            # A server that predates a parameter ignores it.
            yield [row for row in page if session is None or row.get("sessionId") == session]

    def outlines_of(self, traces: Iterable[str], since: datetime | None) -> Iterator[list[Observation]]:
        for group in in_groups(traces):
            yield list(self._rows_of(group, _OUTLINE, from_start_time=since))

    def observations_of(self, traces: list[str], since: datetime) -> list[Observation]:
        """With their whole content. The traces are one group from `in_groups`."""
        rows = {(row["traceId"], row["id"]): row for row in self._rows_of(traces, _EVERYTHING, from_start_time=since)}
        # Tool arguments and prompts are often in the metadata, whose values are cut unless asked for by name.
        cut = [(row["traceId"], key) for row in rows.values() for key in _cut_keys(row)]
        for keys in in_groups(sorted({key for _, key in cut})):
            holders = sorted({trace for trace, key in cut if key in keys})
            for whole in self._rows_of(holders, "metadata", from_start_time=since, expand_metadata=",".join(keys)):
                metadata = rows.get((whole["traceId"], whole["id"]), {}).get("metadata", {})
                metadata.update({key: value for key, value in whole.get("metadata", {}).items() if key in keys})
        return list(rows.values())

    def _rows_of(self, traces: list[str], fields: str, **query: Any) -> Iterator[Observation]:
        if len(traces) == 1:
            query["trace_id"] = traces[0]
        else:
            condition = {"type": "stringOptions", "column": "traceId", "operator": "any of", "value": traces}
            query["filter"] = json.dumps([condition], separators=(",", ":"))
        wanted = set(traces)
        return (row for page in self._pages(fields, **query) for row in page if row["traceId"] in wanted)

    def _pages(self, fields: str, **query: Any) -> Iterator[list[Observation]]:
        """Only a missing cursor marks the end: a page may be short, or even empty, before it."""
        cursor = None
        while True:
            reply = self._get(fields, cursor=cursor, **query)
            self._has_answered = True
            yield [_as_json(row) for row in reply.data if row.trace_id]
            if not reply.meta.cursor:
                return
            if reply.meta.cursor == cursor:
                raise InputError(f"{self._account.url} keeps returning the same page")
            cursor = reply.meta.cursor

    def _get(self, fields: str, **query: Any) -> ObservationsV2Response:
        """The SDK's own retries are off: they wait in silence, and do not cover a dropped connection."""
        failures = 0
        while True:
            size = self._page_sizes[fields]
            try:
                return self._observations.get_many(
                    fields=fields, limit=size, request_options={"max_retries": 0}, **query
                )
            except ApiError as error:
                if error.status_code in _TOO_LARGE and size > 1:
                    self._page_sizes[fields] = max(size // 4, 1)
                    continue
                trouble, seconds = self._passing_trouble(error), _retry_after(error)
            except httpx.RequestError as error:
                trouble, seconds = f"cannot reach {self._account.url}: {self._quoted(error)}", None
                if not self._has_answered:  # far likelier a wrong address than a passing fault
                    raise InputError(trouble) from None
            except (ValueError, TypeError):
                raise InputError(f"the reply from {self._account.url} is not a list of Langfuse observations") from None
            failures += 1
            self._wait(trouble, failures, seconds or 2 ** (failures - 1))

    def _wait(self, trouble: str, failures: int, seconds: int) -> None:
        if seconds > LONGEST_WAIT_SECONDS:
            raise UnavailableError(f"{trouble}, and asks to wait {seconds // 60} minutes")
        if failures == ATTEMPTS:
            raise UnavailableError(trouble)
        self._on_wait(f"{trouble}; trying again in {seconds} s")
        sleep(seconds)

    def _passing_trouble(self, error: ApiError) -> str:
        """What to say while waiting. Raises if waiting would not help."""
        url, status = self._account.url, error.status_code or 0
        if status == 429:
            return f"{url} is limiting the rate of requests"
        if status == 401:
            raise InputError(
                f"{url} did not accept the keys. Check LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY,"
                " and that the project is on this host"
            ) from None
        if status in (404, 405, 501):
            raise InputError(
                f"{url} has no Observations API v2. Check the address; a self-hosted server needs Langfuse 4."
                " From an older one, download traces in its web interface"
            ) from None
        if status == 408 or status >= 500:
            return f"{url} answered {status}"
        if 300 <= status < 400:
            target = (error.headers or {}).get("location", "").partition("?")[0].partition("/api/public/")[0]
            raise InputError(
                f"{url} redirects to {self._quoted(target)}, and the keys are not sent on."
                " If that is your Langfuse, set LANGFUSE_BASE_URL to it"
            ) from None
        if status < 300:
            raise InputError(f"the reply from {url} is not a list of Langfuse observations") from None
        message = error.body.get("message", "") if isinstance(error.body, dict) else ""
        raise InputError(f"{url} answered {status}: {self._quoted(message) or 'no reason given'}") from None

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


def _as_json(row: Any) -> Observation:
    fields = {name: value for name, value in row.dict().items() if value is not None}
    times = {name: value.isoformat() for name, value in fields.items() if isinstance(value, datetime)}
    return fields | times


def _cut_keys(row: Observation) -> list[str]:
    metadata = row.get("metadata", {})
    return [key for key, value in metadata.items() if isinstance(value, str) and len(value) == _CUT_METADATA_LENGTH]


def _retry_after(error: ApiError) -> int | None:
    seconds = (error.headers or {}).get("retry-after", "")
    return int(seconds) if seconds.isdecimal() else None
