import pytest

from tests.rules.support import called, findings, said, step, verdicts
from tracetui.model import Speech


def heard(text, **fields):
    return step(Speech, direction="heard", text=text, **fields)


def spoken(**fields):
    return step(Speech, direction="spoken", text="Yes.", **fields)


def test_transcripts():
    assert verdicts(findings(heard(" "), spoken())) == ["transcript-empty warning"]
    assert verdicts(findings(heard(""), heard("Hello"))) == ["transcript-empty note"]
    assert verdicts(findings(heard("a stable", confidence=0.41))) == ["transcript-unsure warning"]
    assert findings(heard("a table", confidence=0.9), heard("for two", confidence=0.0), heard("please")) == ()


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        ("A table for two at seven", "a table for two, at seven!", True),
        ("На семь вечера", "Я же сказал, в семь", True),
        ("Yes, please", "Yes, please", False),
        ("A table for two at seven", "A table for two at eight", False),
        ("A table for two", "And a cake with candles", False),
    ],
)
def test_repeats(first, second, is_repeat):
    steps = said("user", first), said("agent", "Sorry?"), said("user", second)
    assert verdicts(findings(heard(first), *steps)) == ["caller-repeated warning"] * is_repeat
    assert findings(*steps) == ()


def test_silence_names_the_slowest_step():
    [found] = findings(heard("Hi", end=10), called("tables", {}, "ok", start=10, end=15), spoken(start=15.5))
    assert (found.rule, *map(str, found.evidence)) == ("reply-slow", "Slowest step: tables, 5.0 s.")
    assert verdicts(findings(spoken(reply_delay=4))) == ["reply-slow warning"]
    assert findings(heard("Hi", end=10), spoken(start=11), spoken(start=20)) == ()
