"""What a page prints around its messages, and messages that look like it."""

import pytest

from tests.readers.suvvy.html.markups import LAYOUTS, Markup
from tests.readers.suvvy.html.markups.dialogue import Call, Export
from tests.readers.suvvy.html.reading import RUN, at, call, outline, page, read, said, steps

EXCHANGE = [("user", "Hi"), ("agent", "Bye")]


@pytest.mark.parametrize(
    "remark",
    [
        "<span>12 tokens</span>",
        "<div>Токены: 1 204</div>",
        "<div>in: 120 / out: 23</div>",
        "<span>10:13 · 12 токенов</span>",
        "<span>10:13 (изменено)</span>",
        "<div>id: 69b500000000004e02f3b94c</div>",
        "<div style='font-size:11px'><span>gpt-4o</span><span>0,42 ₽</span><span>✓✓</span></div>",
        "<small>1.2 s</small>",
    ],
)
def test_small_print_is_no_part_of_a_message(remark):
    assert outline(steps(said("user", f"<p>Hi</p>{remark}"), said("bot", f"<p>Bye</p>{remark}"))) == EXCHANGE


@pytest.mark.parametrize("text", ["100 токенов", "350 ₽", "42", "✔", "id: 12345678", "Доставлено"])
@pytest.mark.parametrize("body", ["{}", "<p>{}</p>", "<div>{}</div>", "<div>{}</div><small>3 tokens</small>"])
def test_a_message_may_read_like_small_print(text, body):
    found = steps(said("user", body.format(text)), said("bot", "Bye"))
    assert outline(found) == [("user", text), ("agent", "Bye")]


@pytest.mark.parametrize("line", ["<div>{}</div>", "<div><span>{}</span></div>", "<p>{}</p>", "{}<br>"])
@pytest.mark.parametrize("text", ["100 токенов", "id: 12345678", "Доставлено", "350 ₽"])
def test_a_line_of_an_answer_may_read_like_small_print(line, text):
    body = "".join(map(line.format, ["Ваш заказ:", text, "Спасибо"]))
    assert steps(said("user", "Hi"), said("bot", body))[1].text == f"Ваш заказ:\n{text}\nСпасибо"


@pytest.mark.parametrize(
    ("row", "user", "agent"),
    [
        ("<div><i class='mdi mdi-{}'></i><div>{}</div></div>", "account", "robot"),
        ("<div><svg data-testid='{}Icon'></svg><div>{}</div></div>", "Person", "SmartToy"),
        ("<div><span class='material-icons'>{}</span><div>{}</div></div>", "person", "smart_toy"),
        ("<div><img class='avatar' src='img/{}.png'><div>{}</div></div>", "user", "bot"),
        ("<article><div><p>{}</p></div><div><p>{}</p></div></article>", "Клиент", "Бот"),
        ("<h3>{}</h3><p>{}</p>", "1. Клиент", "2. Бот"),
        ("<div><div>{} <time>10:13</time></div><div>{}</div></div>", "Клиент", "Уют"),
    ],
)
def test_who_speaks(row, user, agent):
    menu = "<nav><a href='/'>Савви</a><button>Печать</button></nav>"
    assert outline(steps(menu, row.format(user, "Hi"), row.format(agent, "Bye"))) == EXCHANGE


