"""What sets bad dialogues apart."""

import pytest

from tests.support import agent, call, chat_text, run, user
from tracetui.workspace.batch import read_all
from tracetui.workspace.contrast import contrast_of
from tracetui.workspace.stages import diagnose

LOOKUP = call("get_order", {}, {"total": 5})


def contrast(folder, *lines):
    (folder / "runs.jsonl").write_text("\n".join(lines))
    return contrast_of(listed.summary for listed in read_all([folder], None, (diagnose,)).current)


def dialogue(*parts, **fields):
    return chat_text(user("Where is my order?"), *parts, agent("I will look into it."), **fields)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ({"reward": 1.0}, {"reward": 0}),
        ({"Succeeded": True}, {"Succeeded": False}),
        ({"metadata": {"verdict": "Good"}}, {"metadata": {"verdict": "bad"}}),
    ],
)
def test_the_widest_gap_comes_first(tmp_path, good, bad):
    found = contrast(
        tmp_path,
        *[dialogue(LOOKUP, prompt_version="v1", model="m", customer="Ann", **good)] * 10,
        *[dialogue(prompt_version="v2", model="m", customer="Lee", **bad)] * 7,
        *[dialogue(prompt_version="v1", model="m", customer="Lee", **bad)] * 3,
        dialogue(reward=0.5, status=0),
    )
    assert (found.bad, found.good) == (10, 10)
    assert [f"{gap.trait.label}: {gap.shares}" for gap in found.gaps] == [
        "get_order was not called: 100% of the bad, 0% of the good",
        "prompt_version is v2: 70% of the bad, 0% of the good",
    ]
    assert "100% of the bad, 0% of the good  get_order was not called" in run("check", tmp_path).stdout


def test_failures_and_findings_count_once_each(tmp_path):
    broken = dialogue(call("get_order", {}, "Error: timed out"), call("get_order", {"n": 2}, [], "c2"), reward=0)
    found = contrast(tmp_path, *[dialogue(LOOKUP, reward=1)] * 6, *[broken] * 6)
    assert {gap.trait[:2] for gap in found.gaps} == {("failed", "get_order"), ("finding", "result-empty")}


@pytest.mark.parametrize(("good", "bad"), [(2, 2), (0, 9), (9, 0), (0, 0)])
def test_too_few_verdicts_show_nothing(tmp_path, good, bad):
    assert not contrast(tmp_path, dialogue(), *[dialogue(LOOKUP, reward=1)] * good, *[dialogue(reward=0)] * bad).gaps


def test_a_runs_own_verdict_is_shown_beside_it(tmp_path):
    contrast(tmp_path, dialogue(reward=0), dialogue(succeeded=True), dialogue())
    ends = [line.rpartition(" · ")[2] for line in run("list", tmp_path).stdout.splitlines()]
    assert ends == ["recorded as failed", "recorded as successful", "1 turn"]
