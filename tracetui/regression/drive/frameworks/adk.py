"""Google's Agent Development Kit. Every runner gets our plugins, those that an `AgentTool` makes too."""

from collections.abc import Sequence
from typing import Any

from google.adk.agents import BaseAgent
from google.adk.apps import App
from google.adk.plugins import BasePlugin
from google.adk.plugins.plugin_manager import PluginManager
from google.adk.runners import InMemoryRunner
from google.adk.workflow import BaseNode
from google.genai.types import Content, Part

from tracetui.regression.drive.frameworks import around
from tracetui.regression.drive.freezer import Freezer, ToolError

_REMOTE_AGENTS = frozenset({"RemoteA2aAgent", "ManagedAgent", "AntigravityAgent"})
_SUB_AGENTS = "google.adk.tools.agent_tool"
# ADK's own tools that only steer the run.
_STEERING = frozenset(
    {
        "google.adk.tools.transfer_to_agent_tool",
        "google.adk.tools.exit_loop_tool",
        "google.adk.tools.set_model_response_tool",
        "google.adk.agents.llm.task._finish_task_tool",
    }
)


def is_agent(value: object) -> bool:
    return isinstance(value, BaseNode | App)


def freeze(freezer: Freezer) -> None:
    @around(PluginManager, "__init__")
    def _(original: Any, manager: Any, plugins: Any = None, *args: Any, **kwargs: Any) -> None:
        theirs = [plugin for plugin in plugins or () if not isinstance(plugin, _Freezing | _ErrorsToModel)]
        original(manager, [_Freezing(freezer), *theirs, _ErrorsToModel("tracetui_errors")], *args, **kwargs)


async def converse(agent: Any, turns: Sequence[str]) -> None:
    role = "app" if isinstance(agent, App) else "agent" if isinstance(agent, BaseAgent) else "node"
    async with InMemoryRunner(**{role: agent}) as runner:
        session = await runner.session_service.create_session(app_name=runner.app_name, user_id="user")
        for text in turns:
            message = Content(role="user", parts=[Part(text=text)])
            async for _ in runner.run_async(user_id="user", session_id=session.id, new_message=message):
                pass


class _Freezing(BasePlugin):
    """It answers no callback itself, so that the agent's own callbacks all run."""

    def __init__(self, freezer: Freezer) -> None:
        super().__init__("tracetui_freezing")
        self._freezer = freezer

    async def before_agent_callback(self, *, agent: Any, **_: Any) -> None:
        if not _REMOTE_AGENTS.isdisjoint(kind.__name__ for kind in type(agent).__mro__):
            self._freezer.refuse_unless_live(agent.name, "remote")
        if getattr(agent, "code_executor", None):
            self._freezer.refuse_unless_live("code_executor", "hosted")

    async def before_model_callback(self, *, llm_request: Any, **_: Any) -> None:
        for tool in llm_request.config.tools or ():
            for name in tool.model_dump(exclude_none=True).keys() - {"function_declarations"}:
                self._freezer.refuse_unless_live(name, "hosted")

    async def before_tool_callback(self, *, tool: Any, **_: Any) -> None:
        async def run_async(*, args: Any, **_: Any) -> Any:
            return self._freezer.answer(tool.name, args)

        # What counts is whose code would run: a subclass of ADK's tool may have its own.
        home = getattr(getattr(tool, "func", type(tool).run_async), "__module__", "")
        if home not in _STEERING and not self._freezer.lets_run(tool.name, is_sub_agent=home == _SUB_AGENTS):
            tool.run_async = run_async


class _ErrorsToModel(BasePlugin):
    """If the agent has no handler of its own, an exception would end the run before the model saw it."""

    async def on_tool_error_callback(self, *, tool_context: Any, error: Exception, **_: Any) -> Any:
        agent = tool_context.get_invocation_context().agent
        is_handled = getattr(agent, "canonical_on_tool_error_callbacks", None)
        return {"error": str(error)} if isinstance(error, ToolError) and not is_handled else None
