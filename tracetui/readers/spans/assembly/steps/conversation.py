"""Counts each utterance once, though wrappers, responses and every later prompt repeat it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from tracetui.model import ChatMessage, Message, Role, Step
from tracetui.readers.chat import pseudo_tools
from tracetui.readers.spans.assembly.shaping.ties import is_retold
from tracetui.readers.spans.assembly.shaping.tree import SpanNode
from tracetui.readers.spans.assembly.statements import StatedAnswer, StatedQuestion
from tracetui.readers.spans.assembly.steps.calls import CallBatch, Ledger, LedgerCall
from tracetui.readers.spans.assembly.steps.timeline import is_outermost
from tracetui.readers.values import digest
from tracetui.text.likeness import gist, squeezed

TimelineEntry: TypeAlias = Step | LedgerCall | SpanNode
"""A node stands for a step that has a level below it, which is read last."""

_TASK_LABEL = re.compile(r"\s*(?:New task|Task|Question):\s*")
_SENTENCE_WORDS = 3
_LOOK_BACK = 64


@dataclass(slots=True)
class _Turn:
    """One trace's part of the conversation."""

    index: int
    """Where its entries begin."""
    start: float | None
    question: Message | None = None
    is_stated: bool = False
    """Whether a wrapper gave the question, rather than a prompt."""
    first_system: str | None = None
    """None until a prompt has been read."""
    replies: list[str] = field(default_factory=list)
    """What the agent said in it: its span may end only after the next turn has begun."""


@dataclass(slots=True)
class _Prompt:
    """A prompt while it is being read."""

    node: SpanNode
    turn: _Turn
    messages: list[ChatMessage]
    is_first: bool
    question_at: int
    last_reply_at: int
    is_catching_up: bool
    """Whether replies that no response showed are news, rather than a framework's rewording of known ones."""
    earlier: list[TimelineEntry] = field(default_factory=list)
    repeats: Counter[Hashable] = field(default_factory=Counter)


