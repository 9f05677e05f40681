import subprocess
import sys

import pytest

from tests.readers.spans.builders import chat as chat_span
from tests.readers.spans.builders import flat, said, save
from tests.support import chat, user
from tracetui import load
from tracetui.analysis.summary.cost import Tokens, cost_of, spending_of, tokens_in


def spent(folder, *calls):
    replies = [{"role": "assistant", "content": "Hello", "model": model, "usage": usage} for model, usage in calls]
    (dialogue,) = load(chat(folder / "log.json", user("Hi"), replies))
    return spending_of(dialogue)


def test_cached_input_is_cheaper_and_reasoning_is_part_of_the_output(tmp_path):
    usage = {
        "prompt_tokens": 10_000,
        "completion_tokens": 1000,
        "prompt_tokens_details": {"cached_tokens": 4000},
        "completion_tokens_details": {"reasoning_tokens": 600},
    }
    spending = spent(tmp_path, ("openai/gpt-4o-2024-08-06", usage))
    assert tokens_in(spending) == Tokens(10_000, 1000, 4000, 0, 600)
    assert cost_of(spending).dollars == pytest.approx((6000 * 2.5 + 4000 * 1.25 + 1000 * 10) / 1e6)


def test_anthropic_counts_its_cache_apart(tmp_path):
    usage = {"input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 90}
    spending = spent(tmp_path, ("claude-3-5-haiku-20241022", usage))
    assert tokens_in(spending) == Tokens(1000, 5, 900, 90, 0)
    assert cost_of(spending).dollars == pytest.approx((10 * 0.8 + 900 * 0.08 + 90 * 1 + 5 * 4) / 1e6)


def test_many_short_prompts_do_not_pay_the_price_of_a_long_one(tmp_path):
    short = cost_of(spent(tmp_path, *[("gemini-1.5-pro", {"input_tokens": 100_000})] * 3))
    long = cost_of(spent(tmp_path, ("gemini-1.5-pro", {"input_tokens": 300_000})))
    assert long.dollars == pytest.approx(2 * short.dollars)


def test_an_unknown_model_is_never_free(tmp_path):
    ours = ("our-own-model", {"input_tokens": 1000})
    assert str(cost_of(spent(tmp_path, ours))) == "unknown"
    assert str(cost_of(spent(tmp_path, ours, ("gpt-4o", {"input_tokens": 1000})))) == "$0.0025 + unknown"
    assert str(cost_of(())) == "unknown"


@pytest.mark.parametrize(
    "attributes",
    [
        {"gen_ai.usage.cache_read.input_tokens": 40, "gen_ai.usage.reasoning.output_tokens": 7},
        {"llm.token_count.prompt_details.cache_read": 40, "llm.token_count.completion_details.reasoning": "7"},
        {"ai.usage.cachedInputTokens": 40, "ai.usage.reasoningTokens": 7},
        {"langfuse.observation.usage_details": '{"input_cached_tokens": 40, "output_reasoning_tokens": 7}'},
    ],
)
def test_spans_name_the_parts_in_many_ways(tmp_path, attributes):
    call = chat_span(0, [said("user", "Hi")], [said("assistant", "Hello")])
    call["attributes"] |= {"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10, **attributes}
    (dialogue,) = load(save(tmp_path, flat(call)))
    assert tokens_in(spending_of(dialogue)) == Tokens(100, 10, 40, 0, 7)


def test_check_does_not_load_the_price_list(tmp_path):
    spent(tmp_path, ("gpt-4o", {"input_tokens": 1000}))
    command = [sys.executable, "-X", "importtime", "-m", "tracetui", "check", tmp_path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tracetui.analysis.summary.cost" in imports
    assert "genai_prices" not in imports
