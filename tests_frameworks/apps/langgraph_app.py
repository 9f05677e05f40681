import scripted_model
import shop
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_tool_call
from langchain.tools import BaseTool, ToolRuntime, tool
from langchain_core.messages import ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command

model = ChatOpenAI(model="gpt-4.1-mini", base_url=scripted_model.serve(), api_key="unused", use_responses_api=False)
policy = create_agent(model, [shop.search_policy], system_prompt=shop.POLICY, name="policy")


@tool
def ask_policy(input: str) -> str:
    """Ask the policy expert."""
    shop._note("ask_policy")
    return policy.invoke({"messages": [("user", input)]})["messages"][-1].content


@tool
def transfer_to_refunds(runtime: ToolRuntime) -> Command:
    """Hand the customer over."""
    shop._note("transfer_to_refunds")
    done = ToolMessage("Over to refunds.", name="transfer_to_refunds", tool_call_id=runtime.tool_call_id)
    update = {"messages": [*runtime.state["messages"], done], "active": "refunds"}
    return Command(goto="refunds", graph=Command.PARENT, update=update)


class State(MessagesState):
    active: str


def graph_with(*more_tools, middleware=()):
    tools = [shop.lookup_order, shop.check_eligibility, shop.issue_refund, ask_policy, *more_tools]
    graph = StateGraph(State)
    graph.add_node("triage", create_agent(model, [transfer_to_refunds], system_prompt=shop.TRIAGE, name="triage"))
    graph.add_node(
        "refunds", create_agent(model, tools, system_prompt=shop.REFUNDS, name="refunds", middleware=middleware)
    )
    graph.add_conditional_edges(START, lambda state: state.get("active", "triage"), ["triage", "refunds"])
    return graph.compile(checkpointer=InMemorySaver())


@wrap_tool_call
async def only_async(request, handler):
    return await handler(request)


class Lookup(BaseTool):
    def _run(self, order_id):
        return shop.lookup_order(order_id)


def by_hand(state):
    if "ORD" in state["messages"][-1].content:
        Lookup(name="lookup_order", description="Find.")._run("ORD-1042")
        tool(shop.issue_refund).func("ORD-1042", 49.9)
    return {"messages": [("assistant", "Hello.")]}


calls_the_function = StateGraph(MessagesState).add_node(by_hand).add_edge(START, "by_hand")
triage = graph_with()
hosted = graph_with({"type": "web_search"})
unusual = graph_with(middleware=[only_async, HumanInTheLoopMiddleware({"issue_refund": True})])

if __name__ == "__main__":
    for text in shop.TURNS:
        triage.invoke({"messages": [{"role": "user", "content": text}]}, {"configurable": {"thread_id": "chat-71"}})
