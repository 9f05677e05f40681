import scripted_model
import shop
from pydantic_ai import Agent, DeferredToolRequests, FunctionToolset, Tool, ToolOutput
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.providers.openai import OpenAIProvider

provider = OpenAIProvider(base_url=scripted_model.serve(), api_key="unused")
model = OpenAIChatModel("gpt-4.1-mini", provider=provider)
policy = Agent(model, name="policy", instructions=shop.POLICY, tools=[shop.search_policy])


async def ask_policy(input: str) -> str:
    """Ask the policy expert."""
    shop._note("ask_policy")
    return (await policy.run(input)).output


tools = [shop.lookup_order, shop.check_eligibility, ask_policy]
triage = Agent(model, name="refunds", instructions=shop.REFUNDS, tools=[*tools, shop.issue_refund])
hosted = Agent(OpenAIResponsesModel("gpt-4.1-mini", provider=provider), capabilities=[NativeTool(WebSearchTool())])
unusual = Agent(
    model,
    name="refunds",
    instructions=shop.REFUNDS,
    toolsets=[FunctionToolset([*tools, Tool(shop.issue_refund, requires_approval=True)])],
    output_type=[str, DeferredToolRequests],
)
acts_in_its_output = Agent(model, output_type=[str, ToolOutput(shop.lookup_order, name="lookup_order")])

if __name__ == "__main__":
    history = None
    for text in shop.TURNS:
        history = triage.run_sync(text, message_history=history).all_messages()
