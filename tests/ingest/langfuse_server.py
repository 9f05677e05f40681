"""A stand-in for Langfuse on loopback. As version 4, every page is checked against the SDK's own types."""

import base64
import json
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from langfuse.api import GetScoresV3Response, ObservationsV2Response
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
        self.version = 4
        self.rows = []
        self.scores = []
        self.largest_trace = 1000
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

    def score(self, name, value, **subject):
        kind = {bool: "BOOLEAN", str: "CATEGORICAL"}.get(type(value), "NUMERIC")
        score = {"id": f"s{len(self.scores)}", "name": name, "value": value, "dataType": kind, "projectId": "project"}
        score |= {"source": "API", "environment": "default"} | dict.fromkeys(
            ("timestamp", "createdAt", "updatedAt"), ago(0)
        )
        self.scores.append(score | subject)
        return self.scores[-1]

    def reply_as_4(self, path, query):
        if path == "v2/observations":
            parse_obj_as(ObservationsV2Response, page := self.page(query))
        elif path == "v3/scores":
            since = datetime.fromisoformat(query.get("fromTimestamp", "2020-01-01T00:00:00Z"))
            found = [score for score in self.scores if datetime.fromisoformat(score["timestamp"]) >= since]
            for key in query.keys() & {"traceId", "sessionId"}:
                found = [score for score in found if score.get(key) in query[key].split(",")]
            parse_obj_as(GetScoresV3Response, page := {"data": list(map(_score_as_4, found)), "meta": {"limit": 100}})
        else:
            return 404, {}, {"message": "Not found"}
        return 200, {}, page

    def reply_as_3(self, path, query):
        traces = {trace: self._trace(trace) for trace in {row["traceId"] for row in self.rows}}
        if whole := traces.get(unquote(path.removeprefix("traces/"))):
            is_too_large = len(whole["observations"]) > self.largest_trace
            return (422, {}, {"message": "Observations in trace are too large"}) if is_too_large else (200, {}, whole)
        outlines = [trace | {"observations": [row["id"] for row in trace["observations"]]} for trace in traces.values()]
        lists = {"traces": outlines, "observations": self.rows, "v2/scores": list(map(_score_as_3, self.scores))}
        if path not in lists:
            return 404, {}, {"message": "Not found"}
        since = datetime.fromisoformat(query.get("fromTimestamp", "2020-01-01T00:00:00Z"))
        rows = [row for row in lists[path] if datetime.fromisoformat(row.get("timestamp") or ago(0)) >= since]
        rows = [
            row for row in rows if all(row.get(key) == query[key] for key in query.keys() & {"traceId", "sessionId"})
        ]
        rows.sort(key=lambda row: row["id"])
        size, number = min(int(query["limit"]), self.page_size), int(query.get("page", 1))
        meta = {"page": number, "limit": size, "totalItems": len(rows), "totalPages": -(-len(rows) // size)}
        return 200, {}, {"data": rows[(number - 1) * size : number * size], "meta": meta}

    def _trace(self, trace):
        """In version 3, only the trace names its session."""
        rows = [row for row in self.rows if row["traceId"] == trace]
        return {
            "id": trace,
            "timestamp": min(row["startTime"] for row in rows),
            "sessionId": next((row["sessionId"] for row in rows if "sessionId" in row), None),
            "htmlPath": f"/project/project/traces/{trace}",
            "observations": [{key: value for key, value in row.items() if key != "sessionId"} for row in rows],
            "scores": [],
        }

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
        reply = self.server.reply_as_4 if self.server.version == 4 else self.server.reply_as_3
        query["path"] = url.path.removeprefix("/api/public/")
        status, headers, body = self._refusal() or self.server.interfere(query) or reply(query["path"], query)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def _refusal(self):
        if len(self.server.requests) > MAX_REQUESTS:
            return 400, {}, {"message": "unexpected request"}
        if len(self.path) > 8000:
            return 414, {}, b""
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"{PUBLIC_KEY}:{SECRET_KEY}".encode()).decode():
            return 401, {}, {"message": "Invalid credentials"}
        return None

    def log_message(self, *arguments):
        pass


def _score_as_4(score):
    subject = {"kind": "trace", "id": score.get("traceId")}
    if "observationId" in score:
        subject = {"kind": "observation", "id": score["observationId"], "traceId": score["traceId"]}
    elif "sessionId" in score:
        subject = {"kind": "session", "id": score["sessionId"]}
    return {key: value for key, value in score.items() if key not in ("traceId", "sessionId")} | {"subject": subject}


def _score_as_3(score):
    value = score["value"]
    if score["dataType"] == "NUMERIC":
        return score
    return score | {"value": int(value is True), "stringValue": str(value)}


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
