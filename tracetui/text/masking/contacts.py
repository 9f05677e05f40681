"""E-mail addresses and phone numbers. They are no secrets, since cases need them, but reports leave them out."""

import re

from tracetui.model.text import Value
from tracetui.text.contacts import EMAIL, PHONE
from tracetui.text.masking.fields import leaves
from tracetui.text.masking.secret import MASK
from tracetui.text.words import wording

_CONTACT = f"{EMAIL.pattern}|{PHONE.pattern}"
_CONTACT_FIELD = wording("CONTACT_NAME", r"{}(?:[_ -]?(?:number|address))?$")


def mask_contacts(text: str) -> str:
    """The text without e-mail addresses and phone numbers."""
    return re.sub(_CONTACT, MASK, text)


def find_contacts(value: Value) -> list[str]:
    """The e-mail addresses and phone numbers in a text or a decoded value, each once."""
    found: list[str] = []
    for name, _, item in leaves(value):
        found += [str(item)] if _CONTACT_FIELD.search(name[-40:]) else re.findall(_CONTACT, str(item))
    return list(dict.fromkeys(found))
