"""A refund agent on the OpenAI Agents SDK, with a handoff and an agent used as a tool. It knows nothing of tracetui.

    tracetui run exports -- python examples/refund/app.py
    tracetui case exports -o refund.case.yaml
    tracetui test refund.case.yaml --agent examples/refund/app.py:triage

Its model is scripted, so it needs no key. Set PROMPT=hasty or PROMPT=reassuring to see a regression.
"""

import json

import scripted_model
import shop
from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

set_tracing_disabled(True)  # the SDK would upload each run to OpenAI
model = OpenAIChatCompletionsModel("gpt-4.1-mini", AsyncOpenAI(base_url=scripted_model.serve(), api_key="unused"))


@function_tool
def lookup_order(order_id: str) -> str:
    """Find an order."""
    return json.dumps(shop.lookup_order(order_id))


@function_tool
def check_eligibility(order_id: str) -> str:
    """Tell whether an order may be refunded."""
    return json.dumps(shop.check_eligibility(order_id))


@function_tool
def issue_refund(order_id: str, amount: float) -> str:
    """Send the money back."""
    return json.dumps(shop.issue_refund(order_id, amount))


@function_tool
def search_policy(query: str) -> str:
    """Search the returns policy."""
    return json.dumps(shop.search_policy(query))


policy = Agent("policy", instructions=shop.POLICY, model=model, tools=[search_policy])
refunds = Agent(
    "refunds",
    instructions=shop.REFUNDS,
    model=model,
    tools=[lookup_order, check_eligibility, issue_refund, policy.as_tool("ask_policy", "Ask the policy expert.")],
)
triage = Agent("triage", instructions=shop.TRIAGE, model=model, handoffs=[refunds])

if __name__ == "__main__":
    agent, history = triage, []
    for text in shop.TURNS:
        result = Runner.run_sync(agent, [*history, {"role": "user", "content": text}])
        agent, history = result.last_agent, result.to_input_list()
        print(f"user: {text}\nagent: {result.final_output}")
