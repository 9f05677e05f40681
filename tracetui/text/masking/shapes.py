"""Secrets that their shape gives away: vendors' keys, parts of URLs, card numbers and IBANs."""

import re
from collections.abc import Iterator

from tracetui.text.masking.secret import Found, digits_of
from tracetui.text.words import either

# Each pattern has one group, the secret. The look-behinds keep a long word from being scanned again at every letter.
_KEYS = (
    r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\:,]*(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?)",
    r"(?<![\w-])((?:[spr]k[-_](?=[\w-]{0,200}\d)|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|hf_|gsk_|AIza|ya29\.)"
    r"[\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)",
    r"(?<!\d)(\d{8,10}:AA[\w-]{30,})",  # a Telegram bot
    r"\b(?:[Bb]earer|Basic) ((?=[\w.~+/-]{0,60}[\d=]|[\w.~+/-]{24})[\w.~+/=-]{8,}(?<!\.))",
    r"://[^\s/:@]{0,100}:([^\s/@]{1,200})@",
    r"""(?:--password | (?:-u|--user) ["']?[^\W\d][^\s:]{0,100}:)([^\s"'<$-][^\s"']{2,200})""",
    r"(?i:(?:login|user(?:name)?)[:=] ?\S{1,100}[ /]{1,3}pass[:=] ?)([^\s<]\S{2,200})",
    r"(?i:[?&#;](?:key|sig|auth|code|jwt|ticket|session(?:_?id)?|sid)=)([\w%.~+/-]{12,}(?<!\.))",
    r"/(?:hooks\.slack\.com/services|api/webhooks|(?:reset|verify|confirm|magic|invite|token)[\w-]{0,12})/"
    r"(?=[\w/-]{0,60}\d)([\w/-]{20,})",
)
KEY_SIGN = "|".join(_KEYS)

DIGIT_RUN = r"\d(?:[ \u00a0\u2009\u202f\u2013-]{0,3}\d)*+"
"""Digits in any grouping."""
_LONG_RUN = r"\d(?:[ \u00a0\u2009\u202f\u2013-]{0,3}\d){13,}+|\d{4}(?:\.\d{4}){3}"
# A tenth of all numbers pass Luhn's test, so the first digits and the length must be a card network's too.
_CARD = r"4\d{15}(?:\d{3})?|(?:5\d|2[2-7]|35|86|98)\d{14}|3[47]\d{13}|3[068]\d{12}|6\d{15,18}|220\d{16}"
_IBAN = r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b"
ACCOUNT_SIGN = f"{_LONG_RUN}|{_IBAN}"
_REFERENCE = rf"\b{either('REFERENCE_NAME')}(?:[ _]?(?:id|{either('NUMBER_NAME')}))?[ :=#№\"'\\]{{0,6}}"
_PART_OF_AN_ID = rf"(?i)(?:[^\W_](?<!\\[nrt])[_-]?|\d\.|{_REFERENCE})\Z"


def keys_in(text: str) -> Iterator[Found]:
    for match in re.finditer(KEY_SIGN, text):
        yield Found(*match.span(match.lastindex or 0), "key")


def accounts_in(text: str) -> Iterator[Found]:
    for run in re.finditer(_LONG_RUN, text):
        yield from _cards_in(text, run)
    for match in re.finditer(_IBAN, text):
        # A short word in capitals, such as a currency, may follow the last group.
        for iban in (match[0], match[0].rpartition(" ")[0]):
            if _is_iban(iban.replace(" ", "")):
                yield Found(match.start(), match.start() + len(iban), "account")
                break


def _cards_in(text: str, run: re.Match[str]) -> Iterator[Found]:
    """A run of digits may hold more than the card: its expiry date, or another card."""
    groups = list(re.compile(r"\d+").finditer(text, *run.span()))
    done = 0
    for index, first in enumerate(groups):
        if first.start() < done or (index and len(first[0]) < 4):
            continue
        for last in groups[index : index + 19]:
            if last.end() - first.start() > 80:
                break
            if _is_card(digits_of(text[first.start() : last.end()])) and _stands_alone(text, first.start(), last.end()):
                done = last.end()
                yield Found(first.start(), done, "account")
                break


def _stands_alone(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 30) : start]
    if re.search(rf"(?i){either('CARD_NAME')}[_-]?\Z", before):
        return True
    return not text[end : end + 1].isalpha() and not re.search(_PART_OF_AN_ID, before)


def _is_card(digits: str) -> bool:
    if not re.fullmatch(_CARD, digits):
        return False
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits))) % 10 == 0


def _is_iban(text: str) -> bool:
    return len(text) >= 15 and int("".join(str(int(sign, 36)) for sign in text[4:] + text[:4])) % 97 == 1
