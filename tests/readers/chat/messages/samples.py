"""One exchange in every dialect."""

ARGUMENTS = {"city": "Oslo"}
RESULT = {"temp": 4}
ARGUMENTS_TEXT, RESULT_TEXT = '{"city": "Oslo"}', '{"temp": 4}'
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOL = {"name": "weather", "description": "Looks outside"}
OPENAI_CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": ARGUMENTS_TEXT}}
OPENAI_TOOL = {"type": "function", "function": {**TOOL, "parameters": SCHEMA}}
GEMINI_TOOL = {**TOOL, "parameters": {"type": "OBJECT", "enum": None, "properties": {"city": {"type": "STRING"}}}}
SYSTEM = {"role": "system", "content": "Be brief"}
QUESTION = {"role": "user", "content": "Cold?"}
ANSWER = {"role": "assistant", "content": "Yes"}


def constructed(class_name, **fields):
    return {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", class_name], "kwargs": fields}


REQUESTS = {
    "openai": {
        "tools": [OPENAI_TOOL],
        "messages": [
            {"role": "developer", "content": "Be brief"},
            {"role": "user", "content": [{"type": "text", "text": "Cold?"}]},
            {"role": "assistant", "content": None, "tool_calls": [OPENAI_CALL], "function_call": None},
            {"role": "tool", "tool_call_id": "c1", "content": RESULT_TEXT},
            ANSWER,
        ],
    },
    "openai, legacy": {
        "functions": [OPENAI_TOOL["function"]],
        "messages": [
            SYSTEM,
            QUESTION,
            {"role": "assistant", "function_call": OPENAI_CALL["function"]},
            {"role": "function", "name": "weather", "content": "{'temp': 4}"},
            ANSWER,
        ],
    },
    "responses": {
        "instructions": "Be brief",
        "tools": [{"type": "function", **TOOL, "parameters": SCHEMA}],
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": "Cold?"}]},
            {"type": "function_call", "id": "fc_9", "call_id": "c1", "name": "weather", "arguments": ARGUMENTS_TEXT},
            {"type": "function_call_output", "id": "fo_9", "call_id": "c1", "output": RESULT_TEXT},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Yes"}]},
        ],
    },
    "anthropic": {
        "system": [{"type": "text", "text": "Be brief"}],
        "tools": [{**TOOL, "input_schema": SCHEMA}],
        "messages": [
            QUESTION,
            {"role": "assistant", "content": [{"type": "tool_use", "id": "c1", "name": "weather", "input": ARGUMENTS}]},
            {
                "role": "user",
                "content": [
                    {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": RESULT_TEXT}]}
                ],
            },
            ANSWER,
        ],
    },
    "bedrock": {
        "system": [{"text": "Be brief"}],
        "toolConfig": {"tools": [{"toolSpec": {**TOOL, "inputSchema": {"json": SCHEMA}}}]},
        "messages": [
            {"role": "user", "content": [{"text": "Cold?"}]},
            {"role": "assistant", "content": [{"toolUse": {"toolUseId": "c1", "name": "weather", "input": ARGUMENTS}}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": "c1", "content": [{"json": RESULT}]}}]},
            {"role": "assistant", "content": [{"text": "Yes"}]},
        ],
    },
    "gemini, snake case": {
        "config": {"system_instruction": "Be brief", "tools": [{"function_declarations": [GEMINI_TOOL]}]},
        "contents": [
            {"role": "user", "parts": [{"text": "Cold?", "function_call": None, "inline_data": None}]},
            {"role": "model", "parts": [{"text": ""}, {"function_call": {"name": "weather", "args": ARGUMENTS}}]},
            {"role": "user", "parts": [{"function_response": {"name": "weather", "response": RESULT}}]},
            {"role": "model", "parts": [{"text": "Yes"}, {"thought_signature": "AAAA"}]},
        ],
    },
    "gemini, camel case": {
        "systemInstruction": {"parts": [{"text": "Be brief"}]},
        "tools": [{"functionDeclarations": [GEMINI_TOOL]}],
        "contents": [
            {"parts": [{"text": "Cold?"}]},
            {"role": "model", "parts": [{"functionCall": {"name": "weather", "args": ARGUMENTS}}]},
            {"role": "function", "parts": [{"functionResponse": {"name": "weather", "response": RESULT}}]},
            {"role": "model", "parts": [{"text": "Yes"}]},
        ],
    },
    "genai": {
        "tools": [{"type": "function", **TOOL, "parameters": SCHEMA}],
        "messages": [
            {"role": "system", "parts": [{"type": "text", "content": "Be brief"}]},
            {"role": "user", "parts": [{"type": "text", "content": "Cold?"}]},
            {
                "role": "assistant",
                "parts": [{"type": "tool_call", "id": "c1", "name": "weather", "arguments": ARGUMENTS}],
            },
            {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": RESULT}]},
            {"role": "assistant", "parts": [{"type": "text", "content": "Yes"}]},
        ],
    },
    "langchain": {
        "messages": [
            constructed("SystemMessage", content="Be brief"),
            {"type": "human", "data": {"content": "Cold?"}},
            constructed(
                "AIMessageChunk",
                content=[{"type": "tool_use", "id": "c1", "name": "weather", "input": ARGUMENTS}],
                tool_calls=[{"id": "c1", "name": "weather", "args": ARGUMENTS, "type": "tool_call"}],
                additional_kwargs={"tool_calls": [OPENAI_CALL]},
            ),
            {"type": "tool", "id": "m4", "tool_call_id": "c1", "content": RESULT_TEXT, "status": "success"},
            {"type": "ai", "content": "Yes", "tool_calls": []},
            {"role": "tool", "content": OPENAI_TOOL},
        ],
    },
    "langchain, bare kwargs": {
        "tools": [OPENAI_TOOL],
        "messages": [
            {"kwargs": {"type": "system", "content": "Be brief"}},
            {"kwargs": {"type": "human", "content": "Cold?"}},
            {"kwargs": {"type": "ai", "content": "", "tool_calls": [OPENAI_CALL]}},
            {"kwargs": {"type": "tool", "content": RESULT_TEXT, "tool_call_id": "c1"}},
            {"kwargs": {"type": "ai", "content": "Yes"}},
        ],
    },
    "llamaindex": {
        "tools": [OPENAI_TOOL],
        "messages": [
            {"role": "system", "blocks": [{"block_type": "text", "text": "Be brief"}, {"block_type": "cache"}]},
            {"role": "user", "additional_kwargs": {}, "blocks": [{"block_type": "text", "text": "Cold?"}]},
            {
                "role": "assistant",
                "additional_kwargs": {"tool_calls": [OPENAI_CALL]},
                "blocks": [
                    {"block_type": "tool_call", "tool_call_id": "c1", "tool_name": "weather", "tool_kwargs": ARGUMENTS}
                ],
            },
            {
                "role": "tool",
                "additional_kwargs": {"tool_call_id": "c1"},
                "blocks": [{"block_type": "text", "text": RESULT_TEXT}],
            },
            {"role": "assistant", "blocks": [{"block_type": "text", "text": "Yes"}]},
        ],
    },
    "vercel": {
        "system": "Be brief",
        "tools": [{"type": "function", **TOOL, "inputSchema": SCHEMA}],
        "messages": [
            QUESTION,
            {
                "role": "assistant",
                "content": [{"type": "tool-call", "toolCallId": "c1", "toolName": "weather", "input": ARGUMENTS}],
            },
            {
                "role": "tool",
                "content": [{"type": "tool-result", "toolCallId": "c1", "output": {"type": "json", "value": RESULT}}],
            },
            ANSWER,
        ],
    },
    "vercel, UI messages": {
        "system": "Be brief",
        "tools": [{**TOOL, "parameters": SCHEMA}],
        "messages": [
            {"role": "user", "parts": [{"type": "text", "text": "Cold?"}]},
            {
                "role": "assistant",
                "parts": [
                    {"type": "step-start"},
                    {"type": "tool-weather", "toolCallId": "c1", "input": ARGUMENTS, "output": RESULT},
                    {"type": "text", "text": "Yes"},
                ],
            },
        ],
    },
}
