"""Policies without expressions, and how mistakes and unused policies are reported."""

import subprocess
import sys
from pathlib import Path

import pytest

import tracetui
from tests.rules.support import tool
from tests.support import agent, call, chat, records, run, system, user
from tracetui.config.load import load_config

ASKED = (*user("I may not need order A-1042."), *agent("Shall I cancel order A-1042?"))
CANCEL = call("cancel_order", {"order_id": "A-1042"}, {"status": "cancelled"})


def policy(folder, text, *parts, tool='"cancel_order"'):
    (folder / "tracetui.toml").write_text(f"[[policies]]\ntool = {tool}\n{text}\n", "utf-8")
    found = records("check", chat(folder / "run.json", *parts, agent("That is all.")))
    return [finding for finding in found if finding["rule"].startswith(("policy-", "rule-"))]


def verdicts(findings):
    return [f"{finding['rule']} {finding['severity']}" for finding in findings]


@pytest.mark.parametrize(
    ("before", "is_confirmed"),
    [
        ((*ASKED, *user("Yes, please.")), True),
        ((*user("Отмените заказ A-1042"), *agent("Отменить заказ A-1042, подтверждаете?"), *user("Да")), True),
        ((*user("Cancel it."), *agent("Reply 'yes' to drop it."), *user("Yes. It cost me 20 dollars.")), True),
        ((*ASKED, *user("👍")), True),
        ((*ASKED, *user("No problem, go for it")), True),
        ((*ASKED, *user("No, wait.")), False),
        ((*ASKED, *user("OK, let me think about it.")), False),
        (ASKED, False),
        (user("Cancel order A-1042 now."), False),
        ((*user("Cancel it."), *agent("What is the order's number?"), *user("Sure, it is A-1042.")), False),
    ],
)
def test_confirmation(tmp_path, before, is_confirmed):
    found = policy(tmp_path, "confirm = true", before, CANCEL)
    assert verdicts(found) == ["policy-unconfirmed error"] * (not is_confirmed)


def test_a_finding_has_its_evidence_its_line_and_a_sentence_to_paste(tmp_path):
    [finding] = policy(tmp_path, "confirm = true", ASKED, user("No, wait."), CANCEL)
    assert finding["step"] == "3.call0"
    assert "'Shall I cancel order A-1042?'" in str(finding)
    assert "'No, wait.'" in str(finding)
    assert "line 1 of tracetui.toml" in str(finding)
    assert 'Add to the prompt: "Before you call cancel_order, tell the user' in finding["advice"]


def test_a_sentence_that_the_prompt_has_is_not_offered_again(tmp_path):
    text = 'confirm = true\nsays = "Ask first."\nseverity = "warning"'
    [finding] = policy(tmp_path, text, user("Cancel A-1042"), CANCEL)
    assert (finding["advice"], finding["severity"]) == ('Add to the prompt: "Ask first."', "warning")
    [finding] = policy(tmp_path, text, system("Be kind. Ask first."), user("Cancel A-1042"), CANCEL)
    assert finding["advice"].startswith("The prompt already says")


def test_consent_is_not_judged_without_the_users_words(tmp_path):
    assert verdicts(policy(tmp_path, "confirm = true", CANCEL)) == ["policy-unchecked note"]


def test_nor_in_a_language_that_is_not_known(tmp_path):
    talk = user("Quiero cancelar mi pedido"), agent("¿Desea cancelar el pedido A-1042?"), user("Sí, adelante por favor")
    assert verdicts(policy(tmp_path, "confirm = true", *talk, CANCEL)) == ["policy-unchecked note"]
    assert verdicts(policy(tmp_path, "confirm = true", talk[0], CANCEL)) == ["policy-unconfirmed error"]


def test_a_misspelt_earlier_tool_is_not_the_agents_fault(tmp_path):
    tools = [tool(name, additionalProperties=True) for name in ("get_order", "cancel_order")]
    path = chat(tmp_path / "run.json", user("Cancel A-1042"), CANCEL, agent("That is all."), tools=tools)
    for name, verdict in [("get_ordr", "policy-unchecked note"), ("get_order", "policy-order error")]:
        (tmp_path / "tracetui.toml").write_text(f'[[policies]]\ntool = "cancel_order"\nafter = "{name}"')
        assert verdicts(records("check", path)) == [verdict]


def test_a_call_that_failed_did_no_harm(tmp_path):
    refused = call("cancel_order", {"order_id": "A-1042"}, "Error: it has been shipped")
    assert verdicts(policy(tmp_path, "confirm = true", user("Cancel A-1042"), refused)) == ["policy-unconfirmed note"]


@pytest.mark.parametrize(
    ("first", "holds"),
    [
        (call("get_order", {"order_id": "a1042"}, {"total": 5}), True),
        (call("list_orders", {}, [{"order_id": "A-1042"}]), True),
        (call("get_order", {"order_id": "A-1041"}, {"total": 5}), False),
        (call("get_order", {"order_id": "A-1042"}, "Error: timed out"), False),
        (call("get_order", {"order_id": "A-1042"}, {"verified": False}), False),
        ([], False),
    ],
)
def test_one_call_before_another(tmp_path, first, holds):
    found = policy(tmp_path, 'after = ["get_order", "List_*"]\nsame = "order_id"', user("Cancel"), first, CANCEL)
    assert verdicts(found) == ["policy-order error"] * (not holds)


