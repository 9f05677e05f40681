import os
import subprocess
import sys

from tests.regression.conftest import GOOD, OWN_AGENT, ROOT


def pytest_in(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "tracetui.pytest_plugin", "-v", *arguments]
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True).stdout


def test_each_case_and_variant_is_a_test_whose_failure_is_our_differences(bench):
    bench.derive(*GOOD)
    output = pytest_in(bench.folder, "--tracetui-run", f"{OWN_AGENT} --lie", "-k", "not nothing and not no-")
    assert "refund.case.yaml::refund PASSED" in output
    assert "refund.case.yaml::refund/issue_refund-fails FAILED" in output
    assert "answer: `issue_refund` failed, and the answer does not say so" in output
    assert "1 failed, 2 passed, 2 deselected" in output


def test_the_example_runs_in_a_clone_with_no_other_plugin_and_no_warning():
    output = pytest_in(ROOT, "examples/refund/refund.case.yaml", "--tracetui-run", OWN_AGENT, "--collect-only")
    assert "5 tests collected" in output
    assert "warning" not in output


def test_a_broken_case_is_an_error(bench):
    bench.write("expcet:")
    assert "line 2: `expcet` is not a key" in pytest_in(bench.folder, "--tracetui-run", OWN_AGENT)


def test_it_does_nothing_and_imports_nothing_until_an_agent_is_named(bench):
    bench.write("expcet:")
    loaded = "sorted(name for name in sys.modules if name.startswith('tracetui'))"
    (bench.folder / "test_own.py").write_text(
        f"import sys\ndef test_own(): assert {loaded} == ['tracetui', 'tracetui.pytest_plugin']"
    )
    assert " 1 passed in " in pytest_in(bench.folder)
