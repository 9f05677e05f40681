import random
import re

from tracetui.text.sieve import Sieve
from tracetui.text.words import either, en

ATOMS = ["a", "i", "я", "K", " ", ".", r"\.", r"\w", r"\W", r"\d", r"\s", r"\S", "[a-z]", "[^a ]", r"[^\W\d]", "[а-я’]"]
AROUND = ["(?:{})", "(?={})", "(?!{})", "(?i:{})", "(?-i:{})", "(?>{})", r"\b{}", r"{}\b", "^{}", "{}$", "(?<!a){}"]
TIMES = ["", "", "", "?", "*", "+", "*+", "+?", "{2}", "{1,20}", "{2,}+", "{,2}"]
LETTERS = "aaiIıİkKяЯ   .’—1٣_\n\u00a0\ud800😀"


def pattern_from(dice, depth=2):
    parts = [dice.choice(ATOMS) + dice.choice(TIMES) for _ in range(dice.randint(1, 2))]
    if depth:
        parts.insert(dice.randint(0, 2), dice.choice(AROUND).format(pattern_from(dice, depth - 1)))
    return dice.choice(["", "", "|"]).join(parts)


def test_it_never_rules_out_a_pattern_that_matches():
    dice = random.Random(1)
    for _ in range(60):
        patterns = [dice.choice(["", "(?i)"]) + pattern_from(dice) for _ in range(5)]
        sieve = Sieve(*patterns)
        for text in ("".join(dice.choices(LETTERS, k=dice.randint(0, 6))) for _ in range(100)):
            assert {at for at, pattern in enumerate(patterns) if re.search(pattern, text)} <= set(sieve(text)), text


def test_it_takes_every_word_list():
    for name in filter(str.isupper, vars(en)):
        assert Sieve(f"{either(name)}?")("в") == [0]


def test_it_rules_out_those_that_cannot():
    sieve = Sieve(r"(?i)\bpin\b", r"пароль \d{4}")
    assert [sieve(text) for text in ("It’s shipping", "A PIN", "пароль забыт", "пароль 4821")] == [(), [0], (), [1]]
