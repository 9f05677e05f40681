"""Whether a result reports a failure."""

import re

from tracetui.model import Value, as_text
from tracetui.text.words import wording, words

MAX_ERROR_LENGTH = 2000

# What languages, frameworks and databases say, whatever language the user speaks.
_FROM_PROGRAMS = (
    r"(?-i:\(?(?:[a-z_]\w{0,40}\.){0,5}[A-Z]\w{0,60}(?:Error|Exception)) *[:()]|\d+ validation errors?\b"
    r"|traceback \(most recent call last\)|(?:the function|invoking) `[^`]{1,200}` failed"
    r"|(?:http(?:/[\d.]+)?:? )?[45]\d\d(?::| -)? (?:bad (?:gateway|request)|unauthorized|forbidden|not found|conflict"
    r"|too many requests|service (?:temporarily )?unavailable|(?:gateway|request) time-?out|unprocessable \w+"
    r"|method not allowed|(?:client|(?:internal )?server) error)\b"
    r"|sqlite_error\b|sql logic error|you have an error in your sql syntax"
    r"|(?:(?:\w+ failed|could not|unable to)\b[^\n]{1,300}: )?(?:near \S{1,100} syntax error|syntax error at or near"
    r"""|no such (?:column|table|function):|unknown column '|(?:column|relation) "[^"]{1,100}" does not exist)"""
)
_LEAD = r"\s*(?:<(?:result|response|output)>\s*)?(?:[❌⛔🚫⚠\ufe0f]+\s*)?"
_FAILURE = wording("FAILURE", rf"{_LEAD}(?:{{}}|{_FROM_PROGRAMS})")
# An article about an error code starts just as the error itself would.
_ARTICLE = wording("EXPLAINS", r"[^:.\n]{0,40} {}\b")
# A program that broke, as against one that understood the request and said no.
_BREAKDOWN = wording(
    "BREAKDOWN",
    r"(?-i:\w(?:Error|Exception)\b|\bE[A-Z]{4,}\b(?<=RESET|FUSED|EDOUT))|traceback|^\W*(?:error\W*)?(?:5\d\d|429|40[138])\b"
    r"|(?:http|status|code|\()\W{0,3}(?:5\d\d|429|40[138])\b|(?<![^\W_]){}",
)
_BAD_ARGUMENTS = wording("BAD_ARGUMENTS", r"(?<![^\W_]){}")
_DECLINED = re.compile(
    r"\buser (?:doesn't want to|rejected|declined|denied)\b|\b(?:rejected|declined|denied|aborted) by (?:the )?user\b",
    re.IGNORECASE,
)
_NO_ERROR = wording("NO_ERROR", r"\s*(?:{}|0|-)\s*")
_ERROR_NAMES = words("ERROR_NAMES")
_ERROR_KEYS = (*sorted(_ERROR_NAMES), *sorted(map(str.capitalize, _ERROR_NAMES)), "errorMessage")
_XML_ERROR = f"(?:{'|'.join(sorted(_ERROR_NAMES - {'errors'}))}|tool_use_error|tool_error)"
_XML_FAILURE = re.compile(
    r"\s*(?:<\?xml[^>]{0,200}>\s*)?(?:<[\w:-]+[^<>]{0,200}>\s*(?:<[\w:-]+>[^<>]{0,200}</[\w:-]+>\s*){0,5})?"
    rf"<{_XML_ERROR}(?:\s[^<>]{{0,200}})?(?<!/)>",
    re.IGNORECASE,
)
_XML_ERROR_END = re.compile(f"</{_XML_ERROR}>", re.IGNORECASE)
_HTTP_FAILURE = re.compile(r"([45]\d\d)(?:\.0)?")
_HTTP_KEYS = ("status_code", "statusCode", "http_status")
_TAG = re.compile(r"<[^<>]*>")
_DETAIL_KEYS = ("message", "error_message", "errorMessage", "detail", "details", "reason", "description", "content")
_WRAPPER_KEYS = frozenset({"result", "output", "response", "content", "text", "message"})