@pytest.mark.parametrize("text", ["16:30", "Оператор", "Бот", "100 токенов", "Свободно:\n11:00\n16:30"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_message_that_reads_like_small_print_is_kept_in_any_layout(layout, text):
    items = [("user", "Здравствуйте!"), ("agent", "Чем помочь?"), ("user", text), ("agent", "Хорошо, жду.")]
    assert outline(read(Markup(layout=layout).page(Export("69ee", "Уют", items))).steps) == items


@pytest.mark.parametrize("text", ["Мария Орлова", "16:30", "Оператор", "23.01.2026 11:00", "🙂", "Оператор\nОператор"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_such_a_message_is_never_dropped_silently(layout, text):
    """Not even if it is the customer's only one, so that the page shows no other in its style."""
    items = [("user", text), Call("f", "", {}, "ok"), ("agent", "Да, конечно.")]
    dialogue = read(Markup(layout=layout).page(Export("69ee", "Уют", items)))
    assert dialogue.unread or outline(dialogue.steps) == [items[0], ("f", {}, "ok", []), items[2]]


def test_a_message_that_is_set_like_a_stamp_is_shown_as_not_understood():
    dialogue = read(page(said("bot", "<p>Когда?</p>"), said("user", "<small>16:30</small>"), said("bot", "<p>Жду</p>")))
    assert (outline(dialogue.steps)[1], dialogue.unread) == (("notice", "16:30"), 1)


def test_a_table_in_every_answer_is_no_small_print():
    table = "<p>Итого</p><table><tr><td>Клиент</td><td>Анна</td></tr><tr><td>Время</td><td>16:30</td></tr></table>"
    turn = [("user", "Hi"), ("agent", "Итого\nКлиент | Анна\nВремя | 16:30")]
    assert outline(steps(*[said("user", "Hi"), said("bot", table)] * 2)) == turn * 2


def test_a_name_beside_a_stamp_is_the_author():
    row = "<b>{}</b><span class=time>10:13</span><p>{}</p>"
    found = steps(said("user", row.format("Анна", "Hi")), said("bot", row.format("Уют", "Bye")))
    assert [(step.author, step.text) for step in found] == [("Анна", "Hi"), ("Уют", "Bye")]


def test_a_run_of_messages_names_its_sender_once():
    first = "<div class='message default'><div class='from_name'>{}</div><div class='text'>{}</div></div>"
    joined = "<div class='message default joined'><div class='text'>Anyone?</div></div>"
    bubbles = said("bot", "<div class='bubble'>Yes</div><div class='bubble'>Bye</div>")
    found = steps(first.format("Клиент", "Hi"), joined, first.format("Бот", "Bye"))
    assert outline(found) == [("user", "Hi"), ("user", "Anyone?"), ("agent", "Bye")]
    assert outline(steps(said("user", "Hi"), bubbles)) == [("user", "Hi"), ("agent", "Yes"), ("agent", "Bye")]


def test_a_log_table_with_row_numbers_and_counts():
    rows = [
        ("customer", "590"),
        ("ai", f"{RUN}find(n=590)"),
        ("system", "<details><summary>ℹ️</summary><pre>ok</pre></details>"),
        ("ai", "Bye"),
    ]
    body = "".join(f"<tr><td>{n}<td>{who}<td>{what}<td>12" for n, (who, what) in enumerate(rows))
    found = steps(f"<table><tr><th>#<th>Отправитель<th>Сообщение<th>Токены{body}</table>")
    assert outline(found) == [("user", "590"), ("find", {"n": "590"}, "ok", []), ("agent", "Bye")]


@pytest.mark.parametrize("tail", [" ℹ️", " ℹ️ что это?", " ℹ️ 🤖 что это?"])
def test_a_customer_may_paste_a_call_with_its_icons(tail):
    quote = f"{RUN}book(x=1){tail}"
    found = steps(said("user", quote), said("bot", "Sorry"), call("find()"))
    assert outline(found) == [("user", quote), ("agent", "Sorry"), ("find", {}, "ok", [])]


@pytest.mark.parametrize(
    ("day", "stamp"),
    [
        ("Saturday, March 14, 2026", "10:13"),
        ("— 14.03.2026 —", "10:13"),
        ("13.03.2026", "14.03 10:13"),
        ("", "2026/03/14 10:13"),
    ],
)
def test_days(day, stamp):
    [message] = steps(f"<p>{day}</p>", said("user", f"<p>Hi</p><span>{stamp}</span>"))
    assert (message.text, message.start) == ("Hi", at(2026, 3, 14, 7, 13))


@pytest.mark.parametrize("line_break", ["<br>", "\n"])
@pytest.mark.parametrize("times", [["11:00", "16:30"], ["— 11:00", "— 16:30"], ["23.01.2026 11:00", "24 января 16:30"]])
def test_times_listed_in_an_answer_stay_in_it(times, line_break):
    lines = ["Свободно:", *times]
    [answer] = steps(said("bot", f"<div>{line_break.join(lines)}</div><div>20.01.2026 10:13</div>"))
    assert (answer.text, answer.start) == ("\n".join(lines), at(2026, 1, 20, 7, 13))
