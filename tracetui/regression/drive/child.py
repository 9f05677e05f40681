"""The process that `tracetui test --agent MODULE:NAME` starts for each run."""

import asyncio
import gc
import json
import os
import sys
from functools import cache, partial, reduce
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tracetui.regression.drive import frameworks
from tracetui.regression.drive.freezer import Freezer
from tracetui.regression.record.startup import tracetui_hooks

_frozen: list[ModuleType] = []


@cache
def freeze() -> Freezer:
    """Read the case that `tracetui test --run` sends, and freeze and record every framework that tracetui knows."""
    freezer = Freezer(json.load(sys.stdin))
    tracetui_hooks.record_frameworks(session=f"run-{os.urandom(8).hex()}")
    for theirs, ours in frameworks.FRAMEWORKS.items():
        tracetui_hooks.after_import(theirs, partial(_freeze_framework, freezer, ours))
    return freezer


def _freeze_framework(freezer: Freezer, name: str, theirs: ModuleType) -> None:
    if theirs.__name__ == "agents" and not tracetui_hooks.is_agents_sdk(theirs):
        return
    try:
        ours = import_module(f"{frameworks.__name__}.{name}")
        ours.freeze(freezer)
    except Exception as error:
        freezer.refuse("version", theirs.__name__, repr(error))
    _frozen.append(ours)


def _agent_named(target: str, freezer: Freezer) -> object:
    module, _, name = target.rpartition(":")
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(module).parent.absolute()))
        module = Path(module).stem
    try:
        found = import_module(module)
    except ModuleNotFoundError as error:
        freezer.refuse("not-found", target, str(error))
    try:
        return reduce(getattr, name.split("."), found)
    except AttributeError as error:
        freezer.refuse("not-found", target, str(error))


def main(target: str, *paths: str) -> None:
    sys.path += paths
    del sys.argv[1:]
    gc.disable()  # collections would take nearly half of the time that importing a framework takes
    freezer = freeze()
    agent = _agent_named(target, freezer)
    gc.freeze()
    gc.enable()
    framework = next((module for module in _frozen if module.is_agent(agent)), None)
    if framework is None:
        freezer.refuse("not-an-agent", target, type(agent).__name__)
    if Path(os.environ[tracetui_hooks.NOTES]).exists():
        freezer.refuse("unrecorded", target)
    if conversation := framework.converse(agent, freezer.input):
        asyncio.run(conversation)


if __name__ == "__main__":
    main(*sys.argv[1:])
