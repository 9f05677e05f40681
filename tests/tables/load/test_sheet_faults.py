"""Sheets that give a wrong answer, or that a platform cannot read."""

import datetime
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from tests.support import records, run
from tests.tables.support import alarms, query, repaired, table, words
from tests.ui.driver import aged, called, said, suvvy_page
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


@pytest.mark.parametrize(
    "last", ["x,,Total for March,35", "x,,Всего товаров,35", ",,,35", ",,Итого,99", "x,y,Total (USD),35.00"]
)
def test_a_row_of_totals_is_known_by_its_label_or_its_sum(tmp_path, last):
    path = table(tmp_path, f"shop,brand,name,price\nx,y,a,10\nx,y,b,20\nx,y,c,5\n{last}\n")
    for sql, rows in (("SUM(price) FROM data", [[35]]), ("name FROM data ORDER BY price DESC LIMIT 1", [["b"]])):
        found, repaired_rows = repaired(path, f"SELECT {sql}")
        assert (found["rule"], repaired_rows) == ("sql-total-row", rows)
    assert alarms(query(path, "SELECT name FROM data ORDER BY price LIMIT 1")["findings"]) == []


@pytest.mark.parametrize("last", ["Total,Quartz oil,36", "Elf,Total Quartz,36", "Elf,Set of three,35", ",,36"])
def test_an_item_is_no_row_of_totals(tmp_path, last):
    path = table(tmp_path, f"brand,name,price\ny,a,10\ny,b,20\ny,c,5\n{last}\n")
    assert query(path, "SELECT SUM(price) FROM data")["findings"] == []


def test_subtotals_are_left_out_and_row_numbers_prove_nothing(tmp_path):
    path = table(tmp_path, "city,name,price\nOslo,a,10\nOslo,b,20\nOslo,Total,30\nLima,c,5\nLima,Total,5\n")
    assert repaired(path, "SELECT SUM(price) FROM data")[1] == [[35]]
    path = table(tmp_path, "id,name,price\n1,a,10\n2,b,20\n3,Total Quartz,45\n", "oils.csv")
    assert query(path, "SELECT SUM(price) FROM data")["findings"] == []


def test_full_width_digits_are_added_up(tmp_path):
    found, rows = repaired(table(tmp_path, "name,price\na,１２００\nb,900\n"), "SELECT SUM(price) FROM data")
    assert (found["rule"], rows) == ("sql-text-number", [[2100]])


def test_an_ods_tells_of_merged_cells_and_failed_formulas(tmp_path):
    def cell(text, attributes='office:value-type="string"'):
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    merged = cell("Oslo", 'office:value-type="string" table:number-rows-spanned="2"')
    failed = cell("#DIV/0!", 'office:value-type="string" office:string-value="" calcext:value-type="error"')
    five = cell("5", 'office:value-type="float" office:value="5"')
    rows = (cell("city") + cell("price"), merged + five, "<table:covered-table-cell/>" + five, cell("Lima") + failed)
    sheet = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path := tmp_path / "price.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<content><table:table table:name="A &amp; B">{sheet}</table:table></content>')
    error, note = query(path, "SELECT SUM(price) FROM data")["findings"]
    assert "row 4, where `price` shows '#DIV/0!'" in error["message"]
    assert "merged cells: A2:A3" in note["message"]


@pytest.mark.parametrize(
    ("result", "file", "expected"),
    [("[]", "price.xlsx", ["sql-case"]), ("Error: no such column: name", "price.csv", ["table-unfit"])],
)
def test_a_suvvy_that_answers_has_the_copy_that_it_can_read(tmp_path, result, file, expected):
    book = openpyxl.Workbook()
    for row in (["name", "price"], ["Туя", 2350]):
        book.active.append(row)
    book.save(tmp_path / "price.xlsx")
    aged(tmp_path / "price.xlsx", 60)
    table(tmp_path, "name;price\nТуя;2350\n".encode("cp1251"))
    asked = called("price_table(sql_query=SELECT * FROM data WHERE name = 'туя')", result)
    (tmp_path / "a.html").write_text(suvvy_page(said("user", "Есть туя?"), asked), "utf-8")
    findings = [found for found in records("check", tmp_path) if found["rule"] in ("sql-case", "table-unfit")]
    assert [found["rule"] for found in findings][-1:] == expected
    assert file in words(findings[-1])
