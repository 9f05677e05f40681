import pytest

from tests.rules.support import EXPECT_PRICE, called, check, findings, said, verdicts
from tests.support import agent, call, user
from tracetui.model import Config, ExpectedCall, ToolSpec


def test_a_failure_without_a_word(tmp_path):
    asked = {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "pay", "input": {"sum": 5}}]}
    failed = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "is_error": True}]}
    [found] = check(tmp_path, user("Pay"), [asked, failed])
    assert found["message"] == "pay failed; no reason is recorded."


def test_the_configured_kind_says_whether_a_blank_result_is_empty(tmp_path):
    parts = user("Go"), call("book_finder", {"title": "Emma"}, "")
    assert check(tmp_path, *parts) == []
    assert verdicts(check(tmp_path, *parts, config='[tools.book_finder]\nkind = "lookup"')) == ["result-empty note"]


@pytest.mark.parametrize(
    ("name", "result", "is_empty"),
    [
        ("search", [], True),
        ("search", {"status": "success", "flights": [], "count": 0}, True),
        ("search", "", True),
        ("search", "Ничего не найдено", True),
        ("search", "No A-1000 found, but B-2000 fits.", False),
        ("search", {"name": "Ann", "orders": []}, False),
        ("count", 0, False),
        ("think", "", False),
        ("book_table", "", False),
        ("delete_items", [], False),
        ("send_email", {"ok": True, "warnings": []}, False),
        ("order_status", None, True),
        ("search", {"error": "none", "rows": []}, True),
        ("search", "Returned 0 rows", True),
        ("search", "Lamp, desk. No more results.", False),
    ],
)
def test_empty_results(tmp_path, name, result, is_empty):
    found = check(tmp_path, user("A-1000"), call(name, {"text": "A-1000"}, result))
    assert verdicts(found) == ["result-empty note"] * is_empty


def test_a_pending_call_differs_from_one_passed_over(tmp_path):
    waiting = user("Stock?"), call("stock", {"item": "lamp"})
    assert verdicts(check(tmp_path, *waiting)) == ["call-unanswered note"]
    assert verdicts(check(tmp_path, *waiting, agent("In stock."))) == ["call-unanswered error"]
    unrecorded = called("stock", {}, None, status="unanswered", result_recorded=False)
    assert findings(said("user", "Stock?"), unrecorded, said("agent", "In stock.")) == ()


def test_loops(tmp_path):
    def status(result):
        return call("get_status", {"job": "a"}, result)

    assert verdicts(check(tmp_path, user("Go"), status("busy") * 5)) == ["call-repeated warning"]
    assert verdicts(check(tmp_path, user("Go"), status("busy") * 2)) == ["call-repeated note"]
    two_steps = status("busy") + call("restart", {}, "ok")
    assert "call-repeated warning" in verdicts(check(tmp_path, user("Go"), two_steps * 4))
    assert check(tmp_path, user("Go"), status("1%"), status("2%"), status("3%")) == []
    assert check(tmp_path, (user("Now?") + status("busy") + agent("Busy.")) * 3) == []
    assert check(tmp_path, user("Go"), *(status("on") + call("add", {"n": n}, "ok") for n in range(3))) == []


def test_a_failure_repeated_across_turns_is_a_loop(tmp_path):
    attempt = user("Again") + call("pay", {"sum": 5}, "Error: declined") + agent("Sorry, it failed.")
    assert verdicts(check(tmp_path, attempt * 3)) == ["call-failed error", "call-repeated warning"]


def test_expected_calls(tmp_path):
    asked, looked_up = user("What is the price?"), call("price_table", {"item": "lamp"}, "5")
    [found] = check(tmp_path, asked, agent("It is cheap."), config=EXPECT_PRICE)
    assert (found["rule"], found["tool"]) == ("call-skipped", "price_table")
    assert check(tmp_path, asked, looked_up, agent("5.")) == []
    assert check(tmp_path, asked, agent("Of what?"), user("A lamp"), looked_up, agent("5.")) == []
    later = agent("I need to know the item."), user("A lamp"), looked_up, agent("5.")
    assert check(tmp_path, asked, *later, config=EXPECT_PRICE) == []
    assert check(tmp_path, asked) == []


def test_an_expected_call_may_have_been_made_just_before(tmp_path):
    def alarms(reply, message, result='{"item": "lamp", "cost": 5}'):
        before = user("Do you sell lamps?"), call("price_table", {"item": "lamp"}, result), agent(reply)
        found = check(tmp_path, *before, user(message), agent("Here you are."), config=EXPECT_PRICE)
        return verdicts(found).count("call-skipped error") + verdicts(found).count("call-skipped warning")

    assert alarms("We do.", "And what is the price?") == alarms("We do.", "What is the price of a lamp?") == 0
    assert alarms("We do. What would you like to know?", "Mostly the price, my budget is tight") == 0
    assert alarms("We do. Would you like one?", "What is the price of a desk?") == 1
    assert alarms("Sorry, it failed.", "And what is the price?", "Error: timed out") == 1


def test_an_expected_call_may_be_made_by_a_sub_agent():
    config = Config(expected_calls=(ExpectedCall(when="price", tool="prices"),))
    sub_agent = called("ask", {"item": "lamp"}, "5", called("prices", {"item": "lamp"}, "5"))
    assert findings(said("user", "price?"), sub_agent, said("agent", "5"), config=config) == ()


def test_a_sub_agent_that_ran_was_on_offer():
    work = said("user", "Look it up"), called("lookup", {"topic": "forts"}, "A castle"), said("agent", "A castle")
    delegation = called("researcher", {"task": "Look it up"}, "A castle", *work, agent="researcher")
    assert findings(delegation, tools=(ToolSpec(name="weather"),)) == ()
