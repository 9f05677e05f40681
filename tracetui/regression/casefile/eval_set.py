"""A case as an ADK eval set."""

import json
import re
from collections.abc import Sequence

from tracetui.locale import phrase
from tracetui.model import Value
from tracetui.model.files import InputError
from tracetui.regression.casefile.case import CallPattern, Case, ReferenceTurn
from tracetui.regression.casefile.matchers import example_of

SUFFIXES = (".evalset.json", ".test.json")


def eval_set_text(cases: Sequence[Case], name: str) -> str:
    """ADK compares whole call lists, so it gets the verified run itself. Matchers and variants have no place there."""
    document = {"eval_set_id": _adk_id(name), "name": name, "eval_cases": [_eval_case(case) for case in cases]}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _eval_case(case: Case) -> dict[str, Value]:
    if not case.input:
        raise InputError(phrase("casefile.eval-set-needs-input", case=case.id))
    turns = [*case.reference, *[ReferenceTurn()] * (len(case.input) - len(case.reference))]
    if not case.reference:
        turns[-1] = ReferenceTurn(
            calls=tuple(call for call in case.expect.alternatives()[0].calls if not call.optional)
        )
    conversation = [
        {
            "invocation_id": f"turn-{number}",
            "user_content": {"role": "user", "parts": [{"text": text}]},
            **({"final_response": {"role": "model", "parts": [{"text": turn.answer}]}} if turn.answer else {}),
            "intermediate_data": {"tool_uses": [_tool_use(call, case) for call in turn.calls]},
        }
        for number, (text, turn) in enumerate(zip(case.input, turns, strict=False), 1)
    ]
    return {"eval_id": _adk_id(case.id), "conversation": conversation}


def _tool_use(call: CallPattern, case: Case) -> dict[str, Value]:
    if call.is_handoff and call.name not in case.kinds:
        return {"name": "transfer_to_agent", "args": {"agent_name": call.name}}
    return {"name": call.name, "args": example_of(call.arguments)}


def _adk_id(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", name)
