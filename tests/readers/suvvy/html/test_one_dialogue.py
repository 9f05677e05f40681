"""One dialogue in many model-written markups. Its customer says things that look like labels and stamps."""

from pathlib import Path

import pytest

from tests.readers.suvvy.html.reading import RUN, call, outline, read, said, steps

PAGES = sorted((Path(__file__).parent / "pages" / "one-dialogue").glob("*.html"))
SUB_AGENT = [
    ("user", "service: чистка"),
    ("doctors_table", {"sql_query": "SELECT * FROM data WHERE skill = 'Чистка'"}, [{"name": 'Анна "Б"'}], []),
    ("status", {}, "Ready, ships Monday.", []),
    ("agent", "Свободна Анна."),
]
DIALOGUE = [
    ("user", "Здравствуйте, есть чистка?"),
    ("agent", "Как вас зовут?"),
    ("user", "Ирина"),
    ("find_doctor", {"day": ""}, "Анна", SUB_AGENT),
    ("agent", "Вас примет Анна.\nКогда удобно?"),
    ("user", ""),
    ("user", "Завтра в\n12:30"),
    ("user", "Оператор"),
    ("call_manager", {}, "OK", []),
    ("operator", "Слушаю вас"),
    ("stopped", "вмешался сотрудник"),
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_markup_gives_the_same_dialogue(page):
    dialogue = read(page.read_text("utf-8"))
    assert outline(dialogue.steps) == DIALOGUE
    assert (dialogue.agent, dialogue.model, dialogue.meta["dialogue"]["source"]) == ("Уют", "big", "Ирина")
    assert [file.name for step in dialogue.steps for file in getattr(step, "attachments", ())] == ["photo_1.png"]
    sub_agent = dialogue.steps[3]
    assert sub_agent.agent == "Врачи"
    assert sub_agent.steps[1].rewritten_sql == "SELECT * FROM data WHERE LOWER(skill) LIKE '%чистка%'"


def test_photos_that_are_sent_twice_are_no_avatars():
    found = steps(*(said("user", f"<img class='rounded' src='{name}.png'>") for name in "abab"), said("bot", "Вижу"))
    assert [len(step.attachments) for step in found] == [1, 1, 1, 1, 0]


def test_a_table_of_customers_and_agents_in_an_answer_is_text():
    table = "<table><tr><th>Клиент</th><th>Агент</th></tr><tr><td>Иванов</td><td>Петров</td></tr></table>"
    found = steps(said("user", "Кто ведёт сделку?"), said("bot", table), call("f()"))
    assert [step.role for step in found[:2]] == ["user", "agent"]
    assert found[1].text.endswith("Иванов | Петров")


def test_an_address_in_a_result_keeps_its_escapes():
    address = "https://example.com/?q=a%20b"
    [step] = steps(f"<p>{RUN}f() <button data-result='{address}'>ℹ️</button></p>")
    assert step.result == address
