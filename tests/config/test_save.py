from dataclasses import replace

import pytest

from tests.tables.support import TOOL, check, rules, table, where
from tracetui.config.save import save_table_settings
from tracetui.model import ColumnSettings, Config, TableSettings
from tracetui.model.files import InputError
from tracetui.tables.bench import bench_for_file
from tracetui.tables.suvvy_settings import switched
from tracetui.workspace.index.setup import config_for


def test_a_new_config_names_the_table_and_fixes_older_failures(tmp_path):
    settings = switched(bench_for_file(TableSettings(file=table(tmp_path))).settings, {("city", "ignore_case"): True})
    path = save_table_settings(config_for(tmp_path), TOOL, settings)
    assert path == tmp_path / "tracetui.toml"
    assert (
        path.read_text() == f'[tables.{TOOL}]\nfile = "price.csv"\n\n[tables.{TOOL}.columns.city]\nignore_case = true\n'
    )
    assert rules(check(tmp_path, where("city = 'madrid'"), [])) == ["sql-fixed"]


def test_comments_line_ends_and_other_sections_stay(tmp_path):
    text = (
        "# Mine\n[tables.t]\nfile = './price.csv'  # from Ann\n\n[tools.t]\nkind = 'lookup'\n\n"
        "[tables.t.columns.City]\nPartial = false  # too broad?\n"
    ).replace("\n", "\r\n")
    (path := tmp_path / "tracetui.toml").write_bytes(text.encode())
    table(tmp_path)
    config = config_for(tmp_path)
    save_table_settings(config, "t", switched(bench_for_file(config.tables["t"]).settings, {("city", "partial"): True}))
    assert path.read_bytes() == text.replace("false", "true").encode()


@pytest.mark.parametrize(
    "text",
    [
        "",
        'tables = { "a.b" = { limit_rows = 3 } }\n',
        '[tables."a.b"]\ncolumns = { x = { partial = true } }\n',
        '[tables."a.b"]\ncolumns.x.partial = true\n',
        '[tables."a.b".columns.x]\npartial = true\n[rules]\n[tables.other]\nlimit_rows = 1\n',
    ],
)
def test_what_is_saved_reads_back_whatever_the_layout(tmp_path, text):
    (tmp_path / "tracetui.toml").write_text(text)
    columns = {
        "x": ColumnSettings(partial=False),
        '№ "счёта"': ColumnSettings(always_string=True, header="n", hidden=True),
    }
    settings = TableSettings(file=table(tmp_path), sheet="Лист 1", pre_query="SELECT *\nFROM data", columns=columns)
    save_table_settings(config_for(tmp_path), "a.b", settings)
    assert config_for(tmp_path).tables["a.b"] == settings
    save_table_settings(config_for(tmp_path), "a.b", replace(settings, pre_query=""))
    assert config_for(tmp_path).tables["a.b"].pre_query == ""


def test_a_broken_config_is_left_as_it_is(tmp_path):
    (path := tmp_path / "tracetui.toml").write_text("[tables")
    with pytest.raises(InputError, match=r"tracetui\.toml was not saved: it is not valid TOML"):
        save_table_settings(Config(path=path), "t", TableSettings())
    assert path.read_text() == "[tables"
