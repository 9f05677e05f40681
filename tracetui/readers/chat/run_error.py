"""A record's own word that its run died."""

import re

from tracetui.analysis.failures import error_in
from tracetui.locale import phrase
from tracetui.model import Event, Value

_ERROR_KEYS = frozenset({"error", "errors", "err", "errormessage", "errormsg", "exception", "exceptioninfo"})
_TRACE_KEYS = frozenset({"traceback", "stacktrace", "errortype", "errorcode"})
_STATUS_KEYS = frozenset({"status", "state", "statuscode", "httpstatus", "httpstatuscode", "terminationreason"})
_FLAG_KEYS = frozenset({"failed", "crashed", "timedout", "iserror"})
_DIED = re.compile(
    r"[45]\d\d(?: \D*)?|(?:(?:\w+_)?errors?|errored|failed|failure|exception|crash(?:ed)?|timeout|timed[_ ]out)"
    r"|aborted|cancell?ed|killed|rate[_ ]limited",
    re.IGNORECASE,
)


def run_error(key: str, *holders: Value) -> Event | None:
    """An error's own words are preferred to a bare status. A verdict such as `success: false` is no error."""
    fields = [
        (name.lower().replace("_", ""), name, value)
        for holder in holders
        if isinstance(holder, dict)
        for name, value in holder.items()
        if value
    ]
    for keys in (_ERROR_KEYS, _TRACE_KEYS):
        for plain, _, value in fields:
            if plain in keys and (text := error_in({"error": value})):
                return Event(id=key, text=text, topic="error", raw=value)
    for plain, name, value in fields:
        is_status = plain in _STATUS_KEYS and isinstance(value, str | int) and _DIED.fullmatch(str(value))
        is_code = plain in ("exitcode", "returncode", "errorcode", "error") and isinstance(value, int)
        if is_status or is_code or (plain in _FLAG_KEYS and value is True):
            text = str(phrase("log.died", field=name, value=str(value)))
            return Event(id=key, text=text, topic="error", raw={name: value})
    return None
