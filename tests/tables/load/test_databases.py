"""What counts as a database, and how it is found and opened."""

import csv
import os
import sqlite3
from contextlib import closing

import openpyxl
import pytest

from tests.support import call, run, system
from tests.tables.support import SHOP, alarms, check, database, query, repaired, rules, table, words
from tracetui.tables.replay import view

WRONG_KEY = "SELECT total FROM clients c JOIN orders o ON o.id = c.id WHERE name = 'Bob'"
LOWER_CASE = "SELECT total FROM clients c JOIN orders o ON o.client_id = c.id WHERE name = 'bob'"


def tables():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SHOP)
        for (name,) in db.execute("SELECT name FROM sqlite_master").fetchall():
            rows = db.execute(f"SELECT * FROM {name}")
            yield name, [[column[0] for column in rows.description], *rows]


def as_workbook(folder):
    book = openpyxl.Workbook()
    for name, rows in tables():
        sheet = book.create_sheet(name.title())
        for row in rows:
            sheet.append(row)
    book.save(folder / "shop.xlsx")
    return folder / "shop.xlsx"


def as_folder(folder):
    (folder / "tables").mkdir()
    for name, rows in tables():
        with (folder / "tables" / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder / "tables"


def without_keys(folder):
    return database(folder, SHOP.replace(" REFERENCES ", " CONSTRAINT ").replace("(id)", ""))


@pytest.mark.parametrize("make", [database, without_keys, as_workbook, as_folder])
def test_each_kind_of_database_is_queried_found_and_named_alike(tmp_path, make):
    path = make(tmp_path)
    found, rows = repaired(path, WRONG_KEY)
    assert (found["rule"], rows) == ("sql-join-key", [[100]])
    assert ("Going by names and values" in words(found)) == (make is not database)
    [found] = check(tmp_path, LOWER_CASE, [], tool="run")
    assert found["rule"] == "sql-case"
    assert f"{path.name} (the database here" in words(found)
    [found] = check(tmp_path, LOWER_CASE, [], f'file = "{path.name}"', tool="run")
    assert "named in tracetui.toml" in words(found)


@pytest.mark.parametrize("make", [database, as_workbook, as_folder])
@pytest.mark.parametrize(
    ("sql", "result", "rule", "rows"),
    [
        ("SELECT total FROM orders WHERE is_vip = 'T'", "Error: no such column: is_vip", "other-table", [[40], [5]]),
        ("SELECT name FROM client WHERE id = 2", "Error: no such table: client", "unknown-table", [["Bob"]]),
        ("SELECT title FROM goods WHERE price = 70", "Error: no such table: goods", "unknown-table", [["Desk"]]),
        ("SELECT name FROM clients WHERE city_id = 'Lima'", [], "wrong-column", [["Kim"]]),
    ],
)
def test_a_query_on_one_table_has_the_whole_database(tmp_path, make, sql, result, rule, rows):
    path = make(tmp_path)
    found = check(tmp_path, sql, result, tool="run")[0]
    assert (found["rule"], sorted(query(path, found["repair"])["rows"], key=str)) == (f"sql-{rule}", rows)


def test_keys_are_inferred_from_russian_names(tmp_path):
    table(tmp_path, "код,имя\n1,Аня\n2,Боря\n3,Вера\n", "клиенты.csv")
    table(tmp_path, "номер,код_клиента,сумма\n1,2,50\n2,1,70\n", "заказы.csv")
    assert repaired(tmp_path, "SELECT сумма FROM клиенты, заказы WHERE имя = 'Аня'")[1] == [[70]]


def test_a_database_with_other_tables_or_a_twin_is_not_taken(tmp_path):
    database(tmp_path, "CREATE TABLE clients (id, name); CREATE TABLE notes (id)", "other.db")
    assert alarms(check(tmp_path, LOWER_CASE, [], tool="run")) == []
    database(tmp_path)
    assert alarms(check(tmp_path, LOWER_CASE, [], tool="run")) == ["sql-case"]
    database(tmp_path, name="staging.db")
    assert alarms(check(tmp_path, LOWER_CASE, [], tool="run")) == []


@pytest.mark.parametrize("is_open", [True, False])
def test_a_database_and_its_journal_are_read_whole_and_never_changed(tmp_path, is_open):
    path = database(tmp_path, "PRAGMA journal_mode = WAL;" + SHOP, "a?b #1.sqlite")
    with closing(sqlite3.connect(path)) as db:
        db.executescript("INSERT INTO cities VALUES (4, 'Rome')")
        if not is_open:
            db.close()
        before = {file: file.read_bytes() for file in tmp_path.iterdir()}
        assert query(path, "SELECT name FROM cities WHERE id = 4")["rows"] == [["Rome"]]
        for sql in ("DELETE FROM cities", "PRAGMA wal_checkpoint", "VACUUM", "CREATE TEMP TABLE t (a)"):
            assert rules(query(path, sql)["findings"]) == ["sql-refused"]
        assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "no tables"), (b"x" * 200, "not a SQLite"), (b"SQLite format 3\0" * 99, "damaged")]
)
def test_a_bad_database_is_named_with_the_cause(tmp_path, content, cause):
    result = run("query", table(tmp_path, content, "shop.db"), "SELECT 1")
    assert result.exit_code == 2
    assert "shop.db" in result.stderr and cause in result.stderr


