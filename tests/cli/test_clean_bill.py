"""`check` exits with 0 only if it understood its input and had something to check."""

import json

import pytest

from tests.support import agent, chat, run, user

ODD = [{"type": "robot", "said": "Working on it."}]


def test_a_folder_without_dialogues(tmp_path):
    assert (run("check", tmp_path).exit_code, run("show", tmp_path).exit_code) == (2, 0)


@pytest.mark.parametrize("odd", [ODD, [{"role": "assistant", "content": [{"type": "op", "ran": "a"}] * 3}]])
def test_a_dialogue_of_which_most_was_not_understood(tmp_path, odd):
    chat(tmp_path / "good.json", user("Hi"), agent("Hello"))
    chat(tmp_path / "odd.json", user("Cancel my order"), odd * 2)
    result = run("check", tmp_path)
    assert result.exit_code == 2
    assert "most of odd.json was not understood" in result.stderr
    assert "2 dialogues, 1 that could not be checked" in result.stdout


def test_a_little_that_was_not_understood_is_said(tmp_path):
    result = run("check", chat(tmp_path / "a.json", user("Hi"), ODD, agent("Hello")))
    assert (result.exit_code, "1 entry of a.json was not understood" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("attributes", "cause"), [({"acme.spanInputs": "Hi"}, "not understood"), ({"http.method": "GET"}, "no message")]
)
def test_spans_that_make_no_dialogue(tmp_path, attributes, cause):
    listed = [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
    span = {"traceId": "1" * 32, "spanId": "2" * 16, "name": "run", "attributes": listed}
    (tmp_path / "a.json").write_text(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}))
    result = run("check", tmp_path)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_an_empty_dialogue_is_shown_but_does_not_pass(tmp_path):
    chat(tmp_path / "a.json")
    result = run("check", tmp_path)
    assert (result.exit_code, run("show", tmp_path).exit_code) == (2, 0)
    assert "no errors or warnings" not in result.stdout
