"""Headers, messages and notices."""

import json
from html import escape
from pathlib import Path

import pytest

from tests.readers.suvvy.html.reading import (
    HEADER,
    RUN,
    at,
    call,
    outline,
    page,
    read,
    said,
    steps,
)
from tests.support import records
from tracetui.model import Attachment, ToolCall, walk

PAGES = Path(__file__).parent / "pages"


@pytest.mark.parametrize(
    ("name", "calls", "roles"),
    [
        (
            "salon-sibling-div",
            (
                "get_price_table yc_get_available_seances_by_dates "
                "find_master masters_table yc_get_available_seances_by_dates"
            ),
            "uauauauaoua",
        ),
        (
            "autoparts-bootstrap-modals",
            "parts_search catalog_table stock_check stock_table get_file_text create_reserve",
            "uauauaua",
        ),
        (
            "printshop-details-srcdoc",
            "invoices_search get_invoices_table invoices_search get_orders_table get_file_text",
            "uauauauauoua",
        ),
        (
            "bakery-data-attr-template",
            "menu_table delivery_calc zones_table get_free_slots create_order",
            "uauauauauao",
        ),
    ],
)
def test_whole_reconstructions(name, calls, roles):
    [shown] = records("show", PAGES / f"{name}.html")
    assert "".join(step["role"][0] for step in shown["steps"] if step["kind"] == "message") == roles
    found = [
        step for step in walk(read((PAGES / f"{name}.html").read_text("utf-8")).steps) if isinstance(step, ToolCall)
    ]
    assert [step.name for step in found] == calls.split()
    assert all(step.result is not None for step in found)


@pytest.mark.parametrize(
    "text",
    [
        "16:30",
        "Оператор",
        "Клиент: Анна",
        "Результат",
        "ℹ️ Важно",
        "🤖",
        "23.01.2026",
        "?",
        "email: a@b.c",
        "Диалог остановлен?",
    ],
)
@pytest.mark.parametrize(
    "markup",
    [
        "<div class='msg {0}'><div class=text>{2}</div><span class=time>10:13</span></div>",
        "<div><span class=author>{1}</span> <time>10:13</time><p>{2}</p></div>",
        "<div><b>{1}</b><div>{2}</div><small>16.03.2026 10:13</small></div>",
        "<div data-role={0}>{2}</div>",
    ],
)
def test_a_message_that_looks_like_small_print_is_kept(markup, text):
    rows = [
        markup.format("user", "Клиент", "Привет"),
        call("f()"),
        markup.format("bot", "Бот", "Да"),
        markup.format("user", "Клиент", text),
        markup.format("bot", "Бот", "Нет"),
    ]
    assert outline(steps(*rows)) == [
        ("user", "Привет"),
        ("f", {}, "ok", []),
        ("agent", "Да"),
        ("user", text),
        ("agent", "Нет"),
    ]


@pytest.mark.parametrize(
    "markup", ["<div class='msg {0}'>{2}</div>", "<div><h5>{1}</h5><div>{2}</div></div>", "<h4>{1}</h4><div>{2}</div>"]
)
def test_labels_inside_a_message_are_its_text(markup):
    summary = "<p>Запись:</p><ul><li><b>Клиент:</b> Анна</li><li>Администратор: Ольга</li><li>16:30</li></ul>"
    assert outline(steps(markup.format("user", "Клиент", "Когда?"), markup.format("bot", "Бот", summary))) == [
        ("user", "Когда?"),
        ("agent", "Запись:\n• Клиент: Анна\n• Администратор: Ольга\n• 16:30"),
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Stopped due to reason: bot_kicked_from_chat", "bot_kicked_from_chat"),
        ("⛔ Диалог остановлен по причине: control_phrase", "control_phrase"),
        ("ℹ️ Диалог остановлен (manual)", "manual"),
        ("Диалог остановлен", "Диалог остановлен"),
    ],
)
@pytest.mark.parametrize("row", ["<p>{}</p>", "<div class='msg system'>{}<time>10:13</time></div>"])
def test_stop_notices(row, text, reason):
    assert outline(steps(said("user", "Hi"), said("bot", "Bye"), row.format(text)))[2:] == [("stopped", reason)]


def test_text_that_has_no_place_is_an_event():
    assert outline(steps(said("user", "Hi"), "<p>Клиент оценил диалог на 5</p>", said("bot", "Bye")))[1] == (
        "notice",
        "Клиент оценил диалог на 5",
    )


