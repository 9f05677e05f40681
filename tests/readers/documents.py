"""Reading a JSON document as a file of it would be read."""

import json

from tracetui.model import Message, ToolCall
from tracetui.readers.files import read_document
from tracetui.workspace.batch import read_dialogues


def read_all(*documents):
    """Several documents are the lines of one file."""
    reading = read_document("\n".join(map(json.dumps, documents)).encode())
    assert reading.recognised
    assert reading.faults == []
    return reading.items


def read_one(*documents):
    [dialogue] = read_all(*documents)
    return dialogue


def said(dialogue):
    return [(step.role, step.text) for step in dialogue.steps if isinstance(step, Message)]


def calls(dialogue):
    return [
        (step.name, step.arguments, step.result, step.status) for step in dialogue.steps if isinstance(step, ToolCall)
    ]


def kinds(dialogue):
    return [step.kind for step in dialogue.steps]


def write_lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def open_all(path):
    """Through the index, which joins what belongs together."""
    dialogues, problems = read_dialogues([path])
    assert problems == []
    return dialogues


def open_one(path):
    [dialogue] = open_all(path)
    return dialogue


def tool_calls(holder):
    return [step for step in holder.steps if isinstance(step, ToolCall)]
