import pytest

from tests.tables.support import query, rules, table, where, words


@pytest.fixture(scope="module")
def price(tmp_path_factory):
    return table(tmp_path_factory.mktemp("causes"))


@pytest.mark.parametrize(
    ("condition", "rule", "value", "numbers"),
    [
        ("number = '664fv'", "sql-case", "664FV", ["664FV"]),
        ("client = 'петров антон'", "sql-case", "Петров Антон", ["627FV", "1590FV"]),
        ("LOWER(city) = 'Madrid'", "sql-case", "Madrid", ["701FV"]),
        ('city = "madrid"', "sql-case", "Madrid", ["701FV"]),
        ("city = 'Москва'", "sql-partial", "Москва, РФ", ["590FV"]),
        ("city = 'москва'", "sql-partial", "Москва, РФ", ["590FV"]),
        ("city IN ('Москва', 'Минск')", "sql-partial", "Москва, РФ", ["590FV", "627FV"]),
        ("client = 'Нина Королёва'", "sql-partial", "Королёва Нина", ["664FV"]),
        ("city LIKE '%city of Madrid%'", "sql-partial", "Madrid", ["701FV"]),
        ("note = 'gift wrap'", "sql-whitespace", "gift\u00a0wrap", ["701FV"]),
        ("number = '664 FV'", "sql-whitespace", "664FV", ["664FV"]),
        ("number = '6664FV'", "sql-typo", "664FV", ["664FV"]),
        ("client = 'Королева Нина'", "sql-typo", "Королёва Нина", ["664FV"]),
        ("client LIKE '%jose munoz%'", "sql-typo", "José Muñoz", ["701FV"]),
        ("city = 'Mосква, РФ'", "sql-typo", "Москва, РФ", ["590FV"]),
        ("client = 'Кузнецова'", "sql-typo", "Кузнецов Дмитрий", ["590FV"]),
        ("city = 'vjcrdf'", "sql-typo", "Москва, РФ", ["590FV"]),
        ("client = 'Kuznetsov Dmitry'", "sql-wording", "Кузнецов Дмитрий", ["590FV"]),
        ("date = '2024-03-18'", "sql-date-format", "18.03.2024", ["664FV"]),
        ("date = '18 марта 2024 г.'", "sql-date-format", "18.03.2024", ["664FV"]),
        ("date LIKE '2024-02%'", "sql-date-format", "15.02.2024", ["627FV"]),
        ("date > '2024-03-01'", "sql-date-format", None, ["664FV", "1590FV"]),
        ("amount > '10 000'", "sql-text-number", None, ["701FV"]),
        ("client = 'Madrid'", "sql-wrong-column", "Madrid", ["701FV"]),
        ("note = ''", "sql-absent", None, ["590FV", "664FV", "1590FV"]),
        ("note = NULL", "sql-empty", None, ["590FV", "664FV", "1590FV"]),
        ("number = '590FV' AND number = '627FV'", "sql-conflict", None, ["590FV", "627FV"]),
        ("amounts = 80", "sql-unknown-column", None, ["1590FV"]),
        ("\"town\" = 'Madrid'", "sql-unknown-column", None, ["701FV"]),
        ("unit price = 9", "sql-syntax", None, ["664FV"]),
        ("city = Madrid", "sql-syntax", None, ["701FV"]),
        ("city = 'Madrid", "sql-syntax", None, ["701FV"]),
        ("city ILIKE 'madrid'", "sql-syntax", None, ["701FV"]),
        ("(amount = 80", "sql-syntax", None, ["1590FV"]),
        ("amount = 80\nThis query finds it.", "sql-syntax", None, ["1590FV"]),
    ],
)
def test_the_cause_is_named_and_its_repair_finds_the_meant_rows(price, condition, rule, value, numbers):
    found = query(price, where(condition))["findings"][0]
    assert (found["rule"], found["value"]) == (rule, value)
    assert [row[0] for row in query(price, found["repair"])["rows"]] == numbers


@pytest.mark.parametrize(
    "sql",
    [
        where("city LIKE '%москва%'"),
        where("city = 'madrid' OR city = 'Madrid'"),
        where("number IN ('590FV', '591FV')"),
        where("amount > 100 ORDER BY amount"),
        where("city <> 'Paris'"),
        "SELECT SUM(amount) - SUM(amount) FROM data",
        "SELECT note FROM data WHERE number = '590FV'",
        'SELECT amount AS "sum due" FROM data ORDER BY "sum due"',
        "WITH big AS (SELECT * FROM price WHERE amount > 900) SELECT COUNT(*) FROM big; -- done",
    ],
)
def test_a_right_query_has_no_findings(price, sql):
    assert query(price, sql)["findings"] == []


@pytest.mark.parametrize(
    ("sql", "rule", "fact"),
    [
        (where("client = 'John Smith'"), "sql-absent", "No cell of `client` is 'John Smith'"),
        (where("amount = 921"), "sql-absent", "holds only"),
        ("SELECT COUNT(*) FROM data WHERE city = 'Paris'", "sql-absent", "'Paris'"),
        ("SELECT MAX(amount) FROM data WHERE amount > 99999", "sql-empty", "runs from 80 to 12550"),
        (where("client = 'Петров Антон' AND city = 'Madrid' AND amount > 0"), "sql-conflict", None),
        ("SELECT city FROM data GROUP BY city HAVING COUNT(*) > 5", "sql-empty", "runs from 1 to 2"),
        ("SELECT * FROM data LIMIT 1 OFFSET 9", "sql-empty", "5 rows are left before `OFFSET 9`"),
        (where("amount > (SELECT amount FROM data WHERE city = 'Paris')"), "sql-absent", "'Paris'"),
        ("SELECT city FROM data INTERSECT SELECT client FROM data", "sql-conflict", "none in common"),
        (where("number = '590FV' AND amount = 920"), "sql-conflict", "with `amount` 750"),
        ("SELECT colour FROM data", "sql-unknown-column", "Its columns are `number`"),
        (where("amount >"), "sql-syntax", "cannot be run"),
    ],
)
def test_where_the_data_does_not_hold_the_answer_the_finding_says_what_it_holds(price, sql, rule, fact):
    [found] = query(price, sql)["findings"]
    assert found["rule"] == rule
    if fact:
        assert fact in words(found)
        assert found["repair"] is None


