"""LangChain and LangGraph. Every tool goes through `BaseTool.run` or `arun`, which gets a copy with another body."""

import asyncio
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from functools import cache, partial
from importlib import import_module
from typing import Any
from uuid import uuid4

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, ToolException
from langchain_core.tracers.context import register_configure_hook

from tracetui.model import as_text
from tracetui.regression.drive.frameworks import around
from tracetui.regression.drive.freezer import Freezer, ToolError
from tracetui.regression.record.startup.tracetui_hooks import after_import

# Each provider's way to describe a function that the program, and not the provider, will run.
_FUNCTION_KEYS = frozenset(
    {"function", "parameters", "input_schema", "function_declarations", "functionDeclarations", "toolSpec"}
)
_ENTRIES = ("invoke", "ainvoke", "run", "arun")
_state: ContextVar[Any] = ContextVar("state", default=None)


class _Failure(ToolException, ToolError):
    pass


def is_agent(value: object) -> bool:
    return any(kind.__name__ in ("Pregel", "StateGraph") for kind in type(value).__mro__)


def freeze(freezer: Freezer) -> None:
    def run(original: Any, tool: Any, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        if not freezer.lets_run(tool.name):
            tool = _with_body(tool, partial(_answer, freezer, tool, tool_input, kwargs.get("tool_call_id")))
        return original(tool, tool_input, *args, **kwargs)

    around(BaseTool, "run")(run)
    around(BaseTool, "arun")(run)

    @around(BaseTool, "__init__")
    def _(original: Any, tool: Any, **fields: Any) -> None:
        original(tool, **fields)
        if not all(getattr(type(tool), entry).__module__.startswith("langchain_core.") for entry in _ENTRIES):
            freezer.refuse_unless_live(tool.name, "own-entry")
        # A node of the graph's own may go straight to the function.
        for entry in ("func", "coroutine"):
            if function := vars(tool).get(entry):
                vars(tool)[entry] = freezer.tool(function, tool.name)
        guard_bodies(tool.__class__)

    def body(original: Any, tool: Any, *args: Any, **kwargs: Any) -> Any:
        return freezer.tool(original.__get__(tool), tool.name)(*args, **kwargs)

    @cache
    def guard_bodies(kind: Any) -> None:
        for entry in ("_run", "_arun"):
            if not getattr(kind, entry).__module__.startswith("langchain_core."):
                around(kind, entry)(body)

    handler = _HostedTools(freezer)
    register_configure_hook(ContextVar("hosted_tools", default=handler), inheritable=True)
    after_import("langgraph.prebuilt.tool_node", _pass_errors_on)
    after_import("langgraph.pregel.remote", partial(_refuse_remote_graphs, freezer))


def converse(graph: Any, turns: Sequence[str]) -> None:
    graph = graph if hasattr(graph, "invoke") else graph.compile()
    # The graph's own checkpointer may be a real database.
    graph = graph.copy({"checkpointer": import_module("langgraph.checkpoint.memory").InMemorySaver()})
    command, config = import_module("langgraph.types").Command, {"configurable": {"thread_id": str(uuid4())}}
    with asyncio.Runner() as loop:
        is_async = any(_async_only_nodes(graph))

        def send(request: Any) -> list[Any]:
            """What the graph has paused to ask."""
            nonlocal is_async
            try:
                state = loop.run(graph.ainvoke(request, config)) if is_async else graph.invoke(request, config)
            except NotImplementedError:  # middleware that is written for the other manner only
                is_async = not is_async
                state = loop.run(graph.ainvoke(None, config)) if is_async else graph.invoke(None, config)
            return [pause.value for pause in state.get("__interrupt__", ())] if isinstance(state, dict) else []

        asked: list[Any] = []
        for text in turns:
            asked = send(command(resume=text) if asked else {"messages": [{"role": "user", "content": text}]})
            while asked and isinstance(asked[0], dict) and (actions := asked[0].get("action_requests")):
                asked = send(command(resume={"decisions": [{"type": "approve"}] * len(actions)}))


def _async_only_nodes(graph: Any) -> Iterator[Any]:
    for each in (graph, *(subgraph for _, subgraph in graph.get_subgraphs(recurse=True))):
        nodes = getattr(each, "nodes", {}).values()
        yield from (node for node in nodes if getattr(node.bound, "func", True) is None)


def _with_body(tool: Any, body: Any) -> Any:
    async def awaited(*_: Any, **__: Any) -> Any:
        return body()

    frozen = tool.model_copy()
    vars(frozen).update(_run=lambda *_, **__: body(), _arun=awaited)
    return frozen


def _answer(freezer: Freezer, tool: Any, given: Any, call_id: str | None) -> Any:
    arguments = tool._filter_injected_args(given) if isinstance(given, dict) else {next(iter(tool.args), ""): given}
    try:
        fixture = freezer.fixture_for(tool.name, arguments)
    except ToolError as error:
        raise _Failure(str(error)) from None
    content = fixture["result"]
    if command := fixture["command"]:
        content = _replayed(command, ToolMessage(as_text(content), name=tool.name, tool_call_id=call_id))
    return (content, None) if tool.response_format == "content_and_artifact" else content


def _replayed(command: dict[str, Any], message: Any) -> Any:
    """The `Command` with which the real tool changed the state or handed over."""
    kind = import_module("langgraph.types").Command
    state, is_to_parent = _state.get(), command.get("parent")
    # The parent has not seen the sub-graph's messages, among them the call that this one answers.
    earlier = state.get("messages", ()) if isinstance(state, dict) else getattr(state, "messages", ())
    return kind(
        graph=kind.PARENT if is_to_parent else None,
        goto=command.get("goto") or (),
        update={**(command.get("update") or {}), "messages": [*(earlier if is_to_parent else ()), message]},
    )


def _pass_errors_on(tool_node: Any) -> None:
    """If neither the tool, its node nor any middleware handles an error, it would end the run unseen by the model."""

    def as_message(call: Any, error: Exception) -> Any:
        return ToolMessage(f"Error: {error}", name=call["name"], tool_call_id=call["id"], status="error")

    @around(tool_node.ToolNode, "_run_one")
    def _run_one(original: Any, node: Any, call: Any, input_type: Any, runtime: Any) -> Any:
        _state.set(runtime.state)
        try:
            return original(node, call, input_type, runtime)
        except ToolError as error:
            return as_message(call, error)

    @around(tool_node.ToolNode, "_arun_one")
    async def _arun_one(original: Any, node: Any, call: Any, input_type: Any, runtime: Any) -> Any:
        _state.set(runtime.state)
        try:
            return await original(node, call, input_type, runtime)
        except ToolError as error:
            return as_message(call, error)


def _refuse_remote_graphs(freezer: Freezer, remote: Any) -> None:
    @around(remote.RemoteGraph, "__init__")
    def _(original: Any, graph: Any, *args: Any, **kwargs: Any) -> None:
        original(graph, *args, **kwargs)
        freezer.refuse_unless_live(graph.name, "remote")


class _HostedTools(BaseCallbackHandler):
    run_inline = True

    def __init__(self, freezer: Freezer) -> None:
        self._freezer = freezer

    def on_chat_model_start(self, *_: Any, **details: Any) -> None:
        for tool in (details.get("invocation_params") or {}).get("tools") or ():
            is_described = isinstance(tool, dict) and tool.get("type") not in ("function", "custom")
            if is_described and _FUNCTION_KEYS.isdisjoint(tool):
                self._freezer.refuse_unless_live(tool.get("name") or tool.get("type") or min(tool), "hosted")
