import random

import pytest

from tracetui.ui.drawing.lines import width_of
from tracetui.ui.drawing.markdown import markdown_lines

PIECES = (
    "\n",
    "\n",
    "\n\n",
    "\n- ",
    "\n1. ",
    "\n> ",
    "\n# ",
    "\n---\n",
    "\n```\n",
    "\n    ",
    "**",
    "*",
    "_",
    "`",
    "~~",
)
PIECES += ("[", "]", "](", ")", "![", "<b>", "\\", "|", '"', "\n|a|b|\n|-|-|\n", "漢字")


def test_no_word_is_lost_and_no_line_is_too_wide():
    dice = random.Random(1)
    for _ in range(1500):
        words = [f"w{number}x" for number in range(12)]
        text = "".join(f"{''.join(dice.choices(PIECES, k=dice.randrange(3)))}{word} " for word in words)
        lines = list(markdown_lines(text, 60))
        shown = "".join(text for line in lines for text, _ in line.parts)
        assert [word for word in words if word not in shown] == [], text
        assert all(line.indent + width_of(line.parts) <= 60 for line in lines), text


@pytest.mark.parametrize("text", ["2*3*4 = 24", "2**8 or 3**2", "(a+b)*2 + (c+d)*3", "# 4412 is my order"])
def test_signs_that_are_no_markup_stay(text):
    assert (
        "".join(part for line in markdown_lines(f"{text}\n\n**Bold**", 60) for part, _ in line.parts) == f"{text}Bold"
    )
