"""Receives OTLP/HTTP and keeps the spans as ordinary trace files in a folder."""

import errno
import ipaddress
import os
import selectors
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from tracetui.model.files import InputError

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 4318


class Receiver:
    """Holds the port and serves it on a thread for the length of a `with` block. Port 0 takes any free one.

    `on_problem` is called on that thread, with the reason, whenever spans are turned away.
    """

    address: str
    """The base URL, such as `http://127.0.0.1:4318`."""
    is_loopback: bool

    def __init__(
        self,
        folder: Path,
        *,
        port: int = DEFAULT_PORT,
        host: str = DEFAULT_HOST,
        on_problem: Callable[[str], object] = lambda problem: None,
    ) -> None:
        self.stored = 0
        """How many spans it has written."""
        self._folder = folder
        self._host = host
        self._port = port
        self._on_problem = on_problem
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="receiver", daemon=True)

    @property
    def endpoint(self) -> str:
        """The URL to export to."""
        return f"{self.address}/v1/traces"

    def __enter__(self) -> Self:
        self._socket = _bind(self._host, self._port)
        try:
            prepare_folder(self._folder)
        except InputError:
            self._socket.close()
            raise
        host, port = self._socket.getsockname()[:2]
        bound = ipaddress.ip_address(host)
        self.is_loopback = bound.is_loopback
        if bound.is_unspecified:
            host = socket.gethostname()
        self.address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join()
        self._socket.close()

    def _run(self) -> None:
        from tracetui.ingest.receiver.journal import Journal, StorageError

        journal = Journal(self._folder)
        try:
            journal.recover()
        except StorageError as error:
            self._on_problem(str(error))
        # Even on this thread, importing the server would hold up the explorer's first frame.
        if self._await_first_sender():
            from tracetui.ingest.receiver.server import Server

            server = Server(journal, self.is_loopback, on_stored=self._count, on_problem=self._on_problem)
            server.serve(self._socket, until=self._stop)

    def _await_first_sender(self) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            while not self._stop.is_set():
                if selector.select(timeout=0.1):
                    return True
        return False

    def _count(self, spans: int) -> None:
        self.stored += spans


def prepare_folder(folder: Path) -> None:
    """Create the folder if need be, and fail now rather than at the first trace if it cannot be written to."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{folder} is a file, and traces need a folder to go in") from None
    except OSError as error:
        raise InputError(f"cannot create {folder}: {error.strerror}") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"cannot write to {folder}: Permission denied")


def _bind(host: str, port: int) -> socket.socket:
    if not host.strip():  # to the system, no host means every interface
        raise InputError("the host to listen on is empty")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is already in use on {host}, perhaps by another tracetui or an OpenTelemetry Collector."
                " Stop that program, or choose another port with --port"
            ) from None
        raise InputError(f"cannot listen on {host}:{port}: {error.strerror}") from None
