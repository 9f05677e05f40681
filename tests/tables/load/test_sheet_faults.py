"""Sheets that give a wrong answer, or that a platform cannot read."""

import datetime

import openpyxl
import pytest
from openpyxl.styles import Font

from tests.support import run
from tests.tables.support import alarms, query, repaired, table, words
from tracetui.tables.load import grid


def workbook(folder, *rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def test_a_sum_that_takes_in_the_total_is_wrong(tmp_path):
    path = table(tmp_path, "name,price\na,1\n,2\nИтого,3\n")
    found, rows = repaired(path, "SELECT SUM(price) FROM data")
    assert (found["rule"], found["severity"], rows) == ("sql-total-row", "error", [[3]])
    for name in ("a", "Итого"):
        assert alarms(query(path, f"SELECT SUM(price) FROM data WHERE name = '{name}'")["findings"]) == []


@pytest.mark.parametrize("is_workbook", [True, False])
def test_a_sum_that_skips_a_failed_formula_is_wrong(tmp_path, is_workbook):
    rows = [("name", "price"), ("a", 1), ("b", "#DIV/0!"), ("c", 2)]
    path = workbook(tmp_path, *rows) if is_workbook else table(tmp_path, "\n".join(f"{a},{b}" for a, b in rows))
    found = query(path, "SELECT SUM(price) FROM data")["findings"][0]
    assert (found["rule"], found["severity"]) == ("sql-error-cell", "error")
    assert "row 3, where `price` shows '#DIV/0!'" in found["message"]
    assert alarms(query(path, "SELECT SUM(price) FROM data WHERE name <> 'b'")["findings"]) == []


def test_a_duration_reads_as_hours(tmp_path):
    path = workbook(tmp_path, ["time"], [datetime.timedelta(hours=36)], [datetime.timedelta(seconds=3605)])
    assert query(path, "SELECT * FROM data")["rows"] == [["36:00"], ["1:00:05"]]


def test_a_far_cell_counts_only_if_it_holds_something(tmp_path):
    path = workbook(tmp_path, ["a", "b"], [1, 2], change=lambda sheet: setattr(sheet["XFD99999"], "font", Font(b=True)))
    assert query(path, "SELECT * FROM data")["rows"] == [[1, 2]]
    path = workbook(tmp_path, ["a", "b"], [1, 2], change=lambda sheet: sheet.cell(99999, 16384, "x"))
    assert "reaches to XFD99999" in run("query", path, "SELECT 1").stderr


def test_the_cell_limit_stops_the_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 10)
    assert "cells" in run("query", table(tmp_path, "a,b\n" * 6 + '"never closed'), "SELECT 1").stderr


@pytest.mark.parametrize("bounds", [("03/01/2025", "03/31/2025"), ("01/03/2025", "31/03/2025")])
def test_both_bounds_of_a_range_are_read_in_one_order(tmp_path, bounds):
    path = table(tmp_path, "id,day\n1,2025-01-20\n2,2025-03-02\n3,2025-04-01\n")
    assert repaired(path, "SELECT id FROM data WHERE day BETWEEN '{}' AND '{}'".format(*bounds))[1] == [[2]]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("Прайс\n\nтовар,цена\nчайник,1\nутюг,2\n".encode(), "in row 3"),
        ("товар,цена\nчайник электрический,1\n".encode("cp1251"), "not in UTF-8"),
        ("товар;цена\nчайник;1\n".encode(), "';'"),
    ],
)
def test_a_file_that_suvvy_cannot_read_is_a_finding_only_there(tmp_path, content, reason):
    path = table(tmp_path, content)
    assert query(path, "SELECT * FROM data")["findings"] == []
    [found] = query(path, "SELECT * FROM data", "--suvvy")["findings"]
    assert (found["rule"], found["severity"]) == ("table-unfit", "warning")
    assert reason in words(found)
