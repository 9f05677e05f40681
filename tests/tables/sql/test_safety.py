import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import call
from tests.tables.support import TOOL, check, query, rules, table, where
from tracetui.model import TableSettings
from tracetui.tables.bench import try_query
from tracetui.tables.diagnose import dialogue_calls
from tracetui.tables.sql import engine

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT"


@pytest.fixture(scope="module")
def price(tmp_path_factory):
    return table(tmp_path_factory.mktemp("safety"))


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM data",
        "SELECT 1; DROP TABLE data",
        "WITH a AS (SELECT 1) UPDATE data SET amount = 0",
        "ATTACH DATABASE 'FOLDER/new.db' AS other",
        "VACUUM INTO 'FOLDER/new.db'",
        "PRAGMA writable_schema = ON",
        "SELECT load_extension('FOLDER/none')",
        "SELECT zeroblob(500000000)",
        "SELECT printf('%.*c', 999999999, 'x') FROM data",
        f"{ENDLESS} COUNT(*) FROM n",
        f"{ENDLESS} i FROM n",
        "SELECT 1" + " + 1" * 10_000,
    ],
    ids=lambda sql: sql[:30],
)
def test_what_does_more_than_read_or_is_over_a_limit_is_refused(price, monkeypatch, sql):
    monkeypatch.setattr(engine, "MAX_SECONDS", 0.05)
    record = query(price, sql.replace("FOLDER", price.parent.as_posix()))
    assert (record["rows"], rules(record["findings"])) == ([], ["sql-refused"])
    assert list(price.parent.iterdir()) == [price]
    assert query(price, "SELECT COUNT(*), MIN(amount) FROM data")["rows"] == [[5, 80]]


def test_printf_still_formats(price):
    assert query(price, "SELECT printf('%.2f ₽', MIN(amount)) FROM data")["rows"] == [["80.00 ₽"]]


def test_the_slow_queries_of_a_dialogue_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "MAX_SECONDS", 0.05)
    monkeypatch.setattr(dialogue_calls, "_SLOW_SECONDS", 0.04)
    monkeypatch.setattr(dialogue_calls, "MAX_SLOW_SECONDS", 0.04)
    table(tmp_path)
    endless = [call(TOOL, {"sql": f"{ENDLESS} MAX(i + {n}) FROM n, data"}, [], f"c{n}") for n in range(3)]
    findings = check(tmp_path, where("amount = 80"), [], 'file = "price.csv"', before=endless)
    assert [found["severity"] for found in findings] == ["warning", "note", "note", "note"]
    assert "was not replayed" in findings[-1]["message"]


def test_a_pattern_with_many_wildcards_does_not_backtrack(tmp_path):
    path = table(tmp_path, "number\n" + "a" * 5000)
    assert query(path, where(f"number LIKE '{'%a' * 50}%b'"))["rows"] == []


def test_quotes_and_wildcards_in_cells_and_names_stay_text(tmp_path):
    path = table(tmp_path, 'number,"a""b"\n1,O\'Neil 5%\n2,O\'Neil 50\n')
    sql = where("\"a\"\"b\" = 'o''neil 5%'")
    assert query(path, query(path, sql)["findings"][0]["repair"])["rows"] == [[1]]
    assert query(path, sql, "--partial", 'a"b', "--ignore-case", 'a"b')["rows"] == [[1]]


PIECES = (
    *("SELECT", "FROM data", "WHERE", "AND", "OR", "NOT", "IN", "LIKE", "GROUP BY", "ORDER BY", "HAVING", "LIMIT"),
    *("(", ")", ",", "=", ">", "*", "'", '"', ";", "COUNT(*)", "NULL", "1", "''", "'%'", "'москва'", "'1.2.2024'"),
    *("city", "date", "amount", "unit price", "\0", "\ud800"),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["", "SELECT * FROM data WHERE city", "SELECT * FROM data WHERE"]),
    st.lists(st.sampled_from(PIECES), max_size=6),
)
def test_any_text_gives_rows_or_a_finding_and_any_repair_works(price, start, pieces):
    trial = try_query(TableSettings(file=price), " ".join([start, *pieces]))
    assert trial.rows or trial.findings
    assert trial.repair is None or try_query(TableSettings(file=price), trial.repair).rows
