"""The keys of `show --json` are a contract."""

from tests.support import records
from tests.ui.driver import SAMPLES

DIALOGUE = "format steps id source identity traces agent model meta tools attachments gaps title"
STEPS = {
    "message": "role text author attachments",
    "tool": "name arguments result status error call_id malformed arguments_recorded result_recorded rewritten_sql "
    "agent agent_meta",
    "llm": "model agent system_prompt history tools response input_tokens output_tokens first_byte error finish_reason",
    "guardrail": "name triggered details",
    "handoff": "source target tool arguments arguments_recorded",
    "speech": "direction text received confidence language model interrupted first_byte reply_delay attachments",
    "event": "text topic details",
}


def test_the_keys_are_those_that_were_released():
    dialogues = records("show", SAMPLES)
    assert {" ".join(dialogue) for dialogue in dialogues} == {DIALOGUE}
    steps = [step for dialogue in dialogues for step in dialogue["steps"]]
    common = ("id", "kind", "steps", "start", "end")
    assert {step["kind"]: " ".join(key for key in step if key not in common) for step in steps} == STEPS
