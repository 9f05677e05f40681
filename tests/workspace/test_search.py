import pytest

from tests.support import chat, chat_text, records, run, user


def short_ids(path):
    return {each["title"]: each["short_id"] for each in records("list", path)}


def title_of(path, short_id):
    return records("show", path, "--dialogue", short_id)[0]["title"]


def test_short_ids_stay_when_their_folder_moves(tmp_path):
    for name in ("one.json", "a/log.json", "b/log.json", "b/a/log.json"):
        chat(tmp_path / "old" / name, user(f"From {name}"))
    before = short_ids(tmp_path / "old")
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert short_ids(moved) == before
    assert [title_of(moved, short_id) for short_id in before.values()] == list(before)


def test_a_short_id_is_taken_whichever_folder_was_open(tmp_path):
    for name in ("a/log.json", "b/log.json", "b/own.json"):
        chat(tmp_path / name, user(f"From {name}"))
    above, below = short_ids(tmp_path), short_ids(tmp_path / "b")
    assert title_of(tmp_path / "b", above["From b/log.json"]) == "From b/log.json"
    assert title_of(tmp_path, below["From b/own.json"]) == "From b/own.json"
    assert "several dialogues" in run("show", tmp_path, "--dialogue", below["From b/log.json"]).stderr


@pytest.mark.parametrize(
    ("search", "hint"),
    [
        ("rule:nonsense", "no rule's name has nonsense"),
        ("-rule:call-faild", "did you mean call-failed?"),
        ("rule:=call_failed", "did you mean call-failed?"),
        ("rule:sql- rule:=case-run rule:trial rule:policy rule:prompt- rule:table-", ""),
    ],
)
def test_a_rule_that_does_not_exist_gets_a_hint(tmp_path, search, hint):
    chat(tmp_path / "a.json", user("Hi"))
    result = run("list", tmp_path, "--where", search)
    assert hint in result.stderr
    assert (result.exit_code == 2) == bool(hint)


def test_an_id_that_output_shows_finds_its_dialogue(tmp_path):
    (tmp_path / "runs.jsonl").write_text("\n".join(chat_text(user(f"Run {number}")) for number in range(1, 13)))
    short = short_ids(tmp_path)["Run 1"]
    for search in ("runs.jsonl#1", "id:runs.jsonl#1", short, f"id:{short}"):
        assert [each["title"] for each in records("list", tmp_path, "--where", search)] == ["Run 1"]
