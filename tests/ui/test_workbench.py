import pytest

from tests.support import agent, call, chat, user
from tests.tables.support import database
from tests.ui.driver import explore


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "price.csv").write_text("item,city,price\nTea,Москва,5\nJam,Казань,7\n", "utf-8")
    query = {"sql_query": "SELECT item FROM data WHERE city = 'москва'"}
    chat(tmp_path / "a.json", user("Что есть в городе москва?"), call("get_price_table", query, []), agent("Ничего."))
    return tmp_path


async def test_the_row_and_the_detail_explain_an_empty_query_until_the_table_changes(folder):
    async with explore(folder) as ui:
        await ui.press("n")
        assert "city = 'москва') → no rows" in ui.cursor()
        assert "✖ sql-case" in ui.cursor()
        await ui.until(lambda: "always_string off (assumed)" in ui.pane("detail"))
        assert "Не учитывать регистр" in ui.pane("detail")
        (folder / "price.csv").write_text('item,city,price\nTea,"москва, РФ",5\nJam,Казань,7\n', "utf-8")
        await ui.until(lambda: "✖ sql-partial" in ui.cursor())


async def test_rows_follow_typing_and_one_key_applies_the_repair(folder):
    async with explore(folder) as ui:
        await ui.press("t")
        await ui.until(lambda: "0 rows ✖ Letter case differs from the table sql-case" in ui.pane("outcome"))
        await ui.press("ctrl+r")
        await ui.until(lambda: "1 row item ──── Tea" in ui.pane("outcome"))
        await ui.press(*" or price>6")
        await ui.until(lambda: "2 rows item ──── Tea Jam" in ui.pane("outcome"))
        await ui.press("shift+tab", *"select * form data")
        await ui.until(lambda: "sql-pre-query" in ui.pane("outcome"))


async def test_a_saved_switch_keeps_comments_and_marks_the_failure_as_fixed(folder):
    config = folder / "tracetui.toml"
    config.write_text("# mine\n")
    async with explore(folder) as ui:
        await ui.press("t")
        await ui.until(lambda: "city" in ui.cursor("switches"))
        await ui.press("tab", "l", "space")
        await ui.until(lambda: "LOWER(city)" in ui.pane("outcome") and "Tea" in ui.pane("outcome"))
        await ui.press("ctrl+s")
        assert "on the platform too" in " ".join(ui.text.split())
        assert all(text in config.read_text("utf-8") for text in ("# mine", 'file = "price.csv"', "ignore_case = true"))
        await ui.press("escape", "n")
        await ui.until(lambda: "fixed by the current settings" in ui.pane("detail"))


async def test_without_a_table_it_says_how_to_attach_one(folder):
    (folder / "price.csv").unlink()
    async with explore(folder) as ui:
        await ui.press("t")
        assert "No table was found for get_price_table" in ui.text


async def test_saving_keeps_what_was_typed_into_the_config_meanwhile(folder):
    config = folder / "tracetui.toml"
    config.write_text("[tables.get_price_table]\n")
    async with explore(folder) as ui:
        await ui.press("t")
        await ui.until(lambda: "city" in ui.cursor("switches"))
        await ui.press("tab", "space")
        config.write_text('[tables.get_price_table]\nlimit_rows = 7\npre_query = "SELECT * FROM data"\n')
        await ui.press("ctrl+s")
        assert all(text in config.read_text() for text in ("limit_rows = 7", "pre_query", "partial = true"))


async def test_a_database_shows_its_keys_and_the_rows_left_after_each_step(tmp_path):
    database(tmp_path)
    sql = "SELECT total FROM clients c JOIN orders o ON o.client_id = c.id WHERE total > 9 AND name = 'bob'"
    chat(tmp_path / "a.json", user("Bob?"), call("run", {"sql": sql}, []), agent("None."))
    async with explore(tmp_path) as ui:
        await ui.press("t")
        steps = "4 FROM clients AS c 4 JOIN orders AS o ON o.client_id = c.id 2 WHERE total > 9 0 AND name = 'bob'"
        await ui.until(lambda: steps in ui.pane("outcome"))
        assert "orders 4 rows id key client_id → clients.id total, placed" in ui.pane("switches")
        assert "Pre-query" not in ui.text
        await ui.press("ctrl+r")
        await ui.until(lambda: "1 AND name = 'Bob'" in ui.pane("outcome"))
        await ui.press("ctrl+s")
        await ui.until(lambda: "Saved" in ui.text)
        assert (tmp_path / "tracetui.toml").read_text().split() == ["[tables.run]", "file", "=", '"shop.sqlite"']
