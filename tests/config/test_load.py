import pytest

from tests.support import call, chat, records, run, user


@pytest.fixture
def exports(tmp_path):
    chat(tmp_path / "exports" / "a.json", user("Cancel"), call("cancel", {"all": True}, "Error: late"))
    return tmp_path / "exports"


def severities(*arguments):
    return [finding["severity"] for finding in records("check", *arguments)]


def test_the_nearest_config_applies_unless_one_is_named(exports, tmp_path):
    (tmp_path / "tracetui.toml").write_text('[rules]\ncall-failed = "note"\n')
    assert severities(exports) == severities(exports / "a.json") == ["note"]
    (exports / "tracetui.toml").write_text('[tools.cancel.rules]\ncall-failed = "off"\n')
    assert severities(exports) == []
    assert severities(exports, "--config", tmp_path / "tracetui.toml") == ["note"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_config_as_windows_saves_it(exports, encoding):
    text = '# Настройки правил для проверки\r\n[Rules]\r\nCall-Failed = "Warning"\r\n'
    (exports / "tracetui.toml").write_bytes(text.encode(encoding))
    assert severities(exports) == ["warning"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[tables.t.columns.city]\nignorecase = true", "did you mean `ignore_case`?"),
        ('[tables.t]\nlimit_rows = "ten"', "`limit_rows` in [tables.t] must be a whole number"),
        ('[rules]\ncall-faild = "off"', "did you mean `call-failed`?"),
        ('[tools.t]\nkind = "write"', "must be one of action, check, lookup"),
        ('[[expected_calls]]\nwhen = "("\ntool = "t"', "is not a valid pattern"),
        ('[agents.A]\nprompt = "gone.md"', "gone.md: no such file"),
        ('[tables.t]\nfile = "C:\\Users\\a.csv"', "Put a Windows path in single quotes"),
        ('[tables.t]\nfile = "tables\\new.csv"', "Put a Windows path in single quotes"),
        ('[[expected_calls]]\nwhen = "a{99999999999}"\ntool = "t"', "is not a valid pattern"),
        ("[rules\n", "line 1"),
    ],
)
def test_a_mistake_is_named_and_the_dialogues_are_still_checked(exports, text, cause):
    (exports / "tracetui.toml").write_text(text)
    result = run("check", exports)
    assert result.exit_code == 2
    assert "tracetui.toml: " in result.stderr
    assert cause in result.stderr
    assert "call-failed" in result.stdout
