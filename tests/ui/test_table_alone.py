"""`tracetui price.xlsx`."""

import tomllib

import pytest

from tests.tables.support import database, workbook
from tests.ui.downloads import PRICES, TOOL, export, paste, price_list, see
from tests.ui.driver import explore
from tracetui.model import TableSettings
from tracetui.tables.browsing import sheet_of, try_words

HEADER = ("service", "city", "price")


@pytest.mark.parametrize("size", [(80, 24), (180, 45)])
async def test_rows_health_and_words_under_the_switches(tmp_path, size):
    file = workbook(tmp_path / "price.xlsx", {"Prices": [HEADER, *PRICES, PRICES[0]], "Staff": [["name"], ["Вера"]]})
    export(tmp_path / "a.html", "Цена?", "Нет.", "service = 'стрижка'")
    async with explore(tmp_path, table=file, size=size) as ui:
        await ui.until("Укладка феном")
        assert ui.pane("health").count("table-duplicate-rows") == 1
        await ui.press("w")
        await paste(ui, "Маникюр\r\nказань\r\n\r\nукладка\r\nманекюр\r\nO'Hara %")
        await see(ui, "table.found.count", found=1, count=5)
        assert "казань Letter case differs" in ui.pane("found")
        await ui.press("ctrl+g")
        await see(ui, "table.found.count", found=3, count=5)
        assert "укладка → Укладка феном service, 1 row" in ui.pane("found")
        await ui.press("ctrl+s", "enter")
        await ui.until("on the platform too")
        await ui.press("escape", "n", "down", "enter")
        await ui.until("Вера")
    assert tomllib.loads((tmp_path / "tracetui.toml").read_text("utf-8"))["tables"][TOOL] == {
        "file": "price.xlsx",
        "columns": {"service": {"partial": True, "ignore_case": True}, "city": {"ignore_case": True}},
    }


async def test_the_saved_settings_are_in_force_and_an_edit_of_the_file_shows(tmp_path):
    file = price_list(tmp_path / "any.csv")
    (tmp_path / "tracetui.toml").write_text('[tables.t]\nfile = "any.csv"\ncolumns.City.ignore_case = true\n')
    async with explore(tmp_path, table=file) as ui:
        await see(ui, "table.healthy")
        await ui.press("w", *"москва", "enter", *"омск")
        await see(ui, "table.found.count", found=1, count=2)
        file.write_text(file.read_text("utf-8") + "Бритьё,Омск,500\n", "utf-8")
        await see(ui, "table.found.count", found=2, count=2)


async def test_a_database_shows_each_table_and_a_broken_file_its_cause(tmp_path):
    async with explore(
        tmp_path, table=database(tmp_path, "CREATE TABLE a(x); CREATE TABLE b(y); INSERT INTO b VALUES ('tea');")
    ) as ui:
        await ui.until("shop.sqlite · a")
        await ui.press("n", "down", "enter")
        await ui.until("tea")
    (tmp_path / "price.xlsx").write_bytes(b"PK\x03\x04")
    async with explore(tmp_path, table=tmp_path / "price.xlsx") as ui:
        await ui.until(lambda: "cannot be read" in ui.pane("rows"))
        await ui.press("w", "ctrl+s", "ctrl+g", "n", "tab", "space")


def test_a_word_is_explained_by_whichever_column_has_its_like(tmp_path):
    (file := tmp_path / "price.csv").write_text("item,brand\nКорм,Pedigree\nМиска,Triol\n", "utf-8")
    hits = try_words(sheet_of(TableSettings(file=file)).settings, ["миска", "педигри", "клетка"])
    assert [(hit.column, hit.cause.rule) for hit in hits] == [
        ("item", "sql-case"),
        ("brand", "sql-wording"),
        ("item", "sql-absent"),
    ]
