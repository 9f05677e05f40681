"""What goes wrong only on Windows. Each test holds everywhere."""

import sys
import threading
from datetime import datetime, timedelta

from tests.support import agent, chat, run, user
from tracetui.model.files import write_atomically
from tracetui.text.zones import zone_named
from tracetui.workspace.scan import scan

AGENT = """
import json, sys
asked = json.load(sys.stdin)["input"][0]
messages = [{"role": "user", "content": asked}, {"role": "assistant", "content": "Здравствуйте"}]
print(json.dumps({"messages": messages}, ensure_ascii=False))
"""


def test_an_agent_may_print_cyrillic_whatever_the_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    case, script = tmp_path / "hello.case.yaml", tmp_path / "agent.py"
    script.write_text(AGENT, "utf-8")
    run("case", chat(tmp_path / "good.json", user("Где мой заказ?"), agent("Здравствуйте")), "-o", case)
    result = run("test", case, "--run", f'"{sys.executable}" "{script}"')
    assert result.exit_code == 0, result.output


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    path = tmp_path / "tracetui.toml"
    path.write_bytes(b"old")
    with path.open("rb") as reader:
        threading.Timer(0.1, reader.close).start()
        write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_log_that_is_held_open_is_seen_to_grow(tmp_path):
    with (tmp_path / "log.jsonl").open("ab", buffering=0) as log:
        log.write(b"{}\n")
        assert [stamp.size for stamp, _ in scan(tmp_path).traces.values()] == [3]


def test_a_zone_is_known_by_its_name():
    assert zone_named("Europe/Moscow").utcoffset(datetime(2026, 1, 1)) == timedelta(hours=3)
