"""The workbench counts what a switch does to all of the folder's queries."""

import pytest

from tests.ui.downloads import PRICES, TOOL, export, price_list, see
from tests.ui.driver import explore

SORRY = "Не нашла."


@pytest.fixture
def folder(tmp_path):
    price_list(tmp_path / "price.csv")
    for minutes, where in enumerate(["service = 'стрижка'"] * 2 + ["city = 'казань'", "service = 'укладка'"], 1):
        export(tmp_path / f"{minutes}.html", "Цена?", SORRY, where, minutes=minutes)
    export(tmp_path / "worked.html", "Цена?", "1500", "service = 'Стрижка'", PRICES[:1], minutes=9)
    return tmp_path


async def test_each_flip_is_counted_with_what_it_changes_and_still_after_saving(folder):
    async with explore(folder) as ui:
        await ui.press("t")
        await see(ui, "proof.fixed", fixed=0, count=4)
        await ui.press("tab", "l", "space")
        await see(ui, "proof.fixed", fixed=2, count=4)
        await see(ui, "proof.unchanged", count=1)
        await ui.press("h", "space")
        await see(ui, "proof.fixed", fixed=3, count=4)
        assert "They change 1 of 1 query that worked" in ui.pane("proof")
        assert "⚠ service = 'Стрижка' 1 → 2 rows" in ui.pane("proof")
        await ui.press("ctrl+s", "escape")
        await ui.until(lambda: ui.app.session.config.tables)
        await ui.idle()
        await ui.press("t")
        await see(ui, "proof.fixed", fixed=3, count=4)
        await see(ui, "proof.changed", changed=1, count=1)


async def test_one_key_sets_the_best_for_every_column(folder):
    async with explore(folder, size=(80, 24)) as ui:
        await ui.press("t")
        await see(ui, "proof.best", fixed=4, changed=1)
        await ui.press("ctrl+g")
        await see(ui, "proof.fixed", fixed=4, count=4)
        await ui.press("ctrl+s")
        await ui.until(lambda: ui.app.session.config.tables)
        columns = ui.app.session.config.tables[TOOL].columns
    flags = {name: (bool(each.partial), bool(each.ignore_case)) for name, each in columns.items()}
    assert flags == {"service": (True, True), "city": (False, True)}


async def test_a_switch_that_changes_more_than_it_fixes_is_not_recommended(folder):
    for minutes in (10, 11):
        export(folder / f"{minutes}.html", "Цена?", "1500", "service = 'Стрижка'", PRICES[:1], minutes=minutes)
    async with explore(folder) as ui:
        await ui.press("t")
        await see(ui, "proof.best", fixed=3, changed=0)
        assert "partial" not in ui.pane("proof")


async def test_a_pre_query_that_loses_rows_is_seen_to_break_what_worked(folder):
    async with explore(folder) as ui:
        await ui.press("t", "shift+tab", *"select * from data where price>1600")
        await see(ui, "proof.broken", count=1)


async def test_a_switch_gets_no_credit_for_a_failure_that_this_copy_does_not_have(tmp_path):
    price_list(tmp_path / "price.csv")
    export(tmp_path / "a.html", "Цена?", SORRY, "service = 'Маникюр'")
    async with explore(tmp_path) as ui:
        await ui.press("t", "ctrl+g")
        await see(ui, "proof.fixed", fixed=0, count=1)


async def test_a_number_filter_is_fixed_only_once_its_column_is_no_longer_a_string(tmp_path):
    price_list(tmp_path / "price.csv")
    (tmp_path / "tracetui.toml").write_text(f"[tables.{TOOL}.columns.price]\nalways_string = true\n")
    export(tmp_path / "a.html", "Что есть?", SORRY, "price > 0")
    async with explore(tmp_path) as ui:
        await ui.press("t")
        await see(ui, "proof.fixed", fixed=0, count=1)
        await ui.press("ctrl+g")
        await see(ui, "proof.fixed", fixed=1, count=1)


async def test_rows_that_merely_hold_the_same_letters_are_no_fix(tmp_path):
    price_list(tmp_path / "price.csv")
    export(tmp_path / "a.html", "Есть ик?", SORRY, "service = 'ик'")
    async with explore(tmp_path) as ui:
        await ui.press("t", "tab", "space")
        await see(ui, "proof.doubtful", count=1)
        await see(ui, "proof.fixed", fixed=0, count=1)
