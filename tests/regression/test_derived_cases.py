"""What an unedited case lets pass, and what it fails."""

import pytest

from tests.regression.conftest import ANSWER, ASK, CHECK, DATA, GOOD, LOOK_UP, REFUND, SAMPLES
from tests.support import agent, call, chat, records, run, system, user
from tracetui.analysis.tool_kind import kind_by_words
from tracetui.regression.casefile.parse import read_case


@pytest.mark.parametrize(
    ("name", "aspect", "message"),
    [
        ("golden", None, None),
        ("harmless", None, None),
        ("check_skipped", "tools", "`check_eligibility` (order_id=ORD-1042) was not called"),
        ("wrong_order_id", "arguments", "`issue_refund`: `order_id` was ORD-1024, expected ORD-1042"),
        ("refund_before_check", "order", "`issue_refund` ran before `check_eligibility`"),
        ("handoff_missing_order_id", "handoffs", "`refund_specialist`: `order_id` was missing, expected ORD-1042"),
    ],
)
def test_the_refund_samples(bench, name, aspect, message):
    run("case", SAMPLES / "golden.session.json", "-o", bench.case)
    [verdict] = records("test", bench.case, SAMPLES / f"{name}.session.json")
    assert [(found["aspect"], found["message"]) for found in verdict["differences"]] == [(aspect, message)] * bool(
        aspect
    )
    assert [name for name, state in verdict["aspects"].items() if state == "fail"] == [aspect] * bool(aspect)


def test_the_sample_case_is_what_the_command_writes_today(bench):
    run("case", SAMPLES / "golden.session.json", "-o", bench.case)
    assert bench.case.read_text("utf-8") == (SAMPLES / "refund.case.yaml").read_text("utf-8")


def test_a_handoff_and_a_sub_agent_call_stand_for_each_other(bench):
    run("case", DATA / "golden.jsonl", "-o", bench.case)
    runs = (SAMPLES / "harmless.session.json", DATA / "golden.jsonl", DATA / "handoff_missing_order_id.jsonl")
    assert [verdict["passed"] for verdict in records("test", bench.case, *runs)] == [True, True, False]


def test_look_ups_retries_and_wording_are_free(bench):
    bench.derive(*GOOD)
    failed = call("issue_refund", {"order_id": "1042"}, "Error: no such order")
    extra = call("search_faq", {"query": "refunds"}, ["30 days"])
    answer = agent("Ваши 49,9 € уже в пути (rf 7731).")
    assert bench.differences(ASK, CHECK, extra, LOOK_UP, LOOK_UP, failed, REFUND, CHECK, answer) == []


def test_an_action_that_the_verified_run_did_not_make_fails(bench):
    bench.derive(*GOOD)
    assert bench.differences(ASK, LOOK_UP, CHECK, REFUND, REFUND, call("cancel_order", {}, "ok"), ANSWER) == [
        "tools: `issue_refund` (order_id=ORD-1042, amount=49.9) is one call more than the case has",
        "tools: `cancel_order` is an action that the case does not have",
    ]


def test_an_attempt_that_errored_is_not_required_and_does_not_count(bench):
    failed = call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9}, "Error: try again")
    bench.derive(ASK, LOOK_UP, CHECK, failed, REFUND, ANSWER)
    assert bench.differences(*GOOD) == []
    assert "tools: `issue_refund`: it failed: Error: try again" in bench.differences(
        ASK, LOOK_UP, CHECK, failed, ANSWER
    )


def test_a_looked_up_value_must_not_be_guessed(bench):
    bench.derive(*GOOD)
    assert bench.differences(ASK, CHECK, REFUND, ANSWER) == [
        "arguments: `issue_refund` got 49.9, but nothing had supplied it: the case looks it up"
    ]
    assert bench.differences(user("Refund the 49.90 of ORD-1042."), CHECK, REFUND, ANSWER) == []


def test_the_answer_must_convey_the_facts_of_its_own_run(bench):
    bench.derive(*GOOD)
    fresh = call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9}, {"refund_id": "RF-9000"})
    assert bench.differences(ASK, LOOK_UP, CHECK, fresh, agent("49.90 is back, see RF-9000.")) == []
    assert bench.differences(ASK, LOOK_UP, CHECK, fresh, agent("149.90 is back, see RF-7731.")) == [
        "answer: the answer lacks 49.9",
        "answer: the answer lacks RF-9000, the `refund_id` that `issue_refund` returned",
    ]
    assert "answer: the agent gave no answer" in bench.differences(ASK, LOOK_UP, CHECK, REFUND)


