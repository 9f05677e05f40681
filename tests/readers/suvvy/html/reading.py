"""Reading a page as a file of it would be read, and writing small pages."""

import json
from datetime import UTC, datetime

from tracetui.model import Message, ToolCall
from tracetui.readers.files import read_document

HEADER = {
    "dialogue": {"_id": "69a1", ("channel_name"): "jivo"},
    "bot": {"name": "Уют", "llm_code": "big", "timezone": 3},
}
RUN = "⚙️ Выполняется функция "
QUERY = "SELECT * FROM data WHERE n = '590FV'"
REWRITTEN = "SELECT * FROM data WHERE LOWER(n) LIKE '%590fv%'"
NOTICE = f"SQL запрос был заменён на {REWRITTEN}"


def read(markup):
    reading = read_document(markup.encode())
    assert reading.faults == []
    [dialogue] = reading.items
    return dialogue


def fault(markup):
    reading = read_document(markup if isinstance(markup, bytes) else markup.encode())
    assert reading.items == []
    [only] = reading.faults
    return only


def outline(steps):
    return [_outlined(step) for step in steps]


def _outlined(step):
    if isinstance(step, ToolCall):
        return (step.name, step.arguments, step.result, outline(step.steps))
    return (step.role if isinstance(step, Message) else step.topic, step.text)


def page(*rows, header=HEADER, end=""):
    return f"<html><body><pre>{json.dumps(header)}</pre><div>{''.join(rows)}</div>{end}</body></html>"


def said(role, markup):
    return f"<div class='msg {role}'>{markup}</div>"


def call(text, result="ok", more=""):
    return f"<div><p>{RUN}{text}</p><details><summary>ℹ️</summary><pre>{result}</pre></details>{more}</div>"


def steps(*rows, **options):
    return read(page(*rows, **options)).steps


def at(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()
