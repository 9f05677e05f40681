"""Comparing the runs of one task, and never comparing others."""

import json

import pytest

from tests.support import agent, call, chat, chat_text, records, run, system, user
from tracetui.workspace.batch import read_all
from tracetui.workspace.stages import diagnose
from tracetui.workspace.trials.comparison import Comparison

REQUEST = "The lamp from order ORD-1042 is broken."


def refund(amount=49.9, result="Refunded", **more):
    return call("issue_refund", {"order_id": "ORD-1042", "amount": amount, **more}, result)


def write(folder, *runs, **fields):
    for number, parts in enumerate(runs):
        chat(folder / f"{number}.json", user(REQUEST), parts, agent("That is all."), **fields)
    return folder


def trials(folder):
    return [finding for finding in records("check", folder) if finding["rule"].startswith("trial-")]


def flagged(folder):
    return [(f["dialogue"], f["rule"], f["severity"]) for f in trials(folder)]


def test_the_odd_argument_is_shown_beside_the_others_choice(tmp_path):
    [finding] = trials(write(tmp_path, refund(), refund(54.9), refund()))
    assert (finding["dialogue"], finding["step"], finding["rule"]) == ("1.json", "1.call0", "trial-differs")
    assert "amount=54.9, where 2 of the 2 other runs of this task gave it amount=49.9" in finding["message"]
    assert finding["evidence"] == ["See 0.json, step 1.call0."]
    assert run("check", tmp_path).exit_code == 1


def test_an_action_too_many_one_too_few_and_one_done_twice(tmp_path):
    cancel = call("cancel_order", {"order_id": "ORD-1042"}, "Cancelled")
    write(tmp_path, refund(), refund(), refund() + cancel, [], refund() + refund())
    extra, lacking, twice = trials(tmp_path)
    assert (extra["step"], extra["tool"]) == ("3.call0", "cancel_order")
    assert (lacking["step"], lacking["rule"]) == ("1", "trial-lacks")
    assert "never called issue_refund(order_id=ORD-1042, amount=49.9), which 4 of the 4" in lacking["message"]
    assert (twice["step"], "once more" in twice["message"]) == ("3.call0", True)


def test_what_good_runs_differ_in_is_no_difference(tmp_path):
    lookup = call("get_order", {"order_id": "ORD-1042"}, {"total": 49.9})
    write(
        tmp_path,
        refund(50, items=["a", "b"], comment="It came broken, says the customer"),
        lookup + refund("50", items=["b", "a"], comment="Broken lamp", coupon=None),
        refund(result="Error: timed out") + refund(50.0, items=["a", "b"], idempotency_key="k-93817"),
        refund(50, "Error: timed out", items=["a", "b"]),
        call("get_order", {"order_id": "ORD-1042"}),
    )
    chat(tmp_path / "4.json", user(REQUEST), call("get_order", {"order_id": "ORD-1042"}))
    assert trials(tmp_path) == []


def test_an_id_that_an_earlier_action_made_is_no_difference(tmp_path):
    def booked(number):
        made = call("create_ticket", {"order_id": "ORD-1042"}, {"ticket_id": f"T-{number}"})
        return made + call("assign_ticket", {"ticket_id": f"T-{number}"}, "Done")

    assert trials(write(tmp_path, booked(48213), booked(48214), booked(48215))) == []


def test_passing_the_user_to_a_person_is_a_note(tmp_path):
    write(tmp_path, [], [], call("transfer_to_human", {"summary": "A broken lamp"}, "Done"))
    assert flagged(tmp_path) == [("2.json", "trial-differs", "note")]


def test_a_fault_that_a_rule_has_named_is_reported_once(tmp_path):
    slip = call("issue_refund", {"order_id": "ORD-1024", "amount": 49.9}, "Refunded")
    [finding] = records("check", write(tmp_path, refund(), refund(), slip))
    assert finding["rule"] == "argument-ungrounded"
    assert "2 of the 2 other runs of this task gave it order_id=ORD-1042" in finding["evidence"][-2]


def test_show_puts_the_finding_under_its_step(tmp_path):
    write(tmp_path, refund(), refund(54.9), refund())
    printed = run("show", tmp_path, "--dialogue", "1.json", "--findings").stdout
    assert printed.index("→ Refunded") < printed.index("The other runs did not do this") < printed.index("That is all")
    assert [len(each["findings"]) for each in records("show", tmp_path, "--findings")] == [0, 1, 0]
    [step] = records("show", tmp_path, "--dialogue", "1.json", "--step", "0", "--findings")
    assert step["findings"] == []


def test_two_runs_are_too_few(tmp_path):
    assert trials(write(tmp_path, refund(), refund(54.9))) == []


@pytest.mark.parametrize("fields", [{"task_id": 7}, {"taskId": "lamp"}, {"metadata": {"eval_id": "lamp"}}])
def test_a_task_id_joins_runs_in_other_words(tmp_path, fields):
    for number, words in enumerate([REQUEST, "Refund ORD-1042, please.", "My lamp is broken."]):
        chat(
            tmp_path / f"{number}.json",
            user(words),
            orders(1042),
            refund(9 if number == 2 else 49.9),
            agent("Done."),
            **fields,
        )
    assert flagged(tmp_path) == [("2.json", "trial-differs", "warning")]


