import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import run
from tests.tables.support import check, query, rules, table, words
from tracetui.text.dates import Date, read_date
from tracetui.text.numbers import number_in

CLEAN = 'код,город,цена\n007,"Москва, РФ",1200.5\n012,Казань,950\n013,Нижний Новгород,27000\n'
SEMICOLONS = "код;город;цена\r\n007;Москва, РФ;1 200,50\r\n012;Казань;950,00\r\n013;Нижний Новгород;27\u00a0000,00\r\n"
SQL = "SELECT * FROM data WHERE цена > 1000 ORDER BY цена"
ROWS = [["007", "Москва, РФ", 1200.5], ["013", "Нижний Новгород", 27000]]
EVERYTHING = "SELECT * FROM data"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("1200.5", '"1,200.50"').replace("27000", '"27,000"'),
        CLEAN.replace("1200.5", '"1200,5"'),
        "Прайс на март\n\n" + CLEAN.replace("\n", "\n\n"),
        "Прайс,,\n,,\n" + CLEAN + ",,\n",
        SEMICOLONS.encode("cp1251"),
        "Реквизиты;;\r\n" * 12 + SEMICOLONS,
        "sep=;\r\n" + SEMICOLONS,
        "Прайс, март;;\r\n" + SEMICOLONS,
        SEMICOLONS.replace("1 200", "1.200").replace("\u00a0", "."),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
    ],
    ids=range(13),
)
def test_any_ordinary_csv_reads_like_a_clean_one(tmp_path, content):
    record = query(table(tmp_path, content), SQL)
    assert (record["rows"], record["findings"]) == (ROWS, [])


def test_a_single_column_keeps_its_commas(tmp_path):
    assert query(table(tmp_path, 'city\n"Тверь, РФ"\nA; B\nC\n'), EVERYTHING)["rows"] == [
        ["Тверь, РФ"],
        ["A; B"],
        ["C"],
    ]


def test_phone_numbers_and_long_codes_stay_text(tmp_path):
    rows = query(table(tmp_path, "phone,card\n+79991234567,12345678901234567890\n"), EVERYTHING)["rows"]
    assert rows == [["+79991234567", "12345678901234567890"]]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Цены")
    for row in (["Прайс"], [], ["код", "город", "цена"], *ROWS, ["012", None, 950]):
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("B5:B6")
    book.create_sheet("Даты").append(["day"])
    book["Даты"].append([datetime.datetime(2024, 3, 18)])
    book.save(path := tmp_path / "price.xlsx")
    record = query(path, SQL)
    assert record["rows"] == ROWS
    assert [found["message"] for found in record["findings"]] == ["price.xlsx has merged cells: B5:B6."]
    assert "(row 4)" in query(path, "SELECT * FROM data WHERE город = 'Москва'")["findings"][0]["message"]
    assert query(path, EVERYTHING, "--sheet", "даты")["rows"] == [["2024-03-18"]]
    assert "its sheets are Sheet, Цены, Даты" in run("query", path, SQL, "--sheet", "x").stderr


def test_an_old_excel_workbook():
    record = query(Path(__file__).parent / "data" / "price.xls", EVERYTHING)
    assert record["rows"] == [["007", "Москва, РФ", 1200.5, "2024-03-18"], ["012", None, 950, None]]
    assert [found["message"] for found in record["findings"]] == ["price.xls has merged cells: C4:C5."]


