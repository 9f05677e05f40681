"""A setting that names nothing in the folder is reported, and changes no exit status."""

import pytest

from tests.support import agent, call, chat, run, user

OFFERED = [{"type": "function", "function": {"name": name}} for name in ("book", "get_price_table")]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "p.md").write_text("Be kind.")
    (tmp_path / "runs").mkdir()
    chat(tmp_path / "runs" / "a.json", user("Hi"), call("get_price_table", {}, [1]), agent("Hello"), tools=OFFERED)
    return tmp_path


def told(folder, config, opened=""):
    (folder / "tracetui.toml").write_text(config)
    result = run("check", folder / opened)
    assert result.exit_code == 0
    return " ".join(result.stderr.split())


@pytest.mark.parametrize(
    "config",
    [
        '[agents.Nobody]\nprompt = "p.md"',
        "[tables.Nobody]\nlimit_rows = 5",
        '[tools.Nobody]\nkind = "check"',
        '[[expected_calls]]\nwords = "price"\ntool = "Nobody"',
    ],
)
def test_a_stranger_is_named_only_where_the_whole_folder_is_open(folder, config):
    assert "`Nobody`" in told(folder, config)
    assert "Nobody" not in told(folder, config, "runs") + told(folder, config, "runs/a.json")


@pytest.mark.parametrize("name", ["get_prices_table", "Get_Price_Table"])
def test_a_slip_is_named_even_beside_one_file(folder, name):
    assert "Did you mean `get_price_table`?" in told(folder, f"[tables.{name}]\nlimit_rows = 5", "runs/a.json")


def test_a_tool_that_is_only_offered_and_a_nameless_agent_are_known(folder):
    assert "tracetui.toml" not in told(folder, '[tools.book]\nkind = "action"\n[agents.""]\nprompt = "p.md"')
