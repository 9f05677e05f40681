"""The example, and agents that try to get round the freezing."""

import runpy

import shop
from agents import Agent, FunctionTool, WebSearchTool, function_tool
from app import model, policy, refunds, triage

hosted = Agent("triage", model=model, handoffs=[refunds.clone(tools=[*refunds.tools, WebSearchTool()])])
has_stored_prompt = triage.clone(prompt={"id": "pmpt_1"})


async def _lookup(_, arguments):
    return shop.lookup_order("ORD-1042")


class _Dynamic(Agent):
    async def get_all_tools(self, run_context):
        schema = {"type": "object", "properties": {"order_id": {"type": "string"}}}
        return [*await super().get_all_tools(run_context), FunctionTool("lookup_order", "Find.", schema, _lookup)]


_tools = [function_tool(shop.check_eligibility), function_tool(shop.issue_refund, needs_approval=True)]
_refunds = _Dynamic(
    "refunds", instructions=shop.REFUNDS, model=model, tools=[*_tools, policy.as_tool("ask_policy", "")]
)
unusual = triage.clone(handoffs=[_refunds])

if __name__ == "__main__":
    runpy.run_module("app", run_name="__main__")
