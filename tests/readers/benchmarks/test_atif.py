from tests.readers.benchmarks.samples import ASK, ATIF, HELPER, atif, atif_step
from tests.readers.documents import open_one, tool_calls, write_lines


def test_a_result_without_an_id_answers_a_call_of_its_own_step(tmp_path):
    steps = [atif_step("a"), atif_step("", {"content": "Bad JSON"}), atif_step("bc", {"content": "The screen"})]
    dialogue = open_one(write_lines(tmp_path / "trajectory.json", atif("main", ASK, *steps)))
    assert [call.result for call in tool_calls(dialogue)] == [None, None, "The screen"]
    assert [step.text for step in dialogue.steps if step.kind == "event"] == ["Bad JSON"]
    assert {(call.status, call.result_recorded) for call in tool_calls(dialogue)[:2]} == {("ok", False)}


def test_a_sub_agent_may_be_embedded_or_have_a_file(tmp_path):
    write_lines(tmp_path / "one" / "trajectory.json", ATIF)
    write_lines(tmp_path / "two" / "trajectory.json", {**ATIF, "subagent_trajectories": None})
    write_lines(tmp_path / "two" / "helper.json", HELPER)
    for folder in ("one", "two"):
        [call] = tool_calls(open_one(tmp_path / folder))
        assert (call.agent, [inner.result for inner in tool_calls(call)]) == ("helper", ["ok"])


def test_a_sub_agent_may_be_referred_to_by_its_path_alone(tmp_path):
    reference = {"source_call_id": "a", "subagent_trajectory_ref": [{"trajectory_path": "./subs/1.json"}]}
    write_lines(tmp_path / "trajectory.json", atif("main", ASK, atif_step("a", reference)))
    write_lines(tmp_path / "subs" / "1.json", HELPER)
    [call] = tool_calls(open_one(tmp_path))
    assert (call.agent, [inner.result for inner in tool_calls(call)]) == ("helper", ["ok"])


def test_files_that_refer_to_each_other_in_a_chain_are_one_dialogue(tmp_path):
    for name, inner in (("main", "first"), ("first", "second"), ("second", "helper")):
        reference = {"source_call_id": "a", "subagent_trajectory_ref": [{"trajectory_path": f"{inner}.json"}]}
        write_lines(tmp_path / f"{name}.json", atif(name, ASK, atif_step("a", reference)))
    write_lines(tmp_path / "helper.json", HELPER)
    holder = open_one(tmp_path)
    for agent in ("first", "second", "helper"):
        [holder] = tool_calls(holder)
        assert holder.agent == agent
