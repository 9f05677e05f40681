"""How `show` and `check` treat files: broken, odd, large and repeated ones."""

import gzip
import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import agent, call, chat, chat_text, records, run, user
from tests.ui.driver import SAMPLES, nested_export

LOG = chat_text(user("Есть счёт на Москву?"), call("find", {"city": "Москва"}, [{"id": 4}]), agent("Да, есть один."))


def titles(*paths):
    return [dialogue["title"] for dialogue in records("show", *paths)]


def test_show_prints_the_contract(tmp_path):
    (tmp_path / "a.json").write_text(LOG, "utf-8")
    (dialogue,) = records("show", tmp_path)
    assert dialogue.keys() >= {"id", "source", "format", "title", "meta", "steps"}
    assert dialogue["source"] == str(tmp_path / "a.json")
    expected = {"kind": "tool", "name": "find", "arguments": {"city": "Москва"}, "result": [{"id": 4}], "status": "ok"}
    assert dialogue["steps"][1].items() >= expected.items()
    assert "find(city=Москва)" in run("show", tmp_path).stdout


def test_check_points_at_a_step_and_ends_with_a_summary(tmp_path):
    for name in "ab":
        chat(tmp_path / f"{name}.json", user("Cancel"), call("cancel", {"all": True}, "Error: late"))
    finding, dialogue = records("check", tmp_path)[0], records("show", tmp_path)[0]
    assert (finding["dialogue"], finding["step"]) == (dialogue["id"], dialogue["steps"][1]["id"])
    result = run("check", tmp_path)
    assert result.exit_code == 1
    assert "2 dialogues, 2 with errors or warnings 2× ✖ late call-failed cancel" in " ".join(result.stdout.split())


