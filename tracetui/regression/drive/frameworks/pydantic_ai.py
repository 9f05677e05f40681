"""Pydantic AI. The tools of every toolset are run in one place, inside the agent's own hooks."""

from collections.abc import Sequence
from copy import copy
from types import SimpleNamespace
from typing import Any

from pydantic_ai import DeferredToolRequests, DeferredToolResults, _output
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.models import Model
from pydantic_ai.tool_manager import ToolManager

from tracetui.regression.drive.frameworks import around
from tracetui.regression.drive.freezer import Freezer, ToolError


def is_agent(value: object) -> bool:
    return isinstance(value, AbstractAgent)


def freeze(freezer: Freezer) -> None:
    @around(ToolManager, "_raw_execute")
    def _execute(original: Any, manager: Any, validated: Any, **options: Any) -> Any:
        async def call_tool(name: str, *_: Any) -> Any:
            try:
                return freezer.answer(name, validated.call.args_as_dict())
            except ToolError as error:
                raise ToolFailed(str(error)) from None

        if not freezer.lets_run(validated.call.tool_name):
            manager = copy(manager)
            manager.toolset = SimpleNamespace(call_tool=call_tool)
        return original(manager, validated, **options)

    @around(_output, "execute_output_function")
    def _output_function(original: Any, schema: Any, **options: Any) -> Any:
        freezer.refuse_unless_live(schema.function.__name__, "output-function")
        return original(schema, **options)

    @around(Model, "prepare_request")
    def _prepare_request(original: Any, *args: Any, **kwargs: Any) -> Any:
        settings, parameters = original(*args, **kwargs)
        for tool in parameters.native_tools:
            if tool.kind != "tool_search":
                freezer.refuse_unless_live(tool.kind, "hosted")
        return settings, parameters


async def converse(agent: Any, turns: Sequence[str]) -> None:
    history = None
    for text in turns:
        result = await agent.run(text, message_history=history)
        while isinstance(result.output, DeferredToolRequests) and result.output.approvals:
            approved = DeferredToolResults(approvals={call.tool_call_id: True for call in result.output.approvals})
            result = await agent.run(message_history=result.all_messages(), deferred_tool_results=approved)
        history = result.all_messages()
