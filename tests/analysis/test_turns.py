from tests.rules.support import called, said, step
from tracetui.analysis.turns import user_turns
from tracetui.model import AgentRun


def test_a_request_to_a_sub_agent_is_not_the_users_turn():
    delegation = called("invoices", {}, "Paid.", said("user", "Find invoice 7"), said("agent", "Paid."))
    stage = step(AgentRun, name="billing", steps=(said("user", "And 8?"),))
    steps = said("system", "Be brief."), said("user", "Is 7 paid?"), delegation, stage
    assert [message.text for message in user_turns(steps)] == ["Is 7 paid?", "And 8?"]