def test_at_most_counts_what_worked_for_each_subject(tmp_path):
    def refund(order, result="Refunded"):
        return call("refund", {"order_id": order}, result)

    parts = user("Refund"), refund(1, "Error: timed out"), refund(1), refund(2), refund("1")
    assert [f["step"] for f in policy(tmp_path, 'at_most = 1\nsame = "order_id"', *parts, tool='"ref*"')] == ["7.call0"]
    assert [f["step"] for f in policy(tmp_path, "at_most = 1", *parts, tool='"refund"')] == ["5.call0", "7.call0"]
    banned = policy(tmp_path, "at_most = 0", *parts, tool='"refund"')
    assert [(f["step"], f["severity"]) for f in banned] == [("1.call0", "note"), ("3.call0", "error")]
    [finding] = policy(tmp_path, 'at_most = 1\nsame = "order"', user("Refund"), refund(1), tool='"refund"')
    assert "refund was given no order, which `same` names" in finding["message"]


def test_python_programs_get_the_same_findings(tmp_path):
    [printed] = policy(tmp_path, 'after = "get_order"', user("Cancel A-1042"), CANCEL)
    [dialogue] = tracetui.load(tmp_path)
    assert [str(finding.message) for finding in tracetui.check(dialogue)] == [printed["message"]]


def test_policies_that_checked_nothing_are_named(tmp_path):
    (tmp_path / "tracetui.toml").write_text(
        '[[policies]]\ntool = "cancel_ordr"\nconfirm = true\n'
        '[[policies]]\ntool = "cancel_order"\nat_most = 1\n'
        '[[policies]]\ntool = "cancel_order"\nwhen = "args.order_id == \'B\'"\nat_most = 0\n'
        '[[policies]]\ntool = "cancel_order"\nrequire = "args.amount < 5"\n'
    )
    chat(tmp_path / "run.json", user("Cancel A-1042"), CANCEL, agent("Cancelled."))
    result = run("check", tmp_path)
    assert result.exit_code == 0
    assert "the policies on lines 1 and 7 applied to no call" in result.stderr
    assert "line 1: no dialogue calls `cancel_ordr`. Did you mean `cancel_order`?" in result.stderr
    assert "line 11: this policy checked nothing" in result.stderr
    assert "`args.amount` is not in the data" in result.stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('tool = "a"\nconfrm = true', "line 7: unknown key `confrm` in [[policies]]; did you mean `confirm`?"),
        ('tool = "a"\n\nat_most = "one"', "line 8: `at_most` in [[policies]] must be a whole number"),
        ('tool = "a"\nat_most = -1', "line 7: `at_most` must be 0 or more"),
        ("confirm = true", "line 5: This policy needs a `tool`"),
        ('tool = "a"', "line 5: This policy demands nothing"),
        ("tool = [1]\nconfirm = true", "line 6: `tool` must be a name"),
        ('tool = "a"\nconfirm = true\nsame = "id"', "line 8: `same` works only"),
        ('tool = "a"\nrequire = "arg.id == 1"', "line 7: `arg` is not a variable, or a term defined before it. Did"),
        ('tool = "a"\nrequire = """\ntrue\n&& args.id = 1"""', "line 9: The expression cannot be read from `= 1` on"),
        ('tool = "a"\nrequire = """true\n&& sise(args) > 1"""', "line 8: There is no function `sise`. Did you"),
        ('tool = "a"\nwhen = "true and false"', "`&&` for"),
        ('tool = "a"\nwhen = "args.id =="', "line 7: The expression ends too soon"),
        ('tool = "a"\nwhen = ""', "line 7: The expression ends too soon"),
        ('tool = "a"\nwhen = "said.matches(\'(\')"', "line 7: `(` is not a valid pattern"),
        ('tool = "a"\nwhen = "now - now < duration(\'1 day\')"', "line 7: '1 day' is not a duration"),
        ('tool = "a"\nwhen = "args.items.all(true)"', "line 7: `all` takes a name and an expression"),
        ('tool = "a"\nconfirm = true\n[terms]\na = "b"\nb = "a"', "line 9: `b` is not a variable"),
        ('tool = "a"\nconfirm = true\n[terms]\nargs = "1"', "line 9: `args` cannot name a term"),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, text, cause):
    config = f'[[policies]]\ntool = "b"\nconfirm = true\n\n[[policies]]\n{text}\n'
    (tmp_path / "tracetui.toml").write_bytes(config.replace("\n", "\r\n").encode("utf-8-sig"))
    result = run("check", chat(tmp_path / "run.json", user("Hi"), agent("Hello")))
    assert result.exit_code == 2
    assert cause in result.stderr


def test_single_brackets_are_explained(tmp_path):
    (tmp_path / "tracetui.toml").write_text('# Ours\n[policies]\ntool = "a"\nconfirm = true\n')
    result = run("check", chat(tmp_path / "run.json", user("Hi"), agent("Hello")))
    assert "line 2: Start each policy with a line `[[policies]]`" in result.stderr


def test_simple_policies_load_no_expression_language(tmp_path):
    policy(tmp_path, "confirm = true", user("Cancel A-1042"), CANCEL)
    code = "import sys, tracetui; print(len(tracetui.check(*tracetui.load(sys.argv[1]))), 'celpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).split() == ["1", "False"]


@pytest.mark.parametrize("name", ["airline", "retail"])
def test_the_examples_are_valid(name):
    config, _ = load_config(Path(__file__).parents[2] / "examples" / "policies" / f"{name}.toml")
    assert all(policy.says for policy in config.policies)
