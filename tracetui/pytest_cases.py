"""The part of the pytest plugin that collects and runs cases: one test for each case and variant."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tracetui.locale import phrase
from tracetui.model import printable
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import Case
from tracetui.regression.casefile.parse import is_case_file
from tracetui.workspace.index.setup import config_for
from tracetui.workspace.suites.cases import load_suite
from tracetui.workspace.suites.driving import DEFAULT_TIMEOUT, Driver, agent_command

_DRIVER = pytest.StashKey[Driver]()


def pytest_sessionstart(session: pytest.Session) -> None:
    options = session.config.option
    if (options.tracetui_agent and options.tracetui_run) or options.tracetui_repeat < 1:
        raise pytest.UsageError(str(phrase("pytest.options")))
    try:
        # pytest's own path holds its `pythonpath` setting.
        command = options.tracetui_run or agent_command(
            options.tracetui_agent, [str(session.config.rootpath), *sys.path]
        )
    except InputError as error:
        raise pytest.UsageError(str(error)) from None
    session.stash[_DRIVER] = Driver(command, options.tracetui_timeout or DEFAULT_TIMEOUT, live=options.tracetui_live)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "CaseFile | None":
    return CaseFile.from_parent(parent, path=file_path) if is_case_file(file_path) else None


class CaseFile(pytest.File):
    def collect(self) -> Iterator["CaseTest"]:
        suite, problems = load_suite([self.path])
        if problems:
            raise self.CollectError(printable(str(problems[0])))
        for case in suite.cases:
            yield CaseTest.from_parent(self, name=case.id, case=case)


class CaseTest(pytest.Item):
    def __init__(self, *, case: Case, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case = case

    def runtest(self) -> None:
        if failures := self._failures():
            pytest.fail(printable("\n".join(failures)), pytrace=False)

    def _failures(self) -> list[str]:
        driver, runs = self.session.stash[_DRIVER], range(1, self.config.option.tracetui_repeat + 1)
        try:
            config = config_for(self.path)
            verdicts = [driver.try_case(self.case, number, config) for number in runs]
        except InputError as error:
            return [str(error)]
        failed = (verdict or phrase("pytest.stopped") for verdict in verdicts if not (verdict and verdict.passed))
        return list(dict.fromkeys(map(str, failed)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
