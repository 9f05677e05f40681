"""A Russian stock sheet: times, percentages, word endings, and repairs that keep the question."""

import pytest

from tests.tables.support import query, table, where, words

STOCK = """\
number;товар;город;скидка;остаток;время;дата;метка
1;Чайник Bosch;Москва;10%;14;9:00;12.01.2024;брак
2;Розы красные;Казань;5%;0;19:00;03.02.2024;
3;Утюг электр.;Казань;15%;9;18:30;25.12.2023;
4;Чайник Bosch;Казань;0%;3;10:00;01.03.2023;новинка
"""


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return table(tmp_path_factory.mktemp("stock"), STOCK.encode("cp1251"))


@pytest.mark.parametrize(
    ("condition", "rule", "fact", "numbers"),
    [
        ("время = '09:00'", "sql-date-format", "time is written differently", [1]),
        ("время = '18.30'", "sql-date-format", "time is written differently", [3]),
        ("время > '9:30'", "sql-date-format", "HH:MM", [2, 3, 4]),
        ("1 ORDER BY время", "sql-date-format", "'9:00' (row 2)", [1, 4, 3, 2]),
        ("дата LIKE '2024-%'", "sql-date-format", "year does not come first", [1, 2]),
        ("скидка = 0.1", "sql-text-number", "percentage", [1]),
        ("город = 'Москве'", "sql-typo", "another form of 'Москва'", [1]),
        ("товар = 'красная роза'", "sql-wording", "another form of", [2]),
        ("товар = 'утюг электрический'", "sql-partial", "shortened", [3]),
        ("товар = 'чайник стеклянный Bosch'", "sql-partial", "says more than the cell", [1, 4]),
        ("остаток = 9 AND метка <> 'брак'", "sql-conflict", "`метка` is empty", [3]),
        (
            "город = (SELECT город FROM data WHERE остаток > 0) AND остаток = 0",
            "sql-first-row",
            "only with the first",
            [2],
        ),
    ],
)
def test_the_repair_finds_the_meant_rows(stock, condition, rule, fact, numbers):
    [found] = query(stock, where(condition))["findings"]
    assert (found["rule"], fact in words(found)) == (rule, True)
    assert query(stock, found["repair"])["rows"] == [[number] for number in numbers]


@pytest.mark.parametrize(
    "condition", ["товар = 'Розы красные' AND остаток > 0", "остаток > 14", "товар = 'Утюг Bosch'"]
)
def test_no_repair_answers_another_question(stock, condition):
    assert [found["repair"] for found in query(stock, where(condition))["findings"]] == [None]


def test_both_values_of_a_column_are_looked_for_in_separate_rows(stock):
    [found] = query(stock, "SELECT товар FROM data WHERE город = 'Москва' AND город = 'Казань'")["findings"]
    assert query(stock, found["repair"])["rows"] == [["Чайник Bosch"]]


def test_a_repair_under_partial_gives_the_same_rows_with_or_without_the_setting(stock):
    [found] = query(stock, where("товар = 'чайник'"), "--partial", "товар")["findings"]
    for options in ((), ("--partial", "товар")):
        assert query(stock, found["repair"], *options)["rows"] == [[1], [4]]
