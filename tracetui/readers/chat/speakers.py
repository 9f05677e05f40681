"""The roles of a log that no dialect has: a human operator's, and those that have to be guessed."""

from tracetui.model import Role, Value
from tracetui.readers.chat.messages.roles import is_operator, role_in, role_of
from tracetui.readers.values import first_of, text_of

USUAL_ROLES = ("user", "assistant", "tool", "system")


def written_role(item: Value) -> str:
    return role_in(item) or text_of(first_of(item, "message"), "role")


def other_speakers(items: list[Value]) -> dict[str, Role]:
    """A lone stranger who talks to the assistant is the user. Several strangers are agents, by their names."""
    written = {written_role(item) for item in items} - {""}
    unusual = written.difference(USUAL_ROLES)
    strangers = {role for role in unusual if not role_of(role)}
    if strangers:
        strangers -= {written_role(item) for item in items if first_of(item, "tool_calls", "function_call")}
    known = {role_of(role) for role in written}
    guess: Role = "user" if len(strangers) == 1 and "assistant" in known and "user" not in known else "agent"
    return {**dict.fromkeys(strangers, guess), **dict.fromkeys(filter(is_operator, unusual), "operator")}
