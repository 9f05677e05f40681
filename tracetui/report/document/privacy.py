"""What a report may say of one dialogue. Text is masked before it is cut short or escaped, which would hide secrets."""

import re
from typing import TypeVar

from tracetui.locale import Phrase
from tracetui.model import Dialogue, Finding, Step, Value, as_text, printable, walk
from tracetui.text.masking import Masker
from tracetui.text.masking.contacts import find_contacts, mask_contacts

_Record = TypeVar("_Record", Finding, Step)

# A field named `phone` may also hold "none".
_MAY_BE_CONTACT = re.compile(r"@|(?:\d\D{0,2}){7}")


class Censor:
    """Takes out secrets, e-mail addresses and phone numbers. With no dialogue, only those that are plain to see."""

    def __init__(self, *dialogues: Dialogue) -> None:
        self._secrets = Masker.of(dialogues)
        steps = walk(step for dialogue in dialogues for step in dialogue.steps)
        values = [getattr(step, name, None) for step in steps for name in ("text", "arguments", "result")]
        contacts = find_contacts([*(dialogue.meta for dialogue in dialogues), *values])
        self._contacts = Masker(dict.fromkeys(filter(_MAY_BE_CONTACT.search, contacts), "key"))

    def text(self, text: str | Phrase) -> str:
        masked = str(self._secrets.record(text)) if isinstance(text, Phrase) else self._secrets.text(text)
        return self._without_contacts(masked)

    def value(self, value: Value, indent: int | None = None) -> str:
        return self._without_contacts(as_text(self._secrets.value(value), indent))

    def record(self, record: _Record) -> _Record:
        """Without its secrets. What is shown of it must still go through `text`."""
        return self._secrets.record(record)

    def _without_contacts(self, text: str) -> str:
        return printable(mask_contacts(self._contacts.text(text)))
