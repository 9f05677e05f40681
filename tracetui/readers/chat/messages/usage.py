"""The model and the token counts that a response reports, in any dialect."""

import re
from typing import NamedTuple

from tracetui.model import Value
from tracetui.readers.values import first_of, text_of

_INPUT_KEYS = ("input_tokens", "prompt_tokens", "prompt_token_count", "inputTokens", "promptTokens", "promptTokenCount")
_OUTPUT_KEYS = (
    "output_tokens",
    "completion_tokens",
    "candidates_token_count",
    "outputTokens",
    "completionTokens",
    "candidatesTokenCount",
)
# Anthropic counts cached input apart from the rest, and Gemini reasoning apart from the answer.
_MORE_INPUT_KEYS = ("cache_read_input_tokens", "cache_creation_input_tokens")
_MORE_OUTPUT_KEYS = ("thoughts_token_count", "thoughtsTokenCount")
# Protobuf's JSON writes counts as text, and a dataframe as `165.0`.
_COUNT = re.compile(r"([0-9]{1,15})(?:\.0+)?")


class Usage(NamedTuple):
    model: str
    input_tokens: int | None
    output_tokens: int | None


def parse_usage(response: Value) -> Usage | None:
    """None if the response names neither a model nor a count."""
    details = first_of(response, "response_metadata")
    model = text_of(response, "model", "model_version", "modelVersion") or text_of(details, "model_name", "model")
    counts = first_of(response, "usage", "usage_metadata", "usageMetadata") or first_of(details, "token_usage", "usage")
    if not model and not counts:
        return None
    return Usage(model, _count(counts, _INPUT_KEYS, _MORE_INPUT_KEYS), _count(counts, _OUTPUT_KEYS, _MORE_OUTPUT_KEYS))


def _count(counts: Value, keys: tuple[str, ...], more_keys: tuple[str, ...]) -> int | None:
    found = [first_of(counts, *keys), *(first_of(counts, key) for key in more_keys)]
    numbers = [int(match[1]) for count in found if (match := _COUNT.fullmatch(str(count)))]
    return sum(numbers) if numbers else None
