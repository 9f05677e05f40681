"""Tools whose table is not the file in the folder, or whose engine is not SQLite."""

import re

import pytest

from tests.support import call
from tests.tables.support import TOOL, alarms, check, rules, table, where, words

LOWER_CASE = where("number = '664fv'")


@pytest.fixture
def folder(tmp_path):
    table(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("sql", "result"),
    [
        ("SELECT * FROM data", [{"number": "1", "buyer": "Bob", "due": "May"}]),
        ("SELECT buyer FROM data", [{"buyer": "Bob"}]),
        ("SELECT client FROM data", [{"client": "Bob"}, {"client": "Ann"}, {"client": "Eve"}]),
    ],
)
def test_a_file_that_other_results_contradict_is_not_the_tools_table(folder, sql, result):
    [found] = check(folder, LOWER_CASE, [], before=[call(TOOL, {"sql": sql}, result)])
    assert (found["rule"], found["severity"]) == ("sql-empty", "note")
    assert "Unverified" in words(found)


def test_a_table_that_has_only_gained_rows_is_still_the_tools(folder):
    rows = [{"client": name} for name in ("Bob", "Ann", "Петров Антон")]
    findings = check(folder, LOWER_CASE, [], before=[call(TOOL, {"sql": "SELECT client FROM data"}, rows)])
    assert alarms(findings) == ["sql-case"]


@pytest.mark.parametrize("result", [[], "Bob, 5", "Error: timeout"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT total FROM price WHERE customer_id = 7",
        "SELECT * FROM price JOIN clients USING (client)",
        "SELECT * FROM information_schema.tables",
        "SELECT * FROM price WHERE city ~ 'x'",
        "SELECT * FROM price WHERE number = $1",
        "SHOW TABLES",
    ],
)
def test_a_real_database_is_not_judged_by_a_file_or_by_sqlite(folder, sql, result):
    assert alarms(check(folder, sql, result)) == []


def test_in_a_database_of_several_tables_a_file_stands_only_for_its_namesake(folder):
    earlier = [call(TOOL, {"sql": "SELECT 1 FROM orders"}, [[1]])]
    assert alarms(check(folder, "SELECT * FROM shops WHERE city = 'madrid'", [], before=earlier)) == []
    assert alarms(check(folder, "SELECT * FROM price WHERE city = 'madrid'", [], before=earlier)) == ["sql-case"]


@pytest.mark.parametrize("start", ["SELECT TOP 1 * FROM price", "SELECT * FROM public.price"])
@pytest.mark.parametrize("result", [[], ...])
def test_a_query_in_another_dialect_is_still_diagnosed(folder, start, result):
    assert rules(check(folder, f"{start} WHERE city = 'madrid'", result)) == ["sql-case"]


@pytest.mark.parametrize(
    ("sql", "result"),
    [
        (where("city ILIKE 'madrid'"), 'Error: near "ILIKE": syntax error'),
        ("SELECT number, FROM data", ...),
        ("SELECT * FORM data WHERE city = 'Madrid'", []),
    ],
)
def test_bad_syntax_is_still_reported(folder, sql, result):
    assert alarms(check(folder, sql, result)) == ["sql-syntax"]


def test_without_the_table_the_next_number_is_no_typo(tmp_path):
    earlier = [call(TOOL, {"sql": "SELECT * FROM data"}, [{"number": "590FV"}])]
    assert alarms(check(tmp_path, where("number = '591FV'"), [], before=earlier)) == []
    assert alarms(check(tmp_path, where("number = '5590FV'"), [], before=earlier)) == ["sql-typo"]


@pytest.mark.parametrize(
    ("sql", "result"),
    [(LOWER_CASE, []), (where("city = 'Москва'"), []), (where("amount > 100"), []), (where("number = 'x'"), [])],
)
@pytest.mark.parametrize("config", ['file = "price.csv"', ""])
def test_only_suvvy_users_are_told_of_its_settings(tmp_path, sql, result, config):
    if config:
        table(tmp_path)
    said = " ".join(
        found["advice"] + " ".join(found["evidence"]) for found in check(tmp_path, sql, result, config, tool="run")
    )
    assert said
    assert not re.search("«|Google|Suvvy|ignore_case|always_string", said)


def test_a_tool_that_only_checks_a_query_is_not_diagnosed(folder):
    assert check(folder, LOWER_CASE, "Looks fine.", tool="sql_db_query_checker") == []
    assert check(folder, LOWER_CASE, LOWER_CASE, tool="review") == []
    assert rules(check(folder, LOWER_CASE, [], tool="check_stock")) == ["sql-case"]


def test_a_zero_from_arithmetic_is_not_nothing(tmp_path):
    assert check(tmp_path, "SELECT SUM(a) / COUNT(*) FROM data", [[0]]) == []
    assert rules(check(tmp_path, "SELECT COUNT(*) FROM data", [[0]])) == ["sql-empty"]
