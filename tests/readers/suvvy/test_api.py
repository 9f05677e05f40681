from tests.readers.documents import calls, read_all, read_one, said
from tracetui.model import Event


def message(sender, kind, content):
    data = {"data_type": kind, "content": content}
    return {"message_id": "m", "message_sender": sender, "created_at": "2024-04-02T10:00:00Z", "message_data": data}


def requested(*names):
    requests = [{"tool_call_id": name, "function": {"name": name, "arguments": {"city": "Тула"}}} for name in names]
    return message("ai", "tool_calls", {"tool_calls": requests})


def answered(name, value):
    return message("system", "tool_response", {"tool_call_id": name, "tool_name": None, "tool_response": value})


def events(dialogue):
    return [(step.topic, step.text) for step in dialogue.steps if isinstance(step, Event)]


MESSAGES = [
    message("system", "text", "Be brief."),
    message("customer", "audio", {"base64_file": "T2dnUwAA", "transcribed_text": "Доставка в Тулу?"}),
    requested("price", "days", "stock"),
    answered("days", "Error: timeout"),
    answered("price", '[{"price": 300}]'),
    message("ai", "text", "300 ₽"),
    message("employee", "text", "Здравствуйте"),
    message("information", "event", {"event_type": "dialogue_stopped", "reason": "intercepted_by_employee"}),
    message("information", "event", {"event_type": "dialogue_resumed"}),
    message("information", "text", "Тег изменён"),
]


def test_the_dialogue_api():
    dialogue = read_one({"_id": "66a1", "unique_id": "u1", "channel_name": "api", "messages": MESSAGES})
    assert (dialogue.format, dialogue.id, dialogue.identity) == ("suvvy-api", "66a1", "66a1")
    assert dialogue.meta == {"dialogue": {"_id": "66a1", "unique_id": "u1", "channel_name": "api"}}
    assert said(dialogue) == [
        ("system", "Be brief."),
        ("user", "Доставка в Тулу?"),
        ("agent", "300 ₽"),
        ("operator", "Здравствуйте"),
    ]
    assert calls(dialogue) == [
        ("price", {"city": "Тула"}, [{"price": 300}], "ok"),
        ("days", {"city": "Тула"}, "Error: timeout", "error"),
        ("stock", {"city": "Тула"}, None, "unanswered"),
    ]
    assert events(dialogue) == [
        ("stopped", "intercepted_by_employee"),
        ("notice", "dialogue resumed"),
        ("notice", "Тег изменён"),
    ]
    [voice] = dialogue.steps[1].attachments
    assert (voice.type, voice.size, dialogue.steps[1].start) == ("audio/ogg", 6, 1712052000)


def test_bare_messages_as_a_list_or_as_lines():
    assert read_one(MESSAGES).steps == read_one(*MESSAGES).steps == read_one({"messages": MESSAGES}).steps


def test_the_history_api_pairs_calls_by_name():
    history = [
        {"message_id": 1, "role": "human", "text": "Price?"},
        {"message_id": 2, "role": "sent_image", "text": "", "image": {"image_id": "i7"}},
        {"message_id": 3, "role": "function_call", "text": "", "function": {"name": "price", "args": {"item": 1}}},
        {"message_id": 4, "role": "function_result", "text": '{"usd": 5}', "function": {"name": "price"}},
        {"message_id": 5, "role": "ai", "text": "$5"},
    ]
    dialogue = read_one({"history": history, "unique_id": "u1", "stopped": True, "stop_reason": "manual"})
    assert (dialogue.id, dialogue.identity) == ("u1", "")
    assert said(dialogue) == [("user", "Price?"), ("user", ""), ("agent", "$5")]
    assert calls(dialogue) == [("price", {"item": 1}, {"usd": 5}, "ok")]
    assert events(dialogue) == [("stopped", "manual")]


def to_suvvy(chat, text):
    return {"api_version": 1, "chat_id": chat, "message_sender": "customer", "text": text, "source": "Анна"}


def from_suvvy(*messages, **fields):
    return {"event_type": "new_messages", "new_messages": list(messages), **fields}


def test_webhook_requests_make_one_dialogue_a_chat():
    file = {"name": "a.pdf", "url": "https://x.test/a.pdf", "size_bytes": 9, "mime_type": "application/pdf"}
    first, second = read_all(
        to_suvvy("c1", "Hi"),
        to_suvvy("c2", "Hello"),
        from_suvvy({"type": "text", "message_sender": "ai", "text": "Welcome"}, chat_id="c1"),
        from_suvvy({"type": "document", "message_sender": "employee", "file": file}),
    )
    assert (first.id, said(first)) == ("c1", [("user", "Hi"), ("agent", "Welcome"), ("operator", "")])
    assert (second.id, said(second)) == ("c2", [("user", "Hello")])
    assert (first.steps[2].attachments[0].name, first.steps[2].attachments[0].size) == ("a.pdf", 9)
    assert "no function calls" in first.gaps[0]


def test_a_single_webhook_request():
    assert said(read_one(from_suvvy({"type": "text", "message_sender": "ai", "text": "Hi"}))) == [("agent", "Hi")]
    assert events(read_one({"event_type": "test_request"})) == [("notice", "Suvvy tested the webhook")]
