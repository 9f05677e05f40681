"""A review stays with its dialogue, and with no other."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import agent, call, chat, chat_text, records, run, user
from tracetui.model.review import Mark
from tracetui.workspace.batch import in_path_order, read_all
from tracetui.workspace.review.store import Reviews

SAMPLES = Path(__file__).parents[2] / "sample_exports"
OPENING = user("Cancel my flight") + agent("Which one?")
MORE = user("The second") + agent("Done.")
OTHER = user("The first") + agent("I cannot.")
STORED = Path(__file__).with_name("version1.reviews")


@pytest.fixture(autouse=True)
def spare_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("user-data") / "tracetui"
    monkeypatch.setattr("tracetui.workspace.review.journal.user_data_path", lambda *_, **__: folder)
    return folder


def mark(folder, name, *options):
    (record,) = records("mark", folder, "--dialogue", name, *(options or ("--verdict", "bad")))
    return record


def mark_at(folder, index, *marks):
    reviews = Reviews([folder])
    reviews.add(in_path_order(reviews.attach(read_all([folder])))[index], marks or [Mark("verdict", "bad")])


def reviews_in(path):
    return [listed.summary.review for listed in in_path_order(read_all([path]))]


def verdicts(path):
    return [review.verdict for review in reviews_in(path)]


def lines(path, *texts):
    path.write_text("".join(f"{text}\n" for text in texts), "utf-8")
    return path


def test_marks_add_up_and_are_taken_back_by_appending(tmp_path):
    chat(tmp_path / "a.json", OPENING)
    mark(tmp_path, "a.json", "--verdict", "good", "--tag", "#Wrong price, tone", "--note", "Цена — [b]не та\nline two")
    before = (tmp_path / "tracetui.reviews").read_bytes()
    mark(tmp_path, "a.json", "--verdict", "bad")
    record = mark(tmp_path, "a.json", "--remove", "--tag", "tone")
    assert (record["verdict"], record["tags"]) == ("bad", ["wrong-price"])
    assert [note.text for note in reviews_in(tmp_path)[0].notes] == ["Цена — [b]не та\nline two"]
    after = (tmp_path / "tracetui.reviews").read_bytes()
    assert after.startswith(before) and b"flight" not in after
    assert run("mark", tmp_path, "--dialogue", "a.json").stdout.startswith("a.json: bad #wrong-price\n")
    assert run("check", tmp_path).stderr == ""


def test_an_unknown_dialogue_or_step_is_refused(tmp_path):
    chat(tmp_path / "a.json", OPENING)
    for options in (("--dialogue", "nobody"), ("--dialogue", "a.json", "--step", "nobody")):
        result = run("mark", tmp_path, "--tag", "x", *options)
        assert result.exit_code == 2 and "nobody" in result.stderr
    assert not (tmp_path / "tracetui.reviews").exists()


def test_it_follows_a_dialogue_that_is_renamed_and_grows_in_a_folder_that_moves(tmp_path):
    folder = tmp_path / "old"
    chat(folder / "a.json", OPENING)
    chat(folder / "z.json", user("Something else"))
    mark(folder, "a.json")
    (folder / "a.json").rename(folder / "b.json")
    assert verdicts(folder) == ["bad", ""] and not reviews_in(folder)[0].has_grown
    chat(folder / "b.json", OPENING, MORE)
    folder = folder.rename(tmp_path / "new")
    assert verdicts(folder) == ["bad", ""] and reviews_in(folder)[0].has_grown


@pytest.mark.parametrize("sample", ["suvvy/sql-case.html", "logs/dograh-call.json", "refund/golden.session.json"])
def test_it_follows_a_second_export(tmp_path, sample):
    first = Path(shutil.copy(SAMPLES / sample, tmp_path))
    mark_at(tmp_path, 0)
    (tmp_path / f"again{first.suffix}").write_bytes(first.read_bytes() + b"\n\n")
    assert verdicts(tmp_path) == ["bad"]
    first.unlink()
    assert verdicts(tmp_path) == ["bad"]


def test_it_follows_spans_that_arrive_later(tmp_path):
    first, *rest = (SAMPLES / "agents" / "table-booking-call.otlp.jsonl").read_text("utf-8").splitlines()
    path = lines(tmp_path / "a.jsonl", first)
    mark_at(tmp_path, 0)
    path.unlink()
    lines(tmp_path / "b.jsonl", *reversed(rest), first)
    assert verdicts(tmp_path) == ["bad"]


def test_it_follows_an_id_into_the_next_day_s_export(tmp_path):
    lines(tmp_path / "1.jsonl", chat_text(OPENING, id="c1"), chat_text(OPENING, id="c2"))
    mark(tmp_path, "c1")
    lines(tmp_path / "2.jsonl", chat_text(OPENING, MORE, id="c2"), chat_text(OPENING, MORE, id="c1"))
    assert verdicts(tmp_path) == ["bad", "", "", "bad"]


@pytest.mark.parametrize("other", [OPENING, OPENING + MORE], ids=["the same", "longer"])
def test_trials_that_open_alike_share_nothing(tmp_path, other):
    first, second = chat(tmp_path / "a.json", OPENING), chat(tmp_path / "b.json", other)
    mark(tmp_path, "a.json")
    assert verdicts(tmp_path) == ["bad", ""] and verdicts(second) == [""]
    first = first.rename(tmp_path / "c.json")
    assert verdicts(tmp_path) == ["", "bad"]
    first.unlink()
    assert verdicts(tmp_path) == [""]


def test_a_trial_that_comes_later_shares_nothing(tmp_path):
    chat(tmp_path / "a.json", OPENING)
    mark(tmp_path, "a.json")
    twin = chat(tmp_path / "b.json", OPENING)
    chat(tmp_path / "c.json", OPENING, MORE)
    assert verdicts(tmp_path) == ["bad", "", ""] and verdicts(twin) == [""]


def test_trials_in_one_file_keep_their_own_when_it_is_written_anew(tmp_path):
    short, long, twin = chat_text(OPENING), chat_text(OPENING, MORE), chat_text(OPENING, OTHER)
    path = lines(tmp_path / "runs.jsonl", short, long, twin, twin)
    mark(tmp_path, "runs.jsonl#1")
    mark(tmp_path, "runs.jsonl#4", "--verdict", "good")
    assert verdicts(tmp_path) == ["bad", "", "", "good"]
    lines(path, long, short, twin, chat_text(OPENING, OTHER, MORE))
    assert verdicts(tmp_path) == ["", "bad", "", "good"]


def test_another_run_in_the_same_place_is_not_reviewed(tmp_path):
    chat(tmp_path / "a.json", OPENING, call("cancel", {}, "ok"), MORE, trial=1)
    mark(tmp_path, "a.json")
    for result, end, trial in (("ok", OTHER, 1), ("refused", MORE, 1), ("ok", MORE, 2)):
        chat(tmp_path / "a.json", OPENING, call("cancel", {}, result), end, trial=trial)
        assert verdicts(tmp_path) == [""]


def shown(data):
    picture = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{data}"}}
    return [{"role": "user", "content": [{"type": "text", "text": "What is this?"}, picture]}]


def test_a_rerun_with_the_same_words_about_another_picture_is_not_reviewed(tmp_path):
    chat(tmp_path / "a.json", shown("AAAA"), agent("A cat."))
    mark(tmp_path, "a.json")
    chat(tmp_path / "a.json", shown("AAAA"), agent("A cat."), exported="again")
    assert verdicts(tmp_path) == ["bad"]
    chat(tmp_path / "a.json", shown("BBBB"), agent("A cat."))
    assert verdicts(tmp_path) == [""]


def test_a_review_that_several_dialogues_fit_is_reported(tmp_path):
    first = chat(tmp_path / "a.json", OPENING)
    mark(tmp_path, "a.json")
    first.unlink()
    chat(tmp_path / "b.json", OPENING, MORE)
    chat(tmp_path / "c.json", OPENING, OTHER)
    assert verdicts(tmp_path) == ["", ""]
    assert "a.json: its review is not shown" in run("list", tmp_path).stderr


def test_it_is_seen_from_the_folder_above_and_below(tmp_path):
    chat(tmp_path / "may" / "a.json", OPENING)
    mark(tmp_path / "may", "a.json")
    mark(tmp_path, "a.json", "--tag", "late")
    assert reviews_in(tmp_path) == reviews_in(tmp_path / "may" / "a.json")
    assert (verdicts(tmp_path), reviews_in(tmp_path)[0].tags) == (["bad"], ("late",))


def test_a_line_torn_by_a_kill_or_from_a_later_version_costs_nothing_else(tmp_path):
    chat(tmp_path / "a.json", OPENING)
    mark(tmp_path, "a.json")
    with (tmp_path / "tracetui.reviews").open("a") as file:
        file.write('{"version": 2}\n[]\n{"version": 1, "at": "20')
    record = mark(tmp_path, "a.json", "--tag", "kept")
    assert (record["verdict"], reviews_in(tmp_path)[0].tags) == ("bad", ("kept",))
    result = run("check", tmp_path)
    assert result.exit_code == 0 and "lines 3 and 4 are damaged" in result.stderr and "line 2 was" in result.stderr


def test_programs_that_write_at_once_lose_nothing(tmp_path):
    chat(tmp_path / "a.json", OPENING)
    command = [sys.executable, "-m", "tracetui", "mark", tmp_path, "--dialogue", "a.json", "--tag"]
    writers = [subprocess.Popen([*command, tag], stdout=subprocess.DEVNULL) for tag in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert sorted(reviews_in(tmp_path)[0].tags) == ["a", "b", "c"]


def test_a_mark_outweighs_one_from_a_clock_that_is_ahead(tmp_path):
    chat(tmp_path / "a.json", OPENING)
    mark(tmp_path, "a.json")
    path = tmp_path / "tracetui.reviews"
    lines(path, json.dumps(json.loads(path.read_text()) | {"at": "2999-01-01T00:00:00+00:00"}))
    mark(tmp_path, "a.json", "--verdict", "good")
    assert verdicts(tmp_path) == ["good"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_two_branches_merge_in_git(tmp_path):
    def git(*arguments):
        identity = ("-c", "user.name=A", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false")
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    chat(tmp_path / "a.json", OPENING)
    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Exports")
    for branch, verdict in (("one", "good"), ("two", "bad")):
        git("switch", "-c", branch, "main")
        mark(tmp_path, "a.json", "--verdict", verdict, "--note", branch)
        git("add", ".")
        git("commit", "-m", "Review")
    git("merge", "one", "-m", "Merge")
    (review,) = reviews_in(tmp_path)
    assert (review.verdict, [note.text for note in review.notes]) == ("bad", ["one", "two"])


def test_a_folder_that_cannot_be_written_to_loses_nothing(tmp_path, spare_folder):
    chat(tmp_path / "a.json", OPENING)
    (tmp_path / "tracetui.reviews").mkdir()  # permissions would not stop root
    result = run("mark", tmp_path, "--dialogue", "a.json", "--verdict", "bad")
    assert result.exit_code == 0 and f"kept in {spare_folder}" in result.stderr
    assert verdicts(tmp_path) == ["bad"]
    (tmp_path / "tracetui.reviews").rmdir()
    mark(tmp_path, "a.json", "--tag", "back")
    shutil.rmtree(spare_folder)
    assert verdicts(tmp_path) == ["bad"]


def test_a_mark_that_can_be_saved_nowhere_is_an_error(tmp_path, spare_folder):
    chat(tmp_path / "a.json", OPENING)
    (tmp_path / "tracetui.reviews").mkdir()
    spare_folder.touch()
    result = run("mark", tmp_path, "--dialogue", "a.json", "--verdict", "bad")
    assert result.exit_code == 2 and "not saved" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_is_not_written_through(tmp_path):
    export = chat(tmp_path / "a.json", OPENING)
    before = export.read_bytes()
    (tmp_path / "tracetui.reviews").symlink_to(export)
    mark(tmp_path, "a.json")
    assert export.read_bytes() == before and verdicts(tmp_path) == ["bad"]


def test_check_counts_a_dismissed_finding_apart(tmp_path):
    chat(tmp_path / "a.json", user("Refund it"), call("refund", {}, "Error: timed out"), agent("It is refunded."))
    findings = records("check", tmp_path)
    mark_at(tmp_path, 0, *(Mark("dismissal", each["rule"], each["step"]) for each in findings))
    result = run("check", tmp_path)
    assert findings and result.exit_code == 0 and "dismissed in review" in result.stderr


def test_version_1_opens_whole(tmp_path):
    chat(tmp_path / "renamed.json", OPENING, call("cancel", {"flight": 2}, {"ok": True}), MORE, OTHER, trial=1)
    shutil.copy(STORED, tmp_path / "tracetui.reviews")
    (review,) = reviews_in(tmp_path)
    assert (review.verdict, review.tags, [note.text for note in review.notes]) == ("bad", ("tone",), ["Too curt"])


def test_a_dismissed_finding_can_be_found_again(tmp_path):
    for name in ("a.json", "b.json"):
        chat(tmp_path / name, user(f"Refund {name}"), call("refund", {}, "Error: timed out"), agent("I cannot."))
    mark_at(tmp_path, 0, Mark("dismissal", "call-failed", records("check", tmp_path)[0]["step"]))
    found = {"is:dismissed": ["a.json"], "is:dismissed timed": ["a.json"], "-is:dismissed": ["b.json"]}
    for search, ids in (found | {"is:dismissed rule:sql-": [], "rule:call-failed": ["b.json"]}).items():
        assert [each["id"] for each in records("list", tmp_path, "--where", search)] == ids


def test_a_review_whose_dialogue_was_edited_is_said_to_be_left_behind(tmp_path):
    texts = [chat_text(user(f"Question {number}"), MORE) for number in range(4)]
    log, other = lines(tmp_path / "log.jsonl", *texts), chat(tmp_path / "other.json", OTHER)
    for number in (1, 2, 3):
        mark(tmp_path, f"log.jsonl#{number}")
    mark(tmp_path, "log.jsonl#3", "--remove", "--verdict", "bad")
    lines(log, texts[0], *(text.replace("Question", "Query") for text in texts[1:]))
    result = run("check", tmp_path)
    assert result.exit_code == 0 and result.stderr.startswith(f"note: {log}: 1 review is not shown")
    assert run("check", other).stderr == ""
    lines(log, *texts)
    assert run("check", tmp_path).stderr == "" and verdicts(log) == ["bad", "bad", "", ""]
