import json
import random
import shutil

import pytest

from tests.support import agent, call, chat, chat_text, records, run, user
from tests.ui.driver import SAMPLES


@pytest.fixture
def folder(tmp_path):
    booked, cancelled = call("book", {"seat": "12A"}, {"booked": True}), call("cancel", {}, "Error: too late", "c2")
    first = {"succeeded": False, "task": 1, "metadata": {"promptVersion": "v2", "scores": {"answer quality": 0.25}}}
    second = {"succeeded": True, "task": 10, "metadata": {"promptVersion": "v20", "scores": {"answer quality": 1.0}}}
    chat(tmp_path / "both.json", user("Book, then cancel"), booked, cancelled, agent("Cancelled."), **first)
    chat(tmp_path / "book.json", user("Book for 14:30, see https://a.example/b"), booked, agent("Booked."), **second)
    (tmp_path / "ru.json").write_text(json.dumps({"messages": user("Где мой счёт?") + agent("Status:open, еще -5")}))
    return tmp_path


def found(folder, search):
    return " ".join(record["id"].removesuffix(".json") for record in records("list", folder, "--where", search))


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ("", "book both ru"),
        ("tool:book tool:cancel", "both"),
        ("tool:cancel tool:book", "both"),
        ("tool:book is:failed", ""),
        ("tool:cancel is:failed tool:book", "both"),
        ("then tool:cancel", ""),
        ("then & tool:cancel", "both"),
        ("tool:book -tool:cancel", "book"),
        ("-is:failed", "book ru"),
        ('-"too late" -счет', "book"),
        ('cause:"too late"', "both"),
        ("succeeded:false", "both"),
        ("succeeded:0", "both"),
        ("succeeded:>0.5", "book"),
        ("Succeeded:TRUE", "book"),
        ("-succeeded:true", "both ru"),
        ("task:1", "both"),
        ("prompt_version:v2", "both"),
        ("prompt_version:v2*", "book both"),
        ("-task:*", "ru"),
        ("answer_quality:<0.5", "both"),
        ('"answer quality":>=0,25', "book both"),
        ("scores.answer-quality:1", "book"),
        ("format:chat-log file:ru.json", "ru"),
        ("file:/ru", "ru"),
        ("СЧЕТ", "ru"),
        ("ещё", "ru"),
        ("«мой счет»", "ru"),
        ("14:30 https://a.example", "book"),
        ('"status:open" -5', "ru"),
        ("Error: too late", "both"),
    ],
)
def test_a_search_finds_the_right_dialogues(folder, search, names):
    assert found(folder, search) == names


def test_reviews_can_be_searched(folder):
    name = records("list", folder)[1]["short_id"]
    run("mark", folder, "--dialogue", name, "--verdict", "bad", "--tag", "Wrong price", "--note", "Lied about it")
    for search in ("verdict:bad", "tag:wrong-price", 'tag:"#Wrong price"', "tag:*", "note:lied", "-verdict:none"):
        assert found(folder, search) == "both", search
    assert found(folder, "verdict:good") == found(folder, "tag:wrong") == ""
    assert "bad #wrong-price" in run("list", folder).stdout


def test_failed_cases_are_found_like_findings(tmp_path):
    folder = shutil.copytree(SAMPLES / "refund", tmp_path / "refund")
    failing = found(folder, "verdict:fail")
    assert len(failing.split()) == 4
    assert (
        found(folder, "is:error")
        == found(folder, "rule:case-")
        == found(folder, "case:refund -verdict:pass")
        == failing
    )


@pytest.mark.parametrize(
    ("search", "hint"),
    [
        ("tol:book", "did you mean tool?"),
        ("-suceeded:false", "did you mean succeeded?"),
        ("colour:open", 'write "colour:open"'),
        ("verdict:awful", "verdict: takes good, bad"),
        ("verdict:good OR verdict:bad", "OR is no operator"),
        ("tag:", "needs a value"),
    ],
)
def test_a_mistaken_search_is_no_empty_result(folder, search, hint):
    result = run("list", folder, "--where", search)
    assert (result.exit_code, result.stdout) == (2, "")
    assert hint in result.stderr


def test_no_search_crashes(folder):
    pieces = [*'-:"=<>*&[?\\«» ', "tool", "task", "is", "tag", "cause", "1e999", "ё", "\0", "\ud800", "note:", "task:"]
    chance = random.Random(1)
    for _ in range(60):
        search = "".join(chance.choices(pieces, k=6))
        assert run("list", folder, f"--where={search}").exit_code in (0, 2), search


def test_the_ids_that_list_and_check_print_lead_to_a_dialogue_and_a_step(folder, monkeypatch):
    name = run("list", folder, "--where", "is:failed").stdout.split()[0]
    checked = run("check", folder).stdout
    assert name in checked
    step = checked.partition("call-failed  cancel  step ")[2].split()[0]
    monkeypatch.chdir(folder)
    shown = run("show", "both.json", "--dialogue", name).stdout
    assert shown.startswith(name) and f"{step} call" in " ".join(shown.split())
    (record,) = records("show", ".", "--dialogue", "both.json", "--step", step)
    assert (record["name"], record["status"]) == ("cancel", "error")
    for wrong in (["--dialogue", "nobody"], ["--dialogue", name, "--step", "nothing"], ["--step", step]):
        assert run("show", ".", *wrong).exit_code == 2


def test_a_long_step_id_is_shortened():
    trace = SAMPLES / "agents" / "accounting-assistant.jsonl"
    name = records("list", trace)[0]["id"]
    line = next(line for line in run("show", trace, "--dialogue", name).stdout.split("\n") if " call " in line)
    (step,) = records("show", trace, "--dialogue", name, "--step", line.split()[0])
    assert len(line.split()[0]) == 8 < len(step["id"])
    assert step["name"] in line


def test_dialogues_that_share_an_id_get_ids_of_their_own(tmp_path):
    for name in "ab":
        chat(tmp_path / name / "log.json", user(f"From {name}"))
    titles = [records("show", tmp_path, "--dialogue", each["id"])[0]["title"] for each in records("list", tmp_path)]
    assert titles == ["From a", "From b"]
    assert "several dialogues" in run("show", tmp_path, "--dialogue", "log.json").stderr


def test_a_short_id_outlasts_the_growth_of_its_file(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text(chat_text(user("One")) + "\n")
    before = records("list", log)[0]["short_id"]
    log.write_text(chat_text(user("One")) + "\n" + chat_text(user("Two")) + "\n")
    assert [each["short_id"] == before for each in records("list", log)] == [True, False]


def test_a_listed_title_is_masked_and_inert(tmp_path):
    chat(tmp_path / "log.json", user("Pay by 4111 1111 1111 1111 \x1b[2J"))
    assert "Pay by <masked:1111> ␛[2J" in run("list", tmp_path).stdout


def test_a_case_is_made_of_the_dialogue_with_a_short_id(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text("".join(chat_text(user(f"Trip to {city}"), agent("Fine.")) + "\n" for city in ("Oslo", "Rome")))
    case = run("case", log, "--dialogue", records("list", log)[1]["short_id"]).stdout
    assert "Rome" in case and "Oslo" not in case


def test_diff_takes_the_short_ids_that_list_prints(tmp_path):
    for name in "ab":
        chat(tmp_path / f"{name}.json", user("Hi"), agent(f"I am {name}."))
    first, second = (each["short_id"] for each in records("list", tmp_path))
    assert run("diff", tmp_path, tmp_path, "--left", first, "--right", first).exit_code == 0
    assert run("diff", tmp_path, tmp_path, "--left", first, "--right", second).exit_code == 1
