"""One module for each framework, imported only once the agent has imported that framework.

Each has `freeze(freezer)`, which stands between the framework and every tool in the process, so that no agent needs
to be found first; `is_agent(value)`; and `converse(agent, turns)`, which may be a coroutine. The frameworks are
optional, and so untyped.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

FRAMEWORKS = {
    "agents": "openai_agents",
    "google.adk": "adk",
    "langchain_core": "langchain",
    "pydantic_ai": "pydantic_ai",
}
"""Our module, by the framework's."""


def around(owner: Any, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace a method or a function by the decorated one, which gets the original as its first argument."""

    def replace(wrapper: Callable[..., Any]) -> None:
        original = getattr(owner, name)
        setattr(owner, name, wraps(original)(lambda *args, **kwargs: wrapper(original, *args, **kwargs)))

    return replace
