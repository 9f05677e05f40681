"""The HTTP side of the receiver: who may send, and what they are told."""

import asyncio
import ipaddress
import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http import HTTPStatus
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.http import HttpProcessingError

from tracetui.ingest.credentials import without_langfuse_keys
from tracetui.ingest.receiver import Receiver, otlp
from tracetui.ingest.receiver.journal import Journal, StorageError
from tracetui.ingest.receiver.otlp import Refusal, SpanBatch
from tracetui.ingest.receiver.signals import LOGS, TRACES, Signal
from tracetui.locale import Phrase, phrase
from tracetui.model.text import one_line

PATHS = {"/v1/traces": TRACES, "/api/public/otel/v1/traces": TRACES, "/v1/logs": LOGS}
MAX_WAITING_BYTES = 4 * otlp.MAX_BODY_BYTES
BODY_SECONDS = 60

_HTTP_2, _TLS = b"PRI * HTTP/2", b"\x16\x03"
# No web page can be served under these names. The last two are how a container reaches its host's loopback.
_LOCAL_NAMES = ("localhost", "host.docker.internal", "host.containers.internal")

# aiohttp logs a malformed request with its bytes, which may hold a key, and would print over the explorer.
_SILENT = logging.Logger(__name__, level=logging.CRITICAL + 1)


def serve(receiver: Receiver, journal: Journal, listeners: list[socket.socket], until: threading.Event) -> None:
    async def run() -> None:
        runner = web.ServerRunner(_Server(receiver, journal, writer), shutdown_timeout=1)
        await runner.setup()
        try:
            for listener in listeners:
                await web.SockSite(runner, listener).start()
            await asyncio.to_thread(until.wait)
        finally:
            await runner.cleanup()

    # One batch at a time is unpacked and written, which bounds memory and keeps lines whole.
    with ThreadPoolExecutor(max_workers=1, thread_name_prefix="receiver-writer") as writer:
        asyncio.run(run())


class _Connection(web.RequestHandler):
    """Notices a sender that speaks gRPC or TLS, which aiohttp would turn away without a word to us."""

    def __init__(self, server: "_Server") -> None:
        loop = asyncio.get_running_loop()
        super().__init__(server, loop=loop, logger=_SILENT, access_log=_SILENT, auto_decompress=False)
        self._server, self._is_new = server, True

    def data_received(self, data: bytes) -> None:
        is_first, self._is_new = self._is_new, False
        if is_first and data.startswith((_HTTP_2, _TLS)):
            endpoint = self._server.receiver.endpoint
            self._server.tell_once(
                phrase("receiver.tls" if data.startswith(_TLS) else "receiver.grpc", endpoint=endpoint)
            )
            self.force_close()
        else:
            super().data_received(data)


class _Server(web.Server):
    def __init__(self, receiver: Receiver, journal: Journal, writer: ThreadPoolExecutor) -> None:
        super().__init__(self._answer)
        self.receiver, self._journal, self._writer = receiver, journal, writer
        self._waiting_bytes = 0
        # A gRPC sender reconnects many times a second, and an application logs all day.
        self.tell_once: Callable[[Phrase], object] = cache(lambda notice: receiver.on_problem(str(notice)))

    def __call__(self) -> _Connection:
        return _Connection(self)

    async def _answer(self, request: web.BaseRequest) -> web.Response:
        content_type = otlp.JSON if request.content_type == otlp.JSON else otlp.PROTOBUF
        try:
            self._admit(request)
            batch = await self._receive(request)
        except Refusal as refusal:
            return self._refuse(refusal, content_type)
        except Exception as error:  # aiohttp would tell only its log, which is off
            return self._refuse(Refusal(HTTPStatus.INTERNAL_SERVER_ERROR, one_line(repr(error), 200)), content_type)
        if batch.rejected:
            self.receiver.on_problem(str(phrase("receiver.left-out", reason=batch.rejection)))
        if batch.other_logs:
            self.tell_once(phrase("receiver.other-logs"))
        return web.Response(body=otlp.success_body(batch, content_type), content_type=content_type)

    def _admit(self, request: web.BaseRequest) -> None:
        if "Origin" in request.headers or request.headers.get("Sec-Fetch-Site", "none") != "none":
            raise Refusal(HTTPStatus.FORBIDDEN, phrase("receiver.web-page"))
        if self.receiver.is_loopback and not _is_local(request.headers.get("Host", "localhost")):
            raise Refusal(HTTPStatus.FORBIDDEN, phrase("receiver.host"))
        if request.path.rstrip("/") not in PATHS:
            raise Refusal(HTTPStatus.NOT_FOUND, phrase("receiver.path"))
        if request.method != "POST":
            raise Refusal(HTTPStatus.METHOD_NOT_ALLOWED, phrase("receiver.method"))
        if request.content_type not in (otlp.PROTOBUF, otlp.JSON):
            raise Refusal(
                HTTPStatus.UNSUPPORTED_MEDIA_TYPE, phrase("receiver.content-type", types=[otlp.PROTOBUF, otlp.JSON])
            )
        otlp.check_size(request.content_length or 0)

    async def _receive(self, request: web.BaseRequest) -> SpanBatch:
        if request.headers.get("Expect", "").lower() == "100-continue":
            await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = bytearray()
        try:
            await self._read_into(body, request)
            encoding, signal = request.headers.get("Content-Encoding", ""), PATHS[request.path.rstrip("/")]
            stored = self._writer.submit(self._store, body, request.content_type, encoding, signal)
            return await asyncio.wrap_future(stored)
        finally:
            self._waiting_bytes -= len(body)

    async def _read_into(self, body: bytearray, request: web.BaseRequest) -> None:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.content.iter_any():
                    body += chunk
                    self._waiting_bytes += len(chunk)
                    otlp.check_size(len(body))
                    if self._waiting_bytes > MAX_WAITING_BYTES:
                        raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, phrase("receiver.busy"))
        except TimeoutError:
            raise Refusal(HTTPStatus.REQUEST_TIMEOUT, phrase("receiver.slow", seconds=BODY_SECONDS)) from None
        except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
            raise Refusal(HTTPStatus.BAD_REQUEST, phrase("receiver.cut-short")) from None

    def _store(self, body: bytearray, content_type: str, encoding: str, signal: Signal) -> SpanBatch:
        batch = otlp.read_batch(bytes(body), content_type, encoding, signal)
        try:
            count = self._journal.append(batch.request)
        except StorageError as error:
            raise Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error)) from error
        self.receiver.stored += count if signal == TRACES else 0
        return batch

    def _refuse(self, refusal: Refusal, content_type: str) -> web.Response:
        reason = without_langfuse_keys(str(refusal))
        self.receiver.on_problem(str(phrase("receiver.refused", status=refusal.status.value, reason=reason)))
        response = web.Response(status=refusal.status, body=otlp.failure_body(reason, content_type))
        response.content_type = content_type
        if refusal.status == HTTPStatus.METHOD_NOT_ALLOWED:
            response.headers["Allow"] = "POST"
        elif refusal.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            response.headers["Retry-After"] = "1"
        return response


def _is_local(host_header: str) -> bool:
    """A page that has pointed its own domain at 127.0.0.1 (DNS rebinding) still sends that domain as the host."""
    try:
        name = urlsplit(f"//{host_header}").hostname or ""
        if name not in _LOCAL_NAMES:
            ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
