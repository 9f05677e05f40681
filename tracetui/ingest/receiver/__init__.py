"""Receives OTLP/HTTP and keeps the spans as ordinary trace files in a folder."""

import errno
import ipaddress
import os
import selectors
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Self

from tracetui.locale import phrase
from tracetui.model.files import InputError

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 4318
GRPC_PORT = 4317


@dataclass(eq=False)
class Receiver:
    """Holds the port and serves it on a thread for the length of a `with` block. Port 0 takes any free one.

    `on_problem` is called on that thread, with the reason, whenever spans are turned away.
    """

    folder: Path
    _: KW_ONLY
    port: int = DEFAULT_PORT
    host: str = DEFAULT_HOST
    on_problem: Callable[[str], object] = lambda problem: None

    def __post_init__(self) -> None:
        self.address = ""
        """The base URL, such as `http://127.0.0.1:4318`."""
        self.is_loopback = True
        self.stored = 0
        """How many spans it has written."""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="receiver", daemon=True)

    @property
    def endpoint(self) -> str:
        """The URL to export to."""
        return f"{self.address}/v1/traces"

    def __enter__(self) -> Self:
        listener = _bind(self.host, self.port)
        try:
            prepare_folder(self.folder)
        except InputError:
            listener.close()
            raise
        self._sockets = [listener]
        if self.port == DEFAULT_PORT:
            # An exporter that is left at gRPC sends there, and would otherwise fail where nobody sees it.
            with suppress(InputError):
                self._sockets.append(_bind(self.host, GRPC_PORT))
        host, port = listener.getsockname()[:2]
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
        for listener in self._sockets:
            listener.close()

    def _run(self) -> None:
        from tracetui.ingest.receiver.journal import Journal, StorageError

        journal = Journal(self.folder)
        try:
            journal.recover()
        except StorageError as error:
            self.on_problem(str(error))
        # Even on this thread, importing the server would hold up the explorer's first frame.
        if self._await_first_sender():
            from tracetui.ingest.receiver.server import serve

            serve(self, journal, self._sockets, until=self._stop)

    def _await_first_sender(self) -> bool:
        with selectors.DefaultSelector() as selector:
            for listener in self._sockets:
                selector.register(listener, selectors.EVENT_READ)
            while not self._stop.is_set():
                if selector.select(timeout=0.1):
                    return True
        return False


def prepare_folder(folder: Path) -> None:
    """Create the folder if need be, and fail now rather than at the first trace if it cannot be written to."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(phrase("ingest.not-a-folder", path=str(folder))) from None
    except OSError as error:
        raise InputError(phrase("ingest.cannot-create", path=str(folder), cause=error.strerror)) from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(phrase("ingest.cannot-write", path=str(folder), cause=os.strerror(errno.EACCES)))


def _bind(host: str, port: int) -> socket.socket:
    if not host.strip():  # to the system, no host means every interface
        raise InputError(phrase("receiver.empty-host"))
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(phrase("receiver.port-in-use", host=host, port=port)) from None
        raise InputError(phrase("receiver.cannot-listen", host=host, port=port, cause=error.strerror)) from None
