"""Messages in the order they were exchanged become steps, with each result joined to its call."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass

from tracetui.analysis.failures import error_in, error_text
from tracetui.locale import phrase
from tracetui.model import (
    CallRequest,
    CallResult,
    ChatMessage,
    Event,
    Handoff,
    Message,
    Role,
    Step,
    ToolCall,
    UserCall,
    Value,
    as_text,
    one_line,
)
from tracetui.readers.chat import pseudo_tools
from tracetui.readers.values import text_of

_LABEL_WIDTH = 100
_ROLES: dict[str, Role] = {"system": "system", "user": "user"}


@dataclass(slots=True)
class _Result:
    id: str
    result: CallResult
    time: float | None
    raw: Value
    is_paired: bool = False


@dataclass(slots=True)
class _Call:
    id: str
    request: CallRequest
    author: str
    time: float | None
    raw: Value
    inner: tuple[Step, ...]
    is_users: bool
    answer: _Result | None = None

    def accept(self, answer: _Result) -> None:
        self.answer = answer
        answer.is_paired = True


class _Waiting:
    """Calls without a result. The latest batch of parallel calls is answered first, and a batch in its own order."""

    def __init__(self) -> None:
        self._stacks: defaultdict[Hashable, list[_Call]] = defaultdict(list)

    def add(self, batch: list[_Call], keys_of: Callable[[CallRequest], Iterable[Hashable]]) -> None:
        for call in reversed(batch):
            for key in keys_of(call.request):
                self._stacks[key].append(call)

    def take(self, key: Hashable) -> _Call | None:
        calls = self._stacks.get(key)
        while calls:
            if (call := calls.pop()).answer is None:
                return call
        return None


def _by_id(request: CallRequest) -> Iterable[Hashable]:
    return (request.call_id, (request.call_id, request.name)) if request.call_id else ()


def _by_name_or_order(request: CallRequest) -> Iterable[Hashable]:
    keys = (("name", request.name), "any")
    return keys if request.call_id else (*keys, "without id")


@dataclass(kw_only=True, eq=False)
class Transcript:
    results_recorded: bool = True
    """False for a format that need not store results."""
    results_updated: bool = False
    """Whether a second result under the same id replaces a provisional one."""
    failures_flagged: bool = False
    """If so, a result's wording is not looked at: a file that was read may well start with "Error"."""
    keeps_empty_replies: bool = False

    def __post_init__(self) -> None:
        self._entries: list[Step | _Call | _Result] = []
        self._waiting = _Waiting()
        self._answered: dict[str, _Call] = {}
        self._authors: set[str] = set()
        self._has_strays = False
        self.unread = 0
        self.guessed_roles: list[str] = []

    def add_steps(self, *steps: Step) -> None:
        self._entries += steps

    def add_unread(self, key: str, item: Value) -> None:
        """An entry that was not understood is shown as it is, and counted."""
        label = text_of(item, "type") or one_line(as_text(item), _LABEL_WIDTH)
        self._entries.append(Event(id=key, text=str(phrase("log.not-a-message", label=label)), details=item, raw=item))
        self.unread += 1

    def add_message(
        self,
        key: str,
        message: ChatMessage,
        time: float | None = None,
        sub_agents: Mapping[str, tuple[Step, ...]] | None = None,
        role: Role | None = None,
    ) -> None:
        """`key` is the message's place in its file. `sub_agents` has the work that its calls started, by call id."""
        if message.attachments:
            self.unread += sum(attachment.is_unread for attachment in message.attachments)
        if message.name:
            self._authors.add(message.name)
        is_empty_reply = (
            self.keeps_empty_replies
            and message.role == "assistant"
            and not (message.calls or message.results or message.reasoning)
        )
        if message.attachments or (message.text and not message.text.isspace()) or is_empty_reply:
            said = Message(
                id=key,
                role=role or _ROLES.get(message.role, "agent"),
                text=message.text,
                author=message.name,
                attachments=message.attachments,
                start=time,
                raw=message.raw,
            )
            self._entries.append(said)
        batch = []
        for number, request in enumerate(message.calls):
            inner = sub_agents.get(request.call_id, ()) if sub_agents else ()
            batch.append(
                _Call(f"{key}.call{number}", request, message.name, time, message.raw, inner, message.role == "user")
            )
        self._entries += batch
        self._waiting.add(batch, _by_id)
        for number, result in enumerate(message.results):
            self._pair_by_id(_Result(f"{key}.result{number}", result, time, message.raw))

    def steps(self) -> tuple[Step, ...]:
        if self._has_strays:
            self._pair_by_name_and_order()
        steps: list[Step] = []
        is_reply_next = False
        for entry in reversed(self._entries):
            if type(entry) is Message:
                is_reply_next = entry.role == "agent"
            elif type(entry) is _Call:
                entry = self._call_step(entry, is_reply_next)
            elif type(entry) is _Result and not entry.is_paired:
                entry = _orphan(entry)
            if isinstance(entry, Step):
                steps.append(entry)
        return tuple(reversed(steps))

    def _pair_by_id(self, answer: _Result) -> None:
        self._entries.append(answer)
        call_id = answer.result.call_id
        call = self._waiting.take((call_id, answer.result.name)) or self._waiting.take(call_id)
        if call is None and self.results_updated:
            call = self._answered.get(call_id)
        if call is None:
            self._has_strays = True
        else:
            call.accept(answer)
            self._answered[call_id] = call

    def _pair_by_name_and_order(self) -> None:
        """Runs last, so that a stray result cannot take a call whose own result comes later."""
        waiting, batch = _Waiting(), list[_Call]()
        for entry in self._entries:
            if isinstance(entry, _Call):
                batch.append(entry)
                continue
            waiting.add(batch, _by_name_or_order)
            batch.clear()
            if isinstance(entry, _Result) and not entry.is_paired:
                name, call_id = entry.result.name, entry.result.call_id
                if call := waiting.take(("name", name) if name else "without id" if call_id else "any"):
                    call.accept(entry)

    def _call_step(self, call: _Call, is_reply_next: bool) -> Step:
        request, answer = call.request, call.answer
        name, result = request.name, answer.result.value if answer else None
        is_flagged = answer is not None and answer.result.is_error
        error = error_text(result) if is_flagged else "" if self.failures_flagged else error_in(result)
        has_failed = is_flagged or bool(error)
        # One record that is both the call and an empty result: the provider ran the tool and kept what it found.
        is_hosted = answer is not None and answer.raw is call.raw
        raw = call.raw if answer is None or is_hosted else [call.raw, answer.raw]
        if pseudo_tools.may_be_one(name) and not has_failed and not request.malformed and not call.is_users:
            named = min((author for author in self._authors if pseudo_tools.is_handoff_to(name, author)), default="")
            if target := pseudo_tools.handoff_target(name, request.arguments, result) or named:
                return Handoff(
                    id=call.id,
                    source=call.author,
                    target=target,
                    tool=name,
                    arguments=request.arguments,
                    start=call.time,
                    raw=raw,
                )
            if pseudo_tools.is_final_answer(name):
                return _final_answer(call, is_reply_next)
        return (UserCall if call.is_users else ToolCall)(
            id=call.id,
            name=name,
            arguments=request.arguments,
            result=result,
            result_text=answer.result.text if answer else "",
            status="error" if has_failed else "unanswered" if answer is None and self.results_recorded else "ok",
            error=error,
            call_id=request.call_id,
            malformed=request.malformed,
            result_recorded=not (is_hosted and result is None) if answer else self.results_recorded,
            agent="user" if call.is_users else name if call.inner else "",
            steps=call.inner,
            start=call.time,
            end=answer.time if answer and call.time and answer.time and answer.time >= call.time else None,
            raw=raw,
        )


def _final_answer(call: _Call, is_said_again: bool) -> Step:
    arguments = call.request.arguments
    if is_said_again:
        return Event(id=call.id, text=call.request.name, topic="plumbing", details=arguments, raw=call.raw)
    text = pseudo_tools.final_answer_text(arguments)
    return Message(id=call.id, role="agent", text=text, author=call.author, start=call.time, raw=call.raw)


def _orphan(answer: _Result) -> Event:
    label = answer.result.name or answer.result.call_id
    text = str(phrase("log.stray-result-of", call=label) if label else phrase("log.stray-result"))
    return Event(id=answer.id, text=text, details=answer.result.value, start=answer.time, raw=answer.raw)
