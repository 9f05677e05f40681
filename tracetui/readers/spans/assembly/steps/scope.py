"""Reads one level of a dialogue: the conversation itself, or the work inside one call."""

from collections import Counter
from dataclasses import replace

from tracetui.model import LlmCall, Message, Step
from tracetui.readers.chat import pseudo_tools
from tracetui.readers.dograh.nodes import grouped_tools
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.assembly.steps import node_steps
from tracetui.readers.spans.assembly.steps.call_steps import Evidence, call_step
from tracetui.readers.spans.assembly.steps.calls import Ledger, LedgerCall
from tracetui.readers.spans.assembly.steps.conversation import ConversationSoFar, TimelineEntry
from tracetui.readers.spans.assembly.steps.timeline import Moment, encloses, timeline
from tracetui.readers.spans.assembly.steps.voice import Voice
from tracetui.readers.spans.vocabularies.langgraph import Command, command_in

# Steps are walked by recursion, so what lies deeper is listed flat.
MAX_DEPTH = 30


def read_steps(roots: list[SpanNode], evidence: Evidence) -> tuple[Step, ...]:
    return _Scope(timeline(roots, is_inner=False), evidence, Counter(), 0).steps()


class _Scope:
    def __init__(self, moments: list[Moment], evidence: Evidence, ids: Counter[str], depth: int) -> None:
        self._moments, self._evidence, self._ids, self._depth = moments, evidence, ids, depth
        self._ledger = Ledger()
        self._conversation = ConversationSoFar(self._ledger, is_inner=depth > 0)
        nodes = [moment.node for moment in moments if moment.what == "step"]
        self._voice = Voice(self._conversation, nodes)
        self._prompted = {node.span.trace_id for node in nodes if node.meaning.prompt}
        self._voice_traces = {node.span.trace_id for node in nodes if node.meaning.is_voice}
        self._has_orphans = any(node.orphan for node in nodes)
        self._last_model_call: SpanNode | None = None
        self._delegated_to: LedgerCall | None = None

    def steps(self) -> tuple[Step, ...]:
        for moment in self._moments:
            self._read(moment)
        entries = self._conversation.entries
        calls = [entry for entry in entries if isinstance(entry, LedgerCall)]
        pathways = {call.name for call in calls if call.leads_to}
        ordinary = {call.name for call in calls if call.result} - pathways
        steps = []
        for entry, next_words in zip(entries, _next_replies(entries), strict=True):
            step = self._finished(entry, next_words)
            if isinstance(step, LlmCall) and step.agent and self._voice_traces:
                step = replace(step, tools=grouped_tools(step.tools, pathways, ordinary))
            steps.append(self._numbered(step))
        return tuple(steps)

    def _read(self, moment: Moment) -> None:
        node, conversation = moment.node, self._conversation
        if moment.what == "plumbing":
            # An agent whose spans have lost their links to it only seems to have done nothing.
            is_idle_agent = node.meaning.kind == "agent" and node.meaning.name and not self._has_orphans
            conversation.entries.append(node_steps.agent_run(node) if is_idle_agent else node_steps.plumbing(node))
        elif moment.what == "failure":
            conversation.entries.append(node_steps.failure(node))
        elif moment.what == "pause":
            self._ledger.pause()
            conversation.entries.append(node_steps.pause(node))
        elif moment.what == "resume":
            command = command_in(node.meaning.input) or Command()
            if command.rejects:
                self._ledger.reject()
            conversation.entries.append(node_steps.resumption(node, command.resume))
        elif moment.what == "step":
            if not self._delegate(node):
                conversation.enter(node)
                self._read_step(node)
        elif conversation.transcribed:
            return
        elif moment.question:
            conversation.ask(node, moment.question, has_prompts=node.span.trace_id in self._prompted)
        elif moment.answer:
            conversation.conclude(node, moment.answer)

    def _read_step(self, node: SpanNode) -> None:
        match node.meaning.kind:
            case "llm":
                self._read_model_call(node)
            case "tool" | "handoff" as kind:
                if call := self._ledger.run(node) if kind == "tool" else self._ledger.hand_off(node):
                    self._conversation.add_call(call)
            case "heard":
                self._voice.hear(node)
            case "spoken":
                self._voice.speak(node)
            case "retrieval":
                self._conversation.entries.append(node_steps.retrieval(node))
            case "guardrail":
                self._conversation.entries.append(node)

    def _read_model_call(self, node: SpanNode) -> None:
        meaning, conversation = node.meaning, self._conversation
        if self._last_model_call and _is_second_record(self._last_model_call, node):
            conversation.entries.append(node_steps.plumbing(node, alone=True))
            return
        # A voice platform also has models summarise and grade the call.
        if meaning.is_aside or (node.span.trace_id in self._voice_traces and not meaning.is_voice):
            conversation.entries.append(node_steps.model_call(node))
            return
        self._last_model_call = node
        if meaning.prompt:
            conversation.read_prompt(node, meaning.prompt)
        self._voice.follow(node)
        conversation.entries.append(node_steps.model_call(node))
        conversation.respond(node)

    def _delegate(self, node: SpanNode) -> bool:
        """While a trace is arriving, a sub-agent's spans come before the span of the call that holds them."""
        if node.meaning.kind == "llm":
            call = self._ledger.awaited
            self._delegated_to = call if call and self._is_sub_agent(node, call) else None
        elif self._delegated_to:
            asker = next(inner for inner in reversed(self._delegated_to.work) if inner.meaning.kind == "llm")
            if not any(call.name == node.meaning.name for reply in asker.meaning.response for call in reply.calls):
                return False
        if self._delegated_to:
            self._delegated_to.work.append(node)
        return self._delegated_to is not None

    def _is_sub_agent(self, node: SpanNode, call: LedgerCall) -> bool:
        caller, prompt = call.asked_by, node.meaning.prompt
        if not caller or not node.orphan or node.orphan is caller.orphan or node.span.trace_id != caller.span.trace_id:
            return False
        if self._depth >= MAX_DEPTH or pseudo_tools.is_final_answer(call.name) or call.name.startswith("transfer_"):
            return False
        is_stranger = not any(message.role == "user" and self._conversation.knows(message) for message in prompt)
        return bool(prompt) and is_stranger and node.meaning.system != caller.meaning.system

    def _finished(self, entry: TimelineEntry, next_words: str) -> Step:
        if isinstance(entry, LedgerCall):
            inner = self._inside(entry.run, entry.work)
            return call_step(entry, inner, self._evidence, next_words)
        return node_steps.guardrail(entry, self._inside(entry, [])) if isinstance(entry, SpanNode) else entry

    def _inside(self, node: SpanNode | None, strays: list[SpanNode]) -> tuple[Step, ...]:
        moments = [Moment("step", stray) for stray in strays]
        if node and node.children and encloses(node) and self._depth < MAX_DEPTH:
            moments += timeline(node.children, is_inner=True, is_flat=self._depth + 1 == MAX_DEPTH)
        return _Scope(moments, self._evidence, self._ids, self._depth + 1).steps() if moments else ()

    def _numbered(self, step: Step) -> Step:
        """Ids that come from content are told apart by how many like them came before."""
        self._ids[step.id] += 1
        count = self._ids[step.id]
        return step if count == 1 else replace(step, id=f"{step.id}-{count}")


def _next_replies(entries: list[TimelineEntry]) -> list[str]:
    replies, reply = [], ""
    for entry in reversed(entries):
        replies.append(reply)
        if isinstance(entry, Message):
            reply = entry.text if entry.role == "agent" else ""
    return replies[::-1]


def _is_second_record(first: SpanNode, second: SpanNode) -> bool:
    """Whether two instrumentations recorded one request side by side."""
    if second.start >= first.end or first.span.name == second.span.name:
        return False
    said = [[(reply.text, reply.calls) for reply in node.meaning.response] for node in (first, second)]
    return bool(said[0]) and said[0] == said[1]
