"""Does a tool change something, verify something or only look something up?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal, TypeAlias

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.sql_text import is_write, sql_of
from tracetui.locale import Phrase, phrase
from tracetui.model import Config, ToolCall, ToolKind, Value
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import stem, words_of
from tracetui.text.words import wording, words

Kind: TypeAlias = ToolKind | Literal["agent"]

_VERBS: dict[str, ToolKind] = {
    **dict.fromkeys(words("LOOKUP_VERBS") | words("SCRATCHPAD_VERBS"), "lookup"),
    **dict.fromkeys(words("CHECK_VERBS"), "check"),
    **dict.fromkeys(words("ACTION_VERBS"), "action"),
}
_NOUNS: dict[str, ToolKind] = {
    **dict.fromkeys(words("LOOKUP_NOUNS"), "lookup"),
    **dict.fromkeys(words("CHECK_NOUNS"), "check"),
}
_DOUBTFUL, _AUXILIARY = words("DOUBTFUL_VERBS"), words("AUXILIARY_VERBS")
_AGENT_NOUNS, _HUMAN_NOUNS = words("AGENT_NOUNS"), words("HUMAN_NOUNS")
_AND_OR, _VERDICT_FIELD, _RECEIPT = wording("AND_OR"), wording("VERDICT_NAME"), wording("RECEIPT")
_SHELLS = frozenset({"bash", "shell", "powershell", "zsh", "repl", "ipython", "stdin"})
_RUNNERS = frozenset({"run", "exec", "execute", "terminal", "python", "interpreter"})
_COMMAND = frozenset({"command", "cmd", "commands", "script", "code", "keystrokes"})
_EXIT_STATUS = frozenset({"exit_code", "exitCode", "returncode", "return_code", "exit_status"})
_OUTCOME_FIELDS = ("status", "result", "success", "ok", "message")


@dataclass(frozen=True, slots=True, kw_only=True)
class Guess:
    kind: Kind
    reason: Phrase | None = field(default=None, compare=False)


def kind_of(calls: Sequence[ToolCall], description: str, config: Config) -> Guess:
    """The kind of the tool that these calls went to, and the evidence for it."""
    name = calls[0].name
    if configured := configured_kind(name, config):
        return configured
    if any(call.has_sub_agent for call in calls):
        return Guess(kind="agent", reason=phrase("kind.sub-agent"))
    results = [call.result for call in calls if call.status != "error"]
    return _by_sql(calls) or kind_by_words(name, description) or _by_results(name, results)


def configured_kind(name: str, config: Config) -> Guess | None:
    settings = config.tools.get(name)
    return Guess(kind=settings.kind, reason=phrase("kind.configured")) if settings and settings.kind else None


def kind_of_work(name: str, kind: Kind) -> Kind:
    """For a sub-agent, what its name says that it does; for any other tool, its kind."""
    return guess.kind if kind == "agent" and (guess := kind_by_words(name)) else kind


def is_delegation(call: ToolCall) -> bool:
    """Whether the call went to a sub-agent. Some traces leave out its work, so that only its name tells."""
    guess = kind_by_words(call.name)
    return call.has_sub_agent or bool(
        guess and guess.kind == "agent" and _HUMAN_NOUNS.isdisjoint(name_words(call.name))
    )


def is_shell_command(call: ToolCall) -> bool:
    """Whether the call runs a command or a script. To try one and read its complaint is ordinary work."""
    if isinstance(call.result, dict) and not _EXIT_STATUS.isdisjoint(call.result):
        return True
    parts = name_words(call.name)
    has_command = not _COMMAND.isdisjoint(call.arguments)
    return not _SHELLS.isdisjoint(parts) or (has_command and not _RUNNERS.isdisjoint(parts))


@lru_cache(maxsize=1024)
def kind_by_words(name: str, description: str = "") -> Guess | None:
    parts = name_words(name)
    if found := _telling_word(parts):
        return Guess(kind=found[1], reason=phrase("kind.by-name", word=found[0]))
    if parts and parts[-1] in _AGENT_NOUNS:
        return Guess(kind="agent", reason=phrase("kind.by-name", word=parts[-1]))
    for word in words_of(description[:200])[:6]:
        verb = word if word in _VERBS else stem(word)
        if verb in _VERBS and verb not in _AUXILIARY:
            return Guess(kind=_VERBS[verb], reason=phrase("kind.by-description", word=word))
    return None


def _telling_word(parts: Sequence[str]) -> tuple[str, ToolKind] | None:
    for word, following in pairwise(parts):
        if word == "check" and following in ("in", "out") and parts[-1] not in _NOUNS and parts[0] == word:
            return f"check {following}", "action"
        if _AND_OR.fullmatch(word) and _VERBS.get(following) == "action":
            return following, "action"
        if word == "and" and following in _DOUBTFUL and following == parts[-1]:
            return following, "action"
    noun = next((word for word in reversed(parts) if word in _NOUNS), "")
    verb = next((word for word in parts if word in _VERBS), "")
    if noun and _NOUNS[noun] == "check" and _VERBS.get(verb) != "action":
        return noun, "check"
    if verb:
        return verb, _VERBS[verb]
    if noun == "".join(parts[-1:]) and noun:
        return noun, _NOUNS[noun]
    if (
        parts
        and not _DOUBTFUL.isdisjoint((parts[0], parts[0].removeprefix("re")))
        and (parts[-1] not in _AGENT_NOUNS or len(parts) > 2)
    ):
        return parts[0], "action"
    return (noun, _NOUNS[noun]) if noun else None


def _by_sql(calls: Iterable[ToolCall]) -> Guess | None:
    queries = [sql for call in calls if (sql := sql_of(call))]
    if not queries:
        return None
    if any(map(is_write, queries)):
        return Guess(kind="action", reason=phrase("kind.sql-writes"))
    return Guess(kind="lookup", reason=phrase("kind.sql-reads"))


def _by_results(name: str, results: list[Value]) -> Guess:
    if any(map(_is_verdict, results)):
        return Guess(kind="check", reason=phrase("kind.verdict"))
    if any(_is_receipt(result) or _reports_done(name, result) for result in results):
        return Guess(kind="action", reason=phrase("kind.confirmation"))
    if any(result == [] or not is_blank(result) for result in results):
        return Guess(kind="lookup", reason=phrase("kind.data"))
    return Guess(kind="action", reason=phrase("kind.nothing"))


def _is_verdict(result: Value) -> bool:
    return isinstance(result, dict) and any(
        isinstance(value, bool) and _VERDICT_FIELD.fullmatch(str(key)) for key, value in result.items()
    )


def _is_receipt(result: Value) -> bool:
    if isinstance(result, dict):
        is_small = len(result) <= 3 and not any(isinstance(value, dict | list) for value in result.values())
        return is_small and any(_is_receipt(result.get(key)) for key in _OUTCOME_FIELDS)
    if isinstance(result, str):
        return len(result) < 100 and any(_RECEIPT.fullmatch(word) for word in words_of(result))
    return result is True


def _reports_done(name: str, result: Value) -> bool:
    """`waive_fee` returns the status "waived"."""
    status = result.get("status") if isinstance(result, dict) else None
    verb = "".join(name_words(name)[:1]).removesuffix("e")
    return (
        isinstance(status, str) and len(verb) > 2 and status.lower().startswith(verb) and status.lower().endswith("ed")
    )
