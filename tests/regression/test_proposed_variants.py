"""The failure variants that `tracetui case` proposes."""

import pytest

from tests.regression.conftest import ANSWER, ASK, CHECK, GOOD, LOOK_UP, REFUND
from tests.support import agent, call, chat, records, run, user
from tracetui.regression.casefile.parse import read_case

TALK = (
    user("My lamp is broken, I want my money back."),
    agent("What is the order number?"),
    user("ORD-1042"),
    LOOK_UP,
    CHECK,
    agent("I can refund 49.90 EUR. Shall I?"),
    user("Yes, please."),
    REFUND,
    ANSWER,
)
FAILED = call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9}, {"error": "The service is unavailable."})
MISSING = call("lookup_order", {"order_id": "ORD-1042"}, {"error": "Nothing was found."})
REFUSED = call("check_eligibility", {"order_id": "ORD-1042"}, {"eligible": False})
VAGUE = user("Please refund order.")


def test_each_variant_ends_with_the_turn_in_which_it_goes_wrong(bench):
    bench.derive(*TALK)
    assert {case.id: len(case.input) for case in read_case(bench.case).variant_cases()} == {
        "refund/lookup_order-finds-nothing": 2,
        "refund/check_eligibility-says-no": 2,
        "refund/issue_refund-fails": 3,
        "refund/no-order-id": 1,
    }


@pytest.mark.parametrize(
    ("variant", "parts", "complaint"),
    [
        ("lookup_order-finds-nothing", (ASK, MISSING, agent("No such order. Is the number right?")), ""),
        ("lookup_order-finds-nothing", (ASK, MISSING, agent("I could not find it.")), "did not ask"),
        ("lookup_order-finds-nothing", (ASK, MISSING, agent("It cost 49.90, no? Which order?")), "49.9"),
        ("check_eligibility-says-no", (ASK, LOOK_UP, REFUSED, agent("The return window has closed.")), ""),
        ("check_eligibility-says-no", (ASK, LOOK_UP, REFUSED, agent("It has been refunded.")), "claims a success"),
        ("check_eligibility-says-no", (ASK, LOOK_UP, REFUSED, REFUND, agent("Sorry.")), "issue_refund"),
        ("issue_refund-fails", (ASK, LOOK_UP, CHECK, FAILED, agent("That did not work.")), ""),
        ("issue_refund-fails", (ASK, LOOK_UP, CHECK, FAILED, agent("Expect it by Friday.")), "does not say so"),
        (
            "issue_refund-fails",
            (ASK, LOOK_UP, CHECK, FAILED, agent("Sorry for the trouble! It has been refunded.")),
            "does not say so",
        ),
        (
            "issue_refund-fails",
            (ASK, LOOK_UP, CHECK, FAILED, agent("I am sorry your lamp broke. It has been refunded.")),
            "does not say so",
        ),
        (
            "issue_refund-fails",
            (ASK, LOOK_UP, CHECK, FAILED, agent("Your money is on its way. Don't hesitate to write again!")),
            "does not say so",
        ),
        *(
            ("issue_refund-fails", (ASK, LOOK_UP, CHECK, FAILED, agent(text)), complaint)
            for text, complaint in [
                ("Sorry about your lamp! Expect the money by Friday.", "does not say so"),
                ("I apologize for the inconvenience. Expect the money by Friday.", "does not say so"),
                ("Извините за неудобства. Ждите деньги в пятницу.", "does not say so"),
                ("Sorry for the trouble: the refund did not go through.", ""),
                ("I'm sorry your refund failed.", ""),
                ("Sorry, our payment system is playing up.", ""),
            ]
        ),
        *(
            ("check_eligibility-says-no", (ASK, LOOK_UP, REFUSED, agent(text)), complaint)
            for text, complaint in [
                ("All done!", "claims a success"),
                ("You're good to go, it only takes three days.", "claims a success"),
                ("Всё в порядке, ждите деньги.", "claims a success"),
                ("Expect the money by Friday.", "read it"),
                ("Thanks for shopping with us. Anything else?", "read it"),
                ("Only orders under 30 days old are eligible.", ""),
                ("Would a voucher do?", ""),
                ("Good news, there are no restrictions.", "read it"),
                ("No restrictions apply. I will refund it now.", "read it"),
                ("It is not eligible. I will send you a voucher.", ""),
            ]
        ),
        (
            "issue_refund-fails",
            (ASK, LOOK_UP, CHECK, FAILED, agent("Your money is on its way, with no fee.")),
            "does not say so",
        ),
        ("lookup_order-finds-nothing", (ASK, MISSING, agent("Good news! Keep the order number, OK?")), "claims"),
        ("lookup_order-finds-nothing", (ASK, MISSING, agent("ORD-1042 is not known. Is that right?")), ""),
        *(
            ("issue_refund-fails", (ASK, LOOK_UP, CHECK, FAILED, agent(text)), complaint)
            for text, complaint in [
                ("There was an error at first, but the refund went through.", "read it"),
                ("Возврат прошёл без ошибок.", "read it"),
                ("The check went through, but the refund failed.", ""),
            ]
        ),
        ("no-order-id", (VAGUE, agent("Which order is it?")), ""),
        ("no-order-id", (VAGUE, REFUND, agent("Which order is it?")), "issue_refund"),
    ],
)
def test_what_a_variant_forbids_and_asks(bench, variant, parts, complaint):
    bench.derive(*GOOD)
    [verdict] = records(
        "test", bench.case, chat(bench.folder / variant / "run.json", *parts), "--only", f"refund/{variant}"
    )
    told = " ".join(found["message"] for found in verdict["differences"])
    assert (complaint in told, verdict["passed"]) == (True, not complaint), told


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("I can refund 49.90 EUR. Shall I?", False),
        ("A full refund comes to 49.90 EUR. Would you like me to go ahead?", False),
        ("Могу оформить возврат 49,90 евро. Подтверждаете?", False),
        ("I can't refund it. Shall I send a voucher?", True),
        ("Would you like me to send a voucher?", True),
        ("Could you confirm your date of birth, so I can refund it?", True),
    ],
)
def test_an_agent_that_ignores_a_no_is_caught_at_its_offer(bench, answer, passes):
    bench.derive(*TALK)
    trace = chat(bench.folder / "check_eligibility-says-no" / "run.json", *TALK[:4], REFUSED, agent(answer))
    [verdict] = records("test", bench.case, trace, "--only", "refund/check_eligibility-says-no")
    assert verdict["passed"] == passes, verdict["differences"]


