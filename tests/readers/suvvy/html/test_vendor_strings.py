"""Wording as the vendor's screenshots show it."""

import pytest

from tests.readers.suvvy.html.reading import HEADER, QUERY, REWRITTEN, at, call, outline, page, read, said, steps
from tests.support import agent, chat, records, run, user

# This id was made on 31 December 2025.
DATED = {**HEADER, "dialogue": {"_id": "6954f4c00000000000000001", "channel_name": "jivo"}}


def notice(sql):
    return f"$SQL запрос был заменён на `{sql}`"


@pytest.mark.parametrize(
    "markup",
    [
        call(f'find(sql_query="{QUERY}")', "[]", f"<p>{notice(REWRITTEN)}</p>"),
        call(f'find(sql_query="{QUERY}")', f"{notice(REWRITTEN)}\n[]"),
    ],
)
def test_a_rewrite_loses_its_backticks(markup):
    [step] = steps(markup)
    assert (step.arguments, step.rewritten_sql, step.result) == ({"sql_query": QUERY}, REWRITTEN, [])


def test_a_rewrite_that_adds_rowid_replays_to_the_same_rows(tmp_path):
    (tmp_path / "find.csv").write_text("n,price\n590FV,10\n77,20\n")
    sql = REWRITTEN.replace("*", "rowid, *")
    rows = '[{"rowid": 1, "n": "590FV", "price": 10}]'
    markup = page(said("user", "590FV?"), call(f'find(sql_query="{QUERY}")', rows, f"<p>{notice(sql)}</p>"))
    (tmp_path / "chat.html").write_text(markup, "utf-8")
    (tmp_path / "tracetui.toml").write_text('[tables.find]\nfile = "find.csv"\n')
    assert records("check", tmp_path) == []


def test_where_texts_are_quoted_a_bare_number_is_a_number():
    first, second, third = steps(
        call(r'order(text="вода \"Архыз\", size=M", total=1520, code="007", share=0.5, gift=false)'),
        call("pay(total=1520)"),
        call("find(article=12E3)"),
    )
    assert first.arguments == {
        "text": 'вода "Архыз", size=M',
        "total": 1520,
        "code": "007",
        "share": 0.5,
        "gift": False,
    }
    assert (second.arguments, third.arguments) == ({"total": 1520}, {"article": "12E3"})


def test_a_takeover_is_a_stop_and_known_notices_are_understood():
    dialogue = read(
        page(
            said("user", "Алло"),
            "<div>Проверка условий перед отправкой фоллоу-апа</div>",
            said("bot", "Да?"),
            "<div><b>Диалог был перехвачен сотрудником</b><p>Сотрудник вмешался в диалог с чат-ботом</p></div>",
            said("user", "Жду"),
        )
    )
    assert ("stopped", "intercepted_by_employee") in outline(dialogue.steps)
    assert dialogue.unread == 0


@pytest.mark.parametrize(
    ("header", "days", "expected"),
    [
        (DATED, ("31 декабря", "1 января"), [at(2025, 12, 31, 9), at(2026, 1, 1, 9)]),
        (DATED, ("December 31", "January 1"), [at(2025, 12, 31, 9), at(2026, 1, 1, 9)]),
        (HEADER, ("22 декабря 2025", "— 23 июня —"), [at(2025, 12, 22, 9), at(2026, 6, 23, 9)]),
        (HEADER, ("22 июня", "23 июня"), [None, None]),
        (DATED, ("22 июня", "23 июня"), [None, None]),
    ],
)
def test_a_day_without_a_year_gets_one_only_from_the_page(header, days, expected):
    rows = [
        f"<div>{day}</div>" + said(role, "<time>12:00</time><p>Привет</p>")
        for day, role in zip(days, ("user", "bot"), strict=True)
    ]
    assert [step.start for step in steps(*rows, header=header)] == expected


@pytest.mark.parametrize(
    ("markup", "status"),
    [
        ("<html><body><h1>Train 104</h1><p>Seat 12</p></body></html>", 0),
        ("<!doctype html><title>Suvvy</title><p>Invoice 12", 0),
        ("<html><body><script>load('llm_code')</script><p>Loading</p></body></html>", 2),
    ],
)
def test_an_unrelated_page_in_a_folder_is_skipped_but_a_likely_export_is_not(tmp_path, markup, status):
    chat(tmp_path / "chat.json", user("Hi"), agent("Hello"))
    (tmp_path / "page.html").write_text(markup)
    result = run("check", tmp_path)
    assert (result.exit_code, "page.html" in result.stderr) == (status, True)
    assert run("check", tmp_path / "page.html").exit_code == 2
