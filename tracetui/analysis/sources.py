"""Where a value came from: the message, prompt or result that supplied it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tracetui.analysis.arguments import Argument, is_blank, single_values
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import (
    ChatMessage,
    Config,
    Dialogue,
    Event,
    Handoff,
    LlmCall,
    Message,
    Speech,
    Step,
    ToolCall,
    ToolSpec,
    Value,
    as_text,
    one_line,
    walk,
)
from tracetui.text.dates import as_days
from tracetui.text.figures import numbers_in
from tracetui.text.identifiers import LONGEST, identifiers_in, is_identifier
from tracetui.text.likeness import LOOK_ALIKES, is_quoted, key_of, words_of
from tracetui.text.numbers import GROUP_SPACES
from tracetui.text.searchable_text import SearchableText, shared_text

# The first and the latest sources are read closely; those between, through an index of their words.
FIRST, LATEST, INDEXED = 10, 100, 20
UTTERANCES = 5
LONGEST_PROSE = 5000

SourceKind: TypeAlias = Literal["user", "operator", "result", "request", "notice", "prompt", "details", "own"]

_BACKGROUND = ("prompt", "details")
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_PREFIXED_NUMBER = re.compile(r"[^\W\d]+(\d{3,})")
_NATIONAL_DIGITS = 10
_IN_NUMERALS = f"0123456789.,{GROUP_SPACES}"
_REST_OF_NUMERALS = re.compile(rf"[{_IN_NUMERALS}]*")
_LONGEST_NUMERAL = 60


class Source(NamedTuple):
    kind: SourceKind
    step: str
    """Empty for what stands outside the steps: the config's prompt, the dialogue's details and tool list."""
    passage: SearchableText
    call: ToolCall | None = None

    @property
    def label(self) -> Phrase:
        return phrase("source.result", tool=self.call.name) if self.call else phrase(f"source.{self.kind}")


class NearMiss(NamedTuple):
    value: str
    source: Source
    distance: int

    @property
    def hint(self) -> Phrase:
        return phrase("source.close-to", value=self.value, source=self.source.label)


@dataclass(frozen=True, slots=True, kw_only=True)
class Origin:
    value: Value
    source: Source | None
    near_miss: NearMiss | None = None
    argument: str = ""

    @property
    def step(self) -> str:
        """The step to jump to: the source or else the near miss. Empty if there is none."""
        source = self.source or (self.near_miss.source if self.near_miss else None)
        return source.step if source else ""

    def describe(self) -> Phrase:
        shown, near = one_line(as_text(self.value), 60), self.near_miss
        if self.source:
            return phrase("source.found", value=shown, source=self.source.label)
        return sentences(phrase("source.none", value=shown), near.hint if near else None)


def origins_of(dialogue: Dialogue, call: ToolCall | Handoff, config: Config | None = None) -> list[Origin]:
    """Where each value that the call passes came from: for a query, each literal; for prose, its identifiers too."""
    sources = Sources(dialogue, config)
    return [
        sources.origin(call.id, value, argument.path)
        for argument in single_values(call)
        if not is_blank(argument.value) and not isinstance(argument.value, bool)
        for value in (*embedded_identifiers(argument), argument.value)
    ]


def embedded_identifiers(argument: Argument) -> list[str]:
    """The identifiers inside an argument that is prose."""
    is_prose = isinstance(argument.value, str) and " " in argument.value
    return (
        identifiers_in(argument.value[:LONGEST_PROSE])
        if is_prose and not is_identifier(argument.value, argument.name)
        else []
    )


class Sources:
    """Everything that a dialogue told its agents, in the order in which they learnt it."""

    def __init__(self, dialogue: Dialogue, config: Config | None = None) -> None:
        self._sources: list[Source] = []
        self._known_at: dict[str, int] = {}
        self._texts: set[str] = set()
        self._tool_names: set[str] = set()
        self._histories: dict[str, tuple[ChatMessage, ...]] = {}
        self._index: dict[str, list[int]] = {}
        self._indexed = FIRST
        if config and config.prompts:
            self._add_prompt("", "\n".join(config.prompts.values()))
        # Details reach the model through its prompt. Where that is recorded, the rest of them went unseen.
        if dialogue.meta and not any(map(_is_prompt, walk(dialogue.steps))):
            self._add("details", "", dialogue.meta)
        self._add_tools("", dialogue.tools)
        self._add_steps(dialogue.steps, is_nested=False)

    def origin(self, step: str, value: Value, argument: str = "") -> Origin:
        source = self.supplier(step, value)
        near_miss = None if source or not is_identifier(value, argument) else self.near_miss(step, str(value))
        return Origin(value=value, source=source, near_miss=near_miss, argument=argument)

    def supplier(self, step: str, value: Value) -> Source | None:
        """The first message or result before the step that holds the value, or else the prompt."""
        text = as_text(value).strip()
        key = key_of(text)
        if not key:
            return None
        sources = [source for source in self.before(step, text) if source.kind != "own"]
        background = None
        for source in _holding(text, key, sources):
            if source.kind in _BACKGROUND:
                background = background or source
            elif not (source.call and _echoes(source.call, key)):
                return source
        return background

    def is_known(self, step: str, identifier: str) -> bool:
        """Whether it was supplied or the agent has used it before, so that this step did not introduce it."""
        sources = self.before(step, identifier)
        # Nearly every value was copied exactly, and from close by.
        for source in reversed(sources):
            text = (source.call and source.call.result_text) or source.passage.text
            if identifier in text and is_quoted(identifier, text):
                return True
        return any(_holding(identifier, key_of(identifier), sources))

    def near_miss(self, step: str, identifier: str) -> NearMiss | None:
        """The supplied identifier that is a slip or two away or has another prefix, the latest among equals."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extractOne

        key = key_of(identifier)
        if not 4 <= len(key) <= LONGEST:
            return None
        tokens = [
            (source, source.passage.tokens)
            for source in reversed(self.before(step))
            if source.kind != "own" and key not in source.passage.tokens
        ]
        keys = [each for _, found in tokens for each in found]
        if match := extractOne(key, keys, scorer=OSA.distance, score_cutoff=1 if len(key) < 6 else 2):
            near, distance = match[0], int(match[1])
            best = next((NearMiss(found[near], source, distance) for source, found in tokens if near in found), None)
        else:
            best = self._with_other_prefix(step, key)
        return best and best._replace(source=self.supplier(step, best.value) or best.source)

    def _with_other_prefix(self, step: str, key: str) -> NearMiss | None:
        """`gift_card_5634230` for `credit_card_5634230`."""
        prefixed = _PREFIXED_NUMBER.fullmatch(key)
        if not prefixed or len(number := prefixed[1]) < 5:
            return None
        for source in reversed(self.before(step, number)):
            if source.kind != "own" and number in source.passage.key:
                for other, token in source.passage.tokens.items():
                    if other.endswith(number):
                        return NearMiss(token, source, len(key) - len(number))
        return None

    def before(self, step: str, text: str = "") -> list[Source]:
        """The sources that precede the step. Of a long dialogue's middle, only those that may hold the text."""
        end = self._known_at.get(step, len(self._sources))
        start = end - LATEST
        if start <= FIRST:
            return self._sources[:end]
        middle = [self._sources[position] for position in self._look_up(text, start)] if text else []
        return [*self._sources[:FIRST], *middle, *self._sources[start:end]]

    def _look_up(self, text: str, end: int) -> list[int]:
        for position in range(self._indexed, end):
            for word in set(self._sources[position].passage.words):
                self._index.setdefault(word, []).append(position)
        self._indexed = max(self._indexed, end)
        words = words_of(text)
        rarest = min((self._index[word] for word in words if word in self._index), key=len, default=[])
        lists = (rarest, self._index.get("".join(words), []))
        return sorted({position for found in lists for position in found[: min(INDEXED, bisect_left(found, end))]})

    def _add_steps(self, steps: Iterable[Step], is_nested: bool) -> None:
        for step in steps:
            self._known_at[step.id] = len(self._sources)
            self._add_opening(step, is_nested)
            if step.steps:
                self._add_steps(step.steps, is_nested or isinstance(step, ToolCall))
            if isinstance(step, ToolCall) and (step.result is not None or step.error):
                content = [step.result, step.error] if step.error else step.result
                self._sources.append(Source("result", step.id, SearchableText(content), step))

    def _add_opening(self, step: Step, is_nested: bool) -> None:
        if isinstance(step, Message) and step.role == "system":
            self._add_prompt(step.id, step.text)
        elif isinstance(step, Message):
            kind: SourceKind = "own" if step.role == "agent" else "request" if is_nested else "user"
            self._texts.add(step.text)
            self._add("operator" if step.role == "operator" else kind, step.id, step.text)
        elif isinstance(step, (ToolCall, Handoff)):
            self._add("own", step.id, step.arguments)
        elif isinstance(step, LlmCall):
            self._add_prompt(step.id, step.system_prompt)
            self._add_tools(step.id, step.tools)
            self._add_history(step)
        elif isinstance(step, Event):
            self._add("notice", step.id, [step.text, step.details])
        elif isinstance(step, Speech) and step.direction == "heard" and step.received is not None:
            self._add("user", step.id, step.received)

    def _add_history(self, call: LlmCall) -> None:
        """What the model was sent but no step shows: retrieved context, or turns from before the trace."""
        previous = self._histories.get(call.agent, ())
        self._histories[call.agent] = call.history
        is_continued = call.history[len(previous) - 1 : len(previous)] == previous[-1:]
        for message in call.history[len(previous) if is_continued else 0 :]:
            self._add_prompt(call.id, message.text)
            for result in message.results:
                self._add("prompt", call.id, result.value)

    def _add_tools(self, step: str, tools: Iterable[ToolSpec]) -> None:
        if new := [tool for tool in tools if tool.name not in self._tool_names]:
            self._tool_names.update(tool.name for tool in new)
            self._add("prompt", step, [[tool.name, tool.description, tool.schema] for tool in new])

    def _add_prompt(self, step: str, text: str) -> None:
        if text and text not in self._texts:
            self._texts.add(text)
            self._sources.append(Source("prompt", step, shared_text(text)))

    def _add(self, kind: SourceKind, step: str, content: Value) -> None:
        self._sources.append(Source(kind, step, SearchableText(content)))