def error_in(result: Value) -> str:
    """The error, if a decoded tool result plainly reports a failure; otherwise the empty string."""
    if isinstance(result, str):
        return _error_in_text(result)
    if isinstance(result, dict):
        return _error_in_object(result)
    if isinstance(result, list) and len(result) == 1 and isinstance(part := result[0], dict):
        # A lone row may well have an `error` column among others.
        return error_in(part.get("text")) if part.get("type") == "text" else error_in(part) if len(part) == 1 else ""
    return ""


def error_text(result: Value) -> str:
    """The words for a failure that the trace has flagged, whatever the result looks like. Empty if it has none."""
    return error_in(result) or (_describe(result) if result else "")


def is_breakdown(error: str) -> bool:
    """Whether the error tells of a crash, a timeout or an outage."""
    return bool(_BREAKDOWN.search(error, 0, MAX_ERROR_LENGTH))


def is_declined(error: str) -> bool:
    """Whether the user was asked to allow the call, and did not."""
    return bool(_DECLINED.search(error, 0, MAX_ERROR_LENGTH))


def blames_arguments(error: str) -> bool:
    """Whether the error is about the form of the request, which is the agent's work whoever supplied the values."""
    return bool(_BAD_ARGUMENTS.search(error, 0, MAX_ERROR_LENGTH))


def _error_in_text(text: str) -> str:
    head = text[:MAX_ERROR_LENGTH]
    if (_FAILURE.match(head) and not _ARTICLE.match(head)) or text.endswith("Fix the errors and try again."):
        return "" if _NO_ERROR.fullmatch(head.partition(":")[2]) else head.strip()
    if opening := _XML_FAILURE.match(head):
        inside = _XML_ERROR_END.split(head[opening.end() :], maxsplit=1)[0]
        said = " ".join(_TAG.sub(" ", inside).split())
        return said if _is_real_error(said) else ""
    return ""


def _error_in_object(result: dict[str, Value]) -> str:
    status = result.get("status")
    status = status.lower() if isinstance(status, str) else ""
    verdict = result.get("success", result.get("ok"))
    # Dograh reports success for any request that got a reply.
    if "data" in result and (code := _HTTP_FAILURE.fullmatch(str(result.get("status_code")))):
        said = error_text(result["data"])
        return f"HTTP {code[1]}: {said}" if said else f"HTTP {code[1]}"
    # A record of someone else's request, such as a line of a log, has fields of its own.
    codes = [str(result[key]) for key in _HTTP_KEYS if key in result]
    if any(map(_HTTP_FAILURE.fullmatch, codes)) and result.keys() <= {*_HTTP_KEYS, *_DETAIL_KEYS, "body"}:
        return _describe(result)
    if status == "success" and result.keys() == {"status", "status_code", "data"}:
        return error_in(result["data"])
    if verdict is True or status in ("ok", "success"):
        return ""
    for key in _ERROR_KEYS:
        if key in result and _is_real_error(result[key]):
            return _describe(result if result[key] is True else result[key])
    if status == "error" or verdict is False or result.get("isError") is True or result.get("is_error") is True:
        return _describe(result)
    # A payment that was looked up can have the status `failed` too, but then it has fields of its own.
    if status.endswith(("failed", "failure")) and all(key in ("status", "action", *_DETAIL_KEYS) for key in result):
        return _describe(result)
    if len(result) == 1 and not _WRAPPER_KEYS.isdisjoint(result):
        return error_in(next(iter(result.values())))
    return ""


def _is_real_error(value: Value) -> bool:
    """Not an empty placeholder, and not a number, which may be a count or a margin of error."""
    if isinstance(value, str):
        return bool(value.strip()) and not _NO_ERROR.fullmatch(value)
    if isinstance(value, dict):
        return any(item for item in value.values() if not isinstance(item, str) or _is_real_error(item))
    return value is True or (isinstance(value, list) and any(value))


def _describe(value: Value) -> str:
    if isinstance(value, list) and len(value) == 1:
        return _describe(value[0])
    if isinstance(value, dict):
        for key in (*_DETAIL_KEYS, "text"):
            if value.get(key) and (said := _describe(value[key])):
                return said
    return as_text(value)[:MAX_ERROR_LENGTH].strip()
