"""Files in other encodings, and files with a damaged byte."""

import gzip
import json
import random

import pytest

from tests.support import agent, call, chat, chat_text, run, user
from tests.ui.driver import SAMPLES
from tracetui.workspace.index.index import Index
from tracetui.workspace.index.loading import Loader
from tracetui.workspace.scan import scan

TITLE = "Есть счёт на Москву?"
LOG = chat_text(user(TITLE), call("find", {"city": "Москва"}, "Error: timed out"), agent("Да, есть один."))
PAGE = (SAMPLES / "suvvy" / "sub-agent.html").read_text("utf-8")


def titles(path):
    return [json.loads(line)["title"] for line in run("show", path, "--json").stdout.splitlines()]


def lines(*said, encoding):
    return "".join(chat_text(user(text)) + "\n" for text in said).encode(encoding)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.json.gz"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_any_usual_encoding_reads_the_same(tmp_path, name, encoding):
    data = f"{LOG}\r\n\r\n{LOG}\r\n".encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    assert titles(tmp_path) == [TITLE] * 2
    assert run("show", tmp_path).stderr == ""


@pytest.mark.parametrize(
    "said",
    [
        "Où est mon colis abîmé ? Très déçu.",
        "Müller",
        "café",
        "São Paulo",
        "£5",
        "The desk lamp is 49,90 € and the office chair is 120 € with delivery",
        "it’s",
    ],
)
def test_western_text_is_not_taken_for_cyrillic(tmp_path, said):
    (tmp_path / "a.json").write_bytes(lines(said, encoding="cp1252"))
    assert titles(tmp_path) == [said]


@pytest.mark.parametrize("said", ["Да", "Уфа", "5 шт", "чехол iPhone"])
def test_one_russian_word_is_enough(tmp_path, said):
    (tmp_path / "a.json").write_bytes(lines(said, encoding="cp1251"))
    assert titles(tmp_path) == [said]


@pytest.mark.parametrize("said", ["Привет", "Viele Grüße aus München"])
def test_damage_to_a_short_text_is_not_taken_for_a_code_page(tmp_path, said):
    (tmp_path / "a.json").write_bytes(lines(f"{said} ~", encoding="utf-8").replace(b"~", b"\xff"))
    assert titles(tmp_path) == [f"{said} \ufffd"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_byte_costs_one_character_and_is_reported(tmp_path, name, seed):
    data = bytearray(LOG.encode())
    data[data.index(TITLE.encode()) + random.Random(seed).randrange(len(TITLE.encode()))] = 0xFF
    (tmp_path / name).write_bytes(data)
    assert len(titles(tmp_path)[0].replace("\ufffd", "")) == len(TITLE) - 1
    result = run("check", tmp_path)
    assert f"{name}: line 1: a damaged byte" in result.stderr
    assert "call-failed" in result.stdout
    assert result.exit_code == 2


def test_a_page_is_what_it_declares_unless_it_is_valid_utf_8(tmp_path):
    (tmp_path / "a.html").write_text(PAGE, "utf-8")
    expected = titles(tmp_path)
    for data in (
        PAGE.replace("utf-8", "koi8-r").encode("koi8-r", "xmlcharrefreplace"),
        PAGE.replace("utf-8", "windows-1251").encode(),
        PAGE.encode().replace(b"</title>", b"\xff</title>", 1),
    ):
        (tmp_path / "a.html").write_bytes(data)
        assert titles(tmp_path) == expected
    assert "a damaged byte" in run("show", tmp_path).stderr


def test_a_line_in_another_encoding_is_damage(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(lines(*[TITLE] * 5, encoding="utf-8") + lines("Тула", encoding="cp1251"))
    assert titles(tmp_path) == [TITLE] * 5 + ["\ufffd" * 4]
    assert "line 6: a damaged byte" in run("show", tmp_path).stderr


def test_the_encoding_holds_for_far_pieces_and_for_appends(tmp_path):
    path, index = tmp_path / "a.jsonl", Index()
    # On its own, `Её` in this code page is valid UTF-8.
    for added in (["plain"], [TITLE, *["word " * 400] * 700, "Её"], ["Её"]):
        with path.open("ab") as file:
            file.write(lines(*added, encoding="cp1251"))
        index.refresh([scan(tmp_path)])
        while job := index.next_job():
            job.finish(job.run())
        newest = index.snapshot().dialogues[0].summary
        assert newest.title == Loader().load(newest).title == added[-1]
    assert index.snapshot().problems == ()


def test_damage_in_a_table_or_a_config_is_reported_and_the_rest_is_used(tmp_path):
    table = "город,цена\nМосква,100\nКазань,90\nНижний Новгород,80\n"
    (tmp_path / "t.csv").write_bytes(table.encode().replace(b"90", b"9\xff"))
    result = run("query", tmp_path / "t.csv", "SELECT цена FROM data WHERE город = 'Москва'")
    assert "100" in result.stdout
    assert "t.csv: line 3: a damaged byte" in result.stderr
    config = '# Это правило нам не нужно\n[rules]\ncall-failed = "off"\n'
    (tmp_path / "tracetui.toml").write_bytes(config.encode().replace(b"# ", b"#\xff"))
    chat(tmp_path / "a.json", user("Hi"), call("find", {"q": "hi"}, "Error: timed out"))
    result = run("check", tmp_path)
    assert "call-failed" not in result.stdout
    assert result.stderr.count("tracetui.toml: line 1: a damaged byte") == 1


def test_a_worker_passes_on_its_warning_about_a_table(tmp_path, monkeypatch):
    monkeypatch.setattr("tracetui.workspace.batch._PARALLEL_FROM_BYTES", 0)
    (tmp_path / "prices.csv").write_bytes("город,цена\nМосква,100\nНижний Новгород,9".encode() + b"\xff")
    chat(tmp_path / "a.json", user("Москва?"), call("prices", {"sql": "SELECT * FROM data WHERE город = 'москва'"}, []))
    result = run("check", tmp_path)
    assert "sql-case" in result.stdout
    assert result.stderr.count("prices.csv: line 3: a damaged byte") == 1
