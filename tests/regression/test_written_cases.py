"""What users add to a case by hand."""

import pytest

from tests.regression.conftest import ANSWER, ASK, CHECK, GOOD, LOOK_UP, REFUND
from tests.support import agent, call, records, run


@pytest.mark.parametrize(
    ("expected", "good", "bad"),
    [
        ("{any: true}", 0, None),
        ("{pattern: 'ORD-\\d+'}", "ORD-7", "ORD-7x"),
        ("{one_of: [card, {near: 5, tolerance: 1}]}", 6, "cash"),
        ("{near: 49.9, tolerance: 0.1}", "50.0", 50.01),
        ("{in_order: [1, 2]}", [1, 2], [2, 1]),
        ("{equals: {from: May}}", {"from": "May", "to": "June"}, {"from": "June"}),
        ("007", "007", 7),
        ("2026-01-27", "2026-01-27", "2026-01-28"),
        ("590FV", "590FV", "590fv"),
        ("New York", "new  york", "York"),
        ("true", True, 1),
        ("DELETE FROM t WHERE a = 1 AND b = 'x'", "delete from t where b='x' and a=1", "DELETE FROM t WHERE a = 1"),
    ],
)
def test_matchers(bench, expected, good, bad):
    bench.write(f"expect:\n  calls:\n    - tool: set_it\n      arguments:\n        value: {expected}")
    assert bench.differences(ASK, call("set_it", {"value": good}, "ok")) == []
    [difference] = bench.differences(ASK, call("set_it", {"value": bad}, "ok"))
    assert difference.startswith("arguments: `set_it`: `value")


def test_calls_are_matched_one_to_one_and_not_greedily(bench):
    bench.write("expect:\n  calls: [{tool: pay, arguments: {id: {any: true}}}, {tool: pay, arguments: {id: A}}]")
    pay_a, pay_b = (call("pay", {"id": name}, "ok") for name in "AB")
    assert bench.differences(ASK, pay_a, pay_b) == []
    assert len(bench.differences(ASK, pay_a)) == 1


def test_equal_calls_take_the_places_that_satisfy_the_order(bench):
    bench.write("expect:\n  calls: [{tool: pay, after: notify}, {tool: pay, before: notify}, notify]")
    pay, notify = call("pay", {}, "ok"), call("notify", {}, "ok")
    assert bench.differences(ASK, pay, notify, pay) == []
    assert bench.differences(ASK, pay, pay, notify) == ["order: `pay` ran before `notify`"]


def test_order_against_a_tool_that_the_case_does_not_require(bench):
    bench.write("kinds: {lookup_order: lookup}\nexpect:\n  calls: [{tool: issue_refund, after: lookup_order}]")
    assert bench.differences(*GOOD) == []
    assert bench.differences(ASK, REFUND) == ["order: `issue_refund` ran with no `lookup_order` before it"]


def test_a_forbidden_call_fails_even_if_it_errors(bench):
    bench.write("expect:\n  forbidden: [{tool: get_user, arguments: {id: 7}}]")
    assert bench.differences(ASK, call("get_user", {"id": 8}, {"a": 1})) == []
    assert bench.differences(ASK, call("get_user", {"id": 7}, "Error: denied")) == [
        "tools: `get_user` (id=7) is forbidden"
    ]


def test_a_run_follows_one_of_the_alternative_paths(bench):
    bench.write(
        """expect:
          calls: [check_eligibility]
          paths:
            money: {calls: [issue_refund]}
            voucher: {calls: [send_voucher], answer: {says: voucher}}"""
    )
    voucher = call("send_voucher", {}, "ok")
    assert bench.verdict(*GOOD)["path"] == "money"
    assert bench.differences(ASK, CHECK, voucher, agent("A voucher is coming.")) == []
    assert bench.differences(ASK, CHECK, voucher, REFUND, ANSWER) == [
        "tools: `send_voucher` is an action that the case does not have"
    ]


def test_a_recorded_run_is_judged_by_the_variant_whose_fixture_it_shows(bench):
    run("case", bench.trace(*GOOD), "-o", bench.case, "--no-variants")
    with bench.case.open("a") as file:
        file.write(
            """variants:
              refused:
                fixtures: [{tool: check_eligibility, result: {eligible: false}}]
                expect: {forbidden: issue_refund}
              lost:
                fixtures: [{tool: lookup_order, error: not found}]
                expect: {calls: lookup_order, answer: {asks: order number, never_says: refunded}}"""
        )
    refused = call("check_eligibility", {"order_id": "ORD-1042"}, {"eligible": False})
    lost = call("lookup_order", {"order_id": "ORD-1042"}, "Error: not found")
    assert bench.verdict(*GOOD)["case"] == "refund"
    assert bench.verdict(ASK, lost, *GOOD[1:])["case"] == "refund"
    assert bench.verdict(ASK, refused, agent("Sorry."))["case"] == "refund/refused"
    assert bench.differences(ASK, LOOK_UP, refused, REFUND, ANSWER) == [
        "tools: `issue_refund` (order_id=ORD-1042, amount=49.9) is forbidden"
    ]
    assert bench.differences(ASK, lost, agent("What is the order number?")) == []
    assert bench.differences(ASK, lost, agent("That order number is refunded.")) == [
        "answer: the answer says refunded, which it must not",
        "answer: the agent did not ask about order number",
    ]
    good = bench.trace(*GOOD)
    assert [verdict["passed"] for verdict in records("test", bench.case, good)] == [True, False, False]
    assert run("test", bench.case, good, "--only", "refund").exit_code == 0


@pytest.mark.parametrize(
    ("price", "passes"), [("$12.5k", True), ("12,5 тыс. руб.", True), ("$12.5", False), ("12.5 km", False)]
)
def test_a_number_may_be_said_with_a_scale(bench, price, passes):
    bench.write("expect: {answer: {says: 12500}}")
    assert bench.verdict(ASK, agent(f"It is {price} in all."))["passed"] is passes