def test_a_case_joins_runs_in_other_words(tmp_path):
    for number, words in enumerate([REQUEST, "Refund ORD-1042, please.", "My lamp is broken."]):
        chat(
            tmp_path / "lamp" / f"{number}.json",
            user(words),
            orders(1042),
            refund(9 if number == 2 else 49.9),
            agent("Done."),
        )
    assert trials(tmp_path) == []
    assert run("case", tmp_path / "lamp" / "0.json", "-o", tmp_path / "lamp.case.yaml").exit_code == 0
    assert flagged(tmp_path) == [("2.json", "trial-differs", "warning")]


def cancelling(order):
    return call("cancel_order", {"order_id": f"ORD-{order}"}, "Cancelled")


def orders(order):
    return call("list_orders", {}, [{"order_id": f"ORD-{order}"}])


@pytest.mark.parametrize(
    "dialogue",
    [
        lambda n: chat_text(user("Cancel my order"), orders(n), cancelling(n)),
        lambda n: chat_text(system(f"The customer's order is ORD-{n}"), user("Cancel my order"), cancelling(n)),
        lambda n: chat_text(user("Cancel my order"), cancelling(n), user_id=f"u{n}"),
        lambda n: chat_text(user("Hi"), agent("Hello"), user(f"Cancel ORD-{n}"), cancelling(n)),
        lambda n: chat_text(user(f"Cancel ORD-{n}"), cancelling(n), task="support"),
        lambda n: chat_text(user(f"Bring {n % 10} pizzas"), call("place_order", {"count": n % 10}), task="order_v2"),
        lambda n: chat_text(user(f"Cancel ORD-{n}"), cancelling(n), task_id=7),
        lambda n: chat_text(user(f"Cancel ORD-{n}"), cancelling(n), case_id=7),
    ],
)
def test_unrelated_dialogues_are_never_compared(tmp_path, dialogue):
    (tmp_path / "log.jsonl").write_text("\n".join(dialogue(n) for n in (1001, 1001, 1001, 1002, 1003)))
    assert trials(tmp_path) == []


@pytest.mark.parametrize(("fields", "count"), [({}, 4), ({"task_id": "queue-2"}, 30)])
def test_nor_are_those_that_each_act_on_something_else(tmp_path, fields, count):
    lines = (chat_text(user("Cancel my order"), cancelling(1000 + n), **fields) for n in range(count))
    (tmp_path / "log.jsonl").write_text("\n".join(lines))
    assert trials(tmp_path) == []


def test_nor_are_those_whose_words_cover_several_situations(tmp_path):
    def looked(state):
        return call("get_parcel", {"order_id": "ORD-1042"}, {"state": state})

    write(tmp_path, refund(), refund(), refund(9), looked("lost") + refund(), looked("lost") + refund())
    assert flagged(tmp_path) == [("2.json", "trial-differs", "warning")]
    chat(tmp_path / "5.json", user(REQUEST), looked("delivered"), agent("It was delivered whole."))
    assert trials(tmp_path) == []


def test_a_good_run_outweighs_the_majority(tmp_path):
    write(tmp_path, refund(9), refund(9), refund())
    assert flagged(tmp_path) == [("2.json", "trial-differs", "warning")]
    chat(tmp_path / "2.json", user(REQUEST), refund(), agent("That is all."), reward=1.0)
    assert [finding["dialogue"] for finding in trials(tmp_path)] == ["0.json", "1.json"]
    assert "the one good run of this task gave it amount=49.9" in trials(tmp_path)[0]["message"]


def test_the_config_can_switch_it_off(tmp_path):
    write(tmp_path, refund(), refund(54.9), refund())
    (tmp_path / "tracetui.toml").write_text('[tools.issue_refund.rules]\ntrial-differs = "off"')
    assert trials(tmp_path) == []


def test_no_run_shows_anothers_secret_or_its_own(tmp_path):
    for number, word in enumerate(["Zebra-4410", "Zebra-4410", "Llama-9921"]):
        login = call("check_login", {"password": word}, {"ok": True})
        chat(
            tmp_path / f"{number}.json",
            user(f"{word} here, for ORD-1042"),
            login,
            refund(memo_code=word),
            agent("Done."),
            eval_id=1,
        )
    printed = run("check", tmp_path).stdout
    assert "other runs of this task" in printed
    assert "Zebra" not in printed
    assert "Llama" not in printed


def test_a_new_trial_changes_only_the_summaries_that_it_must(tmp_path):
    write(tmp_path, refund(), refund(), refund(9), refund())
    whole = read_all([tmp_path], None, (diagnose,))
    plain = [listed._replace(summary=listed.summary._replace(findings=())) for listed in whole.dialogues]
    comparison = Comparison()
    first, second = (comparison.attach(type(whole)(tuple(plain))) for _ in range(2))
    assert sum(len(listed.summary.findings) for listed in first.dialogues) == 1
    assert all(a.summary is b.summary for a, b in zip(first.dialogues, second.dialogues, strict=True))
    assert all(json.loads(json.dumps(listed.summary.trial)) for listed in plain)


def test_a_scenario_joins_only_the_runs_of_one_customer(tmp_path):
    for number, item in enumerate(("margherita", "margherita", "margherita", "funghi")):
        order = call("place_order", {"item": item}, "Placed")
        chat(tmp_path / "pizzas" / f"{number}.json", user(f"One {item}, please"), order, scenario_id="12")
    for number, amount in enumerate((49.9, 49.9, 54.9)):
        for folder, customer in (("many", number), ("one", 7)):
            asked = user(REQUEST + " Help!" * number + " Now." * number)
            chat(tmp_path / folder / f"{number}.json", asked, refund(amount), scenario_id="12", customer_id=customer)
    assert [len(trials(tmp_path / folder)) for folder in ("pizzas", "many", "one")] == [0, 0, 1]
