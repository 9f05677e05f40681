"""Whole model-written pages, each in a style of its own, with every text and result compared."""

import json
from pathlib import Path

import pytest

from tests.readers.suvvy.html.reading import call, outline, read, said, steps
from tracetui.model import Message, ToolCall

PAGES = Path(__file__).parent / "pages" / "varied"
EXPECTED = json.loads((PAGES / "expected.json").read_text("utf-8"))


def rows(found, depth=0):
    for step in found:
        if isinstance(step, Message):
            yield [depth, step.role, step.text, len(step.attachments)]
        elif isinstance(step, ToolCall):
            yield [depth, step.name, step.arguments, step.result, step.rewritten_sql]
            yield from rows(step.steps, depth + 1)
        elif step.topic != "plumbing":
            yield [depth, step.topic]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_whole_page(name):
    dialogue = read((PAGES / f"{name}.html").read_text("utf-8"))
    assert {"id": dialogue.id, "model": dialogue.model, "steps": list(rows(dialogue.steps))} == EXPECTED[name]


def test_a_header_in_data_attributes():
    attributes = "data-dialogue-id='69a1' data-channel-name='jivo' data-bot-name='Уют' data-bot-llm-code='big'"
    dialogue = read(f"<html><body><div {attributes}>{said('user', 'Привет')}</div></body></html>")
    assert (dialogue.id, dialogue.agent, dialogue.model) == ("69a1", "Уют", "big")


def test_a_word_before_a_stamp_is_no_signature_under_a_label():
    turns = [("Бот", "Готово"), ("Клиент", "Спасибо")]
    found = steps(*(f"<div><div>{who}</div><div>{text} <time>10:13</time></div></div>" for who, text in turns))
    assert outline(found) == [("agent", "Готово"), ("user", "Спасибо")]


def test_a_sub_agents_page_is_decoded_by_the_outer_script():
    inner = "&lt;p>⚙️ Выполняется функция t() &lt;button data-payload='%5B1%2C%202%5D'>ℹ️&lt;/button>&lt;/p>"
    outer = call("ask()", more=f"<button>🤖</button><textarea hidden>{inner}</textarea>")
    [step] = steps(outer, end="<script>show(decodeURIComponent(payload))</script>")
    assert outline(step.steps) == [("t", {}, [1, 2], [])]
