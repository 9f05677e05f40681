"""One question to the user's model, and what is left of its answer after checking."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from tracetui.assistant.drafts import Draft, drafts_of, try_out
from tracetui.assistant.endpoint import Endpoint
from tracetui.assistant.opinions import Opinion, contradictions, faults
from tracetui.locale import Phrase, phrase, sentences
from tracetui.model import Config, Dialogue, Value
from tracetui.model.files import InputError
from tracetui.report.brief import Brief

_MOST_ANSWERS = 30


class Consultation(NamedTuple):
    model: str
    opinions: list[Opinion]
    drafts: list[Draft]
    dropped: int

    @property
    def heading(self) -> Phrase:
        is_silent = not (self.opinions or self.drafts or self.dropped)
        return sentences(
            phrase("ask.heading", model=self.model),
            phrase("ask.nothing") if is_silent else None,
            phrase("ask.dropped", count=self.dropped) if self.dropped else None,
        )

    def paragraphs(self) -> Iterator[tuple[Literal["title", "text", "code", "quote"], str]]:
        for opinion in self.opinions:
            yield from (("title", f"? {opinion.title}"), ("text", opinion.reason))
            yield from (("quote", str(quote)) for quote in opinion.quotes)
        for draft in self.drafts:
            yield from (("title", f"? {phrase('ask.draft')}"), ("code", draft.toml), ("text", str(draft.outcome)))
            yield from (("quote", str(example)) for example in draft.examples)


def consult(endpoint: Endpoint, brief: Brief, dialogues: Iterable[tuple[Dialogue, Config]] = ()) -> Consultation:
    """Raises InputError if there is no answer."""
    answer = endpoint.ask(f"{brief.facts}\n\n{phrase('ask.about-dialogue' if brief.steps else 'ask.about-prompt')}")
    keys = ("faults",) if brief.steps else ("contradictions", "policies")
    if not any(isinstance(answer.get(key), list) for key in keys):
        raise InputError(phrase("ask.other-shape"))
    claims, sections = _items(answer, keys[0]), [] if brief.steps else _items(answer, "policies")
    opinions = list((faults if brief.steps else contradictions)(claims, brief))
    drafts = list(drafts_of(sections, brief))
    try_out(drafts, dialogues)
    dropped = len(claims) + len(sections) - len(opinions) - len(drafts)
    distinct = {(each.step, *sorted(each.lines)): each for each in opinions}
    return Consultation(endpoint.model, list(distinct.values()), drafts, dropped)


def _items(answer: dict[str, Value], key: str) -> list[Value]:
    items = answer[key][:_MOST_ANSWERS] if isinstance(answer.get(key), list) else []
    return [item if isinstance(item, dict) else {} for item in items]
