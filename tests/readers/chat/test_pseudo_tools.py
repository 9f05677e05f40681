import pytest

from tracetui.readers.chat.pseudo_tools import handoff_target, is_final_answer, is_handoff_to


@pytest.mark.parametrize(
    ("name", "arguments", "result", "target"),
    [
        ("transfer_to_agent", {"agent_name": "billing"}, None, "billing"),
        ("transfer_to_billing_desk", {}, {"assistant": "Billing desk"}, "Billing desk"),
        ("transfer_back_to_boss", {}, "Successfully transferred back to boss", "boss"),
        ("transfer_to_human_agents", {"summary": "Angry"}, "Transfer successful", ""),
        ("transfer_to_savings", {"amount": 5}, "Successfully transferred $5 to savings", ""),
        ("lookup", {}, {"assistant": "Ann"}, ""),
    ],
)
def test_handoffs_are_told_from_ordinary_tools(name, arguments, result, target):
    assert handoff_target(name, arguments, result) == target


def test_pseudo_tools_are_known_by_name():
    assert is_handoff_to("transfer_to_billing_desk", "Billing desk")
    assert not is_handoff_to("transfer_to_billing", "Sales")
    assert is_final_answer("final_result_Invoice")
    assert not is_final_answer("final_result_of_match")
