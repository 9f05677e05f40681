"""Calls, with their results and sub-agents."""

import pytest

from tests.readers.suvvy.html.reading import NOTICE, QUERY, REWRITTEN, RUN, call, outline, page, said, steps
from tests.support import records


@pytest.mark.parametrize("text", [f"{RUN}f(a=1)", f"Бот написал {RUN}f(a=1) и замолчал", "Выполняется функция f(a=1)"])
def test_a_customer_who_quotes_a_call_makes_none(text):
    assert outline(steps(said("user", text), said("bot", "Простите"))) == [("user", text), ("agent", "Простите")]


def test_a_result_that_quotes_a_call_makes_none():
    assert outline(steps(call("log()", f"a\n{RUN}f(a=1)\nb"))) == [("log", {}, f"a\n{RUN}f(a=1)\nb", [])]


@pytest.mark.parametrize(
    "markup",
    [
        call(f"t(sql_query={QUERY})", "[]") + f"<div>${NOTICE}</div>",
        call(f"t(sql_query={QUERY})", "[]") + f"<p>SQL&nbsp;запрос был&nbsp;замене\u0308н на {REWRITTEN}</p>",
        f"<div>{NOTICE}</div>" + call(f"t(sql_query={QUERY})", "[]"),
        call(f"t(sql_query={QUERY})", f"{NOTICE}\n[]"),
        call(f"t(sql_query={QUERY})", f"[]\n{NOTICE}"),
        f"<div>{RUN}t(sql_query={QUERY})<br>{NOTICE.replace('ё', 'е')}<br><b title='[]'>ℹ️</b></div>",
        (
            f"<div><p>{RUN}t(sql_query={QUERY})</p><i>ℹ️</i><div hidden>"
            f"<p>SQL-запрос был заменён на:</p><pre>{REWRITTEN}</pre><pre>[]</pre>"
            "</div></div>"
        ),
        call(
            f"t(sql_query={QUERY})",
            "[]",
            f"<p>The SQL query was replaced with <code>{REWRITTEN}</code> <time>10:13</time></p>",
        ),
    ],
)
def test_the_rewrite_notice_goes_to_its_call(markup):
    [step] = steps(markup)
    assert (step.arguments, step.result, step.rewritten_sql) == ({"sql_query": QUERY}, [], REWRITTEN)


def test_a_rewrite_notice_without_a_query_is_shown():
    assert outline(steps(said("user", "Hi"), f"<p>{NOTICE}</p>")) == [("user", "Hi"), ("notice", NOTICE)]


def test_statuses():
    failed, unanswered, lost = steps(
        call("a()", "&lt;error&gt;No such master&lt;/error&gt;"),
        f"<div><p>{RUN}b()</p></div>",
        f"<div><p>{RUN}c()</p><button onclick='load()'>ℹ️</button></div>",
    )
    assert (failed.status, failed.error) == ("error", "No such master")
    assert (unanswered.status, unanswered.result_recorded) == ("unanswered", True)
    assert (lost.status, lost.result_recorded) == ("ok", False)


def test_a_page_without_any_result_does_not_blame_the_agent():
    [step] = steps(f"<p>{RUN}b()</p>")
    assert (step.status, step.result_recorded) == ("ok", False)


def test_a_control_that_opens_nothing_does_not_take_the_next_message():
    found = steps(f"<p>{RUN}f() <span>ℹ️</span></p>", said("bot", "<span>🤖</span><p>Hello</p>"))
    assert outline(found) == [("f", {}, None, []), ("agent", "Hello")]


def test_results_printed_after_parallel_calls():
    results = "".join(f"<p><b title={text}>ℹ️</b></p>" for text in ("one", "two"))
    assert [step.result for step in steps(f"<p>{RUN}a()</p><p>{RUN}b()</p>{results}")] == ["one", "two"]


