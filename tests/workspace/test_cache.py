"""The index between launches: it gives what a fresh reading gives, and its loss costs only time."""

import json
import os
import queue
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import agent, call, chat, chat_text, run, user
from tracetui.locale import set_language
from tracetui.model import fleeting
from tracetui.tables.sql import engine
from tracetui.workspace import scan
from tracetui.workspace.batch import read_all
from tracetui.workspace.index import jobs
from tracetui.workspace.index.cache import keys, store
from tracetui.workspace.index.cutting import pieces
from tracetui.workspace.live import LiveWorkspace
from tracetui.workspace.stages import diagnose

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no time of change, and no file modes")
FAILED = (user("Where is my order?"), call("get_order", {"id": 1}, {"error": "timeout"}), agent("It has shipped."))


@pytest.fixture(autouse=True)
def examined(monkeypatch, tmp_path):
    """The names of the files whose dialogues were worked on, rather than recalled."""
    names, summarise = [], jobs.summarise

    def spy(dialogue, places, ordinal):
        names.append(Path(places[0].path).name)
        return summarise(dialogue, places, ordinal)

    monkeypatch.setattr(jobs, "summarise", spy)
    monkeypatch.setattr(fleeting, "_was_ever_noted", False)
    monkeypatch.setattr(keys, "LOADED_NS", 2**63)
    monkeypatch.setattr(scan, "TICK_NS", 15 * 10**6)
    monkeypatch.chdir(tmp_path)
    return names


def settled(*arguments):
    time.sleep(2 * scan.TICK_NS / 1e9)
    result = run(*arguments)
    return result.exit_code, result.stdout, result.stderr


def fresh(*arguments):
    result = run(*arguments, env={"TRACETUI_CACHE": "off"})
    return result.exit_code, result.stdout, result.stderr


def read_again(examined, *arguments):
    examined.clear()
    output, names = settled(*arguments), sorted(set(examined))
    assert output == fresh(*arguments)
    return names


def cache_file():
    return store.cache_file([])


def querying(sql):
    return user("Any in paris?"), call("shops", {"sql": sql}, []), agent("There are none.")


def generation(number, session, answer):
    row = {"id": f"g{number}", "traceId": f"t{number}", "sessionId": session, "type": "GENERATION"}
    return row | {"startTime": f"2026-01-01T10:00:{number:02}Z", "input": user(f"Hi {number}"), "output": answer}


def rewrite(path, text):
    """As `rsync -t` would, it keeps the time of modification."""
    before = path.stat() if path.exists() else None
    path.write_text(text, "utf-8")
    if before and os.name != "nt":
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def random_chat(dice):
    order = dice.choice(["A-1001", "A-1001", "A-1002"])
    refund = (user("Refund A-1001, not A-1002."), call("refund_order", {"id": order}, {"ok": True}), agent("Done."))
    sql = f"SELECT * FROM data WHERE city = '{dice.choice(['paris', 'Paris', 'Milan'])}'"
    return chat_text(*dice.choice([FAILED, refund, refund, refund, querying(sql)]), task_id=7)


def edit_at_random(dice, folder):
    rows = [generation(dice.randrange(20), dice.choice("ab"), dice.choice(["Yes", ""])) for _ in range(3)]
    texts = {
        f"{dice.choice('abc')}.json": dice.choice([random_chat(dice)] * 5 + ['{"messages": [']),
        "log.jsonl": "".join(random_chat(dice) + "\n" for _ in range(6)),
        f"spans{dice.randrange(2)}.json": json.dumps(rows),
        "shops.csv": f"name,city\nOne,{dice.choice(['Paris', 'paris', 'Milan'])}\n",
        "prompt.txt": f"Always call `{dice.choice(['get_order', 'get_offer'])}` first.",
        "refund.case.yaml": f"id: refund\ninput: Refund A-1001, not A-1002.\ncalls:\n- tool: t{dice.randrange(2)}\n",
        "tracetui.toml": dice.choice(
            ["", "[rules]\ncall-failed = 'off'", "[agents.bot]\nprompt = 'prompt.txt'", "[broken"]
        ),
    }
    name = dice.choice(list(texts))
    path, way = folder / name, dice.random()
    if way < 0.1:
        path.unlink(missing_ok=True)
    elif way < 0.2 and path.exists() and name.endswith(".json"):
        path.replace(folder / "moved.json")
    elif way < 0.6 and name == "log.jsonl" and path.exists():
        path.write_text(path.read_text("utf-8") + texts[name], "utf-8")
    else:
        rewrite(path, texts[name])


