import json
from html import escape
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.readers.suvvy.html.markups import Markup
from tests.readers.suvvy.html.reading import fault, outline, read
from tests.support import run
from tracetui.model import ToolCall, walk
from tracetui.model.files import InputError
from tracetui.readers.files import read_document
from tracetui.readers.suvvy.html import FORMAT

PAGES = [path.read_bytes() for path in sorted((Path(__file__).parent / "pages").glob("*.html"))]
PAGES += [Markup(result="script variable", agent="textarea").page().encode()]
RUN = "⚙️ Выполняется функция "


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(PAGES), st.floats(0, 1))
def test_a_page_cut_at_any_byte_is_incomplete_or_right_so_far(page, share):
    reading = read_document(page[: int(len(page) * share)])
    if reading.items:
        steps = [step for step in reading.items[0].steps if step.kind != "event"]
        whole = [step for step in read(page.decode()).steps if step.kind != "event"]
        assert outline(steps) == outline(whole)[: len(steps)]
    else:
        assert [found.incomplete for found in reading.faults] == [True]


@pytest.mark.parametrize("end", ["", "</body>", "</body></html>\n<!-- saved -->"])
def test_end_tags_that_html_lets_a_page_omit(end):
    dialogue = read(f"<!doctype html><title>x</title><p class=user>Hi<p>{RUN}f()<p class=bot>Bye{end}")
    assert outline(dialogue.steps) == [("user", "Hi"), ("f", {}, None, []), ("agent", "Bye")]


def test_a_page_that_is_not_an_export_is_named(tmp_path):
    path = tmp_path / "news.html"
    path.write_text("<html><body><h1>News</h1><p class=user>Ann</p><p>It rained.</p></body></html>")
    result = run("show", path)
    assert result.exit_code == 2
    assert "news.html" in result.stderr
    assert "not a Suvvy export" in " ".join(result.stderr.split())


def test_exports_that_open_each_other_are_each_read_once():
    def export(name, target):
        return f"<p>{RUN}{name}() <a href=#{target}>🤖</a></p>"

    body = f"{export('top', 'a')}<div hidden id=a>{export('a', 'b') * 2}</div><div hidden id=b>{export('b', 'a')}</div>"
    assert [step.name for step in walk(read(f"<body>{body}</body>").steps)] == ["top", "a", "b", "a"]


def test_a_stored_export_that_opens_itself_is_read_once():
    row = f"<p>{RUN}again() <a onclick='show(0)'>🤖</a></p>"
    steps = read(f"<body>{row * 2}<script>agents = [{json.dumps(row * 2)}]</script></body>").steps
    assert sum(isinstance(step, ToolCall) for step in walk(steps)) == 4


def test_sub_agents_nested_too_deeply_are_refused():
    chain = "".join(f"<div hidden id=a{n}><p>{RUN}f() <a href=#a{n + 1}>🤖</a></p></div>" for n in range(200))
    assert "nested more than 50 deep" in str(fault(f"<body><p>{RUN}f() <a href=#a0>🤖</a></p>{chain}</body>").cause)


def test_forty_levels_of_documents_are_read():
    markup = f"<p>{RUN}last()</p>"
    for _ in range(40):
        markup = f'<p>{RUN}f() <b>🤖</b></p><iframe srcdoc="{escape(markup)}"></iframe>'
    assert len(list(walk(read(f"<body>{markup}</body>").steps))) == 41


def test_elements_nested_too_deeply_are_refused():
    found = fault("<body>" + "<div>" * 100_000 + "</body>")
    assert ("nested more than" in str(found.cause), found.incomplete) == (True, False)


PIECES = (
    "<div>|</div>|<p class=user>|<li class=bot>|<div hidden id=a>|<template>|<pre>|</pre>|<br>|<details>|<summary>|"
    "</summary>|<a href=#a>|</a>|<table><tr><td>|<td>|<dt>|<dd>|<b>|</b>|<input type=checkbox id=a>|<img src=x>|"
    f"<div class=left>|<script>r=[1,{{a:'|</script>|<textarea>|{RUN}|f(|a=1|)|ℹ️|🤖|Клиент|Бот: |10:13|16.03.2026|\n| |"
    "text|{|}|:|dialogue|bot|_id|llm_code|fields|timezone|SQL запрос был заменён на |Диалог остановлен"
).split("|")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
@example(["<div>", RUN, "<dt>", "f("])
def test_any_jumble_is_read_or_refused(pieces):
    try:
        [dialogue] = FORMAT.read(f"<html><body>{''.join(pieces)}</body></html>")
    except InputError as error:
        assert "export" in str(error) or "stops" in str(error)
    else:
        ids = [step.id for step in walk(dialogue.steps)]
        assert len(set(ids)) == len(ids)
