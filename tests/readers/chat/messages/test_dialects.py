import json

import pytest

from tests.readers.chat.messages.samples import ANSWER, ARGUMENTS, OPENAI_CALL, REQUESTS, RESULT, SCHEMA, constructed
from tests.readers.documents import calls, kinds, read_one, said
from tracetui.model import Attachment, ToolSpec
from tracetui.readers.chat.messages import parse_messages, parse_tools

WEATHER = ToolSpec(name="weather", description="Looks outside", schema=SCHEMA)


@pytest.mark.parametrize("dialect", REQUESTS)
def test_every_dialect_gives_the_same_dialogue(dialect):
    dialogue = read_one(REQUESTS[dialect])
    assert kinds(dialogue) == ["message", "message", "tool", "message"]
    assert said(dialogue) == [("system", "Be brief"), ("user", "Cold?"), ("agent", "Yes")]
    assert calls(dialogue) == [("weather", ARGUMENTS, RESULT, "ok")]
    assert dialogue.tools == (WEATHER,)


@pytest.mark.parametrize("dialect", REQUESTS)
def test_a_request_is_read_from_an_attribute_too(dialect):
    text = json.dumps(REQUESTS[dialect])
    assert [message.role for message in parse_messages(text)] == ["system", "user", "assistant", "tool", "assistant"]
    assert parse_tools(text) == [WEATHER]


@pytest.mark.parametrize(
    "response",
    [
        {"choices": [{"message": ANSWER}, {"message": {"role": "assistant", "content": "Maybe"}}]},
        [{"index": 0, "message": {"content": "Yes"}}],
        {"object": "response", "instructions": "Be brief", "output": [ANSWER]},
        {"type": "message", "role": "assistant", "content": [{"type": "text", "text": "Yes"}]},
        {"candidates": [{"content": {"parts": [{"text": "Yes"}]}}]},
        {"content": {"parts": [{"text": "Yes"}], "role": "model"}, "finish_reason": "STOP"},
        {"generations": [[{"text": "Yes", "message": constructed("AIMessage", content="Yes")}]]},
    ],
)
def test_a_whole_response_gives_what_was_said(response):
    assert [(message.role, message.text) for message in parse_messages(response)] == [("assistant", "Yes")]


@pytest.mark.parametrize("value", [None, "Hello", "[711, 407]", {"content": "role"}, {"input": "Oslo"}, {"rows": []}])
def test_other_values_hold_no_messages_or_tools(value):
    assert parse_messages(value) == []
    assert parse_tools(value if isinstance(value, dict) else None) == []


@pytest.mark.parametrize(
    "message",
    [
        {**ANSWER, "reasoning_content": "Hm", "reasoning": "Hm"},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Yes"}]},
        {"role": "model", "parts": [{"text": "Hm", "thought": True}, {"text": "Yes"}]},
        {"role": "assistant", "parts": [{"type": "reasoning", "content": "Hm"}, {"type": "text", "content": "Yes"}]},
        {**ANSWER, "additional_kwargs": {"reasoning_content": "Hm"}},
    ],
)
def test_reasoning_is_kept_apart_from_the_reply(message):
    [parsed] = parse_messages(message)
    assert (parsed.reasoning, parsed.text) == ("Hm", "Yes")


@pytest.mark.parametrize(
    "part",
    [
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA+/"}},
        {"type": "input_image", "image_url": "data:image/png;base64,AA+/"},
        {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AA+/"}},
        {"inlineData": {"mimeType": "image/png", "data": "AA-_"}},
        {"type": "blob", "mime_type": "image/png", "content": "AA+/"},
        {"type": "file", "mediaType": "image/png", "data": "AA+/"},
    ],
)
def test_media_become_attachments(part):
    [message] = parse_messages({"role": "user", "content": [part]})
    assert message.text == ""
    assert message.attachments == (Attachment(type="image/png", size=3, location="data:image/png;base64,AA+/"),)


def test_calls_without_a_role_are_the_assistants():
    [message] = parse_messages({"content": "One moment", "tool_calls": [OPENAI_CALL]})
    assert (message.role, message.text, message.calls[0].arguments) == ("assistant", "One moment", ARGUMENTS)


def test_a_nullable_gemini_argument_allows_null():
    properties = {"type": {"type": "STRING", "nullable": True}}
    [tool] = parse_tools({"name": "find", "parameters": {"type": "OBJECT", "properties": properties}})
    assert tool.schema == {"type": "object", "properties": {"type": {"type": ["string", "null"]}}}


@pytest.mark.parametrize(
    "message",
    [
        {"parts": [{"type": "Microsoft.Extensions.AI.TextReasoningContent", "content": {"text": "Hmm"}}]},
        {"parts": [{"type": "TextReasoningContent", "text": "Hmm"}]},
        {"blocks": [{"block_type": "thinking", "content": "Hmm"}]},
    ],
)
def test_reasoning_is_neither_said_nor_attached(message):
    (read,) = parse_messages({"role": "assistant", **message})
    assert (read.reasoning, read.text, read.attachments) == ("Hmm", "", ())


def test_a_llamaindex_image_is_an_attachment():
    (read,) = parse_messages({"role": "user", "blocks": [{"block_type": "image", "url": "https://example.com/a.png"}]})
    assert read.attachments == (Attachment(type="image", location="https://example.com/a.png"),)
