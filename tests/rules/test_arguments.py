import pytest

from tests.rules.support import called, check, findings, said, tool, verdicts
from tests.support import agent, call, system, user
from tracetui.model import Attachment

WEATHER = tool(
    "get_weather",
    {"city": {"type": "string"}, "units": {"enum": ["c", "f"]}, "days": {"type": "integer", "maximum": 7}},
    required=["city"],
)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"service": "cut", "staff_id": None}, ["argument-missing note"]),
        ({"service": "cut", "staffId": None}, ["argument-missing note"]),
        ({"date": "", "name": None}, ["argument-missing note"]),
        ({"date": "", "number_invoices": "590FV"}, []),
        ({"service": "cut", "comment": None}, []),
        ({"page": 0, "paid": False}, []),
        ({}, []),
    ],
)
def test_missing_with_no_schema(tmp_path, arguments, expected):
    assert verdicts(check(tmp_path, user("590FV"), call("search", arguments, "ok"))) == expected


def test_required_list_replaces_the_guess(tmp_path):
    parts = user("Hi"), call("slots", {"service": "cut", "staff_id": None}, "10:00")
    assert check(tmp_path, *parts, config="[tools.slots]\nrequired = []") == []
    [found] = check(tmp_path, *parts, config='[tools.slots]\nrequired = ["date"]')
    assert "date is absent" in found["message"]


@pytest.mark.parametrize(
    ("arguments", "rule", "words"),
    [
        ({"units": "c"}, "argument-missing", "city is absent"),
        ({"city": None}, "argument-missing", "city is null"),
        ({"city": " "}, "argument-missing", "city is empty"),
        ({"city": "Oslo", "lang": "en"}, "argument-invalid", "has no lang"),
        ({"city": "Oslo", "days": "2"}, "argument-invalid", "days is '2', but the schema asks for integer"),
        ({"city": "Oslo", "days": 9}, "argument-invalid", "maximum of 7"),
        ({"city": "Oslo", "units": "celsius"}, "argument-invalid", "allows only c and f"),
        ('{"city": "Os', "argument-malformed", "not a JSON object"),
    ],
)
def test_schema_breaches(tmp_path, arguments, rule, words):
    [found] = check(tmp_path, user("Oslo?"), call("get_weather", arguments, "Sunny"), tools=[WEATHER])
    assert found["rule"] == rule
    assert words in found["message"]


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": ["string", "null"]}, None),
        ({"anyOf": [{"type": "string"}, {"type": "null"}]}, None),
        ({"type": "STRING", "nullable": True}, "text"),
        ({"type": "string", "default": ""}, ""),
        ({"type": "string"}, '{"json": "kept as text"}'),
        ({"type": "string", "pattern": "^(a|a)+$"}, "a" * 60 + "!"),
        ({"type": "string", "pattern": r"^\p{L}+$"}, "text"),
        ({"type": "string", "pattern": "^[a-z]+$"}, "text"),
        ({"$ref": "#/$defs/absent"}, "text"),
        ({"type": "text", "enum": 5}, "text"),
    ],
)
def test_schemas_that_give_no_finding(tmp_path, schema, value):
    offered = tool("find", {"name": {"type": "string"}, "extra": schema}, required=["name", "extra"])
    assert check(tmp_path, user("Ann"), call("find", {"name": "Ann", "extra": value}, "ok"), tools=[offered]) == []


def test_a_value_that_does_not_match_the_schemas_pattern(tmp_path):
    offered = tool("find", {"day": {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$"}})
    [found] = check(tmp_path, user("Tomorrow"), call("find", {"day": "tomorrow"}, "ok"), tools=[offered])
    assert verdicts([found]) == ["argument-invalid warning"]
    assert "does not match" in found["message"]


def test_tool_not_offered_stands_in_for_the_failure(tmp_path):
    [found] = check(tmp_path, user("Oslo?"), call("get_wether", {"city": "Oslo"}, "Error: no tool"), tools=[WEATHER])
    assert verdicts([found]) == ["tool-not-offered error"]
    assert "nearest is get_weather" in found["message"]
    assert "no tool" in found["evidence"][-1]


def test_mistyped_identifier_is_reported_once_with_its_near_miss(tmp_path):
    wrong = {"order_id": "ORD-1024"}
    [found] = check(
        tmp_path,
        user("Refund ORD-1042"),
        call("lookup", wrong, wrong),
        call("refund", wrong, "ok", "c2"),
        agent("ORD-1024 is refunded."),
    )
    assert verdicts([found]) == ["argument-ungrounded error"]
    assert "close to 'ORD-1042' in the user's message" in found["message"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"calendar_id": "primary"},
        {"number_of_rows": 500},
        {"idempotency_key": "A81F92C7"},
        {"date": "2026-03-02", "at": "2026-03-02T10:00:00Z"},
        {"storage": "128GB", "file": "report_2026.pdf"},
        {"query": "RTX4090 review"},
        {"branch_id": 7712},
    ],
)
def test_values_that_need_no_source(tmp_path, arguments):
    assert check(tmp_path, system("Our branch is 7712."), user("Go on"), call("act", arguments, "ok")) == []


def test_what_the_trace_lacks_is_no_alarm():
    booking = called("book", {"staff_id": 3310457}, "ok")
    [found] = findings(said("user", "Book me in"), booking)
    assert verdicts([found]) == ["argument-ungrounded note"]
    assert "the prompt" in str(found.evidence[0])
    photo = said("user", "This one", attachments=(Attachment(type="image"),))
    assert verdicts(findings(said("system", "Help."), photo, booking)) == ["argument-ungrounded note"]
    assert findings(booking) == ()
    assert findings(said("user", "Book"), called("list_staff", {}, None, result_recorded=False), booking) == ()
    assert verdicts(findings(said("user", "With 3310475"), booking)) == ["argument-ungrounded warning"]


def test_a_benchmarks_expected_actions_supply_nothing():
    steps = said("system", "Help."), said("user", "Cancel it"), called("cancel", {"order_id": "ZX81QL"}, "ok")
    assert verdicts(findings(*steps, meta={"expected_actions": ["ZX81QL"]})) == ["argument-ungrounded warning"]
