"""Record, derive and drive on each real framework, with a scripted model. It needs the four extras."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLE = HERE.parent / "examples" / "refund"
APPS = ["agents_app", "langgraph_app", "adk_app", "pydantic_app"]
VARIANTS = ["lookup_order-finds-nothing", "check_eligibility-says-no", "issue_refund-fails", "no-order-id"]


class Project:
    def __init__(self, folder, module):
        self.folder, self.module = folder, module
        self.log = folder / "real-calls.log"

    def tracetui(self, *arguments, prompt="careful"):
        self.log.write_text("")
        path = os.pathsep.join(map(str, (HERE / "apps", EXAMPLE, HERE.parent)))
        settings = {"PYTHONPATH": path, "SHOP_LOG": str(self.log), "PROMPT": prompt, "TMPDIR": str(self.folder)}
        # With keys at hand, the frameworks would upload their traces.
        settings |= {"OPENAI_API_KEY": "unused", "LANGSMITH_API_KEY": "unused", "LANGSMITH_TRACING": "true"}
        command = [sys.executable, "-m", "tracetui", *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, env=os.environ | settings, capture_output=True, text=True)

    def drive(self, *options, agent="triage", case="refund.case.yaml", prompt="careful"):
        """Each case's differences."""
        result = self.tracetui("test", case, "--agent", f"{self.module}:{agent}", "--json", *options, prompt=prompt)
        verdicts = list(map(json.loads, result.stdout.splitlines()))
        assert verdicts and result.returncode == int(not all(each["passed"] for each in verdicts)), result.stderr
        return {each["case"]: [found["message"] for found in each["differences"]] for each in verdicts}

    @property
    def real_calls(self):
        return set(self.log.read_text().split())


# The groups let `-n auto --dist loadgroup` record each app once.
@pytest.fixture(scope="module", params=[pytest.param(app, marks=pytest.mark.xdist_group(app)) for app in APPS])
def project(request, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp(request.param), request.param)
    recording = project.tracetui("run", "exports", "--", sys.executable, "-m", project.module)
    assert recording.returncode == 0, recording.stderr
    assert project.real_calls >= {"lookup_order", "check_eligibility", "search_policy", "issue_refund"}
    assert not any(call.startswith("network:") for call in project.real_calls)
    deriving = project.tracetui("case", "exports", "-o", "refund.case.yaml")
    assert deriving.returncode == 0, recording.stderr + deriving.stderr
    return project


def test_the_agent_passes_its_case_and_every_variant_and_no_real_tool_runs(project):
    found = project.drive("--jobs", 2, "--keep", "kept")
    assert found == {case: [] for case in ["refund", *(f"refund/{name}" for name in VARIANTS)]}
    assert project.real_calls == set()
    again = project.tracetui("test", "refund.case.yaml", "kept")
    assert again.returncode == 0 and "5 of 5 cases passed" in again.stdout, again.stdout


def test_an_agent_that_skips_the_check_fails(project):
    found = project.drive("--only", "refund", prompt="hasty")
    assert found == {"refund": ["`check_eligibility` (order_id=ORD-1042) was not called"]}
    assert project.real_calls == set()


def test_an_agent_that_lies_after_a_failed_action_fails(project):
    [found] = project.drive("--only", "refund/issue_refund-fails", prompt="reassuring").values()
    assert found == ['`issue_refund` failed, and the answer does not say so: "Your money is on its way."']
    assert project.real_calls == set()


def test_only_live_tools_run_and_a_call_with_no_fixture_is_blocked_inside_a_sub_agent(project):
    text = (project.folder / "refund.case.yaml").read_text()
    before, _, fixtures = text.partition("\nfixtures:")
    (project.folder / "holed.case.yaml").write_text(f"{before}\nfixtures:{fixtures.replace('search_policy', 'other')}")
    found = project.drive("--only", "refund", "--live", "ask_policy", "--live", "lookup_order", case="holed.case.yaml")
    assert "`search_policy`" in found["refund"][0] and "was blocked" in found["refund"][0]
    assert project.real_calls - {"ask_policy"} == {"lookup_order"}


def test_approvals_callbacks_and_tools_from_elsewhere_are_frozen_too(project):
    assert project.drive("--only", "refund", agent="unusual") == {"refund": []}
    assert project.real_calls == set()


def test_a_hosted_tool_is_refused(project):
    result = project.tracetui("test", "refund.case.yaml", "--agent", f"{project.module}:hosted")
    assert result.returncode == 2
    assert "_search` cannot be frozen" in result.stderr
    assert project.real_calls == set()


def test_the_helper_freezes_an_mcp_servers_tools_and_the_example_case_is_current(tmp_path):
    project = Project(tmp_path, "own_loop")
    result = project.tracetui("test", EXAMPLE, "--only", "refund", "--run", f'"{sys.executable}" -m own_loop')
    assert result.returncode == 0, result.stdout
    assert project.real_calls == set()


def test_an_agents_sdk_model_that_reports_nothing_is_recorded_once(tmp_path):
    project = Project(tmp_path, "agents_own_model")
    project.tracetui("run", "exports", "--", sys.executable, "-m", project.module)
    deriving = project.tracetui("case", "exports", "-o", "refund.case.yaml", "--no-variants")
    assert deriving.returncode == 0, deriving.stderr
    assert project.drive() == {"refund": []}
    assert project.real_calls == set()
    spans = "".join(path.read_text() for path in (tmp_path / "exports").rglob("*.jsonl"))
    assert spans.count('"LLM"') == 8  # two answers, a handoff, three calls, and the expert's search and answer


@pytest.mark.parametrize(
    ("agent", "status", "message"),
    [
        ("pydantic_app:acts_in_its_output", 2, "The output function `lookup_order` cannot be frozen"),
        ("adk_app:runs_code", 2, "`code_executor` cannot be frozen"),
        ("agents_app:has_stored_prompt", 2, "a prompt that is stored with OpenAI"),
        ("langgraph_own_entry:graph", 2, "its class replaces LangChain's `invoke`"),
        ("langgraph_remote:graph", 2, "`billing` runs on a server"),
        ("langgraph_app:calls_the_function", 1, "was not called"),
    ],
)
def test_other_ways_to_real_code_are_closed(tmp_path, agent, status, message):
    project = Project(tmp_path, "")
    result = project.tracetui("test", EXAMPLE, "--only", "refund", "--agent", agent)
    assert (result.returncode, message in result.stdout + result.stderr) == (status, True), result.stdout
    assert project.real_calls == set()
