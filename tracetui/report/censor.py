"""What may be shared of a dialogue. Text is masked before it is cut short or escaped, which would hide secrets."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from tracetui.locale import Phrase, phrase
from tracetui.model import Dialogue, Finding, Step, ToolCall, Value, as_text, one_line, printable, walk
from tracetui.model.outline import headline
from tracetui.text.masking import Masker
from tracetui.text.masking.contacts import find_contacts, mask_contacts
from tracetui.text.masking.people import Names, personal_in

_Record = TypeVar("_Record", Finding, Step)

# A field named `phone` may also hold "none".
_MAY_BE_CONTACT = re.compile(r"@|(?:\d\D{0,2}){7}")
_LONGEST_VALUE = 3000


class Censor:
    """Takes out secrets, contacts, and who the customer is. With no dialogue, only what is plain to see."""

    def __init__(self, *dialogues: Dialogue, names: Iterable[str] = ()) -> None:
        self._secrets = Masker.of(dialogues)
        steps = walk(step for dialogue in dialogues for step in dialogue.steps)
        values = [getattr(step, name, None) for step in steps for name in ("text", "arguments", "result")]
        contacts = find_contacts([*(dialogue.meta for dialogue in dialogues), *values])
        personal = {each for dialogue in dialogues for each in personal_in(dialogue)}
        details = [*filter(_MAY_BE_CONTACT.search, contacts), *(text for kind, text in personal if kind == "detail")]
        self._details = Masker(dict.fromkeys(details, "key"))
        self._names = Names([*names, *(text for kind, text in personal if kind == "name")])

    def text(self, text: str | Phrase) -> str:
        masked = str(self._secrets.record(text)) if isinstance(text, Phrase) else self._secrets.text(text)
        return self._anonymous(masked)

    def value(self, value: Value, indent: int | None = None) -> str:
        return self._anonymous(as_text(self._secrets.value(value), indent))

    def excerpt(self, value: Value, length: int = _LONGEST_VALUE) -> str:
        """Laid out, with a mark where it is cut short."""
        text = self.value(value, indent=2)
        rest = len(text) - length
        return text if rest <= 0 else f"{text[:length]}\n{phrase('report.more-text', count=rest)}"

    def headline(self, step: Step, width: int) -> str:
        bare = replace(step, steps=())
        bare = replace(bare, result=None, result_text="") if isinstance(bare, ToolCall) else bare
        return one_line(self.text(headline(self.record(bare), 10**6)), width)

    def record(self, record: _Record) -> _Record:
        """Without its secrets. What is shown of it must still go through `text`."""
        return self._secrets.record(record)

    def _anonymous(self, text: str) -> str:
        return printable(self._names.masked(mask_contacts(self._details.text(text))))