def test_one_bad_file_does_not_close_the_folder(tmp_path):
    table(path := as_folder(tmp_path), 'a\n"b', "notes.csv")
    record = query(path, "SELECT COUNT(*) FROM orders")
    assert (record["rows"], rules(record["findings"])) == ([[4]], ["table-unreadable"])


@pytest.mark.parametrize("name", ["щербаков ярослав", "Щербаков", "Щирбаков Ярослав"])
def test_a_rare_value_is_found_in_a_table_too_long_to_read(tmp_path, monkeypatch, name):
    monkeypatch.setattr(view, "WHOLE_ROWS", 100)
    monkeypatch.setattr(view, "_SAMPLED_ROWS", 10)
    numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 500)"
    names = "SELECT i AS id, IIF(i = 333, 'Щербаков Ярослав', 'Клиент ' || i) AS name FROM n"
    path = database(tmp_path, f"CREATE TABLE people AS {numbers} {names}")
    assert repaired(path, f"SELECT id FROM people WHERE name = '{name}'")[1] == [[333]]
    assert "may have been missed" in words(repaired(path, "SELECT id FROM people WHERE name = 'Shcherbakov'")[0])


def test_the_newest_download_is_used_and_named(tmp_path):
    for name, cell, time in (("list.csv", "Old", 1000), ("list (3).csv", "Lamp", 9000), ("list (2).csv", "Old", 9001)):
        os.utime(table(tmp_path, f"title,cost\n{cell},5\n", name), (time, time))
    [found] = check(tmp_path, "SELECT cost FROM data WHERE title = 'lamp'", [])
    assert found["value"] == "Lamp"
    assert "list (3).csv" in words(found) and "newest of 3" in words(found)


@pytest.mark.parametrize("shown", [system(SHOP), call("schema", {"tables": "all"}, SHOP)])
@pytest.mark.parametrize(
    ("sql", "result", "rule", "fact"),
    [
        (WRONG_KEY, [[40]], "sql-join-key", "orders.client_id"),
        ("SELECT title FROM orders", "Error: no such column: title", "sql-other-table", "`products`"),
        ("SELECT * FROM client", "Error: no such table: client", "sql-unknown-table", "means `clients`"),
    ],
)
def test_without_the_database_the_traces_schema_serves(tmp_path, shown, sql, result, rule, fact):
    [found] = check(tmp_path, sql, result, tool="run", before=[shown])
    assert (found["rule"], found["repair"]) == (rule, None)
    assert fact in words(found) and "Unverified" in words(found)


def test_a_schema_that_is_only_a_part_condemns_no_name(tmp_path):
    assert check(tmp_path, "SELECT x FROM weather", [[1]], tool="run", before=[system(SHOP)]) == []


def test_a_setting_holds_for_columns_whose_names_differ_in_case(tmp_path):
    path = database(tmp_path, "CREATE TABLE a (Name TEXT); CREATE TABLE b (name TEXT); INSERT INTO a VALUES ('Ann')")
    assert query(path, "SELECT * FROM a WHERE name = 'ann'", "--ignore-case", "name")["rows"] == [["Ann"]]
