"""The credentials that SDKs copy into traces, and that must not reach the disk."""

import re

from tracetui.model.text import Value, scalars

REMOVED = "[key removed]"

_LANGFUSE_KEY = re.compile(r"[ps]k-lf-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_API_KEY = (
    r"(?:x[-_]?)?(?:(?:goog|openai|anthropic|portkey)[-_]?)?api[-_]?key|x[-_](?:auth|access|amz[-_]security)[-_]token"
)
_API_KEY += r"|ocp[-_]apim[-_]subscription[-_]key|x[-_]langfuse[-_]public[-_]key"
_NAME = rf"(?P<name>{_API_KEY}|(?P<cookie>(?:set[-_]?)?cookies?)|(?P<authorization>(?:proxy[-_]?)?authorization))"
_ATTRIBUTE = re.compile(rf"(?:(?P<header>headers?[._])|^|[._-]){_NAME}(?:\.\d+)?$", re.IGNORECASE)
_QUOTE = r"""\\{0,15}["']"""
# As JSON, Python or HTTP writes a header: by its name, as a pair, or as a record of a name and a value.
_LINK = rf"(?:{_QUOTE})? ?[:=] ?\[?\s*|{_QUOTE}, ?{_QUOTE}value{_QUOTE}: ?|(?P<pair>{_QUOTE}, ?)"
_VALUE = rf"""b?(?P<quote>{_QUOTE})(?P<quoted>(?:(?!(?P=quote))(?:\\++.|[^\\\n]))*+)"""
_BARE_VALUE = (
    r"""(?<!["']:)(?<!["']: )(?P<bare>(?(cookie)[^\s"'\\][^\r\n"'\\]*|(?:(?:bearer|basic|token) )?[\w.~+/=-]{6,}))"""
)
_IN_TEXT = re.compile(rf"(?:(?<![^\W_])|(?<=\\n)){_NAME}(?:{_LINK})(?:{_VALUE}|{_BARE_VALUE})", re.IGNORECASE)
_BEARER = re.compile(r"(?<=\b[Bb]earer )(?=[\w.~+/-]{0,60}\d|[\w.~+/-]{24})[\w.~+/=-]{6,}")
_SIGNS = ("key", "token", "cookie", "authorization", "bearer")


def is_credential_header(attribute: str, value: Value) -> bool:
    """HTTP instrumentation can record headers, under names such as `http.request.header.authorization`."""
    name = _ATTRIBUTE.search(attribute[-80:])
    return bool(name and (name["header"] or any(_is_credential(name, str(item)) for item in scalars(value))))


def without_credential_headers(text: str) -> str:
    """Only the values go, so JSON stays JSON."""
    lowered = text.lower()
    return _BEARER.sub(REMOVED, _IN_TEXT.sub(_removed, text)) if any(sign in lowered for sign in _SIGNS) else text


def without_langfuse_keys(text: str) -> str:
    return _LANGFUSE_KEY.sub(REMOVED, text) if "k-lf-" in text else text


def _removed(match: re.Match[str]) -> str:
    group = "quoted" if match["quote"] else "bare"
    # A list of names is no pair: `"required": ["api_key", "city"]`.
    is_list = match["pair"] and (group == "bare" or "_" in match["name"] or match["name"].lower() == "apikey")
    is_prose = group == "bare" and match[group].isalpha() and len(match[group]) < 16
    if is_list or is_prose or not _is_credential(match, match[group]):
        return match[0]
    return match.string[match.start() : match.start(group)] + REMOVED


def _is_credential(name: re.Match[str], value: str) -> bool:
    """A shop's `cookie` and a payment's `authorization` are part of the dialogue, and stay."""
    if name["cookie"]:
        return "=" in value
    return bool(
        re.match(r"(?i)(?:bearer|basic|token|digest|api-?key) \S|\S{16}", value) if name["authorization"] else value
    )
