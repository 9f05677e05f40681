from collections.abc import Iterator

from tracetui.analysis.arguments import is_blank
from tracetui.analysis.outcomes import holds_nothing, shortfall_of
from tracetui.analysis.schemas import may_be_blank, properties_of, required_by, schema_at
from tracetui.analysis.turns import Place
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Finding, RuleDoc, Severity, ToolCall, Value
from tracetui.rules.context import Context
from tracetui.rules.rule import report
from tracetui.text.identifiers import is_id_name

DOC = RuleDoc("argument-missing", Severity.ERROR)


def check(context: Context) -> Iterator[Finding]:
    for place in context.all(ToolCall):
        if place.step.arguments_recorded and not place.step.malformed and (finding := _judge(place, context)):
            yield finding


def _judge(place: Place[ToolCall], context: Context) -> Finding | None:
    call = place.step
    settings = context.config.tools.get(call.name)
    if settings and settings.required is not None:
        missing = [name for name in settings.required if is_blank(call.arguments.get(name))]
        return _report(call, missing, phrase("argument-missing.by-config")) if missing else None
    if schema := schema_at(place):
        return _judge_by_schema(context, call, schema)
    if nulls := [name for name, value in call.arguments.items() if value is None and is_id_name(name)]:
        basis = phrase("argument-missing.by-name")
        return _report(call, nulls, basis, _by_outcome(context, call))
    if _is_all_blank(call):
        message = phrase("argument-missing.all", tool=call.name, names=[*call.arguments])
        return report(DOC, call, message, severity=_by_outcome(context, call))
    return None


def _judge_by_schema(context: Context, call: ToolCall, schema: dict[str, Value]) -> Finding | None:
    properties = properties_of(schema)
    required = [name for name in required_by(schema) if not may_be_blank(properties.get(name))]
    missing = [name for name in required if is_blank(call.arguments.get(name))]
    if not missing:
        return None
    # An empty text or list satisfies a schema, so the tool may have coped.
    is_harmful = _went_badly(context, call) or any(call.arguments.get(name) is None for name in missing)
    return _report(call, missing, phrase("argument-missing.by-schema"), None if is_harmful else Severity.WARNING)


def _report(call: ToolCall, names: list[str], basis: Phrase, severity: Severity | None = None) -> Finding:
    absent = [name for name in names if name not in call.arguments]
    null = [name for name in names if call.arguments.get(name, "") is None]
    empty = [name for name in names if call.arguments.get(name) is not None]
    message = sentences(
        phrase("argument-missing.absent", tool=call.name, names=absent, count=len(absent)) if absent else None,
        phrase("argument-missing.null", tool=call.name, names=null, count=len(null)) if null else None,
        phrase("argument-missing.empty", tool=call.name, names=empty, count=len(empty)) if empty else None,
    )
    return report(DOC, call, message, severity=severity, evidence=[basis])


def _is_all_blank(call: ToolCall) -> bool:
    return bool(call.arguments) and all(map(is_blank, call.arguments.values()))


def _by_outcome(context: Context, call: ToolCall) -> Severity:
    """A call that returned nothing may or may not have worked."""
    if _went_badly(context, call):
        return Severity.ERROR
    return Severity.WARNING if call.result_recorded and holds_nothing(call.result) else Severity.NOTE


def _went_badly(context: Context, call: ToolCall) -> bool:
    return call.status == "error" or context.is_empty(call) or bool(shortfall_of(call))
