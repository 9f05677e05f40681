"""The kinds of secret, and what stands in for one."""

import re
from typing import Literal, NamedTuple, TypeAlias

MASK = "<masked>"
PLACEHOLDER = re.compile(r"<masked(?::\d{4})?>")
"""`<masked>`, or for a card or an account `<masked:1111>`, with its last four digits."""

Kind: TypeAlias = Literal["key", "password", "code", "account"]


class Found(NamedTuple):
    """A secret's place in a text."""

    start: int
    end: int
    kind: Kind


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)


def placeholder_for(secret: str, kind: Kind) -> str:
    # Four digits of a very short number would be most of it.
    return f"<masked:{digits[-4:]}>" if kind == "account" and len(digits := digits_of(secret)) >= 6 else MASK
