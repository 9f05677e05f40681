"""Case files as pytest tests. pytest loads this in every project, so it imports nothing until an agent is named."""

from pathlib import Path

import pytest

_COLLECTOR = "tracetui.pytest_cases"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("tracetui", "regression cases for LLM agents")
    group.addoption("--tracetui-agent", metavar="MODULE:NAME", help="Test *.case.yaml files on this agent.")
    group.addoption(
        "--tracetui-run", metavar="COMMAND", help="Test them on this command, as `tracetui test --run` does."
    )
    group.addoption("--tracetui-live", metavar="TOOL", action="append", default=[], help="Let this tool run for real.")
    group.addoption("--tracetui-repeat", metavar="N", type=int, default=1, help="Each test must pass this many runs.")
    group.addoption("--tracetui-timeout", metavar="SECONDS", type=float, help="The limit for one run.")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.tracetui_agent or config.option.tracetui_run:
        config.pluginmanager.import_plugin(_COLLECTOR)
    elif named := [name for name in config.args if name.endswith((".case.yaml", ".case.yml")) and Path(name).is_file()]:
        from tracetui.locale import phrase

        config.issue_config_time_warning(pytest.PytestWarning(str(phrase("pytest.no-agent", case=named[0]))), 2)
