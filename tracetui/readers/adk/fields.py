"""ADK writes its keys in snake_case to files and in camelCase over HTTP."""

from functools import cache

from tracetui.model import Value
from tracetui.readers.values import Record, first_of, objects_in, text_of


def field(record: Value, name: str) -> Value:
    return first_of(record, name, _camel_case(name))


def text_field(record: Value, name: str) -> str:
    return text_of(record, name, _camel_case(name))


def objects_field(record: Value, name: str) -> list[Record]:
    return objects_in(field(record, name))


@cache
def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word.title() for word in others)
