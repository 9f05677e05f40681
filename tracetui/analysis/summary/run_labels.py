"""What a run's own record says about it: how it was set up, and whether it succeeded."""

from tracetui.analysis.summary import shared
from tracetui.model import Dialogue, Value
from tracetui.text.identifiers import name_words
from tracetui.text.likeness import key_of

_OUTCOME_FIELDS = ("verdict", "reward", "succeeded", "success", "passed", "status")
_SETTING_WORDS = frozenset({"model", "version", "variant", "release", "experiment", "environment", "temperature"})
_LONGEST_SETTING = 60
_WORDS = {
    **dict.fromkeys(("good", "pass", "passed", "true", "yes", "1", "1.0"), True),
    **dict.fromkeys(("bad", "fail", "failed", "false", "no", "0", "0.0"), False),
}


def stated_outcome(meta: dict[str, Value]) -> bool | None:
    """None if it does not say. A reward between 0 and 1 says neither."""
    fields = {key_of(str(name)): value for name, value in _fields(meta).items()}
    for name in _OUTCOME_FIELDS:
        word = str(fields.get(name)).strip().lower()
        # A `status` of 0 or 1 is a program's code, which may mean either.
        if word in _WORDS and (name != "status" or word in ("passed", "failed")):
            return _WORDS[word]
    return None


def stated_settings(dialogue: Dialogue) -> tuple[tuple[str, str], ...]:
    """Its model, and fields such as `prompt_version`. The others may be personal, or differ in every dialogue."""
    found = {
        name: str(value)
        for name, value in ({"model": dialogue.model} | _fields(dialogue.meta)).items()
        if isinstance(value, str | int | float) and 0 < len(str(value)) <= _LONGEST_SETTING
        if not _SETTING_WORDS.isdisjoint(name_words(str(name))[-1:])
    }
    return shared(tuple(found.items()))


def _fields(meta: dict[str, Value]) -> dict[str, Value]:
    inner = meta.get("metadata")
    return (inner if isinstance(inner, dict) else {}) | meta