@pytest.mark.parametrize("seed", range(2))
def test_cached_and_fresh_results_agree_after_random_edits(tmp_path, monkeypatch, examined, seed):
    monkeypatch.setattr(pieces, "FIRST_PIECE_BYTES", 500)
    dice, recalled = random.Random(seed), 0
    for _ in range(12):
        edit_at_random(dice, tmp_path)
    for _ in range(15):
        edit_at_random(dice, tmp_path)
        for command in ("check", "list"):
            examined.clear()
            cached = settled(command, ".", "--json")
            recalled -= len(examined)
            examined.clear()
            assert cached == fresh(command, ".", "--json")
            recalled += len(examined)
    assert recalled > 20


def test_only_what_changed_is_read_again(tmp_path, examined):
    chat(tmp_path / "a.json", *FAILED)
    chat(tmp_path / "b.json", *FAILED)
    (tmp_path / "spans.json").write_text(json.dumps([generation(1, "s", "Yes")]))
    assert read_again(examined, "check", ".") == ["a.json", "b.json", "spans.json"]
    assert read_again(examined, "check", ".") == []
    chat(tmp_path / "b.json", user("Hi"), agent("Hello"))
    assert read_again(examined, "check", ".") == ["b.json"]


@pytest.mark.parametrize("edited", ["a.json", "log.jsonl", "list.json", "shops.csv"])
def test_an_edit_that_leaves_the_stamp_as_it_was_is_seen(tmp_path, monkeypatch, examined, edited):
    """As on Windows, where a stamp has the time of creation."""
    stamp = classmethod(lambda cls, status: cls(status.st_mtime_ns, status.st_size, status.st_ino, 1))
    monkeypatch.setattr(scan.Stamp, "of", stamp)
    monkeypatch.setattr(scan, "KEEPS_TIME_OF_CHANGE", False)
    monkeypatch.setattr(pieces, "FIRST_PIECE_BYTES", 500)
    monkeypatch.setattr(jobs, "PIECE_BYTES", 500)
    texts = [chat_text(*querying("SELECT * FROM data WHERE city = 'paris'"), id=number) for number in range(30)]
    files = {"a.json": texts[0], "log.jsonl": "\n".join(texts), "list.json": f"[{', '.join(texts)}]"}
    for name, text in (files | {"shops.csv": "name,city\nOne,Paris\n"}).items():
        (tmp_path / name).write_text(text)
    before = settled("check", ".", "--json")
    assert read_again(examined, "check", ".", "--json") == []
    path = tmp_path / edited
    status = path.stat()
    path.write_text(path.read_text().replace("aris", "arma", 2))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert read_again(examined, "check", ".", "--json") == ([edited] if edited in files else sorted(files))
    assert settled("check", ".", "--json") != before


def test_a_file_that_could_change_within_the_same_tick_is_not_kept(tmp_path, monkeypatch, examined):
    chat(tmp_path / "a.json", *FAILED)
    with monkeypatch.context() as patch:
        patch.setattr(scan, "TICK_NS", 10**13)
        run("check", ".")
    assert read_again(examined, "check", ".") == ["a.json"]


def test_another_spelling_folder_language_or_stage_is_read_anew(tmp_path, monkeypatch, examined):
    chat(tmp_path / "one" / "a.json", *FAILED)
    (tmp_path / "two").mkdir()
    os.link(tmp_path / "one" / "a.json", tmp_path / "two" / "a.json")
    settled("check", "one")
    assert read_again(examined, "check", tmp_path / "one") == ["a.json"]
    assert read_again(examined, "list", "one") == ["a.json"]
    for folder in ("one", "two"):
        monkeypatch.chdir(tmp_path / folder)
        assert read_again(examined, "check", ".") == ["a.json"]
    monkeypatch.setenv("TRACETUI_LANG", "ru")
    assert read_again(examined, "check", ".") == ["a.json"]


def test_a_switch_of_language_in_mid_reading_keeps_nothing(tmp_path, examined):
    for number in range(50):
        chat(tmp_path / f"{number}.json", user(f"Hi {number}"))
    time.sleep(2 * scan.TICK_NS / 1e9)
    read_all([tmp_path], None, (diagnose,), uses_cache=True, on_progress=lambda _: set_language("ru"))
    set_language("en")
    examined.clear()
    read_all([tmp_path], None, (diagnose,), uses_cache=True)
    assert len(examined) == 50


