"""What else Dograh lets one download. None of it has a dialogue, so each says what to get instead."""

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.readers.format import JsonFormat, TextFormat, refuse
from tracetui.readers.values import first_of, objects_in

_REPORT_COLUMNS = ("run id", "call disposition", "transcript url")


def _is_report(text: str) -> bool:
    heading = text[:1000].lower().partition("\n")[0]
    return all(column in heading for column in _REPORT_COLUMNS) and "{" not in heading


def _is_workflow(value: Value) -> bool:
    return bool(objects_in(first_of(first_of(value, "workflow_definition"), "nodes")))


FORMATS = (
    TextFormat(_is_report, lambda _: refuse(phrase("dograh.report"))),
    JsonFormat(_is_workflow, lambda _: refuse(phrase("dograh.workflow"))),
)