@pytest.mark.parametrize(
    ("markup", "end"),
    [
        (
            (
                f"<table><tr><td>{RUN}f(a=1)</td><td><a onclick='t(this)'>ℹ️</a>"
                "</td></tr><tr hidden><td colspan=2>[7]</td></tr></table>"
            ),
            "",
        ),
        (f"<details><summary>{RUN}f(a=1) ℹ️</summary><div>[7]</div></details>", ""),
        (f"<details><summary>{RUN}f(a=1)</summary><b>ℹ️ Результат функции f:</b><pre>[7]</pre></details>", ""),
        (f"<div><div>{RUN}f(a=1)</div><div>ℹ️ Результат функции f:</div><div>[7]</div></div>", ""),
        (f"<div><p>{RUN}f(a=1) <small>0.4 s</small> <i data-tip='[7]'>ℹ️</i></p></div>", ""),
        (f"<div><p>{RUN}f(a=1) <small>(0.4 s)</small> <i data-tip='[7]'>ℹ️</i></p></div>", ""),
        (f"<p><i title='[7]'>ℹ️</i> {RUN}f(a=1)</p>", ""),
        (f"<p data-result='[7]'>{RUN}f(a=1) ℹ️</p>", ""),
        (f"<p title='[7]'>{RUN}f(a=1) ℹ️</p>", ""),
        (
            f"<p data-n=x9>{RUN}f(a=1) <b>ℹ️</b></p>",
            "<div hidden id=out-x8>[6]</div><hr>.<div hidden id=out-x9>[7]</div>",
        ),
        (f"<p>{RUN}f(a=1) <b onclick='s(1)'>ℹ️</b></p>", "<script>const RESULTS = ['[6]', `[7]`,];</script>"),
        (
            f"<p>{RUN}f(a=1) <b data-k=c2>ℹ️</b></p>",
            "<script>var d = {calls: [{id: 'c2', name: 'f', result: [7]}]}</script>",
        ),
        (
            (f"<p>{RUN}f(a=1) <b data-k=c2>ℹ️</b></p>"),
            '<script type=application/json>{"c2": {"result": "[7]"}}</script>',
        ),
        (f"<p>{RUN}f(a=1) <b data-k=c2>ℹ️</b></p>", '<script>r = JSON.parse(\'{"c2": "Wzdd"}\'); atob(x)</script>'),
        (f"<p>{RUN}f(a=1) <b>ℹ️</b></p>", "<footer>…</footer><p>Экспорт</p><template>[7]</template>"),
        (f"<div><p>{RUN}f(a=1)</p><details><summary>Результат</summary>[7]</details></div>", ""),
        (
            (
                f"<div><p>{RUN}f(a=1)</p><button>ℹ️</button><dialog><h3>f</h3>"
                "<h4>Аргументы</h4><pre>a=1</pre><h4>Ответ</h4><pre>[7]</pre>"
                "</dialog></div>"
            ),
            "",
        ),
    ],
)
def test_more_ways_to_a_result(markup, end):
    found = steps(said("user", "Hi"), markup, said("bot", "Bye"), end=end)
    assert [line for line in outline(found) if line[0] != "notice"] == [
        ("user", "Hi"),
        ("f", {"a": "1"}, [7], []),
        ("agent", "Bye"),
    ]


def test_a_result_drawn_as_a_table_is_rows():
    table = "<table><tr><th>city</th><th>days</th></tr><tr><td>Тула</td><td>2</td></tr></table>"
    [step] = steps(f"<div><p>{RUN}f()</p><details><summary>ℹ️</summary>{table}</details></div>")
    assert step.result == [{"city": "Тула", "days": "2"}]


def _result_drawn(table):
    [step] = steps(f"<div><p>{RUN}f()</p><details><summary>ℹ️</summary><table>{table}</table></details></div>")
    return step.result


def test_a_short_row_of_a_result_is_kept():
    assert _result_drawn("<tr><th>a<th>b<tr><td>1<td>2<tr><td>3") == [{"a": "1", "b": "2"}, {"a": "3"}]


def test_a_result_with_a_cell_under_no_heading_of_its_own_is_text():
    assert _result_drawn("<tr><th>a<tr><td>1<tr><td>2<td>3") == "a\n1\n2 | 3"
    assert _result_drawn("<tr><th>a<th>a<tr><td>1<td>2") == "a | a\n1 | 2"


@pytest.mark.parametrize("result", ["data: 5 rows, 2 free", "data:;base64," * 2000], ids=["prose", "repeated"])
def test_a_result_that_only_begins_like_an_address_is_whole(result):
    [step] = steps(f'<div>{RUN}f() <button data-result="{result}">ℹ️</button></div>')
    assert step.result == result


@pytest.mark.parametrize(
    ("printed", "arguments"),
    [
        (
            "sql_query=SELECT COUNT(*)\nFROM data\nWHERE a IN (1)",
            {"sql_query": "SELECT COUNT(*)\nFROM data\nWHERE a IN (1)"},
        ),
        ("text=Спасибо :)<br>До встречи", {"text": "Спасибо :)\nДо встречи"}),
        ("text=Жаль :(, to=1", {"text": "Жаль :(", "to": "1"}),
        ("text=1) one<br>2) two", {"text": "1) one\n2) two"}),
    ],
)
def test_where_a_call_ends(printed, arguments):
    assert outline(steps(call(f"f({printed})"))) == [("f", arguments, "ok", [])]


