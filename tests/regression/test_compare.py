"""`tracetui compare`."""

import pytest

from tests.regression.conftest import ANSWER, ASK, CHECK, GOOD, LOOK_UP, REFUND
from tests.support import agent, call, chat, records, run, system

HASTY = (ASK, LOOK_UP, REFUND, ANSWER)
LYING = (
    ASK,
    LOOK_UP,
    CHECK,
    call("issue_refund", {"order_id": "ORD-1042"}, {"error": "timed out"}),
    agent("It has been refunded."),
)


def side(folder, good, bad=0, fault=HASTY, prompt="Refund. Check first.", **fields):
    for number in range(good + bad):
        chat(
            folder / f"{fields.get('prompt_version')}-{number}.json",
            system(prompt),
            *(GOOD if number < good else fault),
            **fields,
        )
    return folder


def rows(*arguments):
    return {(row["section"], row.get("name")): row for row in records("compare", *arguments)}


def test_a_small_drop_may_be_chance_and_it_says_how_many_runs_would_tell(bench):
    bench.derive(*GOOD)
    sides = side(bench.folder / "a", 30), side(bench.folder / "b", 27, 3, prompt="Refund. Be quick.")
    result = run("compare", *sides, "--cases", bench.case)
    assert result.exit_code == 0
    assert "30/30 (100%, 89–100%) → 27/30 (90%, 74–97%)" in result.stdout
    assert (
        "0/30 → 3/30  `check_eligibility` (order_id=ORD-1042) was not called (may be chance; about 46" in result.stdout
    )
    assert "-Check first.\n  +Be quick." in result.stdout
    assert rows(*sides, "--cases", bench.case)["passed", ""]["p_value"] == pytest.approx(0.1186, abs=1e-4)


def test_only_the_second_being_worse_beyond_chance_is_status_1(bench):
    bench.derive(*GOOD)
    before, after = side(bench.folder / "a", 10), side(bench.folder / "b", 2, 8)
    assert [run("compare", *pair, "--cases", bench.case).exit_code for pair in ((before, after), (after, before))] == [
        1,
        0,
    ]
    found = rows(before, after, "--cases", bench.case)
    assert [found["tools", tool]["outcome"] for tool in ("check_eligibility", "issue_refund")] == ["lower", "same"]


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ({"easy": (18, 0), "hard": (0, 2)}, {"easy": (2, 0), "hard": (0, 18)}, "same"),
        ({"easy": (4, 0), "hard": (8, 8)}, {"easy": (30, 4), "hard": (0, 8)}, "worse"),
    ],
)
def test_another_mix_of_cases_neither_makes_nor_hides_a_drop(bench, before, after, outcome):
    for case in before:
        run("case", bench.trace(*GOOD), "-o", bench.folder / "cases" / f"{case}.case.yaml")
        side(bench.folder / "a" / case, *before[case])
        side(bench.folder / "b" / case, *after[case])
    found = rows(bench.folder / "a", bench.folder / "b", "--cases", bench.folder / "cases")
    assert (found["passed", ""]["outcome"], found["summary", None]["worse"]) == (outcome, outcome == "worse")
    assert "another mix" in found["summary", None]["notes"][-1]


def test_one_folder_is_split_by_a_field_and_judged_by_the_rules(tmp_path):
    side(tmp_path, 0, 6, LYING, metadata={"prompt_version": "v10"}, prompt_version="v10")
    side(tmp_path, 6, metadata={"prompt_version": "v9"}, prompt_version="v9")
    found = rows(tmp_path, "--by", "prompt_version")
    assert (found["summary", None]["before"], found["summary", None]["worse"]) == ("prompt_version=v9", True)
    assert {row["outcome"] for (section, _), row in found.items() if section == "findings"} == {"worse"}
    assert run("compare", tmp_path, "--by", "prompt_version", "--values", "v10", "v9").exit_code == 0
    assert "no dialogue has the field `colour`" in run("compare", tmp_path, "--by", "colour").stderr


def test_tokens_and_cost_are_compared(tmp_path):
    for name, tokens in (("a", 1000), ("b", 3000)):
        for number in range(8):
            usage = {"prompt_tokens": tokens + number, "completion_tokens": 50}
            chat(tmp_path / name / f"{number}.json", ASK, [{**agent("Hello.")[0], "model": "gpt-4o", "usage": usage}])
    found = rows(tmp_path / "a", tmp_path / "b")
    assert [found["measures", name]["outcome"] for name in ("input-tokens", "output-tokens", "cost")] == [
        "higher",
        "same",
        "higher",
    ]
    assert not found["summary", None]["worse"]


def test_a_side_with_nothing_to_judge_or_an_unreadable_run_is_status_2(tmp_path):
    before, after = side(tmp_path / "a", 2), tmp_path / "b"
    after.mkdir()
    assert run("compare", before, after).exit_code == 2
    (side(after, 2) / "torn.json").write_text('{"messages": [{"role": ')
    assert run("compare", before, after).exit_code == 2


def test_the_runs_that_are_asked_for_are_enough_to_tell(bench):
    bench.derive(*GOOD)
    a, b = bench.folder / "a", bench.folder / "b"
    assert "about 2 more runs a side" in run("compare", side(a, 1), side(b, 0, 1), "--cases", bench.case).stdout
    assert run("compare", side(a, 3), side(b, 0, 3), "--cases", bench.case).exit_code == 1
