"""What a query's finding says, and how grave it is."""

import pytest

from tests.support import call, chat, records, user
from tests.tables.support import alarms, check, database, query, repaired, rules, table, words


def ask(sql, result, call_id):
    return call("run_sql", {"query": sql}, result, call_id)


@pytest.mark.parametrize(("tool", "name"), [("run_sql", "invoices"), ("get_price_table", "data")])
def test_a_lone_sheet_is_called_data_only_on_suvvy(tmp_path, tool, name):
    table(tmp_path, name="invoices.csv")
    sql, error = "SELECT city FROM invoice", "Error: no such table: invoice"
    [found] = check(tmp_path, sql, error, 'file = "invoices.csv"', tool=tool)
    assert found["repair"] == f"SELECT city FROM {name}"
    assert ("`data`" in words(found)) == (name == "data")


@pytest.mark.parametrize(("between", "severity"), [([], "warning"), (user("And now?"), "error")])
def test_a_failed_query_that_was_mended_in_the_same_turn_is_a_warning(tmp_path, between, severity):
    database(tmp_path)
    failed = ask("SELECT name FROM city", "Error: no such table: city", "c1")
    mended = ask("SELECT name FROM cities WHERE id = 1", [{"name": "Oslo"}], "c2")
    chat(tmp_path / "chat.json", user("Which city?"), failed, between, mended)
    assert [(f["rule"], f["severity"]) for f in records("check", tmp_path)] == [("sql-unknown-table", severity)]


@pytest.mark.parametrize(
    "rest",
    [
        "orders o LEFT JOIN clients c ON c.id = o.client_id WHERE c.id IS NULL",
        "orders WHERE client_id NOT IN (SELECT id FROM clients)",
        "orders WHERE total < 0",
    ],
)
def test_a_check_that_counts_0_is_no_alarm(tmp_path, rest):
    database(tmp_path)
    chat(tmp_path / "chat.json", user("Any bad orders?"), ask(f"SELECT COUNT(*) AS n FROM {rest}", [{"n": 0}], "c1"))
    assert alarms(records("check", tmp_path)) == []


def test_counting_a_value_that_is_not_there_is_one(tmp_path):
    assert alarms(query(database(tmp_path), "SELECT COUNT(*) FROM cities WHERE name = 'Reykjavik'")["findings"])


@pytest.mark.parametrize("prices", [("９００", "１，２００"), ("900", "１２００"), ("٩٠٠", "١٢٠٠")])
@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT item FROM data WHERE price > 1000", [["desk"]]),
        ("SELECT item FROM data WHERE price = 1200", [["desk"]]),
        ("SELECT SUM(price) FROM data", [[2100]]),
    ],
)
def test_digits_that_sql_cannot_read(tmp_path, prices, sql, rows):
    found, mended = repaired(table(tmp_path, 'item,price\nlamp,"{}"\ndesk,"{}"\n'.format(*prices)), sql)
    assert (found["rule"], mended) == ("sql-text-number", rows)


def test_a_fault_that_the_platform_forgave_is_not_reported(tmp_path):
    table(tmp_path)
    sql = "SELECT amount / 100 AS hundreds FROM data WHERE number = '590FV'"
    assert "sql-integer-division" in rules(check(tmp_path, sql, [{"hundreds": 7}]))
    assert rules(check(tmp_path, sql, [{"hundreds": 7.5}])) == ["sql-mismatch"]