def test_arguments_that_cannot_be_read_are_shown_and_not_blamed_on_the_model():
    [step] = steps(call("f(a=very long…"))
    assert (step.arguments_recorded, step.malformed, step.result) == (False, "", "ok")
    assert outline(step.steps) == [("notice", f"{RUN}f(a=very long…")]


@pytest.mark.parametrize(
    ("other", "arguments"),
    [
        (said("user", "Нужно платье в пол, size=M"), {"note": "платье в пол, size=M"}),
        (call("order(note=шарф, phone=)"), {"note": "платье в пол, size=M"}),
        (call("order(note=шарф, size=)"), {"note": "платье в пол", "size": "M"}),
    ],
    ids=["the customer wrote it", "the function lacks it", "the function has it"],
)
def test_the_page_tells_prose_from_an_argument(other, arguments):
    assert steps(other, call("order(note=платье в пол, size=M)"))[1].arguments == arguments


@pytest.mark.parametrize(("other", "is_found"), [("", False), (call("order(note=шарф, order_id=)"), True)])
def test_no_finding_rests_on_a_guessed_argument(tmp_path, other, is_found):
    rows = said("user", "Платье"), other, call("order(note=платье в пол, order_id=77123)"), said("bot", "Готово")
    (tmp_path / "chat.html").write_text(page(*rows), "utf-8")
    assert ("argument-ungrounded" in [finding["rule"] for finding in records("check", tmp_path)]) == is_found


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [("{note: 'платье в пол, size=M'}", "unchecked"), ("{size: M}", "pass"), ("{note: шарф}", "fail")],
)
def test_no_failed_case_rests_on_a_guessed_argument(tmp_path, arguments, verdict):
    rows = said("user", "Платье"), call("order(note=платье в пол, size=M)"), said("bot", "Готово")
    (tmp_path / "chat.html").write_text(page(*rows), "utf-8")
    case = tmp_path / "a.case.yaml"
    case.write_text(f"version: 2\nexpect:\n  calls: {{tool: order, arguments: {arguments}}}\n", "utf-8")
    [judged] = records("test", case, tmp_path / "chat.html")
    assert (judged["aspects"]["arguments"], judged["passed"]) == (verdict, verdict == "pass")


def test_each_export_numbers_its_own_elements():
    def export(name, result, agent=""):
        control = "<a href=#agent>🤖</a>" if agent else ""
        return (
            f"<p>{RUN}{name}() <a href=#r1>ℹ️</a>{control}</p>{agent and f'<div hidden id=agent>{agent}</div>'}"
            f"<div hidden id=r1>{result}</div>"
        )

    assert outline(steps(export("outer", "a", export("inner", "b")))) == [("outer", {}, "a", [("inner", {}, "b", [])])]


@pytest.mark.parametrize(
    "markup",
    [
        "<details><summary>{call} ℹ️ 🤖</summary><pre>ok</pre><div>{agent}</div></details>",
        (
            "<div><p>{call}</p><details><summary>ℹ️</summary><pre>ok</pre>"
            "<details><summary>🤖 Склад</summary>{agent}</details></details></div>"
        ),
        "<div><p>{call} <b>🤖</b> <b>ℹ️</b></p><div hidden>{agent}</div><div hidden>ok</div></div>",
        "<div><p>{call} <b title=ok>ℹ️</b> <b>🤖 Склад</b></p><blockquote>{agent}</blockquote></div>",
        (
            "<div><p>{call} <a href=#m>ℹ️</a> <a href=#a>🤖</a></p><div id=m class=modal>"
            "<pre>ok</pre></div><section id=a>{agent}</section></div>"
        ),
    ],
)
def test_more_ways_to_a_sub_agent(markup):
    agent = "<p><b>User:</b> K-1</p>" + call("count()", "[4]") + "<p><b>Bot:</b> Four</p>"
    found = steps(said("user", "Hi"), markup.format(call=f"{RUN}ask()", agent=agent), said("bot", "Bye"))
    inside = [("user", "K-1"), ("count", {}, [4], []), ("agent", "Four")]
    assert outline(found) == [("user", "Hi"), ("ask", {}, "ok", inside), ("agent", "Bye")]


def test_a_remark_between_a_call_and_its_icon_is_shown():
    remark = "Выполнено по триггеру, без участия модели, за 2 секунды"
    found = steps(f"<div><p>{RUN}f()</p><p>{remark}</p><b title=seven>ℹ️</b></div>")
    assert outline(found) == [("f", {}, "seven", []), ("notice", remark)]