def test_a_table_that_came_and_went_leaves_no_finding(tmp_path, examined):
    (tmp_path / "tracetui.toml").write_text("[tables.shops]\nfile = 'data/shops.csv'")
    for number in range(50):
        chat(tmp_path / f"{number}.json", user(f"Hi {number}"))
    (tmp_path / "data").mkdir()
    table = tmp_path / "data" / "shops.csv"
    time.sleep(2 * scan.TICK_NS / 1e9)
    read_all([tmp_path], None, (diagnose,), uses_cache=True, on_progress=lambda _: table.write_text("city\nParis"))
    table.unlink()
    examined.clear()
    read_all([tmp_path], None, (diagnose,), uses_cache=True)
    assert len(examined) == 50


def test_other_code_or_libraries_read_anew(tmp_path, monkeypatch, examined):
    chat(tmp_path / "runs" / "a.json", *FAILED)
    (code := tmp_path / "code").mkdir()
    (code / "rule.py").write_text("LIMIT = 1")
    monkeypatch.setattr(keys, "PACKAGE", code)
    monkeypatch.syspath_prepend(tmp_path)
    settled("check", "runs")
    rewrite(code / "rule.py", "LIMIT = 2")
    assert read_again(examined, "check", "runs") == ["a.json"]
    (tmp_path / "sqlglot-99.dist-info").mkdir()
    assert read_again(examined, "check", "runs") == ["a.json"]
    assert read_again(examined, "check", "runs") == []
    monkeypatch.setattr(keys, "LOADED_NS", 0)
    assert read_again(examined, "check", "runs") == ["a.json"]


