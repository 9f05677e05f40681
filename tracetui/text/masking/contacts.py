"""E-mail addresses and phone numbers. They are no secrets, since cases need them, but reports leave them out."""

import re

from tracetui.model.text import Value
from tracetui.text.masking.fields import leaves
from tracetui.text.masking.secret import MASK

_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[^\W\d_]{2,24}"
# A bare run of digits is more often an id than a phone, so it takes a plus, a phone's grouping or a Russian prefix.
_PHONE = (
    r"(?<![\w+.-])(?:\+\d(?:[ ()-]{0,2}\d){8,14}|[78][ (-]{0,2}9\d\d(?:[ )-]{0,2}\d){7}"
    r"|(?:[178][ -]?)?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d\d[ -]?\d\d)(?![\w-])"
)
_CONTACT = f"{_EMAIL}|{_PHONE}"
_CONTACT_FIELD = re.compile(r"(?:phone|mobile|e-?mail|телефон|почта)(?:[_ -]?(?:number|address))?$", re.IGNORECASE)


def mask_contacts(text: str) -> str:
    """The text without e-mail addresses and phone numbers."""
    return re.sub(_CONTACT, MASK, text)


def find_contacts(value: Value) -> list[str]:
    """The e-mail addresses and phone numbers in a text or a decoded value, each once."""
    found: list[str] = []
    for name, _, item in leaves(value):
        found += [str(item)] if _CONTACT_FIELD.search(name[-40:]) else re.findall(_CONTACT, str(item))
    return list(dict.fromkeys(found))
