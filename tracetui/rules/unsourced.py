"""How much it means that an identifier has no source."""

from dataclasses import dataclass
from typing import Any

from tracetui.analysis.sources import NearMiss
from tracetui.analysis.turns import Place
from tracetui.locale import Phrase
from tracetui.model import Severity
from tracetui.rules.context import Context
from tracetui.text.likeness import key_of

# Shorter identifiers are one slip from each other by chance.
CLEAR_LENGTH = 5


@dataclass(frozen=True, slots=True)
class Unsourced:
    severity: Severity
    near_miss: NearMiss | None
    caveat: Phrase | None

    @property
    def hint(self) -> Phrase | None:
        return self.near_miss.hint if self.near_miss else None


def judge_identifier(context: Context, place: Place[Any], identifier: str) -> Unsourced | None:
    """None if the identifier has a source, or if too little is recorded to say."""
    if context.sources.is_known(place.step.id, identifier):
        return None
    near = context.sources.near_miss(place.step.id, identifier)
    caveat = context.blind_spot(place)
    if not caveat:
        return Unsourced(Severity.ERROR if near else Severity.WARNING, near, None)
    is_clear = near is not None and near.distance == 1 and len(key_of(identifier)) >= CLEAR_LENGTH
    # An unrecorded result may well have listed the neighbour of an identifier in another result.
    if not context.has_content and not (near and is_clear and near.source.kind == "user"):
        return None
    return Unsourced(Severity.WARNING if is_clear else Severity.NOTE, near, caveat)
