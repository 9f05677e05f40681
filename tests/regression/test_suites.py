"""Folders of cases, repeated runs, baselines and reports."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.regression.conftest import ANSWER, ASK, DATA, GOOD, LOOK_UP, REFUND, SAMPLES
from tests.support import agent, chat, chat_text, records, run, user
from tracetui.regression.compare.baseline import change
from tracetui.regression.judge.tally import Tally, mean_pass_k
from tracetui.testing import InputError, assert_passes, judge

BAD = (ASK, LOOK_UP, REFUND, ANSWER)


def test_pass_k_is_tau_benchs_definition():
    """pass^k is the mean over tasks of C(successes, k) / C(trials, k)."""
    assert [Tally(4, 3).pass_k(k) for k in (1, 2, 3, 4)] == [3 / 4, 3 / 6, 1 / 4, 0]
    assert Tally(8, 6).pass_k(2) == 15 / 28
    tasks = [Tally(4, 4), Tally(4, 2), Tally(4, 0)]
    assert [mean_pass_k(tasks, k) for k in (1, 2, 4)] == pytest.approx([1.5 / 3, (1 + 1 / 6) / 3, 1 / 3])


def test_runs_are_matched_by_folder_then_pattern_then_input(tmp_path):
    for name, lines in {
        "named": "",
        "patterned": "match: 'ord-\\d+'",
        "greeting": "input: [Hello there]",
        "twin-a": "input: [Same]",
        "twin-b": "input: [Same]",
    }.items():
        (tmp_path / f"{name}.case.yaml").write_text(f"version: 1\n{lines}\nexpect:")
    chat(tmp_path / "named" / "1.json", user("About ORD-1"))
    for number, text in enumerate(["About ORD-1", "hello, there!", "Same", "Something else"], 2):
        chat(tmp_path / f"{number}.json", user(text))
    assert {(v["case"], Path(v["source"]).name, v["passed"]) for v in records("test", tmp_path)} == {
        ("named", "1.json", True),
        ("patterned", "2.json", True),
        ("greeting", "3.json", True),
        (None, "4.json", False),
        (None, "5.json", False),
        ("twin-a", "", False),
        ("twin-b", "", False),
    }
    result = run("test", tmp_path)
    assert result.exit_code == 1
    assert "4.json: it matches twin-a and twin-b" in result.stderr
    assert "5.json: it matches no case" in result.stderr


def test_runs_that_reuse_a_session_id_never_merge(bench):
    for name in ("a.jsonl", "b.jsonl"):
        shutil.copy(DATA / "golden.jsonl", bench.folder / name)
    run("case", DATA / "golden.jsonl", "-o", bench.case)
    assert [verdict["passed"] for verdict in records("test", bench.case, bench.folder)] == [True, True]


def test_equal_runs_in_one_file_all_count(bench):
    bench.derive(*GOOD)
    runs = bench.folder / "runs.jsonl"
    runs.write_text("\n".join(chat_text(*parts) for parts in (GOOD, GOOD, BAD)))
    assert records("test", bench.case, runs)[0]["summary"] == {
        "runs": 3,
        "passed": 2,
        "state": "flaky",
        "pass_k": {"1": 2 / 3, "2": 1 / 3, "3": 0},
        "baseline": None,
    }
    assert "consistently broken" in run("test", bench.case, bench.trace(*BAD), bench.trace(*BAD)).stdout


def test_an_unreadable_file_is_named_and_the_rest_is_judged(bench):
    bench.derive(*GOOD)
    (bench.folder / "package.json").write_text('{"name": "app"}')
    (bench.folder / "notes.txt").write_text("Nothing here")
    assert run("test", bench.folder, "--skip-unrelated").exit_code == 0
    (bench.folder / "cut.json").write_text('{"messages": [')
    shutil.copy(bench.case, bench.folder / "twin.case.yml")
    result = run("test", bench.folder, "--save", bench.folder / "base")
    assert result.exit_code == 2
    assert "cut.json" in result.stderr
    assert "the id `refund` is already taken" in result.stderr
    assert "1 of 1 case passed" in result.stdout
    assert not (bench.folder / "base").exists()


@pytest.mark.parametrize(
    ("before", "now", "name", "too_few"),
    [
        ((3, 3), (3, 0), "regressed", False),
        ((20, 20), (20, 12), "regressed", False),
        ((1, 1), (1, 0), "regressed", True),
        ((5, 0), (5, 5), "fixed", False),
        ((5, 5), (5, 4), "flaky", True),
        ((10, 5), (10, 5), "flaky", False),
        ((5, 5), (5, 5), "unchanged", False),
        ((1, 1), (1, 1), "unchanged", True),
        ((3, 3), (0, 0), "missing", False),
    ],
)
def test_changes_against_a_baseline(before, now, name, too_few):
    found = change(Tally(*before), Tally(*now))
    assert (found.name, found.too_few_runs) == (name, too_few)


def test_a_baseline_is_not_replaced_unasked_nor_judged_as_a_run(bench):
    bench.derive(*GOOD)
    saved = bench.folder / "runs" / "results.json"
    assert run("test", bench.folder, "--save", saved).exit_code == 0
    before = saved.read_text()
    assert run("test", bench.folder, "--save", saved).exit_code == 2
    result = run("test", bench.case, bench.trace(*BAD), saved, "--baseline", saved)
    assert (result.exit_code, result.stderr, saved.read_text()) == (1, "", before)
    assert "regressed  refund  1/1 → 0/1 (too few runs to tell)" in result.stdout


def test_a_version_1_baseline_opens_and_a_newer_one_is_refused(bench):
    old = DATA / "version1.baseline.json"
    assert "regressed  refund  5/5 → 0/2" in run("test", SAMPLES, *SAMPLES.glob("*order_id*"), "--baseline", old).stdout
    newer = bench.folder / "newer.json"
    newer.write_text(old.read_text().replace('"version": 1', '"version": 2'))
    assert "newer.json: it is a version 2 baseline" in run("test", SAMPLES, "--baseline", newer).stderr


def test_junit_has_a_test_for_each_run_and_never_replaces_another_file(bench):
    bench.write('id: "a <b> \\e"\nexpect: {answer: {says: "]]>"}}')
    good, bad = bench.trace(ASK, agent("]]>")), bench.trace(ASK, agent("No"))
    report = bench.folder / "out" / "junit.xml"
    for _ in range(2):
        assert run("test", bench.case, good, bad, "--junit", report).exit_code == 1
    suite = ElementTree.parse(report).find("testsuite")
    assert (suite.get("name"), suite.get("tests"), suite.get("failures")) == ("a <b> ␛", "2", "1")
    assert suite.find("testcase/failure").text == "answer: the answer lacks ]]>"
    assert run("test", bench.case, "--junit", good, bad).exit_code == 2
    assert "messages" in good.read_text()


def test_the_function_for_pytest():
    case = SAMPLES / "refund.case.yaml"
    assert_passes(case, SAMPLES / "harmless.session.json")
    with pytest.raises(AssertionError, match="order: `issue_refund` ran before `check_eligibility`"):
        assert_passes(str(case), SAMPLES)
    with pytest.raises(InputError, match="no run"):
        judge(case)


def test_a_case_exports_as_an_eval_set_that_serves_as_a_case(tmp_path):
    exported = tmp_path / "refund.evalset.json"
    assert run("case", SAMPLES / "refund.case.yaml", "-o", exported).exit_code == 0
    [turn] = json.loads(exported.read_text())["eval_cases"][0]["conversation"]
    assert turn["intermediate_data"]["tool_uses"][3] == {
        "name": "issue_refund",
        "args": {"order_id": "ORD-1042", "amount": 49.9},
    }
    for cases in (exported, tmp_path):
        passed = [Path(verdict["source"]).name for verdict in records("test", cases, SAMPLES) if verdict["passed"]]
        assert passed == ["golden.session.json", "harmless.session.json"]
    assert "neither a case nor an ADK eval set" in run("test", SAMPLES / "golden.session.json").stderr
