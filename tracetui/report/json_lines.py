"""What `--json` prints. Users' scripts rely on these keys, so each is spelt out and none follows a field's name.

Raw records and attachments' links stay out: they may hold access tokens.
"""

import json
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING, get_args

from tracetui.model import (
    AgentRun,
    Attachment,
    ChatMessage,
    Dialogue,
    Event,
    Finding,
    Guardrail,
    Handoff,
    LlmCall,
    Message,
    RuleDoc,
    Speech,
    Step,
    ToolCall,
    ToolSpec,
    Value,
)
from tracetui.model.finding import RuleText
from tracetui.model.review import Review
from tracetui.report.terminal import say

if TYPE_CHECKING:
    from tracetui.tables.bench import QueryTrial

Record = dict[str, Value]

# JSON allows these raw, but a terminal acts on them and some line readers split at them.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_json(record: Value) -> None:
    try:
        line = json.dumps(record, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:  # NaN and Infinity are not JSON
        line = json.dumps(json.loads(json.dumps(record, default=str), parse_constant=str), ensure_ascii=False)
    say(_UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match.group()):04x}", line))


def finding_record(finding: Finding) -> Record:
    return {
        "rule": finding.rule,
        "title": str(finding.title),
        "severity": finding.severity,
        "message": str(finding.message),
        "advice": str(finding.advice or ""),
        "step": finding.step,
        "tool": finding.tool or None,
        "evidence": list(map(str, finding.evidence)),
        "column": finding.column,
        "value": finding.value,
        "repair": finding.repair,
    }


def rule_record(doc: RuleDoc) -> Record:
    return {"name": doc.name, "severity": doc.severity, **{part: str(doc.text(part)) for part in get_args(RuleText)}}


def trial_record(trial: "QueryTrial") -> Record:
    return {
        "sql": trial.sql,
        "columns": trial.columns,
        "rows": trial.rows,
        "row_count": trial.row_count,
        "findings": [finding_record(finding) for finding in trial.findings],
    }


def review_record(review: Review) -> Record:
    notes = [{"text": note.text, "step": note.step or None} for note in review.notes]
    return {"verdict": review.verdict or None, "tags": review.tags, "notes": notes}


def dialogue_record(dialogue: Dialogue) -> Record:
    return {
        "format": dialogue.format,
        "steps": [step_record(step) for step in dialogue.steps],
        "id": dialogue.id,
        "source": dialogue.source,
        "identity": dialogue.identity,
        "traces": dialogue.traces,
        "agent": dialogue.agent,
        "model": dialogue.model,
        "meta": dialogue.meta,
        "tools": _tools(dialogue.tools),
        "attachments": _attachments(dialogue.attachments),
        "gaps": dialogue.gaps,
        "title": dialogue.title,
    }


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def step_record(step: Step) -> Record:
    record = {
        "id": step.id,
        "kind": step.kind,
        "steps": [step_record(inner) for inner in step.steps],
        **_particulars(step),
    }
    for name, seconds in (("start", step.start), ("end", step.end)):
        if seconds is not None:
            record[name] = timestamp(seconds)
    return record


def _particulars(step: Step) -> Record:
    match step:
        case Message():
            return {
                "role": step.role,
                "text": step.text,
                "author": step.author,
                "attachments": _attachments(step.attachments),
            }
        case ToolCall():
            return {
                "name": step.name,
                "arguments": step.arguments,
                "result": step.result,
                "status": step.status,
                "error": step.error,
                "call_id": step.call_id,
                "malformed": step.malformed,
                "arguments_recorded": step.arguments_recorded,
                "result_recorded": step.result_recorded,
                "rewritten_sql": step.rewritten_sql,
                "agent": step.agent,
                "agent_meta": step.agent_meta,
            }
        case LlmCall():
            return {
                "model": step.model,
                "agent": step.agent,
                "system_prompt": step.system_prompt,
                "history": [_chat_message(message) for message in step.history],
                "tools": _tools(step.tools),
                "response": [_chat_message(message) for message in step.response],
                "input_tokens": step.input_tokens,
                "output_tokens": step.output_tokens,
                "first_byte": step.first_byte,
                "error": step.error,
                "finish_reason": step.finish_reason,
            }
        case AgentRun():
            return {"name": step.name}
        case Handoff():
            return {
                "source": step.source,
                "target": step.target,
                "tool": step.tool,
                "arguments": step.arguments,
                "arguments_recorded": step.arguments_recorded,
            }
        case Guardrail():
            return {"name": step.name, "triggered": step.triggered, "details": step.details}
        case Speech():
            return {
                "direction": step.direction,
                "text": step.text,
                "received": step.received,
                "confidence": step.confidence,
                "language": step.language,
                "model": step.model,
                "interrupted": step.interrupted,
                "first_byte": step.first_byte,
                "reply_delay": step.reply_delay,
                "attachments": _attachments(step.attachments),
            }
        case Event():
            return {"text": step.text, "topic": step.topic, "details": step.details}
    raise TypeError(f"a step of the kind {step.kind} has no JSON form")


def _chat_message(message: ChatMessage) -> Record:
    return {
        "role": message.role,
        "text": message.text,
        "reasoning": message.reasoning,
        "calls": [
            {"name": call.name, "arguments": call.arguments, "call_id": call.call_id, "malformed": call.malformed}
            for call in message.calls
        ],
        "results": [
            {"value": result.value, "call_id": result.call_id, "name": result.name, "is_error": result.is_error}
            for result in message.results
        ],
        "attachments": _attachments(message.attachments),
        "name": message.name,
    }


def _tools(tools: tuple[ToolSpec, ...]) -> list[Record]:
    return [{"name": t.name, "description": t.description, "schema": t.schema, "group": t.group} for t in tools]


def _attachments(attachments: tuple[Attachment, ...]) -> list[Record]:
    return [{"type": each.type, "name": each.name, "size": each.size} for each in attachments]