def test_gzip_and_odd_names_are_recognised_by_content(tmp_path):
    (tmp_path / "a.json.gz").write_bytes(gzip.compress(LOG.encode()))
    (tmp_path / "b.log").write_text(f"[INFO] started\n{LOG}\ndone\n", "utf-8")
    (tmp_path / "C.JSON").write_text(json.dumps(LOG))
    assert len(titles(tmp_path)) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (LOG.encode()[:50], "the JSON stops short"),
        (b'{"messages": [\n}]}', "line 2: invalid JSON"),
        (gzip.compress(LOG.encode())[:40], "the gzip data stops short"),
        (b"[" * 100_000, "nested deeper than the limit of 200"),
        (b'{"a":' * 300 + b"1" + b"}" * 300, "nested deeper than the limit of 200"),
        (bytes(range(256)) * 10, "not a text file"),
        (b"502 Bad Gateway", "it is not JSON"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_named_and_the_rest_is_read(tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    chat(tmp_path / "good.json", user("Fine"))
    result = run("show", tmp_path)
    assert result.exit_code == 2
    assert "bad.json: " in result.stderr
    assert cause in result.stderr
    assert "Fine" in result.stdout


def test_input_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(600 * 10**6)
    assert "huge.json: it is larger than the limit of 500 MB" in run("check", tmp_path).stderr
    monkeypatch.setattr("tracetui.readers.files.MAX_DOCUMENT_BYTES", 10**6)
    (tmp_path / "bomb.json.gz").write_bytes(gzip.compress(b" " * 3 * 10**6))
    assert "bomb.json.gz: unzipped, it is larger than the limit" in run("check", tmp_path / "bomb.json.gz").stderr


def test_bad_lines_are_numbered_across_a_file_that_is_read_in_parallel(tmp_path):
    lines = [chat_text(user(f"Run {number}"), agent("word " * 2000)) for number in range(700)]
    lines[1], lines[650] = '{"messages": [oops]}', '{"weather": "fine"}'
    (tmp_path / "log.jsonl").write_text("\n".join(lines) + '\n{"mess')
    result = run("show", tmp_path, "--json")
    shown = [json.loads(line) for line in result.stdout.splitlines()]
    assert [dialogue["title"] for dialogue in shown] == [f"Run {n}" for n in range(700) if n not in (1, 650)]
    assert len({dialogue["id"] for dialogue in shown}) == 698
    assert all(
        text in result.stderr for text in ("line 2: invalid", "line 651: this record", "line 701: the last line")
    )


def test_what_is_plainly_no_trace_is_passed_over_and_unknown_json_is_named(tmp_path):
    nested_export(tmp_path / "page.html")
    (tmp_path / "page_files").mkdir()
    for name in ("page_files/frame.html", "prices.csv", "notes.txt", "photo.png", "LICENSE"):
        (tmp_path / name).write_text("a,b\n1,2\n")
    assert run("show", tmp_path).stderr == ""
    (tmp_path / "package.json").write_text('{"name": "app"}')
    result = run("show", tmp_path)
    assert (result.exit_code, result.stderr) == (
        0,
        f"skipped: {tmp_path / 'package.json'}: it is in no known trace format\n",
    )
    assert run("show", tmp_path / "package.json").exit_code == 2
    assert run("show", tmp_path / "missing.json").exit_code == 2


@pytest.mark.skipif(sys.platform == "win32", reason="links and pipes need privileges there")
def test_link_loops_pipes_and_overlapping_paths(tmp_path):
    path = chat(tmp_path / "sub" / "a.json", user("Once"))
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    (tmp_path / "latest.json").symlink_to(path)
    assert titles(tmp_path) == ["Once"]
    os.mkfifo(tmp_path / "pipe.json")
    assert titles(tmp_path, path) == ["Once"]
    (tmp_path / "self.json").symlink_to(tmp_path / "self.json")
    assert "self.json: too many levels of symbolic links" in run("show", tmp_path).stderr


def test_a_readers_exception_costs_that_file_alone(tmp_path, monkeypatch):
    nested_export(tmp_path / "a.html")
    chat(tmp_path / "b.json", user("Fine"))
    monkeypatch.setattr("tracetui.workspace.index.jobs.cut_file", _failing_on_html)
    result = run("show", tmp_path)
    assert "a.html: " in result.stderr
    assert "KeyError" in result.stderr
    assert "Fine" in result.stdout


def _failing_on_html(path, bookmark, **options):
    from tracetui.workspace.index.cutting.pieces import cut_file

    return {}[path] if path.endswith(".html") else cut_file(path, bookmark, **options)


def test_output_is_safe_for_a_terminal_and_valid_json(tmp_path):
    text = "\x1b[2J\x9b\u2028\ud800 [/bold]"
    (tmp_path / "a.json").write_text(
        json.dumps({"messages": user(text) + call(text, {"n": float("nan")}, "Error" + text)})
    )
    for command in (["show"], ["show", "--json"], ["check"], ["check", "--json"]):
        assert not set(run(*command, tmp_path).stdout) & set("\x1b\x9b\u2028")
    dialogue = json.loads(run("show", "--json", tmp_path).stdout, parse_constant=pytest.fail)
    assert dialogue["steps"][0]["text"] == text


TRACES = sorted(path for path in SAMPLES.rglob("*") if path.suffix in (".html", ".json", ".jsonl"))


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(sample=st.sampled_from(TRACES), share=st.floats(0, 1))
def test_a_file_cut_at_any_byte_gives_dialogues_or_a_message(tmp_path_factory, sample, share):
    data = sample.read_bytes()
    path = tmp_path_factory.mktemp("cut") / sample.name
    path.write_bytes(data[: int(len(data) * share)])
    result = run("check", path)
    assert "dialogue" in result.stdout or (result.exit_code == 2 and sample.name in result.stderr)
    assert "format promises" not in result.stderr
    assert "rule-crashed" not in result.stdout


def test_printing_commands_never_load_the_screen_or_unneeded_libraries(tmp_path):
    chat(tmp_path / "a.json", user("Привет"), call("find", {"q": "hi"}, "ok"))
    command = [sys.executable, "-X", "importtime", "-m", "tracetui", "check", tmp_path]
    imported = {
        line.rpartition("|")[2].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "tracetui.rules" in imported
    assert not imported & {
        "charset_normalizer",
        "bs4",
        "textual",
        "sqlglot",
        "lxml",
        "jsonschema",
        "aiohttp",
        "google.protobuf",
    }


def test_the_screen_loads_no_reader_rule_or_sql_parser_before_its_first_frame():
    program = "import sys, tracetui.cli.browse.explore, tracetui.ui.app; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert "textual" in imported
    assert not {"sqlglot", "bs4", "PIL", "jinja2", "tracetui.rules", "tracetui.readers.formats"} & set(imported)
    assert "textual.widgets._text_area" not in imported


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "log.jsonl").write_text("\n".join(chat_text(user(f"{n} " + "word " * 200)) for n in range(500)))
    command = [sys.executable, "-m", "tracetui", "show", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 141


def test_messages_that_name_their_conversations_are_kept_apart(tmp_path):
    messages = [{"session_id": name, **message} for message in user("Hi") + agent("Hello") for name in "AB"]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, messages)))
    assert [(each["id"], len(each["steps"])) for each in records("show", tmp_path)] == [("A", 2), ("B", 2)]


@pytest.mark.parametrize("name", ["app.log", "app.log.1"])
def test_records_are_found_among_a_programs_other_output(tmp_path, name):
    lines = ["{'level': 'info'}", f"12:00 INFO {chat_text(user('One'))}", "[WARN] {", f"  {chat_text(user('Two'))}"]
    (tmp_path / name).write_text("\n".join(lines))
    assert titles(tmp_path) == ["One", "Two"]


def test_a_gzipped_log_that_stops_short_gives_its_whole_lines(tmp_path):
    lines = "".join(chat_text(user(f"Run {number}")) + "\n" for number in range(500))
    (tmp_path / "log.jsonl.gz").write_bytes(gzip.compress(lines.encode())[:-8])
    result = run("show", tmp_path, "--json")
    assert len(result.stdout.splitlines()) == 500
    assert "the gzip data stops short" in result.stderr


def test_a_result_nested_past_the_limit_stays_text(tmp_path):
    deep = '{"it\'s":' * 600 + "1" + "}" * 600
    chat(tmp_path / "a.json", user("Hi"), call("dig", {"all": True}, deep))
    assert records("show", tmp_path)[0]["steps"][1]["result"] == deep