class ConversationSoFar:
    def __init__(self, ledger: Ledger, *, is_inner: bool) -> None:
        self.entries: list[TimelineEntry] = []
        self.transcribed: Callable[[str, SpanNode], bool] | None = None
        """In a voice call: takes what a model received, and says whether it is already there as speech."""
        self.is_spoken = False
        """Whether the agent's replies are there as speech."""
        self._ledger = ledger
        self._is_inner = is_inner
        self._turns: dict[str, _Turn] = {}
        self._counted: Counter[Hashable] = Counter()
        self._last: Message | None = None
        self._replies: list[str] = []
        """What the agent has said since the user last spoke."""
        self._has_missed_replies = True
        self._last_system = ""

    def enter(self, node: SpanNode) -> _Turn:
        return self._turns.setdefault(node.span.trace_id, _Turn(len(self.entries), node.span.start))

    def knows(self, message: ChatMessage) -> bool:
        return self._counted[_key(message)] > 0

    def ask(self, node: SpanNode, question: StatedQuestion, *, has_prompts: bool) -> None:
        turn, asked = self.enter(node), question.messages[-1]
        if question.is_guess and has_prompts:
            return
        if turn.question and (self._ledger.awaited or self.knows(asked) or _is_among(asked.text, self._replies)):
            return
        if not self._is_unanswered(asked):
            self._counted[_key(asked)] += 1
            self.entries.append(self.say("user", asked, node, node.span.start))
        if not turn.question:
            turn.question, turn.is_stated = self._last, True
            if not has_prompts and len(question.messages) > 1:
                self.read_prompt(node, question.messages)

    def respond(self, node: SpanNode) -> None:
        self._ledger.begin_response()
        self._has_missed_replies = not node.meaning.response
        self.enter(node).replies = self._replies
        for message in node.meaning.response:
            if _has_words(message) and not node.is_unsaid:
                self._counted[_key(message)] += 1
                self.entries.append(self.say("agent", message, node, node.span.end))
            for request in message.calls:
                if call := self._ledger.request(request, node, message.raw):
                    self.add_call(call)
            for result in message.results:
                self._ledger.answer_latest(result)

    def add_call(self, call: LedgerCall) -> None:
        if pseudo_tools.is_final_answer(call.name) and call.arguments:
            self._last = Message(id="", role="agent", text=pseudo_tools.final_answer_text(call.arguments))
            self._replies.append(gist(self._last.text))
        last = self.entries[-1] if self.entries else None
        # A client that runs tools by itself records one request around them, with only the final reply.
        is_before_reply = isinstance(last, Message) and last.role == "agent" and (last.start or 0) > _end_of(call)
        self.entries.insert(len(self.entries) - is_before_reply, call)

    def conclude(self, node: SpanNode, answer: StatedAnswer) -> None:
        turn = self.enter(node)
        if len(answer.messages) > 1 and (turn.first_system is None or self._has_missed_replies):
            self._has_missed_replies = True
            self.read_prompt(node, answer.messages)
        if not answer.text.strip() or _is_among(answer.text, self._replies) or _is_among(answer.text, turn.replies):
            return
        is_the_run = node.meaning.kind == "agent" or (is_outermost(node) and not node.orphan)
        is_sentence = not answer.is_data and len(answer.text.split(maxsplit=3)) >= _SENTENCE_WORDS
        has_ended_in_words = bool(self._replies) and not self._has_missed_replies
        if (is_the_run and is_sentence) if has_ended_in_words else (is_the_run or not answer.is_data):
            reply = ChatMessage(role="assistant", text=answer.text)
            self._counted[_key(reply)] += 1
            self.entries.append(self.say("agent", reply, node, node.span.end))

    def say(self, role: Role, message: ChatMessage, node: SpanNode, time: float | None) -> Message:
        """The step for an utterance, which the caller places. Its id comes from its words, whichever span had them."""
        said = Message(
            id=f"{role}-{digest(squeezed(message.text))}",
            role=role,
            text=message.text,
            author=node.agent if role == "agent" and time else message.name,
            attachments=message.attachments,
            start=time,
            raw=node.span.raw,
        )
        if role == "user":
            self._replies = []
        elif role == "agent":
            self._replies.append(gist(message.text))
        if role != "system":
            self._last = said
        return said

    def read_prompt(self, node: SpanNode, messages: list[ChatMessage]) -> None:
        turn = self.enter(node)
        is_first = turn.first_system is None
        replied = max((index for index, message in enumerate(messages) if message.role == "assistant"), default=-1)
        question_at = self._find_question(messages, turn, replied) if is_first else -1
        prompt = _Prompt(node, turn, messages, is_first, question_at, replied, self._has_missed_replies)
        batch = CallBatch()
        for index, message in enumerate(messages):
            if message.role == "user":
                self._read_user(prompt, index)
            elif message.role == "assistant":
                self._read_assistant(prompt, index, batch)
            for result in message.results:
                if not batch.answer(result) and (result.call_id or index > replied):
                    self._ledger.answer_latest(result)
        self.entries[turn.index : turn.index] = prompt.earlier
        turn.first_system = node.meaning.system if is_first else turn.first_system
        self._last_system = node.meaning.system

    def _find_question(self, messages: list[ChatMessage], turn: _Turn, replied: int) -> int:
        """Where the first prompt of a turn has the words that began it; -1 if it does not."""
        asked = [index for index, message in enumerate(messages) if _is_from_user(message)]
        if self.transcribed or not asked:
            return -1
        if turn.question:
            words = squeezed(turn.question.text)
            return next((index for index in reversed(asked) if words in squeezed(messages[index].text)), -1)
        return asked[-1] if asked[-1] > replied else -1

    def _read_user(self, prompt: _Prompt, index: int) -> None:
        message, turn = prompt.messages[index], prompt.turn
        if not _is_from_user(message):
            return
        is_new = self._count(prompt, message)
        if index == prompt.question_at:
            self._read_question(prompt, message, is_new)
        elif not is_new and not self._is_said_again(prompt, index):
            return
        elif self.transcribed:
            if not self.transcribed(message.text, prompt.node):
                self.entries.append(self.say("system", message, prompt.node, prompt.node.span.start))
        elif prompt.is_first:
            is_instruction = index > prompt.question_at >= 0 or (
                turn.is_stated and prompt.last_reply_at < index < prompt.question_at
            )
            prompt.is_catching_up = True
            self._place(prompt, index, "system" if is_instruction else "user")
        elif role := self._later_speaker(prompt, index):
            self.entries.append(self.say(role, message, prompt.node, prompt.node.span.start))

    def _read_question(self, prompt: _Prompt, message: ChatMessage, is_new: bool) -> None:
        turn = prompt.turn
        if turn.question:
            self._replies, self._last = [], turn.question
            if message.attachments and not turn.question.attachments:
                self._reword(turn, replace(turn.question, attachments=message.attachments))
            return
        if not self._is_unanswered(message):
            self._counted[_key(message)] += not is_new
            prompt.earlier.append(self.say("user", message, prompt.node, turn.start))
        turn.question = self._last

    def _later_speaker(self, prompt: _Prompt, index: int) -> Role | None:
        """Who a new `user` message in the middle of a trace is from. None if it only repeats what is known."""
        message, turn, system = prompt.messages[index], prompt.turn, prompt.node.meaning.system
        before = prompt.messages[index - 1] if index else None
        if before and before.role == "assistant" and not before.calls:
            is_reply_known = gist(before.text) in self._replies[-1:]
            if (is_reply_known or system == self._last_system) and not self._ledger.awaited:
                return "user"
        if turn.question and not turn.is_stated and not turn.first_system and system:
            # The first prompt was a template around the question, as a planning step's is.
            words = _TASK_LABEL.sub("", message.text, count=1)
            if len(words.split(maxsplit=3)) >= _SENTENCE_WORDS and words in turn.question.text:
                self._reword(turn, replace(turn.question, text=words))
                turn.is_stated = True
        if gist(message.text) in self._replies[-_LOOK_BACK:] or (turn.question and turn.question.text in message.text):
            return None
        is_asked_afresh = prompt.last_reply_at < 0 and system == turn.first_system and not turn.is_stated
        return "user" if is_asked_afresh or not turn.question else "system"

    def _read_assistant(self, prompt: _Prompt, index: int, batch: CallBatch) -> None:
        message = prompt.messages[index]
        if _has_words(message) and self._count(prompt, message) and prompt.is_catching_up and not self.is_spoken:
            self._place(prompt, index, "agent")
        for request in message.calls:
            call, is_new = self._ledger.recall(request, message.raw, prompt.repeats)
            batch.add(request, call)
            if is_new and not self._is_inherited(prompt, index):
                (prompt.earlier if index < prompt.question_at else self.entries).append(call)

    def _place(self, prompt: _Prompt, index: int, role: Role) -> None:
        if not self._is_inherited(prompt, index):
            said = self.say(role, prompt.messages[index], prompt.node, None)
            (prompt.earlier if index < prompt.question_at else self.entries).append(said)

    def _is_inherited(self, prompt: _Prompt, index: int) -> bool:
        """A sub-agent may be given its caller's history, which is not its own work."""
        return self._is_inner and prompt.is_first and index <= prompt.last_reply_at

    def _count(self, prompt: _Prompt, message: ChatMessage) -> bool:
        """Whether the prompt has this text more often than it has been said so far."""
        prompt.repeats[key := _key(message)] += 1
        is_new = prompt.repeats[key] > self._counted[key]
        self._counted[key] += is_new
        return is_new

    def _is_said_again(self, prompt: _Prompt, index: int) -> bool:
        """A history that drops its oldest part shows a second "yes" only by what it follows."""
        if not index or index < len(prompt.messages) - 1 or not self._last:
            return False
        is_after_reply = gist(prompt.messages[index - 1].text) in self._replies[-1:]
        return is_after_reply and prompt.messages[index - 1].role == "assistant"

    def _is_unanswered(self, message: ChatMessage) -> bool:
        """Whether it was the last thing said, so that this trace is a retry or another part of the same run."""
        last = self._last
        return last is not None and last.role == "user" and squeezed(last.text) == squeezed(message.text)

    def _reword(self, turn: _Turn, question: Message) -> None:
        for index in range(turn.index, len(self.entries)):
            if self.entries[index] is turn.question:
                self.entries[index] = turn.question = question
                return


def _key(message: ChatMessage) -> Hashable:
    return message.role, squeezed(message.text)


def _is_among(text: str, replies: list[str]) -> bool:
    words = gist(text)
    return any(words in reply or (len(reply) > len(words) / 2 and reply in words) for reply in replies[-_LOOK_BACK:])


def _has_words(message: ChatMessage) -> bool:
    return bool(message.text.strip() or message.attachments)


def _is_from_user(message: ChatMessage) -> bool:
    return message.role == "user" and _has_words(message) and not is_retold(message)


def _end_of(call: LedgerCall) -> float:
    return call.run.end if call.run and not call.asked_by else float("inf")
