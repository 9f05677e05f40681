"""Sub-agents, handoffs, incomplete traces, and what the explorer builds on."""

import pickle
from dataclasses import replace
from itertools import count
from pathlib import Path

from tests.regression.conftest import SAMPLES
from tests.support import records, run
from tracetui.model import Config, Dialogue, Handoff, Message, ToolCall, walk
from tracetui.model.outline import headline
from tracetui.regression.casefile.parse import parse_case
from tracetui.regression.compare.align import align, first_divergence
from tracetui.regression.derive.draft import draft_case
from tracetui.regression.judge.judging import judge
from tracetui.workspace.batch import read_dialogues
from tracetui.workspace.suites.cases import load_suite

IDS = map(str, count())


def said(role, text):
    return Message(id=next(IDS), role=role, text=text)


def tool(name, *steps, result="ok", **arguments):
    return ToolCall(id=next(IDS), name=name, arguments=arguments, result=result, steps=steps)


def dialogue(*steps):
    return Dialogue(format="test", steps=(said("user", "Is invoice 590FV there?"), *steps, said("agent", "Yes.")))


def query(sql="SELECT * FROM data WHERE number = '590FV'"):
    return tool("get_table", sql=sql, result=[{"paid": 1}])


def invoices(*steps, request="Find invoice 590FV for the user"):
    return tool("invoices", said("user", request), *steps, request=request, result="Found.")


def verdict(reference, other, unticked=()):
    case = parse_case(draft_case([reference], Config()).text(Path("a.case.yaml"), unticked), Path())
    return judge(case, other, Config())


def differences(reference, other, unticked=()):
    return [found.message for found in verdict(reference, other, unticked).differences]


def test_a_sub_agent_must_get_the_identifier_and_make_its_calls():
    good = dialogue(invoices(query()))
    other_sql = query("SELECT paid FROM data WHERE number LIKE '%590FV%'")
    assert differences(good, dialogue(invoices(query("SELECT * FROM data"), other_sql, request="590FV?"))) == []
    assert differences(good, dialogue(invoices(query(), request="Find it"))) == [
        "`invoices`: its arguments did not carry 590FV"
    ]
    assert differences(good, dialogue(invoices())) == ["`get_table` was not called inside `invoices`"]
    assert differences(good, dialogue(query())) == ["there was no handoff to `invoices`"]
    assert differences(good, dialogue(invoices(query(), tool("delete_row")))) == [
        "`delete_row` is an action that the case does not have"
    ]


def test_what_a_trace_did_not_record_is_unchecked_and_no_pass():
    opaque = replace(invoices(), steps=(), arguments={}, arguments_recorded=False)
    found = verdict(dialogue(invoices(query())), dialogue(opaque))
    assert (found.passed, found.aspects()["handoffs"]) == (False, "unchecked")
    assert [item.message for item in found.unchecked] == [
        "the arguments of `invoices` were not recorded",
        "the calls inside `invoices` were not recorded",
    ]


def test_a_handoff_must_come_at_its_time_and_no_other_may():
    billing, sales = (Handoff(id=name, target=name) for name in ("billing", "sales"))
    pay = tool("pay")
    assert differences(dialogue(pay, billing), dialogue(billing, pay)) == ["the handoff to `billing` came before `pay`"]
    assert differences(dialogue(billing), dialogue(billing, sales)) == [
        "`sales` is a handoff that the case does not have"
    ]


def test_an_action_must_wait_for_the_result_of_its_check():
    check, pay = replace(tool("check_it", id="590FV"), start=1, end=3), tool("pay", id="590FV")
    assert differences(dialogue(check, replace(pay, start=3)), dialogue(check, replace(pay, start=2))) == [
        "`pay` ran before `check_it` had returned"
    ]


def test_unticked_items_stop_counting():
    good = dialogue(tool("check_it", id="590FV"), tool("pay", id="590FV", amount=5))
    other = dialogue(tool("pay", id="590FV", amount=6))
    draft = pickle.loads(pickle.dumps(draft_case([good], Config())))
    keys = {item.label: item.key for item in draft.items()}
    assert draft.file_name == "is-invoice-590fv-there.case.yaml"
    assert len(differences(good, other)) == 2
    assert differences(good, other, {keys["Calls check_it"], keys["with amount = 5"]}) == []
    assert differences(good, good, keys.values()) == []


def test_a_suite_points_at_the_step_and_follows_edits(bench):
    [wrong], _ = read_dialogues([SAMPLES / "wrong_order_id.session.json"])
    bench.case.write_bytes((SAMPLES / "refund.case.yaml").read_bytes())
    suite = pickle.loads(pickle.dumps(load_suite([bench.case])[0]))
    [case] = suite.cases_for(wrong)
    [difference] = judge(case, wrong, Config()).differences
    assert [step.name for step in walk(wrong.steps) if step.id == difference.step] == ["issue_refund"]
    assert suite.cases_for(dialogue()) == []
    bench.write("expekt:")
    assert load_suite([bench.case])[1][0].cause.startswith("line 2: ")


def test_alignment_goes_inside_sub_agents():
    left = dialogue(said("system", "Be brief."), tool("get_time"), invoices(query()))
    right = dialogue(said("system", "Be kind."), invoices(query("select * from data where number = '590fv'")))
    rows = align(left, right)
    assert [(row.state, row.depth, headline(row.left, 80)[:8]) for row in rows] == [
        ("same", 0, "Is invoi"),
        ("changed", 0, "Be brief"),
        ("left", 0, "get_time"),
        ("same", 0, "invoices"),
        ("same", 1, "Find inv"),
        ("changed", 1, "get_tabl"),
        ("same", 0, "Yes."),
    ]
    assert first_divergence(rows) == 2
    respelled = dialogue(query("select * from DATA where number='590FV'"))
    assert first_divergence(align(dialogue(query()), respelled)) is None


def test_the_diff_command():
    golden, wrong = SAMPLES / "golden.session.json", SAMPLES / "wrong_order_id.session.json"
    assert run("diff", golden, golden).exit_code == 0
    result = run("diff", golden, wrong)
    assert result.exit_code == 1
    assert "▶ issue_refund(" in result.stdout
    [row] = [row for row in records("diff", golden, wrong) if row["state"] != "same"]
    assert row["differences"][0] == "order_id: ORD-1042 → ORD-1024"
    assert "6 dialogues; pick one with --right" in run("diff", golden, SAMPLES).stderr