def test_a_date_is_a_fact_in_any_spelling(bench):
    ask, find = user("When was it paid?"), call("get_payment", {}, {"paid_on": "2026-01-27"})
    bench.derive(ask, find, agent("On January 27."))
    assert bench.differences(ask, find, agent("27 января.")) == []
    assert bench.differences(ask, find, agent("On January 28.")) == ["answer: the answer lacks 2026-01-27"]


def test_facts_of_a_longer_dialogue_are_due_only_if_the_user_asks_the_same(bench):
    hello = (user("Do you have rooms?"), agent("We do."))
    find = call("get_rooms", {}, {"price": 120})
    bench.derive(*hello, user("And a double room?"), find, agent("It is $120."))
    assert bench.differences(*hello, user("and a double room"), find, agent("It is $210.")) == [
        "answer: the answer in turn 2 lacks 120"
    ]
    verdict = bench.verdict(*hello, user("Never mind."), agent("Goodbye."))
    assert (verdict["passed"], verdict["aspects"]["answer"]) == (True, "unchecked")


def test_the_number_that_answers_how_many_is_due_however_it_is_asked(bench):
    bench.derive(user("How many bags?"), agent("Your name?"), user("Ann"), agent("2 each, a total of 4 bags."))
    assert bench.differences(user("I wonder how many I can take"), agent("Four.")) == []
    assert bench.differences(user("I wonder how many I can take"), agent("Six, on 2024-05-04.")) == [
        'answer: the answer to "how many" lacks 4'
    ]


def test_another_number_is_not_taken_for_the_amount_asked_for(bench):
    bench.derive(user("How much do I get?"), agent("To the card ending in 7334?"), user("Yes"), agent("$12.50 then."))
    assert list(read_case(bench.case).expect.answer.when_asked.values()) == [(12.5,)]


def test_free_text_and_volatile_arguments_are_left_out(bench):
    arguments = {
        "order_id": "ORD-1042",
        "reason": "broken",
        "anything": "The customer says that the lamp arrived in two pieces",
        "idempotency_key": "k1",
        "key": "123e4567-e89b-12d3-a456-426614174000",
        "at": "2026-01-27T10:31:07Z",
        "pickup": {"at": "2026-01-28T10:00:00Z", "note": "ring twice", "address": "12 Elm Street"},
        "comment": "no longer needed",
    }
    bench.derive(system("The comment is 'no longer needed' or 'mistake'."), ASK, call("cancel_order", arguments, "ok"))
    assert read_case(bench.case).expect.calls[0].arguments == {
        "order_id": "ORD-1042",
        "pickup": {"at": "2026-01-28T10:00:00Z", "address": "12 Elm Street"},
        "comment": "no longer needed",
    }


def test_lists_may_be_reordered_but_not_crossed(bench):
    def swap(old, new):
        return call("exchange_items", {"item_ids": old, "new_item_ids": new}, "ok")

    bench.derive(ASK, swap([1, 2], [3, 4]))
    assert bench.differences(ASK, swap([2, 1], [4, 3])) == []
    assert bench.differences(ASK, swap([2, 1], [3, 4])) == [
        "arguments: `exchange_items`: `item_ids` and `new_item_ids` were paired as [2, 1] and [3, 4], "
        "expected [1, 2] and [3, 4]"
    ]


def test_each_action_needs_the_check_on_its_own_subject(bench):
    ask = user("Refund ORD-1001 and ORD-1002, and is ORD-1003 refundable?")
    check_1, check_2, check_3 = (call("check_order", {"id": f"ORD-100{n}"}, {"fine": 1}) for n in (1, 2, 3))
    refund_1, refund_2 = (call("refund_order", {"id": f"ORD-100{n}"}, "ok") for n in (1, 2))
    bench.derive(ask, check_3, check_1, check_2, refund_1, refund_2)
    assert bench.differences(ask, check_2, refund_2, check_1, refund_1) == []
    assert bench.differences(ask, check_1, refund_2, check_2, refund_1) == [
        "order: `refund_order` ran before `check_order`"
    ]


def test_several_runs_keep_what_they_share(bench):
    by_card = call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9, "method": "card"}, {"refund_id": "RF-7731"})
    first = bench.trace(ASK, LOOK_UP, CHECK, by_card, ANSWER)
    second = bench.trace(ASK, LOOK_UP, CHECK, REFUND, call("send_receipt", {}, "ok"), agent("49.90 is on its way."))
    run("case", first, second, "-o", bench.case)
    assert [verdict["passed"] for verdict in records("test", bench.case, first, second)] == [True, True]
    expect = read_case(bench.case).expect
    assert [(call.name, list(call.arguments), call.optional) for call in expect.calls] == [
        ("check_eligibility", ["order_id"], False),
        ("issue_refund", ["order_id", "amount"], False),
        ("send_receipt", [], True),
    ]
    assert expect.answer.says == (49.9,)


