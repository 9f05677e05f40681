import pytest

from tests.tables.support import query, repaired, table, words

GOODS = """\
id,name,colour
1,Чехол для iPhone 14,синий
2,Чехол для iPhone 14 Pro,синий
3,Наушники Sony WH-1000,белый
4,Кроссовки Nike Air 42,белый
5,Пылесос Bosch 1800 Вт,серый
6,Ремень кожаный,белый
7,Матрас Аскона 160х200,белый
8,Стол складной,серый
9,Коврик Peugeot 308,серый
10,Телевизор LG 55,серый
11,Полка настенная,серый
12,Стекло Samsung Galaxy S21,белый
13,Wireless chargers,белый
14,Маникюр аппаратный,
15,Маникюр с покрытием,
16,Стрижка женская,
17,Мойка Kärcher,
18,"Сок вишнёвый 1,5 л",
19,Футболка XL,
20,Батарейка Duracell AA,
21,Витамин B 100 мг,
22,Наушники Huawei FreeBuds Pro,
23,Кофе,
24,Apple iPhone XS,
25,Этажерка «Лофт» 4 яруса,
26,Мишка плюшевый,
27,Шина зимняя,
"""


@pytest.fixture(scope="module")
def goods(tmp_path_factory):
    return table(tmp_path_factory.mktemp("goods"), GOODS)


def search(text):
    return f"SELECT id FROM data WHERE name LIKE '%{text}%'"


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("чехлы на айфон 14 про", [2]),
        ("айфона", [1, 24, 2]),
        ("наушников сони", [3]),
        ("найк", [4]),
        ("керхер", [17]),
        ("бош 1800вт", [5]),
        ("ремни", [6]),
        ("Askona", [7]),
        ("матрасы 160 на 200", [7]),
        ("160*200", [7]),
        ("купить складной стол", [8]),
        ("коврики пежо", [9]),
        ("элджи", [10]),
        ("полок", [11]),
        ("самсунг с21", [12]),
        ("сока 1.5 литра", [18]),
        ("футболки xl", [19]),
        ("дюрасел аа", [20]),
        ("самсунг S21", [12]),
        ("charger for wireless", [13]),
        ("маникюра", [14, 15]),
        ("шына", [27]),
    ],
)
def test_the_customers_words_find_the_meant_rows(goods, text, ids):
    assert repaired(goods, search(text))[1] == [[each] for each in ids]


@pytest.mark.parametrize(
    "sql",
    [
        *map(search, ["айфон 15", "iPhone 15", "iPhone 14 Plus", "140х200", "200х160", "Galaxy A21", "Galaxy S22"]),
        *map(search, ["WH-2000", "стул", "коврик для мазды", "пылесос Dyson", "ремень тканевый", "адидас"]),
        *map(search, ["стрижка детская", "мойва", "полка для обуви", "Сок вишнёвый 15 л", "Кофе без кофеина"]),
        *map(search, ["Футболка XXL", "Футболка XS", "футболка ххл", "Duracell AAA", "дюрасел ааа", "iPhone XR"]),
        *map(search, ["Витамин D 100 мг", "Витамин B 100 г", "Наушники Huawei FreeBuds Air", "Apple iPhone XS Max"]),
        *map(search, ["палка", "палки", "палка настенная", "мышка", "этажерка для 5 книг", "этажерка без дверей"]),
        "SELECT id FROM data WHERE name = 'Чехол для iPhone 14 Pro Max'",
        "SELECT id FROM data WHERE name = 'Матрас Аскона 140х200'",
        "SELECT id FROM data WHERE name = 'Стол складной' AND colour = 'белый'",
        search("Матрас") + " AND name LIKE '%140х200%'",
        search("Стол") + " AND name LIKE '%кожаный%'",
    ],
)
def test_another_product_is_never_offered(goods, sql):
    findings = query(goods, sql)["findings"]
    assert findings
    assert [found["repair"] for found in findings] == [None] * len(findings)


@pytest.mark.parametrize(
    ("text", "ids"), [("чехлы на айфон 14 про", [2]), ("сколько стоит складной стол", [8]), ("сока 1.5 литра", [18])]
)
def test_words_searched_for_one_by_one_are_a_phrase(goods, text, ids):
    sql = "SELECT id FROM data WHERE " + " AND ".join(f"name LIKE '%{word}%'" for word in text.split())
    assert repaired(goods, f"{sql} AND id > 0")[1] == [[each] for each in ids]
    assert repaired(goods, f"{sql} AND id > 50")[1] is None


def test_the_lasting_fix_is_advised(goods):
    assert "column of synonyms" in words(repaired(goods, search("сони"))[0])
    assert "Add to the prompt" in words(repaired(goods, search("ремни"))[0])


def test_on_suvvy_letter_case_counts_in_like_unless_the_column_ignores_it(goods):
    found, rows = repaired(goods, search("матрас"), "--suvvy")
    assert (found["rule"], rows) == ("sql-case", [[7]])
    assert "Не учитывать регистр" in found["advice"]
    record = query(goods, search("МАТРАС"), "--suvvy", "--ignore-case", "name")
    assert (record["rows"], record["sql"]) == ([[7]], "SELECT id FROM data WHERE LOWER(name) LIKE '%матрас%'")
    assert query(goods, search("матрас"))["rows"] == [[7]]


def test_a_cell_that_does_not_say_what_it_is_for_is_offered_with_a_doubt(goods):
    found, rows = repaired(goods, search("этажерки для цветов"))
    assert (found["severity"], rows) == ("warning", [[25]])
    assert "does not say whether it is 'для цветов'" in found["message"]


@pytest.mark.parametrize(
    ("text", "doubt"), [("плюшивый", "may be another"), ("плюшивые мишки", "may be a misspelling")]
)
def test_a_guess_by_spelling_is_called_one(goods, text, doubt):
    assert doubt in words(repaired(goods, search(text))[0])
