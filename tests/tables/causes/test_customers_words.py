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
        ("айфона", [1, 2]),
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
        ("полка для специй", [11]),
        ("самсунг S21", [12]),
        ("charger for wireless", [13]),
        ("маникюра", [14, 15]),
    ],
)
def test_the_customers_words_find_the_meant_rows(goods, text, ids):
    assert repaired(goods, search(text))[1] == [[each] for each in ids]


@pytest.mark.parametrize(
    "sql",
    [
        *map(search, ["айфон 15", "iPhone 15", "iPhone 14 Plus", "140х200", "200х160", "Galaxy A21", "Galaxy S22"]),
        *map(search, ["WH-2000", "стул", "коврик для мазды", "пылесос Dyson", "ремень тканевый", "адидас"]),
        *map(search, ["стрижка детская", "мойва"]),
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