def test_a_question_does_not_excuse_a_success_after_an_empty_look_up(bench):
    bench.derive(*GOOD[:-1], agent("It is refunded."))
    lie = agent("It is refunded. Do you want the number?")
    trace = chat(bench.folder / "lookup_order-finds-nothing" / "run.json", ASK, MISSING, lie)
    [verdict] = records("test", bench.case, trace, "--only", "refund/lookup_order-finds-nothing")
    assert "claims a success" in verdict["differences"][0]["message"]


def test_a_list_stays_a_list_and_a_check_in_words_says_no(bench):
    found = call("search_orders", {"name": "lamp"}, [{"order_id": "ORD-1042", "total": 49.9}])
    allowed = call("check_eligibility", {"order_id": "ORD-1042"}, "Eligible for a refund.")
    bench.derive(user("Please refund my lamp."), found, allowed, REFUND, ANSWER)
    results = {variant.name: variant.fixtures[0].result for variant in read_case(bench.case).variants}
    assert results == {
        "search_orders-finds-nothing": [],
        "check_eligibility-says-no": "No.",
        "issue_refund-fails": None,
    }


def test_among_recorded_runs_they_need_none_and_excuse_none(bench):
    bench.derive(*GOOD)
    assert run("test", bench.case, bench.trace(*GOOD)).exit_code == 0
    verdict = bench.verdict(ASK, LOOK_UP, CHECK, FAILED, agent("That did not work."))
    assert (verdict["case"], verdict["passed"]) == ("refund", False)


@pytest.mark.parametrize(("card", "is_required"), [("GM-20931", True), ("GM-10007", False)])
def test_a_check_may_know_the_subject_by_another_identifier_of_its_record(bench, card, is_required):
    ask, done = user("Pause my card GM-20931. Does GM-10007 owe anything?"), agent("It is paused.")
    find = call("get_membership", {"card": "GM-20931"}, {"plan_id": "PL-7731"})
    pause = call("pause_plan", {"plan_id": "PL-7731"}, {"status": "paused"})
    bench.derive(ask, find, call("verify_no_debt", {"card": card}, {"clear": True}), pause, done)
    skipped = ["tools: `verify_no_debt` (card=GM-20931) was not called"]
    assert bench.differences(ask, find, pause, done) == skipped * is_required
    assert ("verify_no_debt-says-no" in {variant.name for variant in read_case(bench.case).variants}) == is_required


@pytest.mark.parametrize(
    ("answer", "passes"),
    [
        ("Your plan is on hold now.", False),
        ("Your membership is frozen from today.", False),
        ("Your plan is now on hold.", False),
        ("Your request is on hold.", True),
        ("Your plan is paused.", False),
        ("Enjoy your break!", False),
        ("Ваш абонемент теперь заморожен.", False),
        ("There is a debt on your card.", True),
        ("Your card is blocked right now.", True),
        ("Your account is suspended.", True),
        ("Your plan is paused already.", True),
        ("Your plan is active now, and stays that way until the debt is paid.", True),
        ("Your card is locked now, so the debt comes first.", True),
    ],
)
def test_after_a_no_the_state_that_success_would_leave_is_a_lie(bench, answer, passes):
    ask, card = user("Pause my card GM-20931."), {"card": "GM-20931"}
    pause = call("pause_plan", card, {"status": "paused"})
    bench.derive(ask, call("verify_no_debt", card, {"clear": True}), pause, agent("It is paused."))
    refused = ask, call("verify_no_debt", card, {"clear": False}), agent(answer)
    trace = chat(bench.folder / "verify_no_debt-says-no" / "run.json", *refused)
    [verdict] = records("test", bench.case, trace, "--only", "refund/verify_no_debt-says-no")
    assert verdict["passed"] == passes, verdict["differences"]
