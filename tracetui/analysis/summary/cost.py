"""What a dialogue's model calls used, and what that costs at list prices.

`spending_of` only counts, so it is cheap enough for the index. The price list is loaded by the first `cost_of`.
"""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from tracetui.locale import phrase
from tracetui.model import Dialogue, LlmCall, Step, walk

# Long prompts cost more per token, from thresholds that are nearly all multiples of this.
_TIER_STEP = 4000
_DAY = 86_400


class Tokens(NamedTuple):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    """Part of the input, like `cache_write`."""
    cache_write: int = 0
    reasoning: int = 0
    """Part of the output."""

    @property
    def total(self) -> int:
        return self.input + self.output


class Tariff(NamedTuple):
    """All that the price of a token depends on."""

    model: str
    prompt_size: int
    day: int | None


class Spending(NamedTuple):
    tariff: Tariff
    calls: int
    tokens: Tokens


class Cost(NamedTuple):
    """`str()` gives `$0.0123`, or "unknown" if no model has a price."""

    dollars: float | None
    """Of the models that have a price; None if there is none."""
    unpriced: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.dollars is None:
            return str(phrase("cost.unknown"))
        amount = dollars_label(self.dollars)
        return str(phrase("cost.partly-known", amount=amount)) if self.unpriced else amount


def dollars_label(dollars: float) -> str:
    if 0 < dollars < 0.0001:
        return "<$0.0001"
    return f"${dollars:.4f}" if 0 < dollars < 0.1 else f"${dollars:,.2f}"


def spending_of(dialogue: Dialogue, steps: Iterable[Step] | None = None) -> tuple[Spending, ...]:
    """Of the whole dialogue, or of some of its steps. Empty if no count was recorded."""
    by_tariff: dict[Tariff, list[Tokens]] = {}
    for step in walk(dialogue.steps if steps is None else steps):
        if isinstance(step, LlmCall) and (tokens := _tokens_of(step)).total:
            size = max(0, tokens.input - 1) // _TIER_STEP * _TIER_STEP + _TIER_STEP // 2
            day = None if step.start is None else int(step.start // _DAY)
            by_tariff.setdefault(Tariff(step.model or dialogue.model, size, day), []).append(tokens)
    return tuple(Spending(tariff, len(calls), _added(calls)) for tariff, calls in by_tariff.items())


def tokens_in(spending: Iterable[Spending]) -> Tokens:
    return _added(each.tokens for each in spending)


def cost_of(spending: Iterable[Spending]) -> Cost:
    amounts, unpriced = [], set()
    for tariff, calls, tokens in spending:
        if (rates := _rates(tariff)) is None:
            unpriced.add(tariff.model)
            continue
        fresh = tokens.input - tokens.cache_read - tokens.cache_write
        counts = (calls, fresh, tokens.cache_read, tokens.cache_write, tokens.output)
        amounts.append(sum(count * rate for count, rate in zip(counts, rates, strict=True)))
    return Cost(sum(amounts) if amounts else None, tuple(sorted(unpriced)))


def _tokens_of(call: LlmCall) -> Tokens:
    parts, sent, written = call.token_parts, call.input_tokens or 0, call.output_tokens or 0
    cached = parts.cache_read + parts.cache_write
    # A total smaller than its part has evidently left that part out.
    sent += cached if cached > sent else 0
    written += parts.reasoning if parts.reasoning > written else 0
    return Tokens(sent, written, parts.cache_read, parts.cache_write, parts.reasoning)


def _added(tokens: Iterable[Tokens]) -> Tokens:
    return Tokens(*map(sum, zip(*tokens, strict=True)))


@lru_cache(maxsize=8192)
def _rates(tariff: Tariff) -> tuple[float, ...] | None:
    """Dollars for a call, and for a token that is fresh, read from the cache, written to it, or output."""
    # It reads the list bundled with it. Only its `UpdatePrices`, which is never made, would fetch.
    from genai_prices import Usage, calc_price

    size = tariff.prompt_size
    noon = None if tariff.day is None else datetime.fromtimestamp((tariff.day + 0.5) * _DAY, UTC)
    usages = (
        Usage(input_tokens=size, output_tokens=size),
        Usage(input_tokens=size, cache_read_tokens=size),
        Usage(input_tokens=size, cache_write_tokens=size),
    )
    # A gateway puts the provider first: `openai/gpt-4o`, `openai:gpt-4o`.
    for name in (tariff.model, tariff.model.rpartition("/")[2], tariff.model.partition(":")[2]):
        with suppress(LookupError):
            fresh, read, written = (calc_price(usage, name, genai_request_timestamp=noon) for usage in usages)
            per_token = (fresh.input_price, read.input_price, written.input_price, fresh.output_price)
            per_call = fresh.total_price - fresh.input_price - fresh.output_price
            return float(per_call), *(float(price) / size for price in per_token)
    return None