def test_attachments():
    files = (
        "<img class=avatar src=me.png><img alt=cat.png src='data:image/png;base64,AAAAAA=='>"
        "<video><source src='https://x.test/v/clip.mp4?sig=1' type=video/mp4>Not supported</video>"
        "<a download=act.pdf href='data:application/pdf;base64,AAAA'>📎 act.pdf</a>"
    )
    [only_files, with_link] = steps(
        said("user", files), said("bot", "<a href='https://x.test/a.pdf'>https://x.test/a.pdf</a>")
    )
    assert only_files.text == ""
    assert only_files.attachments == (
        Attachment(type="image/png", name="cat.png", size=4, location="data:image/png;base64,AAAAAA=="),
        Attachment(type="video/mp4", name="clip.mp4", location="https://x.test/v/clip.mp4?sig=1"),
        Attachment(type="application/pdf", name="act.pdf", size=3, location="data:application/pdf;base64,AAAA"),
    )
    assert (with_link.text, with_link.attachments) == ("https://x.test/a.pdf", ())


@pytest.mark.parametrize(
    ("zone", "stamp", "moment"),
    [
        (3, "16.03.2026 10:13", at(2026, 3, 16, 7, 13)),
        ("UTC-05:30", "2026-03-16 10:13:05", at(2026, 3, 16, 15, 43, 5)),
        (3, "2026-03-16T10:13:00Z", at(2026, 3, 16, 10, 13)),
        (0, "16 марта 2026 г., 10:13", at(2026, 3, 16, 10, 13)),
        (0, "Mar 16, 2026 at 12:13 AM", at(2026, 3, 16, 0, 13)),
        (0, "03/16/2026 1:13 PM", at(2026, 3, 16, 13, 13)),
        (0, "01/02/2026 10:13", None),
        (0, "31.02.2026 10:13", None),
        (0, "10:13", None),
    ],
)
def test_times_are_in_the_bots_zone(zone, stamp, moment):
    header = HEADER | {"bot": {"llm_code": "big", "timezone": zone}}
    [message] = steps(said("user", f"<p>Hi</p><small>{stamp}</small>"), header=header)
    assert (message.text, message.start) == ("Hi", moment)


def test_the_test_chat_is_answered_by_the_test_model():
    header = {
        "dialogue": {"_id": "1", "channel_name": "test_chat"},
        "bot": {"llm_code": "big", "test_llm_code": "small"},
    }
    assert read(page(said("user", "Hi"), header=header)).model == "small"


def test_an_export_that_nothing_opens_is_kept_apart():
    inner = f"<pre>{json.dumps(HEADER)}</pre>" + said("user", "K-1")
    greeting, hidden = steps(said("user", "Hi"), end=f"<div hidden>{inner}</div>")
    assert (greeting.text, hidden.kind, outline(hidden.steps)) == ("Hi", "event", [("user", "K-1")])


def test_messages_listed_under_memory():
    markup = (
        "<html><body><ul><li>dialogue<ul><li>_id: 69a1</li><li>channel_name: jivo</li><li>memory:<ul>"
        f"<li>Клиент: Hi</li><li>{call('f()')}</li><li>Бот: Bye</li></ul></li></ul></li>"
        "<li>bot<ul><li>_id: 69b2</li><li>name: Уют</li></ul></li></ul></body></html>"
    )
    dialogue = read(markup)
    assert (dialogue.id, dialogue.agent) == ("69a1", "Уют")
    assert outline(dialogue.steps) == [("user", "Hi"), ("f", {}, "ok", []), ("agent", "Bye")]


