"""Whatever stands in any one place of a log or a session, reading it does not fail."""

import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers.adk.samples import CASE_RESULT, EVAL_SET, OLD_TURN, SESSION
from tests.readers.benchmarks.samples import ATIF, INSPECT, MINI, SWE_AGENT
from tests.readers.chat.messages.samples import REQUESTS
from tests.readers.coding.samples import CLAUDE, CLAUDE_SUB_AGENT, CODEX, GEMINI, GEMINI_HEADER
from tracetui.model import Dialogue, walk
from tracetui.readers.chat.messages import parse_messages, parse_tools
from tracetui.readers.files import read_document
from tracetui.readers.parts import Part, join_parts

DOCUMENTS = [*REQUESTS.values(), SESSION, EVAL_SET, [OLD_TURN], {"eval_case_results": [CASE_RESULT]}]
DOCUMENTS += [CLAUDE + CLAUDE_SUB_AGENT, CODEX, [GEMINI_HEADER, *GEMINI], ATIF, INSPECT, MINI, SWE_AGENT]
JUNK = [None, True, 7, 1.5, "", "x", "{", "[1]", [], [None], ["x"], [[]], [{}], {}, {"type": []}, {"role": {}}]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@settings(derandomize=True, max_examples=900, deadline=None)
@given(st.sampled_from(DOCUMENTS), st.integers(0, 10**6), st.sampled_from(JUNK))
def test_damage_in_one_place_is_survived(document, position, junk):
    document = copy.deepcopy(document)
    found = list(places(document))
    holder, key = found[position % len(found)]
    holder[key] = junk

    assert all(isinstance(message.text, str) for message in parse_messages(document))
    assert all(tool.name for tool in parse_tools(document))
    reading = read_document(json.dumps(document).encode())
    assert not [fault for fault in reading.faults if "Error" in str(fault.cause)]
    parts = [item for item in reading.items if isinstance(item, Part)]
    for dialogue in [joined for joined, _ in join_parts(parts)] or reading.items:
        assert isinstance(dialogue, Dialogue)
        ids = [step.id for step in walk(dialogue.steps)]
        assert len(set(ids)) == len(ids)
