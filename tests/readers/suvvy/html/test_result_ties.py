"""Pages on which a result could go to the wrong call."""

import base64
import json

import pytest

from tests.readers.suvvy.html.reading import NOTICE, QUERY, REWRITTEN, RUN, call, outline, page, read, said, steps

BOTH = [("one", {}, "first", []), ("two", {}, "second", [])]
INNER = said("user", "Hi") + said("bot", "Bye")
EXCHANGE = [("user", "Hi"), ("agent", "Bye")]


@pytest.mark.parametrize(
    "row",
    [
        "<div>{call} <a href='javascript:void(0)' onclick='show({n})'>ℹ️</a></div>",
        "<div data-id='{n}'>{call} <button data-action='result'>ℹ️</button></div>",
        "<div><button>ℹ️</button><span>{call}</span><pre hidden>{result}</pre></div>",
        "<p>{call}</p><div>✅ Функция {name} выполнена <span>ℹ️</span></div><pre hidden>{result}</pre>",
        "<p>{call}</p><div>Результат функции <b>{name}</b> <span>ℹ️</span><pre hidden>{result}</pre></div>",
        "<p>{call}</p><details><summary>Функция выполнена ℹ️</summary><pre>{result}</pre></details>",
    ],
)
def test_each_call_gets_its_own_result(row):
    calls = [("one", "first"), ("two", "second")]
    rows = [row.format(call=f"{RUN}{name}()", name=name, n=n, result=text) for n, (name, text) in enumerate(calls)]
    data = json.dumps({n: {"name": name, "result": text} for n, (name, text) in enumerate(calls)})
    assert outline(steps(*rows, end="" if "{result}" in row else f"<script>calls = {data}</script>")) == BOTH


def test_two_calls_may_share_a_result():
    rows = [f"<p>{RUN}{name}() <a href=#r>ℹ️</a></p>" for name in ("one", "two")]
    assert [step.result for step in steps(*rows, end="<div hidden id=r>same</div>")] == ["same", "same"]


@pytest.mark.parametrize(
    ("panel", "result"),
    [
        ("<p>See <a href='#terms'>the terms</a> first</p>", "See the terms first"),
        ("<p>Prices</p><table><tr><td>cut</td><td>900</td></tr></table>", "Prices\ncut | 900"),
        ("<pre>SQL запрос был заменён на SELECT *\nFROM data\nnothing found</pre>", "nothing found"),
    ],
)
def test_a_result_loses_only_its_frame(panel, result):
    [step] = steps(f"<div><p>{RUN}f() <b>ℹ️</b></p><div hidden>{panel}</div></div>")
    assert step.result == result


def test_the_sub_agent_of_a_parallel_call_stays_with_its_result():
    result = "<div><details><summary>ℹ️</summary><pre>{}</pre></details>{}</div>"
    agent = f"<details><summary>🤖</summary>{INNER}</details>"
    found = steps(f"<p>{RUN}one()</p><p>{RUN}two()</p>", result.format("first", agent), result.format("second", ""))
    assert outline(found) == [("one", {}, "first", EXCHANGE), BOTH[1]]


def test_a_sub_agent_unfolds_without_a_wrapper():
    inner = (
        f"<p>{RUN}find(q={QUERY})</p><p>🔄 {NOTICE}</p><details><summary>ℹ️ Итог (2 б)</summary><pre>ok</pre></details>"
    )
    [outer] = steps(call("ask()", more=f"<details><summary>🤖</summary>{inner}</details>"))
    assert [(step.result, step.rewritten_sql) for step in outer.steps] == [("ok", REWRITTEN)]


def test_a_sub_agent_in_base64_in_a_click_handler():
    packed = base64.b64encode(page(INNER).encode()).decode()
    [outer] = steps(call("ask()", more=f"<span onclick=\"openAgent('{packed}')\">🤖</span>"))
    assert outline(outer.steps) == EXCHANGE


@pytest.mark.parametrize(
    "field", ["<div><label>{}</label><div><input readonly value='{}'></div></div>", "<p><b>{}</b> — {}</p>"]
)
def test_details_as_fields(field):
    details = field.format("dialogue._id", "69a1") + field.format("bot.llm_code", "big")
    dialogue = read(f"<html><body><div>{details}</div><div>{INNER}</div></body></html>")
    assert (dialogue.id, dialogue.model) == ("69a1", "big")


@pytest.mark.parametrize(("log", "end"), [("<div>{}</div>", "<br>"), ("<pre>{}</pre>", "\n")])
def test_a_one_word_message_between_calls_is_no_title_of_a_result(log, end):
    turn = f"<b>User:</b> hi{end}{RUN}find() ℹ️ ok{end}<b>Bot:</b> yes{end}"
    assert outline(steps(log.format(turn * 2))) == [("user", "hi"), ("find", {}, "ok", []), ("agent", "yes")] * 2


def test_text_beside_a_result_in_plain_view_is_kept():
    found = steps(f"<p>{RUN}f() ℹ️</p><div><pre>ok</pre><p>More of the page</p></div>")
    assert outline(found) == [("f", {}, "ok", []), ("notice", "More of the page")]


def test_a_result_keeps_its_own_indentation():
    [step] = steps(f"<div><p>{RUN}f() <b>ℹ️</b></p><div hidden>\n    a:\n      b: 1\n    c: 2\n</div></div>")
    assert step.result == "a:\n  b: 1\nc: 2"