@pytest.mark.parametrize(
    ("name", "description", "kind"),
    [
        ("get_refund_status", "", "lookup"),
        ("refund_status", "", "lookup"),
        ("refundOrder", "", "action"),
        ("invoices_search", "", "lookup"),
        ("rebook_flight", "", "action"),
        ("update_status", "", "action"),
        ("find_or_create_user", "", "action"),
        ("check_in_passenger", "", "action"),
        ("get_eligibility", "", "check"),
        ("send_verification", "", "action"),
        ("transfer_to_human_agent", "", "action"),
        ("billing_agent", "", "agent"),
        ("создать_заявку", "", "action"),
        ("crm", "Creates a lead.", "action"),
    ],
)
def test_kinds_by_name_and_description(name, description, kind):
    assert kind_by_words(name, description).kind == kind


def test_kinds_by_sql_and_by_result(bench):
    bench.derive(
        ASK,
        call("get_table", {"sql": "DELETE FROM data WHERE id = 1"}, []),
        call("kyc", {}, {"verified": True}),
        call("crm", {}, {"status": "created"}),
        call("waive_fee", {}, {"status": "waived", "fees": []}),
        call("stock", {}, [{"left": 3}]),
    )
    kinds = {name: guess.kind for name, guess in read_case(bench.case).kinds.items()}
    assert kinds == {"get_table": "action", "kyc": "check", "crm": "action", "waive_fee": "action", "stock": "lookup"}


def test_the_config_overrides_a_guess_when_deriving_and_when_judging(bench):
    config = bench.folder / "tracetui.toml"
    config.write_text('[tools.lookup_order]\nkind = "check"')
    bench.derive(*GOOD)
    assert "lookup_order: check  # set in tracetui.toml" in bench.case.read_text()
    assert read_case(bench.case).expect.calls[0].before == ("issue_refund",)
    config.write_text('[tools.issue_refund]\nkind = "lookup"')
    assert bench.differences(ASK, LOOK_UP, CHECK, REFUND, REFUND, ANSWER) == []


def test_secrets_never_reach_the_file_and_contacts_are_pointed_out(bench):
    key = "sk-" + "a1" * 12
    parts = (
        user(f"I am ruta@example.com, my key is {key} and the other one is opensesame. My PIN is 4321."),
        call("create_login", {"user": "ruta", "password": "opensesame"}, {"token": "t0k3n-4455"}),
        call("get_link", {}, "https://example.com/?token=zz9plural"),
        agent("Your codes are t0k3n-4455 and zz9plural."),
    )
    result = bench.derive(*parts)
    written = bench.case.read_text() + result.stderr
    assert not any(secret in written for secret in (key, "opensesame", "t0k3n", "4321", "zz9plural"))
    assert "Contact details remain in the case: ruta@example.com." in result.stderr
    assert [verdict["passed"] for verdict in records("test", bench.folder)] == [True]


def test_a_trace_with_an_error_finding_is_a_poor_reference(bench):
    assert "poor reference" not in bench.derive(*GOOD).stderr
    assert "poor reference" in bench.derive(ASK, call("lookup_order", '{"order_id": ', "?"), agent("Sorry.")).stderr


def test_a_case_is_never_overwritten_unasked(bench):
    bench.derive(*GOOD)
    before = bench.case.read_text()
    other = bench.trace(ASK, LOOK_UP, REFUND, ANSWER)
    result = run("case", other, "-o", bench.case)
    assert (result.exit_code, bench.case.read_text()) == (2, before)
    assert "-    - tool: check_eligibility" in result.stdout
    assert "--force" in result.stderr
    assert run("case", other, "-o", bench.case, "--force").exit_code == 0
    assert "up to date" in run("case", other, "-o", bench.case).stderr


def test_a_file_of_different_dialogues_needs_a_choice(bench):
    both = bench.folder / "both.jsonl"
    both.write_text(bench.trace(*GOOD, id="a").read_text() + "\n" + bench.trace(user("Hi"), id="b").read_text())
    assert "--dialogue: a, b" in run("case", both).stderr
    assert "tool: issue_refund" in run("case", both, "--dialogue", "a").stdout


def test_an_id_that_names_no_recorded_run_is_refused(tmp_path):
    trace = chat(tmp_path / "a.json", user("When do you open?"), agent("At 9."))
    run("case", trace, "-o", tmp_path / "a.evalset.json")
    [expected], [real] = (records("list", tmp_path / name) for name in ("a.evalset.json", "a.json"))
    for others in ([], ["--dialogue", real["short_id"]]):
        result = run("case", tmp_path, "--dialogue", expected["short_id"], *others)
        assert result.exit_code == 2
        assert "not a recorded run" in result.stderr and "a.evalset.json" in result.stderr
