import pytest

from tests.support import agent, call, chat, records, run, system, user

PRICES = "Услуга;Цена;Минуты\nСтрижка женская;1800;60\nМелирование;5000;150\nМелирование;6500;180\nDelivery;7;0\n"
QUERY = {"sql_query": "SELECT * FROM data"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "price.csv").write_text(PRICES, "utf-8")
    chat(tmp_path / "a.json", user("Цены?"), call("price_table", QUERY, [{"Услуга": "x"}]), agent("Вот."))
    return tmp_path


def found(folder, text, encoding="utf-8"):
    (folder / "prompt.txt").write_text(f"Цены бери из price_table.\n{text}", encoding)
    return [(each["rule"], each["severity"], each["lines"]) for each in records("prompt", folder / "prompt.txt")]


@pytest.mark.parametrize(
    ("text", "rule", "lines"),
    [
        ("Ищи в столбце «Название».", "prompt-unknown-column", [2]),
        ('Filter by the "Service" column.', "prompt-unknown-column", [2]),
        ("Цена в колонке price.", "prompt-unknown-column", [2]),
        ("Бери название из столбца Наименование.", "prompt-unknown-column", [2]),
        ("```\nSELECT Цена FROM data WHERE service = 'x'\n```", "prompt-unknown-column", [3]),
        ("Мелирование стоит 2 500 рублей.", "prompt-against-table", [2]),
        ("- Женская стрижка — 1500 ₽, мелирование от 5000 ₽", "prompt-against-table", [2]),
        ("The price of delivery is $5.", "prompt-against-table", [2]),
        ("Укладка стоит 900 ₽.\n\n# Ещё\nЦена укладки 1000 руб.", "prompt-against-itself", [2, 5]),
        ("Мы работаем с 10:00 до 20:00.\nМы работаем с 9:00 до 21:00.", "prompt-against-itself", [2, 3]),
        ("1. Returns are taken for 14 days.\n2. Returns are taken for 30 days.", "prompt-against-itself", [2, 3]),
    ],
)
def test_a_fault_is_found_at_its_lines(folder, text, rule, lines):
    assert found(folder, text) == [(rule, "warning", lines)]
    assert run("prompt", folder / "prompt.txt").exit_code == 1


@pytest.mark.parametrize(
    "text",
    [
        "Ищи по колонке «услуге» и в столбце `Цена`.",
        "Длительность в столбце Минуты, а в колонке с ценой рубли. Колонка Алиса и колонка jbl играют в зале.",
        'Пример: `SELECT Цена AS p FROM data WHERE Услуга = "Стрижка" AND Минуты < лимит ORDER BY p`.',
        "Шаблон: SELECT колонка FROM data WHERE column_name = 'значение'. Или SELECT … FROM data WHERE (",
        "Мелирование стоит 6500 рублей. Мелирование от 5 000 ₽.",
        "Скидка на мелирование 500 рублей. Мелирование занимает 200 минут.",
        "Доставка до 3 км — 300 ₽.\nДоставка до 5 км — 500 ₽.",
        "Работаем с 10:00 до 20:00.\nВ субботу работаем с 10:00 до 18:00.",
        "# Казань\nУкладка 900 ₽\nМаникюр 1200 ₽\n# Москва\nУкладка 1500 ₽\nМаникюр 2000 ₽",
        "Правило номер 1: будь вежлива.\nПравило номер 2: будь вежлива.",
        "Parcels over 5 kg cost $9.\nParcels under 5 kg cost $4.",
        "```\nthis is one example line\nthis is one example line\n```",
    ],
)
def test_a_sound_prompt_is_left_alone(folder, text):
    assert found(folder, text) == []


def test_a_repeated_line_is_one_note(folder):
    text = "1. Не обсуждай других мастеров.\n- не обсуждай других мастеров\n3. Не обсуждай других мастеров!"
    assert found(folder, text, "cp1251") == [("prompt-repeats", "note", [2, 3, 4])]


def test_a_name_is_checked_against_the_calls_of_other_dialogues(folder):
    chat(folder / "b.json", system("For prices, call get_prices_table. To book, call make_slot."), user("Hi"))
    notes = [(each["severity"], each["message"]) for each in records("prompt", folder)]
    assert notes[0] == ("warning", "The prompt names get_prices_table, which no dialogue calls. They call price_table.")
    assert [(level, "it may exist" in message) for level, message in notes[1:]] == [("note", True)]


def test_a_table_that_the_prompt_never_mentions(tmp_path):
    chat(tmp_path / "a.json", system("Be brief."), user("Stock?"), call("stock_table", QUERY, [[1]]), agent("One."))
    assert [each["tool"] for each in records("prompt", tmp_path)] == ["stock_table"]


def test_no_prompt_is_no_pass(folder):
    result = run("prompt", folder)
    assert (result.exit_code, "no prompt is recorded" in result.stderr) == (2, True)


def test_a_prompt_apart_from_its_dialogues_says_what_was_not_checked(folder, tmp_path_factory):
    prompt = tmp_path_factory.mktemp("prompts") / "agent.md"
    prompt.write_text("For prices, call get_prices_table.")
    assert "were not checked" in run("prompt", prompt).stderr
    assert run("prompt", prompt, "--against", folder).exit_code == 1


@pytest.mark.parametrize("header", ["cena", "unit_price", "retailPrice", "Стоимость, руб."])
@pytest.mark.parametrize(
    ("text", "is_wrong"),
    [
        ("Мазь от ожогов — 290 руб.", True),
        ("Шампунь Ромашка стоит 500 ₽.", True),
        ("Шампунь Ромашка стоит 450 ₽.", False),
        ("Шампунь Лаванда стоит 500 ₽.", False),
        ("Шампунь 1 л стоит 900 ₽.", False),
        ("Тонометр стоит 900 ₽.", False),
        ("Мазь стоит 100 ₽.", False),
    ],
)
def test_a_price_is_matched_to_its_row_as_people_name_it(folder, header, text, is_wrong):
    rows = "Мазь от ожогов;Вита;310\nШампунь 250 мл;Ромашка;450\nТонометр 300;Вита;2500\n"
    (folder / "price.csv").write_text(f"name;brand;{header}\n{rows}", "utf-8")
    assert found(folder, text) == [("prompt-against-table", "warning", [2])] * is_wrong


def test_a_misspelt_tool_is_one_finding_whatever_the_words_around_it(folder):
    (folder / "prompt.txt").write_text("Всё есть в `prise_tabel`. Помечай ссылки как utm_source.", "utf-8")
    assert [(each["rule"], each["tool"]) for each in records("prompt", folder / "prompt.txt")] == [
        ("prompt-unknown-tool", "prise_tabel")
    ]


def test_a_document_is_not_taken_for_an_archive(folder):
    (folder / "prompt.docx").write_bytes(b"PK\3\4")
    result = run("prompt", folder / "prompt.docx")
    assert (result.exit_code, "plain text" in result.stderr, "archive" in result.stderr) == (2, True, False)


def test_a_tools_own_setting_applies_to_the_prompt(folder):
    text = "Вызови функцию price_tabel."
    assert found(folder, text) == [("prompt-unknown-tool", "warning", [2])]
    (folder / "tracetui.toml").write_text('[tools.price_tabel.rules]\nprompt-unknown-tool = "note"\n')
    assert found(folder, text) == [("prompt-unknown-tool", "note", [2])]
