"""The OpenAI-compatible server that the environment names. A folder is data, so no file can name one."""

import json
import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from tracetui.locale import phrase
from tracetui.model import Value, one_line
from tracetui.model.files import InputError

LONGEST_BRIEF = 100_000
_LONGEST_REPLY = 100_000
_RETRIES = 1
_HEADERS = ("host", "accept", "content-type", "content-length", "user-agent")
_TOO_LONG = re.compile(r"context|too (?:long|large)|maximum.{0,20}tokens", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    model: str
    key: str = field(repr=False)
    seconds: float

    @classmethod
    def from_environment(cls) -> Self:
        url, model, key, seconds = (
            os.environ.get(f"TRACETUI_MODEL{name}", "").strip() for name in ("_URL", "", "_KEY", "_TIMEOUT")
        )
        if not (url and model):
            raise InputError(phrase("ask.not-set"))
        if not (re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/\S*)?", url) and key.isascii()):
            raise InputError(phrase("ask.bad-url"))
        if not re.fullmatch(r"[1-9]\d{0,4}|", seconds):
            raise InputError(phrase("ask.bad-timeout"))
        return cls(url, model, key, int(seconds or 120))

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    def ask(self, brief: str) -> dict[str, Value]:
        """The JSON object in the model's reply. Raises InputError with the cause."""
        if len(brief) > LONGEST_BRIEF:
            raise InputError(phrase("ask.over-limit", limit=LONGEST_BRIEF))
        # Models put their thoughts, a code fence or a greeting around it.
        reply = self._reply_to(brief)[:_LONGEST_REPLY].rpartition("</think>")[2]
        try:
            answer: dict[str, Value] = json.JSONDecoder(strict=False).raw_decode(reply, reply.index("{"))[0]
        except (ValueError, RecursionError):
            raise InputError(phrase("ask.junk", host=self.host, reply=one_line(reply, 100))) from None
        return answer

    def _sign(self, request: Value) -> None:
        """The client adds the user's OpenAI account from the environment, which is not for this host."""
        for name in set(request.headers) - set(_HEADERS):
            del request.headers[name]
        if self.key:
            request.headers["authorization"] = f"Bearer {self.key}"

    def _reply_to(self, brief: str) -> str:
        try:
            import openai
        except ImportError:
            raise InputError(phrase("ask.no-client")) from None
        try:
            with openai.OpenAI(
                base_url=self.url,
                api_key="unused",
                timeout=self.seconds,
                max_retries=_RETRIES,
                http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [self._sign]}),
            ) as client:
                reply = client.chat.completions.create(model=self.model, messages=[{"role": "user", "content": brief}])
                return str(reply.choices[0].message.content or "")
        except openai.APITimeoutError:
            raise InputError(phrase("ask.timeout", host=self.host, seconds=self.seconds)) from None
        except openai.RateLimitError:
            raise InputError(phrase("ask.rate-limit", host=self.host)) from None
        except openai.APIStatusError as error:
            said = one_line(f"{error.status_code} {error.response.text}".replace(self.key or "\0", "…"), 200)
            key = "ask.too-long" if error.status_code in (400, 413) and _TOO_LONG.search(said) else "ask.refused"
            raise InputError(phrase(key, host=self.host, cause=said)) from None
        except openai.OpenAIError:
            raise InputError(phrase("ask.unreachable", host=self.host)) from None
        except (ValueError, LookupError, TypeError, AttributeError):  # the client does not check what it decodes
            raise InputError(phrase("ask.not-a-model", host=self.host)) from None
