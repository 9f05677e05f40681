"""A case's verified run as a dialogue again, so that a run can be aligned with it."""

from collections.abc import Iterator
from dataclasses import replace

from tracetui.model import AgentRun, Dialogue, Handoff, Message, Step, ToolCall
from tracetui.model.outline import is_prompt
from tracetui.regression.casefile.case import CallPattern, Case
from tracetui.regression.casefile.matchers import example_of, literal


def reference_dialogue(case: Case) -> Dialogue:
    steps: list[Step] = []
    unused = list(case.fixtures)

    def made(call: CallPattern) -> Step:
        arguments = example_of(call.arguments)
        if call.is_handoff:
            return Handoff(id=str(len(steps)), target=call.name, arguments=arguments)
        own = [
            f for f in (*unused, *case.fixtures[::-1]) if f.tool == call.name and literal(f.arguments) == call.arguments
        ]
        step = ToolCall(id=str(len(steps)), name=call.name, arguments=arguments, result_recorded=bool(own))
        if not own:
            return step
        if own[0] in unused:
            unused.remove(own[0])
        return replace(step, result=own[0].result, error=own[0].error, status="error" if own[0].error else "ok")

    for text, turn in zip(case.input, case.reference, strict=False):
        steps.append(Message(id=str(len(steps)), role="user", text=text))
        for call in turn.calls:
            steps.append(made(call))
        if turn.answer:
            steps.append(Message(id=str(len(steps)), role="agent", text=turn.answer))
    return Dialogue(format="case", id=case.id, source=case.source, steps=tuple(steps))


def as_a_case_keeps_it(run: Dialogue) -> Dialogue:
    """Without prompts, guardrails and the insides of sub-agents, which would all show as differences."""
    return replace(run, steps=tuple(_kept(run.steps)))


def _kept(steps: tuple[Step, ...]) -> Iterator[Step]:
    for step in steps:
        if isinstance(step, AgentRun):
            yield from _kept(step.steps)
        elif step.kind != "guardrail" and not is_prompt(step):
            yield replace(step, steps=())
