"""A dialogue's own fields, such as `succeeded` or `scores.helpfulness`, under names that people can type."""

from collections.abc import Iterator
from functools import lru_cache

from tracetui.analysis.summary import shared
from tracetui.model import Dialogue, LlmCall, Value, walk
from tracetui.text.likeness import key_of

STANDARD_FIELDS = ("id", "format", "agent", "model")


def field_names(dialogue: Dialogue) -> frozenset[str]:
    """Of its details."""
    return shared(frozenset(path for path, _ in _details(dialogue.meta)))


def field_values(dialogue: Dialogue, name: str) -> Iterator[Value]:
    """Each item of a list counts as a value."""
    if name in STANDARD_FIELDS and (value := getattr(dialogue, name)):
        yield value
    if name == "model":
        yield from (step.model for step in walk(dialogue.steps) if isinstance(step, LlmCall) and step.model)
    yield from (value for path, value in _details(dialogue.meta) if is_named(path, name))


@lru_cache(maxsize=4096)
def is_named(path: str, name: str) -> bool:
    """`prompt_version` names `metadata.promptVersion`: the start of a path, letter case and signs do not matter."""
    wanted, parts = (list(map(key_of, text.split("."))) for text in (name, f"meta.{path}"))
    return wanted in (parts[-len(wanted) :], parts[-len(wanted) - 1 : -1] if parts[-1] == "value" else None)


def _details(value: Value, path: str = "") -> Iterator[tuple[str, Value]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _details(item, f"{path}.{name}" if path else str(name))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _details(item, path)
    else:
        yield path, value
