"""Speech in and out, and the nodes of a voice workflow."""

import re
from dataclasses import replace

from tracetui.model import Attachment, ChatMessage, Handoff, Speech, Value
from tracetui.readers.chat.messages.dialect import attachment
from tracetui.readers.dograh.nodes import PATHWAY_RESULT
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.assembly.steps.calls import LedgerCall
from tracetui.readers.spans.assembly.steps.conversation import ConversationSoFar
from tracetui.readers.values import text_of, unquoted
from tracetui.text.likeness import gist

_WORD = re.compile(r"\w+")


class Voice:
    def __init__(self, conversation: ConversationSoFar, steps: list[SpanNode]) -> None:
        self._conversation = conversation
        self._unreceived: list[tuple[int, Speech]] = []
        self._written: set[str] = set()
        """The words of the model's replies since the caller last spoke."""
        self._heard_until: float | None = None
        self._node = self._prompt = ""
        self._node_began = 0
        self._first_spoken: dict[SpanNode | None, SpanNode] = {}
        self._last_spoken: dict[SpanNode | None, SpanNode] = {}
        for node in steps:
            if node.meaning.kind == "spoken":
                self._first_spoken.setdefault(node.parent, node)
                self._last_spoken[node.parent] = node
        self._last_turn = next((node.parent for node in reversed(steps) if _is_in_turn(node)), None)
        # A run's JSON logs entering the first node, and so the spans must give that step too.
        if first := next((node for node in steps if node.meaning.is_voice and node.meaning.agent), None):
            entry = Handoff(id="first-node", target=first.meaning.agent, start=steps[0].span.start, raw=first.span.raw)
            conversation.entries.append(entry)
        conversation.is_spoken = bool(self._last_spoken)
        if any(node.meaning.kind == "heard" for node in steps):
            conversation.transcribed = self._receive

    def hear(self, node: SpanNode) -> None:
        speech, entries = _speech(node), self._conversation.entries
        self._unreceived.append((len(entries), speech))
        entries.append(speech)
        if speech.text.strip():
            said = ChatMessage(role="user", text=speech.text)
            entries.append(self._conversation.say("user", said, node, node.span.start))
            self._written, self._heard_until = set(), node.span.end

    def speak(self, node: SpanNode) -> None:
        speech, turn = _speech(node), node.parent if _is_in_turn(node) else None
        # Pipecat marks a call's last turn as interrupted whenever the line closes during it.
        was_cut = turn and turn.meaning.interrupted and turn is not self._last_turn and self._last_spoken[turn] is node
        delay = turn.meaning.reply_delay if turn and self._first_spoken[turn] is node else None
        if delay is None and self._heard_until and speech.start and speech.start >= self._heard_until:
            delay = speech.start + (speech.first_byte or 0) - self._heard_until
        self._heard_until = None
        words = _WORD.findall(speech.text.casefold())
        # Text is tidied before it is spoken, so a reply is known by most of its words.
        if sum(word in self._written for word in words) * 2 < len(words):
            said = ChatMessage(role="assistant", text=speech.text)
            self._conversation.entries.append(self._conversation.say("agent", said, node, node.span.start))
        interrupted = bool(was_cut) or node.meaning.interrupted
        self._conversation.entries.append(replace(speech, interrupted=interrupted, reply_delay=delay))

    def follow(self, node: SpanNode) -> None:
        """Notes a model call, after its prompt has been read and before it is listed."""
        for message in node.meaning.response:
            self._written.update(_WORD.findall(message.text.casefold()))
        if not node.meaning.is_voice or not (target := node.meaning.agent):
            return
        entries = self._conversation.entries
        calls = [entry for entry in reversed(entries[self._node_began :]) if isinstance(entry, LedgerCall)]
        # Two nodes whose names begin alike have one name here.
        is_done = any(call.result and call.result.value == PATHWAY_RESULT and not call.arguments for call in calls)
        if self._node and (target != self._node or (is_done and node.meaning.system != self._prompt)):
            if cause := next((call for call in calls if not call.result or call.result.value == PATHWAY_RESULT), None):
                cause.leads_to = self._node, target
            else:
                time, raw = node.span.start, node.span.raw
                entries.append(
                    Handoff(id=f"{node.step_id}.node", source=self._node, target=target, start=time, raw=raw)
                )
        self._node, self._prompt, self._node_began = target, node.meaning.system, len(entries)

    def _receive(self, text: str, model_call: SpanNode) -> bool:
        words, later = gist(text), []
        is_transcribed = False
        for index, speech in self._unreceived:
            if (speech.end or 0) <= model_call.start or gist(speech.text) in words:
                self._conversation.entries[index] = replace(speech, received=text)
                is_transcribed = is_transcribed or bool(speech.text.strip())
                if not speech.text.strip() and not is_transcribed:
                    said = ChatMessage(role="user", text=text)
                    self._conversation.entries.append(self._conversation.say("user", said, model_call, speech.start))
                    is_transcribed = True
            else:
                later.append((index, speech))
        self._unreceived = later
        return is_transcribed


def _is_in_turn(node: SpanNode) -> bool:
    return node.parent is not None and node.parent.meaning.kind == "turn"


def _speech(node: SpanNode) -> Speech:
    meaning, text = node.meaning, unquoted(node.meaning.output)
    return Speech(
        **node.place,
        direction="heard" if meaning.kind == "heard" else "spoken",
        text=text_of({"text": text}, "text"),
        confidence=meaning.confidence,
        language=meaning.language,
        model=meaning.model,
        first_byte=meaning.first_byte,
        attachments=_recording(meaning.audio),
    )


def _recording(audio: Value) -> tuple[Attachment, ...]:
    data = text_of(audio, "data")
    return (attachment(f"audio/{text_of(audio, 'format') or 'pcm'}", data, is_base64=True),) if data else ()
