"""What a call turned out to be: a tool's, a handoff, or the model's answer in the guise of one."""

from bisect import bisect_left
from typing import NamedTuple

from tracetui.analysis.failures import error_in, error_text
from tracetui.locale import phrase
from tracetui.model import AgentRun, Event, Handoff, LlmCall, Message, Status, Step, ToolCall, Value
from tracetui.readers.chat import pseudo_tools
from tracetui.readers.spans.assembly.shaping.tree import descend
from tracetui.readers.spans.assembly.steps.calls import LedgerCall
from tracetui.readers.spans.vocabularies.langgraph import command_in
from tracetui.readers.values import digest
from tracetui.text.likeness import gist, signature

_PARSER_LEVELS = 2


class Evidence(NamedTuple):
    """What the whole dialogue shows."""

    agents: dict[str, str]
    """The agents' names, by their gist."""
    has_tool_spans: bool
    arrivals: list[tuple[float, str]]
    """When each agent began, in order."""

    def next_agent(self, time: float) -> str:
        index = bisect_left(self.arrivals, (time, ""))
        return self.arrivals[index][1] if index < len(self.arrivals) else str(phrase("spans.another-agent"))


def call_step(call: LedgerCall, inner: tuple[Step, ...], evidence: Evidence, next_words: str) -> Step:
    """`next_words` is what the agent says next, if it speaks before the user does."""
    arguments, run, asker = call.arguments or {}, call.run, call.run or call.asked_by
    result = call.result.value if call.result else None
    error = _error(call, result)
    has_failed = error is not None
    # Whichever copy of a call arrives first, its id is the same.
    step_id = f"call-{digest(gist(call.name) + signature(arguments))}"
    start = run.span.start if run else call.asked_by.span.end if call.asked_by else None
    raw = run.span.raw if run else call.raw
    agent = asker.agent if asker else ""
    has_sub_agent = any(isinstance(step, LlmCall | Message | ToolCall | AgentRun) for step in inner)
    if route := _route(call, result, evidence, has_failed=bool(has_failed or call.malformed or has_sub_agent)):
        return Handoff(
            id=step_id,
            source=route[0] or agent,
            target=route[1],
            tool=call.name,
            arguments=arguments,
            arguments_recorded=call.arguments is not None,
            steps=inner,
            start=start,
            raw=raw,
        )
    is_answer = pseudo_tools.is_final_answer(call.name) and not has_failed and not call.malformed
    if is_answer and arguments and gist(text := pseudo_tools.final_answer_text(arguments)) not in gist(next_words):
        return Message(id=step_id, role="agent", text=text, author=agent, start=start, raw=raw)
    if is_answer or _is_structured_output(call):
        return Event(id=step_id, text=call.name, topic="plumbing", details=arguments, start=start, raw=raw)
    status: Status = "error" if has_failed else "unanswered" if _is_unanswered(call, evidence) else "ok"
    return ToolCall(
        id=step_id,
        name=call.name,
        arguments=arguments,
        result=result,
        status=status,
        error=error or "",
        call_id=call.call_id,
        malformed="" if arguments else call.malformed,
        arguments_recorded=call.arguments is not None,
        result_recorded=result is not None or status == "unanswered",
        agent=_sub_agent(call, inner),
        steps=inner,
        start=start,
        end=run.span.end if run else None,
        raw=raw,
    )


def _error(call: LedgerCall, result: Value) -> str | None:
    """None if the call did not fail; empty if it failed without a word."""
    flagged = call.run.meaning.error if call.run else None
    if flagged is None:
        is_rejected = call.may_be_rejected and not call.run
        return error_text(result) if call.result and (call.result.is_error or is_rejected) else error_in(result) or None
    # A code such as TOOL_ERROR says less than the result does.
    return flagged if " " in flagged or (flagged and not result) else error_text(result)


def _route(call: LedgerCall, result: Value, evidence: Evidence, *, has_failed: bool) -> tuple[str, str] | None:
    """Who hands over, if that is stated, and to whom."""
    if call.leads_to:
        return call.leads_to
    if call.run and call.run.meaning.kind == "handoff":
        return call.run.meaning.agent, call.run.meaning.name or evidence.next_agent(call.run.start)
    if has_failed:
        return None
    named = pseudo_tools.named_agent(call.name)
    # A tool that returns data did real work, wherever the graph goes next.
    command = command_in(call.run.meaning.output) if call.run and not isinstance(result, dict | list) else None
    if command and command.goto and (named or command.is_to_parent or gist(command.goto) in evidence.agents):
        return "", command.goto
    if call.run and call.arguments is None and call.name in pseudo_tools.TRANSFER_TOOLS:
        return "", evidence.next_agent(call.run.start)
    target = pseudo_tools.handoff_target(call.name, call.arguments or {}, result) or evidence.agents.get(gist(named))
    return ("", target) if target else None


def _sub_agent(call: LedgerCall, inner: tuple[Step, ...]) -> str:
    for node in descend(call.run.children, lambda node: node.meaning.kind == "tool") if call.run and inner else ():
        if node.meaning.kind == "agent" and node.meaning.name:
            return node.meaning.name
    return call.name if any(isinstance(step, LlmCall) for step in inner) else ""


def _is_unanswered(call: LedgerCall, evidence: Evidence) -> bool:
    """Only where the trace would have shown a result: else it is just not recorded, or not yet."""
    if call.run or call.result or call.work or (call.was_paused and not call.is_in_history):
        return False
    return call.is_in_history or (evidence.has_tool_spans and call.asked_by is not None and not call.asked_by.orphan)


def _is_structured_output(call: LedgerCall) -> bool:
    """A schema that was offered as a tool: nothing runs, and the arguments are what the chain around it returns."""
    node = call.asked_by if call.arguments and not call.run and not call.result else None
    for _ in range(_PARSER_LEVELS):
        node = node.parent if node else None
        if node and node.meaning.output and node.returned == call.arguments:
            return True
    return False
