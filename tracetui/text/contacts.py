"""What counts as a phone number or an email address."""

import re

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[^\W\d_]{2,24}")
# A bare run of digits is more often an id than a phone, so it takes a plus, a phone's grouping or a Russian prefix.
PHONE = re.compile(
    r"(?=[+(\d])(?<![\w+])(?:\+\d(?:[ \u00a0()-]{0,2}\d){8,14}"
    r"|(?<![.-])(?:[78][ (-]{0,2}(?:9\d\d|800)(?:[ )-]{0,2}\d){7}"
    r"|(?:(?:[178][ -]?)?(?:\(\d{3}\) ?|\d{3}[.-])|[178] \d{3} )\d{3}[ .-]\d\d[ -]?\d\d))(?![\w-])"
)
_SHORTEST_PHONE = 10


def phone_key(text: str) -> str:
    """What the spellings of one phone number share: `8 (900) 000-11-22` gives `+79000001122`. Empty for other text."""
    if len(text) < _SHORTEST_PHONE or not PHONE.fullmatch(text):
        return ""
    digits = re.sub(r"\D", "", text)
    if len(digits) == 10 and not text.startswith("+"):
        return digits
    return f"+7{digits[1:]}" if text.startswith("8") else f"+{digits}"
