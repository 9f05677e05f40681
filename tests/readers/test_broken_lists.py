"""No whole record of a JSON list is lost to a broken one, or to the list beside it."""

import json

import pytest

from tests.support import agent, call, run, user

WORDS = [f"Ferry {number}" for number in range(6)]


def chat(words):
    return {"id": words, "messages": user(words) + call("find", {"a": [{"id": 1}, {"id": 2}]}, "ok") + agent('}, {"')}


def row(words):
    fields = {"id": words, "traceId": words, "type": "GENERATION", "startTime": 1_800_000_000}
    return fields | {"input": user(words), "output": agent("Booked")[0], "metadata": [{"id": 1}, {"id": 2}]}


def shown(tmp_path, text):
    (tmp_path / "export.json").write_text(text)
    result = run("show", "--json", tmp_path)
    assert result.exit_code == (2 if result.stderr else 0)
    return sorted(json.loads(line)["title"] for line in result.stdout.splitlines()), result.stderr


@pytest.mark.parametrize("make", [chat, row])
@pytest.mark.parametrize(("indent", "comma"), [(None, ","), (None, ",\n"), (2, ",\n")])
@pytest.mark.parametrize(
    ("edit", "lost", "cause"),
    [
        (lambda text: text[:-30], [5], "stops short"),
        (lambda text: text[:-1], [], "stops short"),
        (lambda text: text[:-1] + ",]", [], "invalid JSON"),
        (lambda text: text.replace('"Ferry 3"', "oops", 1), [3], "invalid JSON"),
        (lambda text: text.replace('"Ferry 3"', '"Ferry 3', 1), [3], "invalid JSON"),
    ],
)
def test_a_broken_record_costs_itself_alone(tmp_path, make, indent, comma, edit, lost, cause):
    text = "[" + comma.join(json.dumps(make(words), indent=indent) for words in WORDS) + "]"
    titles, errors = shown(tmp_path, edit(text))
    assert titles == [words for number, words in enumerate(WORDS) if number not in lost]
    assert (cause in errors, errors.count("line ")) == (True, 1)


def test_a_part_of_one_dialogue_is_not_shown(tmp_path):
    titles, errors = shown(tmp_path, json.dumps(chat("Ferry")["messages"])[:-9])
    assert (titles, "stops short" in errors) == ([], True)


@pytest.mark.parametrize("make", [chat, row])
def test_every_list_of_a_wrapper_is_read(tmp_path, make):
    records = [make(words) for words in WORDS]
    assert shown(tmp_path, json.dumps({"data": records[:4], "retried": records[4:], "tags": ["a"]})) == (WORDS, "")


def test_a_stray_in_a_wrapper_is_named_and_the_rest_opens(tmp_path):
    titles, errors = shown(tmp_path, json.dumps({"results": [None, *map(chat, WORDS), 5]}))
    assert (titles, "element 1 of the list" in errors, "1 more" in errors) == (WORDS, True, True)
