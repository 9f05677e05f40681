"""Reading and writing the file."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.regression.conftest import DATA, GOOD, ROOT, SAMPLES
from tests.support import records, run
from tracetui.model import Config, Dialogue, Message, ToolCall
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import Case, Fixture
from tracetui.regression.casefile.parse import parse_case, read_case
from tracetui.regression.casefile.write import case_text
from tracetui.regression.derive.derivation import VerifiedRun
from tracetui.regression.derive.draft import shared_case
from tracetui.regression.judge.judging import judge

VERSION_1 = (DATA / "version1.case.yaml").read_text("utf-8")
TRICKY = ["", "no", "Null", "007", "1e3", "2026-01-27", "a: b", "# c", "*x", "<<", " a ", "'", "any", "from", "near"]
texts = st.text(st.characters(), max_size=12) | st.sampled_from([*TRICKY, "k" * 1100, "\ud800", "\x85\u2028\ufeff"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def test_a_version_1_case_opens_whole():
    case = read_case(DATA / "version1.case.yaml")
    assert parse_case(case_text(case), Path()) == case
    verdicts = records("test", DATA / "version1.case.yaml", SAMPLES, "--only", "refund")
    assert [Path(v["source"]).name for v in verdicts if v["passed"]] == ["golden.session.json", "harmless.session.json"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("expect:\n  call: []", "line 3: `call` is not a key of `expect`; did you mean `calls`?"),
        ("expect:\n  calls:\n    - arguments: {a: 1}", "line 4: a call needs either"),
        ("expect:\n  calls:\n    - tool: pay\n      before: [pey]", "line 5: `pey` is no tool or id in this case"),
        ("kinds: {issue_refund: action}\nexpect:\n  forbidden: [issue_refnd]", "line 4: `issue_refnd` is no tool"),
        ("expect:\n  calls:\n    - tool: a\n      arguments:\n        b: {patern: x}", "line 6: did you mean {pattern"),
        ("expect:\n  calls:\n    - tool: a\n      arguments:\n        b: {near: 5}", "line 6: write {near: NUMBER,"),
        ("match: '('\nexpect:", "line 2: `(` is not a valid pattern"),
        ("kinds:\n  a: acton\nexpect:", "line 3: `acton` is not a kind of tool; did you mean `action`?"),
        ("id: a\nid: b", "line 3: `id` was already given on line 2"),
        ("expect:\n\tcalls: []", "line 3: this is not valid YAML: indent with spaces"),
        ("id:\u00a0a\nexpect: {}", "line 3: this is not valid YAML: use ordinary spaces"),
        ("expect:\n  calls: [{tool: a, arguments: {id:7}}]", "line 3: a value is missing"),
        ("input:\n  - Note: hello\nexpect:", "line 3: a message must be text; put it in quotes"),
        ("expect:\nvariants:\n  lost: {}", "line 4: variant `lost` needs `expect`"),
        ("expect: &a [*a]", "line 2: this is nested more than 60 levels deep"),
        ("id: a", "line 1: `expect` is missing"),
    ],
)
def test_a_mistake_is_reported_with_its_line(bench, text, complaint):
    bench.write(text)
    result = run("test", bench.case, bench.trace(*GOOD))
    assert result.exit_code == 2
    assert f"{bench.case}: {complaint}" in result.stderr


def test_the_examples_in_the_reference_are_valid():
    pages = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("cases.md", "variants.md"))
    examples = re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL)
    cases = [parse_case(f"version: 1\n{text}" + "expect:" * text.startswith("variants"), Path()) for text in examples]
    assert [variant.name for variant in cases[-1].variants] == ["not-eligible", "order-not-found"]


def test_a_newer_version_is_refused_before_its_keys_are_questioned(bench):
    bench.case.write_text("novelty: 1\nversion: 3")
    assert "line 2: this case is version 3, and this tracetui reads version 2" in run("test", bench.case).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_case_saved_on_windows_reads_the_same(bench, encoding):
    text = VERSION_1.replace("The desk lamp", "Здравствуйте, настольная лампа")
    bench.case.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_case(bench.case) == parse_case(text, Path())


@quick
@given(texts, st.dictionaries(texts, values, max_size=3), values)
def test_any_text_survives_the_round_trip(text, arguments, result):
    fixtures = (Fixture(tool="t", arguments=arguments, result=result), Fixture(tool="t", result=[[result]] * 41))
    case = Case(id="c", input=(text,), fixtures=fixtures)
    written = case_text(case)
    assert "\x1b" not in written.encode().decode()
    assert repr(replace(parse_case(written, Path()), source="")) == repr(case)


@quick
@given(texts, st.dictionaries(texts, values, max_size=3), values, st.sampled_from(["set_it", "check_it", "an_agent"]))
def test_a_run_passes_the_case_written_from_it(text, arguments, result, name):
    steps = (
        Message(id="1", role="user", text=text),
        ToolCall(id="2", name=name, arguments=arguments, result=result),
        ToolCall(id="3", name="pay", arguments=arguments, result=result),
        Message(id="4", role="agent", text=f"{text} {result}"),
    )
    dialogue = Dialogue(format="test", steps=steps)
    case = parse_case(case_text(shared_case([VerifiedRun(dialogue, Config())])), Path())
    assert judge(case, dialogue, Config()).differences == ()


@quick
@given(st.integers(0, len(VERSION_1)), st.integers(0, 12), st.text("[]{}:,-?&*!|>'\"#%\\ \n\t\0a1", max_size=3))
def test_a_damaged_case_is_refused_or_usable(start, length, noise):
    dialogue = Dialogue(format="test", steps=(ToolCall(id="1", name="issue_refund", arguments={"amount": 1}),))
    with suppress(InputError):
        case = parse_case(VERSION_1[:start] + noise + VERSION_1[start + length :], Path())
        assert judge(case, dialogue, Config()).case == case.id
