"""`tracetui.load` and `tracetui.check`."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tracetui
from tests.support import agent, call, chat, chat_text, records, user

ROOT = Path(__file__).parents[1]
FAILING = user("Cancel it"), call("cancel", {"all": True}, "Error: timed out")


def python(code, folder):
    (folder / "script.py").write_text(code, "utf-8")
    command = [sys.executable, "-X", "utf8", "script.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True).stdout


def test_the_findings_are_those_of_the_command():
    samples = ROOT / "sample_exports"
    found = [
        (d.source, d.id, f.rule, f.step, str(f.message)) for d in tracetui.load(samples) for f in tracetui.check(d)
    ]
    assert found == [
        (f["source"], f["dialogue"], f["rule"], f["step"], f["message"]) for f in records("check", samples)
    ]
    assert any(rule == "sql-case" for _, _, rule, _, _ in found)


def test_the_nearest_config_applies_unless_one_is_named(tmp_path):
    chat(tmp_path / "a" / "run.json", *FAILING)
    chat(tmp_path / "b" / "run.json", *FAILING)
    (tmp_path / "b" / "tracetui.toml").write_text('[rules]\ncall-failed = "off"')
    assert [len(tracetui.check(each)) for each in tracetui.load(str(tmp_path))] == [1, 0]
    assert not any(map(tracetui.check, tracetui.load(tmp_path, config=tmp_path / "b" / "tracetui.toml")))


@pytest.mark.parametrize("name", ["bad.json", "tracetui.toml"])
def test_unreadable_input_is_raised_or_handed_over(tmp_path, name):
    chat(tmp_path / "good.json", user("Hi"), agent("Hello"))
    (tmp_path / name).write_text('{"messages": [oops')
    with pytest.raises(tracetui.InputError, match=name):
        tracetui.load(tmp_path)
    errors = []
    assert [each.title for each in tracetui.load(tmp_path, on_error=errors.append)] == ["Hi"]
    assert [name in str(error) for error in errors] == [True]


def test_nothing_to_check_is_no_pass(tmp_path, caplog):
    (tmp_path / "package.json").write_text('{"name": "app"}')
    with pytest.raises(tracetui.InputError, match="no dialogue"):
        tracetui.load(tmp_path)
    assert "package.json" in caplog.text
    [empty] = tracetui.load(chat(tmp_path / "a.json"))
    with pytest.raises(tracetui.InputError, match="no message and no call"):
        tracetui.check(empty)


def test_a_dialogue_made_in_code_is_checked_and_its_secrets_are_masked():
    key = "sk-" + "a1B2" * 8
    asked = tracetui.Message(id="1", role="user", text="Pay")
    failed = tracetui.ToolCall(id="2", name="pay", arguments={}, status="error", error=f"Bad key {key}")
    [finding] = tracetui.check(tracetui.Dialogue(format="mine", steps=(asked, failed)))
    assert (finding.rule, finding.step, key in str(finding.message)) == ("call-failed", "2", False)


def test_importing_loads_nothing_and_a_big_file_does_not_run_the_script_again(tmp_path):
    (tmp_path / "log.jsonl").write_text((chat_text(user("word " * 200_000)) + "\n") * 7)
    code = "import sys, tracetui\nprint('tracetui.model' in sys.modules, len(tracetui.load('log.jsonl')))"
    assert python(code, tmp_path) == "False 7\n"
    assert all(getattr(tracetui, name) for name in tracetui.__all__)


def test_the_manuals_example_runs(tmp_path):
    shutil.copytree(ROOT / "sample_exports", tmp_path / "sample_exports")
    example = re.search("```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8"), re.DOTALL)[1]
    assert "sql-case" in python(example, tmp_path)
