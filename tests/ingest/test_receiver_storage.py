"""What the receiver leaves on disk after retries, restarts, crashes and the user's own changes."""

import errno
import os
import shutil
import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.ingest.otlp_sender import PROTOBUF, as_json, as_protobuf, post, span, stored_numbers, stored_spans
from tracetui.ingest.receiver import Receiver, journal


def send(receiver, *numbers):
    return post(receiver.address, as_json(*map(span, numbers))).status


def one_run(folder, *numbers):
    with Receiver(folder, port=0) as receiver:
        assert send(receiver, *numbers) == 200


def only_file(folder):
    [path] = folder.glob("*.jsonl")
    return path


def test_retries_are_stored_once_however_they_are_batched_or_encoded(tmp_path):
    with Receiver(tmp_path, port=0) as receiver:
        assert [send(receiver, 1, 2, 2), send(receiver, 1, 2), send(receiver, 3, 2)] == [200] * 3
        assert post(receiver.address, as_protobuf(1, 4), PROTOBUF).status == 200
    one_run(tmp_path, 4, 5, 1)
    assert stored_numbers(tmp_path) == [1, 2, 3, 4, 5]


def test_a_span_that_comes_again_with_more_in_it_is_kept(tmp_path):
    with Receiver(tmp_path, port=0) as receiver:
        post(receiver.address, as_json(span(1)))
        post(receiver.address, as_json(span(1, output="done")))
    assert stored_spans(tmp_path) == [span(1), span(1, output="done")]


def test_two_receivers_share_a_folder(tmp_path):
    with Receiver(tmp_path, port=0) as one, Receiver(tmp_path, port=0) as two, ThreadPoolExecutor(2) as pool:
        statuses = pool.map(lambda receiver: [send(receiver, number) for number in range(1, 11)], (one, two))
        assert list(statuses) == [[200] * 10] * 2
    assert stored_numbers(tmp_path) == list(range(1, 11))


def test_the_line_is_synced_before_the_reply(tmp_path, monkeypatch):
    synced = []
    with Receiver(tmp_path, port=0) as receiver:
        send(receiver, 1)
        monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_size))
        send(receiver, 2)
        assert synced == [only_file(tmp_path).stat().st_size]


@pytest.mark.parametrize("earlier", [[], [1]])
def test_a_full_disk_is_retryable_and_leaves_nothing_behind(tmp_path, monkeypatch, earlier):
    def no_space(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    problems = []
    with Receiver(tmp_path, port=0, on_problem=problems.append) as receiver:
        send(receiver, *earlier)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", no_space)
            assert send(receiver, 2) == 503
        assert stored_numbers(tmp_path) == earlier
        assert len(list(tmp_path.glob("*.jsonl"))) == len(earlier)
        assert send(receiver, 2) == 200
    assert stored_numbers(tmp_path) == [*earlier, 2]
    assert "No space left on device" in problems[0]


@pytest.mark.parametrize("written", [0, 5, 60, -1, None])
@pytest.mark.parametrize("earlier", [[], [1]])
def test_a_crash_at_any_point_of_a_write_is_mended_at_the_next_start(tmp_path, monkeypatch, earlier, written):
    def crash(path, size, line):
        with path.open("ab") as file:
            file.write(line[:written])
        raise SystemExit

    dying = journal.Journal(tmp_path)
    dying.append({"resourceSpans": [{"scopeSpans": [{"spans": list(map(span, earlier))}]}]})
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(journal, "_append_line", crash)
        dying.append({"resourceSpans": [{"scopeSpans": [{"spans": [span(2)]}]}]})
    one_run(tmp_path, *earlier, 2, 3)
    assert stored_numbers(tmp_path) == [*earlier, 2, 3]
    assert all(path.read_bytes().endswith(b"\n") for path in tmp_path.glob("*.jsonl"))


@pytest.mark.parametrize("remove", [lambda folder: only_file(folder).unlink(), shutil.rmtree], ids=["file", "folder"])
def test_deleted_spans_can_be_sent_again(tmp_path, remove):
    folder = tmp_path / "exports"
    with Receiver(folder, port=0) as receiver:
        send(receiver, 1)
        remove(folder)
        assert send(receiver, 1, 2) == 200
    assert stored_numbers(folder) == [1, 2]


@pytest.mark.parametrize("edit", [lambda old: old + b"my note", lambda old: b"x" * 500, lambda old: b"{}"])
def test_a_file_that_the_user_changed_is_left_alone(tmp_path, edit):
    with Receiver(tmp_path, port=0) as receiver:
        send(receiver, 1)
        path = only_file(tmp_path)
        path.write_bytes(edited := edit(path.read_bytes()))
        assert send(receiver, 2) == 200
    one_run(tmp_path, 1)
    assert path.read_bytes() == edited
    path.unlink()
    assert stored_numbers(tmp_path) == ([2] if b"step 1" in edited else [1, 2])


def test_files_of_others_are_never_mended_even_if_a_ledger_names_them(tmp_path):
    folder = tmp_path / "exports"
    one_run(folder, 1)
    others = [folder / "received-by-hand.jsonl", folder / "mine.jsonl", tmp_path / "received-outside.jsonl"]
    for path in others:
        path.write_bytes(b'{"resourceSpans":[')
    with closing(sqlite3.connect(folder / journal.LEDGER)) as ledger, ledger:
        ledger.execute("INSERT INTO files (name, size) VALUES ('mine.jsonl', 0), ('../received-outside.jsonl', 0)")
    one_run(folder, 2)
    assert {path.read_bytes() for path in others} == {b'{"resourceSpans":['}


def test_a_damaged_ledger_is_named_and_can_be_deleted(tmp_path):
    one_run(tmp_path, 1)
    (tmp_path / journal.LEDGER).write_bytes(b"junk" * 1000)
    problems = []
    with Receiver(tmp_path, port=0, on_problem=problems.append) as receiver:
        assert send(receiver, 2) == 503
        (tmp_path / journal.LEDGER).unlink()
        assert send(receiver, 2) == 200
    assert "received-v1.sqlite is damaged" in problems[0]
    assert stored_numbers(tmp_path) == [1, 2]


def test_a_full_file_gives_way_to_a_new_one(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "MAX_FILE_BYTES", 200)
    with Receiver(tmp_path, port=0) as receiver:
        for number in (1, 2, 3, 4, 1):
            send(receiver, number)
    assert len(list(tmp_path.glob("*.jsonl"))) == 2
    assert stored_numbers(tmp_path) == [1, 2, 3, 4]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_everything_written_is_private(tmp_path):
    one_run(tmp_path / "exports", 1)
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o600, 0o700}
