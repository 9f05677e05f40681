"""A stand-in for Langfuse's Observations API v2 on loopback. Every page is checked against the SDK's own types."""

import base64
import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from langfuse.api import ObservationsV2Response
from langfuse.api.core.pydantic_utilities import parse_obj_as

PUBLIC_KEY = "pk-lf-stand-in"
SECRET_KEY = "sk-lf-stand-in"
MAX_REQUESTS = 300

_GROUPS = {
    "core": ("id", "traceId", "startTime", "endTime", "projectId", "parentObservationId", "type"),
    "basic": ("name", "sessionId", "isRootObservation"),
    "time": ("updatedAt",),
    "io": ("input", "output"),
    "metadata": ("metadata",),
    "model": ("model",),
}


def ago(minutes):
    return (datetime.now(UTC) - timedelta(minutes=minutes)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class LangfuseServer(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.rows = []
        self.requests = []
        self.page_size = 1000
        self.interfere = lambda query: None
        """May return `(status, headers, body)` to be sent instead."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add(self, trace, name, minutes=5, parent=None, **fields):
        row = {"id": f"{trace}/{name}", "traceId": trace, "name": name, "projectId": "project", "type": "SPAN"}
        row |= {"startTime": ago(minutes), "endTime": ago(minutes - 0.1), "updatedAt": ago(0)}
        self.rows.append(row | {"parentObservationId": parent and f"{trace}/{parent}"} | fields)
        return self.rows[-1]

    def page(self, query):
        rows = sorted((row for row in self.rows if _matches(row, query)), key=_position, reverse=True)
        if "cursor" not in query and self.page_size < 1000:
            return {"data": [], "meta": {"cursor": json.dumps(["9", ""]), "comment": "Continue."}}
        rows = [row for row in rows if _position(row) < json.loads(query.get("cursor", '["9", ""]'))]
        shown = rows[: min(int(query["limit"]), self.page_size)]
        meta = {"cursor": json.dumps(_position(shown[-1]))} if len(rows) > len(shown) else {}
        return {"data": [_project(row, query) for row in shown], "meta": meta}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.requests.append(query)
        status, headers, body = self._refusal(url) or self.server.interfere(query) or self._page(query)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def _refusal(self, url):
        if url.path != "/api/public/v2/observations" or len(self.server.requests) > MAX_REQUESTS:
            return 400, {}, {"message": "unexpected request"}
        if len(self.path) > 8000:
            return 414, {}, b""
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"{PUBLIC_KEY}:{SECRET_KEY}".encode()).decode():
            return 401, {}, {"message": "Invalid credentials"}
        return None

    def _page(self, query):
        page = self.server.page(query)
        parse_obj_as(ObservationsV2Response, page)
        return 200, {}, page

    def log_message(self, *arguments):
        pass


def _position(row):
    return [row["startTime"], row["id"]]


def _matches(row, query):
    since = datetime.fromisoformat(query.get("fromStartTime", "2020-01-01T00:00:00Z"))
    return (
        datetime.fromisoformat(row["startTime"]) >= since
        and all(row.get(key) == query[key] for key in ("traceId", "sessionId") if key in query)
        and all(row[condition["column"]] in condition["value"] for condition in json.loads(query.get("filter", "[]")))
    )


def _project(row, query):
    shown = {key: row.get(key) for group in ["core", *query["fields"].split(",")] for key in _GROUPS.get(group, ())}
    if shown.get("metadata"):
        whole = query.get("expandMetadata", "").split(",")
        shown["metadata"] = {
            key: value[:200] if isinstance(value, str) and key not in whole else value
            for key, value in shown["metadata"].items()
        }
    return shown
