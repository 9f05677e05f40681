from tests.readers.benchmarks.samples import MINI, SWE_AGENT
from tests.readers.documents import calls, open_one, read_one, said, write_lines


def test_an_action_in_text_is_a_call_and_its_observation_is_not_the_users(tmp_path):
    write_lines(tmp_path / "bug-1.traj", SWE_AGENT)
    dialogue = open_one(tmp_path)
    assert said(dialogue) == [("user", "Fix the bug"), ("agent", "Looking.")]
    assert calls(dialogue) == [("open", {"command": "open a.py"}, "1: x = 1", "ok")]
    assert (dialogue.steps[-1].topic, dialogue.steps[-1].text) == ("stopped", "exit_cost")


def test_mini_has_exit_codes_and_its_exit_answers_the_last_call():
    first, last = calls(read_one(MINI))
    assert (first[:2], first[3], last[2:]) == (("bash", {"command": "make"}), "error", ("a patch", "ok"))
