"""Findings for a chat log through `tracetui check`, and for steps that a chat log cannot hold."""

from itertools import count

from tests.support import chat, records
from tracetui.model import Config, Dialogue, Message, ToolCall
from tracetui.rules import diagnose

EXPECT_PRICE = '[[expected_calls]]\nwhen = "price"\ntool = "price_table"\n'

_ids = count()


def check(folder, *parts, config="", **fields):
    if config:
        (folder / "tracetui.toml").write_text(config, "utf-8")
    return records("check", chat(folder / "run.json", *parts, **fields))


def verdicts(findings):
    """`rule severity` for each finding, printed or not."""
    return [f"{f['rule']} {f['severity']}" if isinstance(f, dict) else f"{f.rule} {f.severity}" for f in findings]


def tool(name, properties=None, required=(), **schema):
    parameters = {"type": "object", "properties": properties or {}, "required": list(required), **schema}
    return {"type": "function", "function": {"name": name, "parameters": parameters}}


def step(kind, **fields):
    return kind(**{"id": f"s{next(_ids)}", **fields})


def said(role, text, **fields):
    return step(Message, role=role, text=text, **fields)


def called(name, arguments, result, *steps, **fields):
    return step(ToolCall, name=name, arguments=arguments, result=result, steps=steps, **fields)


def dialogue(*steps, **fields):
    return Dialogue(**{"format": "suvvy", "steps": steps, **fields})


def findings(*steps, config=None, **fields):
    return diagnose(dialogue(*steps, **fields), config or Config())
