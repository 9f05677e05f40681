"""What a reader provides. A reader raises `InputError` when it recognises its input but cannot read it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, NoReturn, TypeAlias, TypeVar

from tracetui.locale import Phrase
from tracetui.model import Dialogue, Value
from tracetui.model.files import InputError
from tracetui.readers.parts import Part
from tracetui.readers.span import Span

MAX_DOCUMENT_BYTES = 500 * 10**6
MAX_MEGABYTES = MAX_DOCUMENT_BYTES // 10**6

Item: TypeAlias = Dialogue | Span | Part
"""A whole dialogue, or a span or part that still has to be joined with the others of its conversation."""

Input = TypeVar("Input")


class IncompleteError(InputError):
    """The input stops short, as a file does while it is being written."""


class NoTraceError(InputError):
    """The input is whole, but plainly something else. In a folder it is skipped, with this as the reason."""


def refuse(reason: Phrase) -> NoReturn:
    raise NoTraceError(reason)


@dataclass(frozen=True)
class Format(Generic[Input]):
    recognises: Callable[[Input], bool]
    """Quick, and safe on any input."""
    read: Callable[[Input], Iterable[Item]]


class JsonFormat(Format[Value]):
    """Is offered each JSON document or line; if no format takes a list, each of its elements."""


class LogFormat(Format[list[Value]]):
    """Is offered all the JSON records of a file, if there are any, before each is tried alone."""


class TextFormat(Format[str]):
    """Is offered a file's decoded text before it is tried as JSON."""


class BinaryFormat(Format[bytes]):
    """Is offered a file's bytes, already unzipped, before they are tried as text."""
