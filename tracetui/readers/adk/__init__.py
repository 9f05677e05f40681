"""Google ADK's own files. Its spans are read like any others, in `spans`."""

from tracetui.model import Value
from tracetui.readers.adk import eval_result, eval_set, session, store
from tracetui.readers.adk.fields import field, objects_field
from tracetui.readers.format import JsonFormat

_SESSION_INPUT_KEYS = frozenset(
    {"id", "state", "context", "queries", "app_name", "appName", "user_id", "userId", "last_update_time"}
)


def _is_settings(value: Value) -> bool:
    """Eval criteria, scenarios, a session's starting state or an agent card: these lie beside traces, and are none."""
    if not isinstance(value, dict):
        return False
    filled = {key for key, item in value.items() if item}
    return (
        isinstance(value.get("criteria"), dict)
        or any(field(scenario, "starting_prompt") for scenario in objects_field(value, "scenarios"))
        or (filled <= _SESSION_INPUT_KEYS and bool(field(value, "app_name") or "state" in value))
        or {"name", "skills", "capabilities"} <= value.keys()
    )


FORMATS = (store.FORMAT, session.FORMAT, eval_result.FORMAT, eval_set.FORMAT)
SETTINGS = JsonFormat(recognises=_is_settings, read=lambda value: ())
