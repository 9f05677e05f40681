import pytest

from tests.readers.documents import read_one
from tests.support import agent, user
from tracetui.model import LlmCall
from tracetui.readers.span import Span
from tracetui.readers.spans.meaning import meaning_of

[CUT] = agent("The total is")


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [*user("Hi"), {**CUT, "finish_reason": "length"}]},
        {"messages": [*user("Hi"), {**CUT, "stop_reason": "max_tokens"}]},
        {"messages": [*user("Hi"), {**CUT, "raw_data": {"finish_reason": "length"}}]},
        {"messages": [*user("Hi"), {"message": CUT, "finish_reason": "length"}]},
        {"messages": [*user("Hi"), {"type": "ai", "content": "The", "response_metadata": {"finish_reason": "length"}}]},
        {"messages": [*user("Hi"), CUT], "finish_reason": "length"},
        {"messages": user("Hi"), "response": "The total is", "finish_reason": "length"},
        {"messages": user("Hi"), "response": {"choices": [{"message": CUT, "finish_reason": "length"}]}},
        {"input": user("Hi"), "response": {"output": [CUT], "incomplete_details": {"reason": "max_output_tokens"}}},
        {"candidates": [{"content": {"parts": [{"text": "The"}]}, "finishReason": "MAX_TOKENS"}]},
    ],
)
def test_a_chat_log_keeps_it_wherever_it_stands(record):
    assert [step.is_cut_off for step in read_one(record).steps if isinstance(step, LlmCall)] == [True]


@pytest.mark.parametrize(
    "attributes",
    [
        {"gen_ai.response.finish_reasons": ["length"]},
        {"gen_ai.response.finish_reasons": '["length"]'},
        {"gen_ai.output.messages": '[{"role": "assistant", "parts": [], "finish_reason": "length"}]'},
        {"llm.finish_reason": "length"},
    ],
)
def test_a_span_keeps_it(attributes):
    span = Span(trace_id="t", id="s", attributes={"gen_ai.operation.name": "chat", **attributes})
    assert meaning_of(span).finish_reason == "length"