def _is_prompt(step: Step) -> bool:
    return (
        step.role == "system" if isinstance(step, Message) else isinstance(step, LlmCall) and bool(step.system_prompt)
    )


def _holding(text: str, key: str, sources: list[Source]) -> Iterator[Source]:
    """The sources that hold the value as it is, then those that hold it in another spelling."""
    if days := as_days(text):
        yield from (source for source in sources if not days.isdisjoint(source.passage.days))
        return
    number = abs(float(text)) if _NUMBER.fullmatch(text) else None
    if number is None or (text.isdigit() and len(text) > 4):
        yield from (source for source in sources if key in source.passage.key and source.passage.holds(key))
    if number is not None:
        digits = str(int(number))
        # Its last three digits are there however it is grouped.
        tail = digits[-3:]
        likely = (source for source in sources if tail in source.passage.text)
        yield from (source for source in likely if _holds_number(source.passage.text, tail, number))
        key = digits if number.is_integer() and not text.startswith("0") else key
    yield from _respelling(key, sources)
    # A caller may dictate a code across several utterances.
    utterances = [source for source in sources if source.kind == "user"][-UTTERANCES:]
    if len(key) > 4 and len(utterances) > 1:
        words = [word for source in utterances for word in source.passage.dictated.words[:100]]
        if SearchableText(" ".join(words)).holds(key.translate(LOOK_ALIKES)):
            yield utterances[-1]


