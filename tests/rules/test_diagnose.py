from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest

from tests.rules.support import called, check, findings, said, verdicts
from tests.support import agent, call, chat, records, run, user
from tracetui import rules
from tracetui.model.finding import RuleText

ROOT = Path(__file__).parents[2]


def test_severity_by_rule_and_by_tool(tmp_path):
    parts = user("Go"), call("find_a", {}, []), call("find_b", {}, [], "c2"), call("find_c", {}, [], "c3")
    config = """
        [rules]
        result-empty = "off"
        [tools.find_b.rules]
        result-empty = "error"
    """
    [found] = check(tmp_path, *parts, config=config)
    assert (found["tool"], found["severity"]) == ("find_b", "error")


def test_a_symptom_shows_once_its_cause_is_switched_off(tmp_path):
    parts = user("Go"), call("slots", {"staff_id": None}, "Error: no staff")
    assert verdicts(check(tmp_path, *parts)) == ["argument-missing error"]
    assert verdicts(check(tmp_path, *parts, config='[rules]\nargument-missing = "off"')) == ["call-failed error"]


def test_a_broken_query_is_reported_once(tmp_path):
    found = check(tmp_path, user("Go"), call("price_table", {"sql_query": "SELECT * FORM data"}, "Error: syntax"))
    assert [finding["rule"] for finding in found] == ["sql-syntax"]


def test_a_crash_costs_one_rule(monkeypatch):
    broken = SimpleNamespace(DOC=rules.RULES[0].DOC, check=lambda context: 1 / 0)
    monkeypatch.setattr(rules, "RULES", (broken, *rules.RULES[1:]))
    found = findings(said("user", "Go"), called("find", {}, []))
    assert verdicts(found) == ["rule-crashed warning", "result-empty note"]
    assert "argument-missing" in str(found[0].message)


@pytest.mark.parametrize("sample", sorted((ROOT / "sample_exports" / "rules").glob("*.json")), ids=lambda p: p.stem)
def test_each_sample_shows_its_rule(sample):
    assert [finding["rule"] for finding in records("check", sample)] == [sample.stem]


def test_every_module_is_listed():
    paths = (ROOT / "tracetui" / "rules").glob("*/[a-z]*.py")
    modules = {path.stem for path in paths if path.parent.name not in ("policies", "prompt_text", "trials")}
    assert modules == {rule.DOC.name.replace("-", "_") for rule in rules.RULES}


def test_the_rules_command():
    assert all(doc.name in run("rules").stdout for doc in rules.rule_docs())
    assert "What to change" in run("rules", "Call_Repeated").stdout
    assert records("rules", "call-failed")[0]["severity"] == "error"
    mistyped = run("rules", "call-repeted")
    assert (mistyped.exit_code, "Did you mean call-repeated" in mistyped.stderr) == (2, True)


def test_a_finding_is_headed_by_its_title(tmp_path):
    [found] = check(tmp_path, user("Pay"), call("pay", {"sum": 5}, "Error: busy"))
    assert found["title"] == "A call failed"
    assert "✖ A call failed  call-failed  pay" in run("check", tmp_path).stdout
    assert "A call failed" in run("rules").stdout


@pytest.mark.parametrize("part", get_args(RuleText))
def test_every_rule_has_its_texts(part):
    assert [doc.name for doc in rules.rule_docs() if str(doc.text(part)) == doc.text(part).key] == []


def test_the_manual_is_current():
    page = (ROOT / "docs" / "rules.md").read_text("utf-8")
    assert page == run("rules", "--markdown").stdout, "run: tracetui rules --markdown > docs/rules.md"


def test_an_empty_result_of_the_users_own_call_is_not_the_agents(tmp_path):
    request, result = call("list_networks", {}, [])
    path = chat(tmp_path / "run.json", user("No signal"), [{**request, "role": "user"}, result], agent("Restart it."))
    assert '"agent": "user"' in run("show", path, "--json").stdout
    checked = run("check", path)
    assert (checked.exit_code, "IndexError" in checked.output) == (0, False)