def test_a_conflict_names_only_the_conditions_that_exclude_each_other(price):
    [found] = query(price, where("amount > 0 AND client = 'Петров Антон' AND note IS NULL AND amount > 900"))[
        "findings"
    ]
    assert found["message"] == "No row meets all of `client = 'Петров Антон'`, `note IS NULL` and `amount > 900`."
    assert "`client = 'Петров Антон'` leaves 2 rows." in found["evidence"]


def test_several_faults_get_one_repair(price):
    findings = query(price, "SELECT number FORM data WHERE city = 'Казань' AND client = 'петров антон'")["findings"]
    assert rules(findings) == ["sql-syntax", "sql-partial", "sql-case"]
    assert "`FORM` should be `FROM`" in findings[0]["message"]
    assert query(price, findings[0]["repair"])["rows"] == [["1590FV"]]


def test_the_advice_names_the_setting_and_the_row(price):
    [found] = query(price, where("number = '664fv'"))["findings"]
    assert "'664FV' is (row 4)" in found["message"]
    assert "ignore_case («Не учитывать регистр») on for `number`. The query then returns 1 row" in found["advice"]


def test_a_misspelt_alternative_is_caught_although_rows_come_back(price):
    [found] = query(price, where("number IN ('590FV', '627fv')"))["findings"]
    assert found["rule"] == "sql-case"
    assert "returns 1 row, and should return 2" in words(found)


@pytest.mark.parametrize(
    ("sql", "right"),
    [
        ("SELECT item FROM data WHERE price > 1000", [["b"], ["d"]]),
        ("SELECT item FROM data ORDER BY price DESC LIMIT 1", [["d"]]),
        ("SELECT item FROM data ORDER BY price LIMIT 1", [["e"]]),
        ("SELECT SUM(price) FROM data", [[29_230.5]]),
        ("SELECT item FROM data WHERE price = (SELECT MAX(price) FROM data)", [["d"]]),
    ],
)
def test_numbers_that_are_text_give_wrong_rows(tmp_path, sql, right):
    path = table(tmp_path, "item;price\na;950 ₽\nb;1 200,5 ₽\nc;по запросу\nd;27 000 ₽\ne;80 ₽\n")
    found = query(path, sql)["findings"][0]
    assert (found["rule"], found["column"]) == ("sql-text-number", "price")
    assert query(path, found["repair"])["rows"] == right


def test_a_small_number_is_found_beside_letters_but_not_inside_other_numbers(tmp_path):
    path = table(tmp_path, "number,room\na,A4\nb,A14\nc,B40\n")
    assert query(path, where("room = 4"))["findings"][0]["repair"] == where("room = 'A4'")


def test_a_code_among_many_like_it_is_absent_and_no_typo(tmp_path):
    path = table(tmp_path, "number\n" + "\n".join(f"A10{digit}X" for digit in range(8)))
    assert rules(query(path, where("number = 'A109X'"))["findings"]) == ["sql-absent"]


@pytest.mark.parametrize(
    ("pre_query", "sql", "fact"),
    [
        ("SELECT * FORM data", where("amount = 80"), "to `SELECT * FROM data`: it leaves 5 rows"),
        ("WHERE amount > 900", where("amount = 80"), "whole query"),
        ("DELETE FROM data", where("amount = 80"), "was not run"),
        ("SELECT * FROM data WHERE amount > 900", where("number = '590FV'"), "keeps 3 of the table's 5 rows"),
        ("SELECT * FROM data WHERE amount > 900", where("city = 'москва'"), "the corrected query returns 1 row"),
        ("SELECT number FROM data", where("amount = 80"), "leaves it out"),
    ],
)
def test_the_pre_query_is_blamed(price, pre_query, sql, fact):
    found = query(price, sql, "--pre-query", pre_query)["findings"][0]
    assert found["rule"] == "sql-pre-query"
    assert fact in words(found)


def test_rows_keep_their_numbers_behind_a_pre_query(price):
    [found] = query(price, where("city = 'madrid'"), "--pre-query", "SELECT * FROM data WHERE amount > 900")["findings"]
    assert "(row 5)" in found["message"]


def test_breadth(price, tmp_path):
    [broad] = query(price, where("number = '590FV'"), "--partial", "number")["findings"]
    assert (broad["rule"], broad["severity"]) == ("sql-broad-match", "note")
    assert "'1590FV'" in broad["message"]
    limited = query(price, "SELECT * FROM data", "--limit-rows", 2)
    assert (len(limited["rows"]), rules(limited["findings"])) == (2, ["sql-limit"])
    long = table(tmp_path, "n\n" + "\n".join(map(str, range(150))))
    assert rules(query(long, "SELECT * FROM data")["findings"]) == ["sql-too-many-rows"]