def test_a_table_behind_a_cover_sheet_is_found_or_pointed_to(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Расписание клуба"])
    sheet = book.create_sheet("Неделя")
    for row in (["тренер", "время"], ["Анна", datetime.time(9)]):
        sheet.append(row)
    book.save(path := tmp_path / "price.xlsx")
    sql = "SELECT время FROM data WHERE тренер = 'анна'"
    assert "also has the sheets `Неделя`" in words(query(path, sql)["findings"][0])
    [found] = check(tmp_path, sql, [])
    assert "matched by name, sheet Неделя" in words(found)
    assert query(path, found["repair"], "--sheet", "Неделя")["rows"] == [["09:00"]]


def test_an_open_document_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>city</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="5"/>'
    rows = "".join(f"<table:table-row>{each}</table:table-row>" for each in (cell, number))
    with zipfile.ZipFile(path := tmp_path / "price.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="A">{rows}</table:table></office:document-content>',
        )
    assert query(path, "SELECT city FROM data")["rows"] == [[5]]


def test_a_sheet_that_reaches_the_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD20000"] = "x"
    book.save(path := tmp_path / "far.xlsx")
    assert "reaches to XFD20000" in run("query", path, EVERYTHING).stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "it is empty"),
        ("t.csv", 'a,b\n1,"open\n2,3\n', "a quote opened in row 2 is never closed"),
        ("t.csv", "a,b\n1," + "x" * 200_000, "over 131,072 letters"),
        ("t.csv", "<!DOCTYPE html><html>Sign in</html>", "it is a web page"),
        ("t.xlsx", b"PK\x03\x04 cut off", "damaged"),
        ("t.xls", b"\xd0\xcf\x11\xe0 cut off", "damaged"),
    ],
    ids=range(6),
)
def test_an_unreadable_table_is_named_with_the_cause(tmp_path, name, content, cause):
    result = run("query", table(tmp_path, content, name), EVERYTHING)
    assert result.exit_code == 2
    assert name in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("content", "rule", "fact"),
    [
        ("a,a\nx,y\n", "table-header", "calls it `a_2`"),
        ("a,,c\nx,y,z\nu,v,w\n", "table-header", "Column B"),
        ("Ann,10\nBob,20\n", "table-header", "seems to have no header"),
        ("a,b\n,kg\nx,1\ny,2\n", "table-header", "row of units"),
        ("a,b\nx,1\ny,2\nx,1\n", "table-duplicate-rows", "row 4 repeats row 2"),
        ("a,b,,\nx,1,,\ny,2,,see Ann\nz,3,,\nw,4,,\n", "table-scattered-cells", "D3"),
        ("a,b\nx,1\ny,2\nИтого,3\n", "table-total-row", "Row 4"),
        ("a,b\nx,1\nИтого по складу:,1\ny,2\nИтого,3\nПодпись,\n", "table-total-row", "Row 3 and 1 more"),
        ("a,b\n1,1\n2,2\n3,2\n4,2\nИтого,7\n", "table-total-row", "Row 6"),
        ("a,b\nx,1\ny,2\nz,call us\nw,4\n", "table-mixed-column", "'call us' (row 4)"),
        ("a;b\nx;1,250\ny;2,500\n", "table-ambiguous-numbers", "was read as 1.25"),
        ("a;b\nx;1.250\ny;2.500\n", "table-ambiguous-numbers", "'1.250' in `b` (row 2) was read as 1.25"),
    ],
)
def test_an_untidy_table_gets_a_note(tmp_path, content, rule, fact):
    findings = query(table(tmp_path, content), EVERYTHING)["findings"]
    assert rules(findings) == [rule]
    assert findings[0]["severity"] == "note"
    assert fact in words(findings[0])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", " ,", ".,", "\u00a0,", "'."]))
def test_a_formatted_amount_reads_back(cents, style):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", style))
    assert number_in(f"{text} ₽", style[1]) == cents / 100


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.dates(datetime.date(1960, 1, 1), datetime.date(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%y", "%Y/%m/%d 00:00:00", "%B %d, %Y", "%a, %d %b %Y", "%d-%b-%y"]),
)
def test_a_formatted_date_reads_back(day, spelling):
    assert read_date(day.strftime(spelling)) == Date(day.year, day.month, day.day)


def test_reading_a_langfuse_csv_leaves_the_cell_limit_of_tables_alone(tmp_path):
    export = tmp_path / "export.csv"
    header = "id,traceId,type,name,startTime,parentObservationId,output,input"
    export.write_text(f"{header}\no1,t1,TOOL,find,2026-01-01T00:00:00Z,,done,{'x' * 200_000}\n")
    assert "find" in run("show", export).stdout
    assert (
        "over 131,072 letters" in run("query", table(tmp_path, "a,b\n1," + "x" * 200_000, "t.csv"), EVERYTHING).stderr
    )
