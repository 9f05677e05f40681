"""Tool definitions. The dialects differ only in how they wrap them and what they call the schema."""

from tracetui.model import ToolSpec, Value
from tracetui.readers.values import Record, first_of, objects_in, parse_container, text_of

_SCHEMA_KEYS = (
    "parameters",
    "input_schema",
    "inputSchema",
    "parameters_json_schema",
    "parametersJsonSchema",
    "params_json_schema",
)
_LISTS = ("tools", "functions", "function_declarations", "functionDeclarations", "config", "toolConfig")
_WRAPPERS = ("function", "toolSpec", "custom")
_MESSAGE_KEYS = ("role", "call_id", "tool_call_id", "arguments", "content", "parts")
_BUILT_IN = ("web_search", "file_search", "code_interpreter", "computer", "image_generation", "mcp", "local_shell")
_GEMINI_TYPES = frozenset({"OBJECT", "STRING", "NUMBER", "INTEGER", "BOOLEAN", "ARRAY", "NULL"})
_GEMINI_KEYWORDS = {"any_of": "anyOf", "min_items": "minItems", "max_items": "maxItems"}


def parse_tools(value: Value) -> list[ToolSpec]:
    """The tools in a list of definitions, a single one or a request body, in any dialect, or in JSON text of one."""
    value = parse_container(value)
    if isinstance(value, list):
        return [tool for item in value for tool in _listed(parse_container(item))]
    if not isinstance(value, dict):
        return []
    if tools := [tool for key in _LISTS if value.get(key) for tool in _inside(key, value[key])]:
        return tools
    if "messages" in value:
        return parse_tools([item for item in objects_in(value["messages"]) if is_definition(item)])
    if is_definition(value):
        return parse_tools(value["content"])
    return _definition(value)


def is_definition(message: Record) -> bool:
    """Langfuse's LangChain integration appends the tools on offer to the prompt, as messages with the role `tool`."""
    if message.get("role") != "tool" or message.get("tool_call_id") or not isinstance(message.get("content"), dict):
        return False
    content = message["content"]
    return isinstance(content.get("function"), dict) or (
        "name" in content and first_of(content, *_SCHEMA_KEYS) is not None
    )


def _inside(key: str, value: Value) -> list[ToolSpec]:
    return parse_tools(first_of(value, "tools") if key.lower().endswith("config") else value)


def _listed(item: Value) -> list[ToolSpec]:
    return [ToolSpec(name=item)] if item and isinstance(item, str) else parse_tools(item)


def _definition(record: Record) -> list[ToolSpec]:
    if not record.keys().isdisjoint(_MESSAGE_KEYS):
        return []
    inner = first_of(record, *_WRAPPERS)
    body = inner if isinstance(inner, dict) else record
    kind = text_of(record, "type")
    name = text_of(body, "name") or (kind.removesuffix("_preview") if kind.startswith(_BUILT_IN) else "")
    if not name:
        return []
    schema = parse_container(first_of(body, *_SCHEMA_KEYS))
    schema = parse_container(first_of(schema, "json", "jsonSchema")) or schema
    if isinstance(schema, dict) and schema.get("type") == "OBJECT":
        schema = _from_gemini(schema)
    schema = schema if isinstance(schema, dict) else None
    return [ToolSpec(name=name, description=text_of(body, "description"), schema=schema)]


def _from_gemini(schema: Value) -> Value:
    """Gemini's own schema language as JSON Schema: it has types in capitals, `nullable`, and null for what is unset."""
    if isinstance(schema, list):
        return [_from_gemini(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    converted = {
        _GEMINI_KEYWORDS.get(key, key): value if key in ("enum", "default") else _from_gemini(value)
        for key, value in schema.items()
        if value is not None
    }
    if (kind := text_of(schema, "type")) in _GEMINI_TYPES:
        converted["type"] = [kind.lower(), "null"] if converted.pop("nullable", False) else kind.lower()
    elif kind == "TYPE_UNSPECIFIED":
        del converted["type"]
    return converted