@pytest.mark.parametrize(
    "header",
    [
        "<p>_id: 69a1 · channel_name: jivo</p><p>bot.name: Уют | bot.llm_code: big</p>",
        (
            "<table><tr><th>_id</th><th>channel_name</th></tr><tr><td>69a1</td>"
            "<td>jivo</td></tr></table><h3>bot</h3><table><tr><th>name</th>"
            "<th>llm_code</th></tr><tr><td>Уют</td><td>big</td></tr></table>"
        ),
        (
            "<table><tr><td rowspan=2>dialogue</td><td>_id</td><td>69a1</td>"
            "</tr><tr><td>channel_name</td><td>jivo</td></tr><tr><td rowspan=2>bot</td>"
            "<td>name</td><td>Уют</td></tr><tr><td>llm_code</td><td>big</td>"
            "</tr></table>"
        ),
        (
            "<dl><dt>ID диалога (dialogue._id)<dd>69a1<dt>Канал (channel_name)<dd>jivo<dt>Имя "
            "(bot.name)<dd>Уют<dt>Модель (llm_code)<dd>big</dl>"
        ),
        (
            "<p><b>dialogue</b> <span>_id: 69a1</span> <span>channel_name: jivo</span>"
            "</p><p><b>bot</b> <span>name: Уют</span> <span>llm_code: big</span></p>"
        ),
        "<p>ID диалога: 69a1</p><p>Канал: jivo</p><p>Бот: Уют</p><p>Модель: big</p>",
    ],
)
def test_more_headers(header):
    dialogue = read(f"<html><body><header>{header}</header>{said('user', 'Hi')}{said('bot', 'Bye')}</body></html>")
    assert (dialogue.id, dialogue.meta["dialogue"]["channel_name"], dialogue.agent, dialogue.model) == (
        "69a1",
        "jivo",
        "Уют",
        "big",
    )
    assert outline(dialogue.steps) == [("user", "Hi"), ("agent", "Bye")]


def test_details_that_the_guide_does_not_list_are_kept():
    header = "<pre>dialogue:\n  _id: 1\n  created: today\nbot:\n  llm_code: big\n  plan: pro</pre>"
    meta = read(f"<html><body>{header}{said('user', 'Hi')}</body></html>").meta
    assert meta == {"dialogue": {"_id": "1", "created": "today"}, "bot": {"llm_code": "big", "plan": "pro"}}


def test_a_page_that_a_script_draws():
    inner = HEADER | {"messages": [{"role": "customer", "text": "K-1"}]}
    messages = [
        {"role": "customer", "text": "Hi", "time": "2026-03-16 10:13"},
        {"role": "system", "text": f"{RUN}ask(code=K-1)", "result": "[4]", "sub_dialogue": inner},
        {"role": "ai", "text": "Four"},
    ]
    dialogue = read(
        f"<html><body><div id=app></div><script>window.DATA = {json.dumps(HEADER | {'messages': messages})};</script>"
        "</body></html>"
    )
    assert outline(dialogue.steps) == [
        ("user", "Hi"),
        ("ask", {"code": "K-1"}, [4], [("user", "K-1")]),
        ("agent", "Four"),
    ]
    assert (dialogue.meta, dialogue.steps[0].start) == (HEADER, at(2026, 3, 16, 7, 13))


def test_a_page_of_preformatted_text():
    text = (
        "dialogue:\n  _id: 69a1\n  channel_name: jivo\n\n[10:13] Клиент: Hi\nthere\n[10:14] "
        f"{RUN}f(a=1)\nℹ️ [7]\n[10:15] Бот: Bye\n"
    )
    dialogue = read(f"<html><body><pre>{text}</pre></body></html>")
    assert outline(dialogue.steps) == [("user", "Hi\nthere"), ("f", {"a": "1"}, [7], []), ("agent", "Bye")]


def test_raw_is_the_steps_markup():
    message, step = steps(said("user", "<p>Hi</p>"), call("f(a=1)", "seven"))
    assert message.raw == '<div class="msg user"><p>Hi</p></div>'
    assert "f(a=1)</p>" in step.raw
    assert "<pre>seven</pre>" in step.raw


def test_ids_stay_when_the_dialogue_grows():
    rows = [said("user", "Hi"), call("f()"), said("bot", "Bye")]
    assert [step.id for step in steps(*rows[:2])] == [step.id for step in steps(*rows)][:2]


def test_unknown_small_print_beside_a_label_does_not_cost_the_message():
    row = "<div><div><b>{}</b> <span>via widget</span></div><div>{}</div></div>"
    found = steps(row.format("Клиент", "Hi"), row.format("Бот", "Bye"))
    assert outline(found) == [("user", "via widget\nHi"), ("agent", "via widget\nBye")]


def test_a_title_with_the_customers_name_starts_no_message():
    header = HEADER | {"dialogue": {"_id": "1", "source": "Анна Белова"}}
    found = steps(
        ("<h1>Анна Белова</h1><p>Выгружено вручную</p>"), said("user", "Hi"), said("bot", "Bye"), header=header
    )
    assert outline(found) == [("notice", "Выгружено вручную"), ("user", "Hi"), ("agent", "Bye")]


def test_a_page_that_only_frames_the_export():
    dialogue = read(f'<body><iframe srcdoc="{escape(page(said("user", "Hi")))}"></iframe></body>')
    assert (dialogue.id, outline(dialogue.steps)) == ("69a1", [("user", "Hi")])
