import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import agent, call, chat, system, user

PROMPT = """Find all free slots of every master.
Offer only the slots of the master whom the client named.
Always confirm with the client before book_slot.
Our API key: sk-a1B2c3D4a1B2c3D4a1B2c3D4"""


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append((self.path, dict(self.headers), body["messages"][0]["content"]))
        status, reply = self.server.reply
        if status is None:
            self.server.over.wait()
            return
        content = reply if isinstance(reply, str) else json.dumps(reply)
        data = json.dumps({"choices": [{"message": {"content": content}}]} if status == 200 else {"error": reply})
        self.send_response(status)
        self.send_header("retry-after-ms", "1")
        self.send_header("location", "/elsewhere")
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(data.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch):
    """A server on loopback that gives `reply`, a status and a text, and keeps its `requests`."""
    server = HTTPServer(("127.0.0.1", 0), Scripted)
    server.requests, server.reply, server.over = [], (200, {}), threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("TRACETUI_MODEL_URL", f"http://127.0.0.1:{server.server_port}/v1")
    monkeypatch.setenv("TRACETUI_MODEL", "tiny")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.over.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def folder(tmp_path):
    chat(
        tmp_path / "a.json",
        system(PROMPT),
        user("Book me in. My PIN is 4821, call +1 415 555 0134."),
        call("book_slot", {"pin": "4821"}, {"error": "Internal server error"}),
        agent("You are booked for the morning."),
    )
    return tmp_path
