"""`tracetui run`. The real frameworks are in tests_frameworks/."""

import sys

from tests.regression.conftest import SENDS_SPANS
from tests.support import run


def test_spans_are_recorded_and_the_status_is_passed_on(tmp_path):
    result = run("run", tmp_path, "--", sys.executable, "-c", f"{SENDS_SPANS}\nraise SystemExit(7)")
    assert (result.exit_code, "Recorded 1 span." in result.stderr) == (7, True)
    assert "It is 42." in run("show", tmp_path).stdout


def test_with_no_span_it_says_what_to_install_and_the_programs_own_start_up_is_kept(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.customised = True")
    (tmp_path / "agents.py").write_text("own = True")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    program = "import sys, agents; assert sys.customised and agents.own and sys.argv[1:] == ['--help']"
    result = run("run", tmp_path / "out", "--", sys.executable, "-c", program, "--help")
    assert result.exit_code == 0
    assert "No span came" in result.stderr and "pip install openinference-instrumentation-langchain" in result.stderr


def test_a_framework_that_cannot_be_recorded_is_named_and_the_program_still_runs(tmp_path, monkeypatch):
    (tmp_path / "pydantic_ai.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = run("run", tmp_path / "out", "--", sys.executable, "-c", "import pydantic_ai")
    assert (result.exit_code, "The program uses pydantic-ai" in result.stderr) == (0, True)


def test_a_program_that_does_not_exist_is_an_error(tmp_path):
    result = run("run", tmp_path, "--", "no-such-program")
    assert (result.exit_code, "there is no program named" in result.stderr) == (2, True)


def test_a_program_that_crashes_first_is_not_told_to_install_anything(tmp_path):
    result = run("run", tmp_path, "--", sys.executable, "-c", "raise SystemExit(4)")
    assert (result.exit_code, "ended with status 4" in result.stderr, "pip" in result.stderr) == (4, True, False)
