"""The OpenAI Agents SDK. Before each model call it asks the agent for its tools, and gets them frozen."""

import json
from collections.abc import Sequence
from typing import Any

import agents

from tracetui.model import as_text
from tracetui.regression.drive.frameworks import around
from tracetui.regression.drive.freezer import Freezer, ToolError


def is_agent(value: object) -> bool:
    return isinstance(value, agents.Agent)


def freeze(freezer: Freezer) -> None:
    async def get_all_tools(original: Any, agent: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(agent, "prompt", None):
            freezer.refuse_unless_live("prompt", "stored-prompt")
        tools = await original(agent, *args, **kwargs)
        for tool in tools:
            _freeze_tool(tool, freezer)
        return tools

    def guard(kind: Any) -> None:
        """A subclass may add tools to those of its base."""
        if "get_all_tools" in vars(kind):
            around(kind, "get_all_tools")(get_all_tools)
        for subclass in kind.__subclasses__():
            guard(subclass)

    def on_subclass(kind: Any, /, **options: Any) -> None:
        super(agents.AgentBase, kind).__init_subclass__(**options)
        guard(kind)

    guard(agents.AgentBase)
    agents.AgentBase.__init_subclass__ = classmethod(on_subclass)


async def converse(agent: Any, turns: Sequence[str]) -> None:
    history: list[Any] = []
    for text in turns:
        result = await agents.Runner.run(agent, [*history, {"role": "user", "content": text}])
        while result.interruptions:
            state = result.to_state()
            for request in result.interruptions:
                state.approve(request)
            result = await agents.Runner.run(agent, state)
        agent, history = result.last_agent, result.to_input_list()


def _freeze_tool(tool: Any, freezer: Freezer) -> None:
    async def answer(_: Any, arguments: str) -> str:
        return as_text(freezer.answer(tool.name, json.loads(arguments or "{}")))

    async def answer_or_error(context: Any, arguments: str) -> Any:
        try:
            return await answer(context, arguments)
        except ToolError as error:
            if span := agents.get_current_span():
                span.set_error({"message": str(error), "data": None})
            return agents.default_tool_error_function(context, error)

    if not isinstance(tool, agents.FunctionTool):
        if not isinstance(tool, agents.ToolSearchTool):
            freezer.refuse_unless_live(tool.name, "hosted")
    elif not freezer.lets_run(tool.name, is_sub_agent=tool._is_agent_tool):
        # The SDK's wrapper stays, since it turns an exception into what the tool's author wants the model to see.
        if hasattr(tool.on_invoke_tool, "_invoke_tool_impl"):
            tool.on_invoke_tool._invoke_tool_impl = answer
        elif getattr(tool.on_invoke_tool, "__module__", "") != __name__:
            tool.on_invoke_tool = answer_or_error