def _holds_number(text: str, tail: str, number: float) -> bool:
    """Only the numerals that have the tail are read."""
    end = 0
    while (start := text.find(tail, end)) >= 0:
        lead = text[max(end, start - _LONGEST_NUMERAL) : start]
        rest = _REST_OF_NUMERALS.match(text, start)
        end = rest.end() if rest else len(text)
        if number in numbers_in(lead[len(lead.rstrip(_IN_NUMERALS)) :] + text[start:end]):
            return True
    return False


def _respelling(key: str, sources: list[Source]) -> Iterator[Source]:
    # A phone number with another country prefix, or none.
    is_long_number = key.isdigit() and len(key) >= _NATIONAL_DIGITS
    is_phone = is_long_number and len(key) <= _NATIONAL_DIGITS + 3
    latin, prefixed = key.translate(LOOK_ALIKES), _PREFIXED_NUMBER.fullmatch(key)
    for source in sources:
        if is_phone and _holds_phone(key, source.passage):
            yield source
        elif source.kind in ("user", "operator", "request"):
            dictated = source.passage.dictated
            is_dictated = dictated.holds(latin) or (is_long_number and _holds_phone(key, dictated))
            # "Order 1042", to which the agent added the usual prefix.
            if is_dictated or (prefixed and prefixed[1] in dictated.words and not _has_prefix(prefixed[1], source)):
                yield source


def _has_prefix(number: str, source: Source) -> bool:
    return any(key.endswith(number) and key != number for key in source.passage.tokens)


def _holds_phone(digits: str, passage: SearchableText) -> bool:
    national = digits[-_NATIONAL_DIGITS:]
    return any(passage.holds(trunk + national) for trunk in ("", "1", "7", "8"))


def _echoes(call: ToolCall, key: str) -> bool:
    """A result that repeats its own call's argument did not supply it."""
    return SearchableText(call.arguments).holds(key)