def test_a_change_in_a_databases_journal_counts(tmp_path, examined):
    chat(tmp_path / "a.json", *querying("SELECT * FROM shops WHERE city = 'paris'"))
    with closing(sqlite3.connect(tmp_path / "shops.db3", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE shops (city); INSERT INTO shops VALUES ('Rome')")
        before = settled("check", ".")
        db.execute("INSERT INTO shops VALUES ('Paris')")
        assert read_again(examined, "check", ".") == ["a.json"]
        assert settled("check", ".") != before


@pytest.mark.parametrize(
    ("condition", "seconds", "is_kept"),
    [
        ("day > '2020-01-01'", 3, True),
        ("day > date('now')", 3, False),
        ("day > CURRENT_DATE", 3, False),
        ("day > (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)", 0.01, False),
    ],
)
def test_what_depends_on_the_clock_is_not_kept(tmp_path, monkeypatch, examined, condition, seconds, is_kept):
    monkeypatch.setattr(engine, "MAX_SECONDS", seconds)
    (tmp_path / "shops.csv").write_text("name,day\nOne,2020-01-01\n")
    for name in ("a.json", "b.json"):
        chat(tmp_path / name, *querying(f"SELECT name FROM data WHERE {condition}"))
    chat(tmp_path / "plain.json", *FAILED)
    settled("check", ".")
    assert read_again(examined, "check", ".") == ([] if is_kept else ["a.json", "b.json"])


def test_a_warning_is_given_at_every_launch(tmp_path):
    (tmp_path / "shops.csv").write_bytes(b"name,city\n" + "Один,Париж\n".encode() * 20 + b"Two,\xff\n")
    chat(tmp_path / "a.json", *querying("SELECT name FROM data WHERE city = 'paris'"))
    time.sleep(0.1)
    for _ in range(2):
        done = subprocess.run([sys.executable, "-m", "tracetui", "check", "."], capture_output=True, check=False)
        assert b"warning: shops.csv" in done.stderr


def test_a_secret_in_a_run_that_another_is_compared_with_stays_masked(tmp_path):
    for number, order in enumerate(["A-1001", "A-1001", "A-1001", "A-1002"]):
        said = user("Refund A-1001 or A-1002." + " My PIN is 48213." * (order == "A-1001"))
        refund = call("refund_order", {"id": order, "ref": "48213" if order == "A-1001" else "7"}, {"ok": True})
        chat(tmp_path / f"{number}.json", said, refund, agent("Done."), task_id=7, id=number)
    first, second = settled("check", ".", "--json")[1], settled("check", ".", "--json")[1]
    assert first == second
    assert "trial-" in first
    assert "48213" not in first


def flip_a_byte(file):
    with closing(sqlite3.connect(file)) as db, db:
        [(data,)] = db.execute("SELECT data FROM batches")
        db.execute("UPDATE batches SET data = ?", (data[:99] + bytes([data[99] ^ 1]) + data[100:],))


@pytest.mark.parametrize(
    "damage",
    [Path.unlink, flip_a_byte, lambda file: file.write_bytes(b"junk" * 999), lambda file: os.truncate(file, 5000)],
)
def test_a_lost_or_damaged_cache_is_made_again(tmp_path, examined, damage):
    chat(tmp_path / "a.json", *FAILED)
    settled("check", ".")
    damage(cache_file())
    assert read_again(examined, "check", ".") == ["a.json"]
    assert read_again(examined, "check", ".") == []


def test_a_locked_or_unwritable_cache_costs_only_time(tmp_path, monkeypatch, examined):
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0)
    chat(tmp_path / "runs" / "a.json", *FAILED)
    settled("check", "runs")
    with closing(sqlite3.connect(cache_file())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert read_again(examined, "check", "runs") == ["a.json"]
    assert read_again(examined, "check", "runs") == []
    monkeypatch.setenv("TRACETUI_CACHE", str(chat(tmp_path / "a-file")))
    assert read_again(examined, "check", "runs") == ["a.json"]


def test_processes_can_share_it(tmp_path):
    for number in range(5):
        chat(tmp_path / f"{number}.json", *FAILED, id=number)
    time.sleep(0.1)
    command = [sys.executable, "-m", "tracetui", "check", ".", "--json"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") for _ in range(2)]
    outputs = [process.communicate()[0] for process in both]
    assert [*outputs, settled("check", ".", "--json")[1]] == [fresh("check", ".", "--json")[1]] * 3


@posix_only
def test_it_is_private_and_not_used_otherwise(tmp_path, examined):
    chat(tmp_path / "a.json", *FAILED)
    settled("check", ".")
    assert [path.stat().st_mode & 0o777 for path in (cache_file(), cache_file().parent)] == [0o600, 0o700]
    cache_file().parent.chmod(0o777)
    assert read_again(examined, "check", ".") == ["a.json"]


@pytest.mark.parametrize("place", ["off", "relative", "{opened}/inside"])
def test_it_never_lies_among_the_traces(tmp_path, monkeypatch, place):
    chat(tmp_path / "a.json", *FAILED)
    monkeypatch.setenv("TRACETUI_CACHE", place.format(opened=tmp_path))
    settled("check", ".")
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]


def test_the_oldest_goes_when_it_is_full_and_outdated_entries_go_too(tmp_path, monkeypatch, examined):
    def sizes():
        with closing(sqlite3.connect(cache_file())) as db:
            return [size for (size,) in db.execute("SELECT length(data) FROM batches")]

    for number in range(5):
        chat(tmp_path / "one" / "a.json", *FAILED, id=number)
        settled("check", "one")
    [size] = sizes()
    monkeypatch.setattr(store, "MOST_BYTES", size * 1.5)
    chat(tmp_path / "two" / "b.json", *FAILED)
    settled("check", "two")
    assert read_again(examined, "check", "two") == []
    assert read_again(examined, "check", "one") == ["a.json"]


def test_the_explorer_goes_on_from_what_it_recalls(tmp_path, monkeypatch):
    def finished(snapshots, count):
        while (snapshot := snapshots.get(timeout=60)).progress is not None or snapshot.count != count:
            pass
        return [listed.summary for listed in snapshot.dialogues]

    def launch(workspace):
        snapshots = queue.Queue()
        workspace.start(snapshots.put, snapshots.put)
        workspace.go_on()
        return snapshots

    log = tmp_path / "log.jsonl"
    log.write_text("".join(chat_text(*FAILED, id=number) + "\n" for number in range(3)))
    time.sleep(0.1)
    with LiveWorkspace([tmp_path]) as workspace:
        first = finished(launch(workspace), 3)
    assert all(summary.findings for summary in first)
    tasks = []
    monkeypatch.setattr("tracetui.workspace.index.index.ReadTask", lambda *a: tasks.append(a) or jobs.ReadTask(*a))
    with LiveWorkspace([tmp_path]) as workspace:
        snapshots = launch(workspace)
        assert (finished(snapshots, 3), tasks) == (first, [])
        with log.open("a") as file:
            file.write(chat_text(*FAILED, id=9) + "\n")
        assert finished(snapshots, 4)[1:] == first
