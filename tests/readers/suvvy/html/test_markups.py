import random
from datetime import UTC, datetime

import pytest

from tests.readers.suvvy.html import markups
from tests.readers.suvvy.html.markups import Markup
from tests.readers.suvvy.html.markups.dialogue import DIALOGUE, SEARCH, Call
from tests.readers.suvvy.html.reading import outline, read
from tracetui.model import Message, walk

CHOICES = {
    "layout": markups.LAYOUTS,
    "call_line": markups.CALL_LINES,
    "result": markups.RESULT_TIES,
    "agent": markups.AGENT_TIES,
    "header": markups.HEADERS,
}
SENT = datetime(2026, 3, 16, 7, 13, 23, tzinfo=UTC).timestamp()


def expected(export):
    return [
        (item.name, item.arguments, item.result, expected(item.agent) if item.agent else [])
        if isinstance(item, Call)
        else item
        for item in export.items
    ]


def assert_read_right(markup):
    dialogue = read(markup.page())
    assert outline(dialogue.steps) == expected(DIALOGUE)
    assert dialogue.meta == DIALOGUE.header
    assert (dialogue.id, dialogue.identity, dialogue.agent, dialogue.model) == (
        "69ee05",
        "69ee05",
        DIALOGUE.bot,
        "gpt-4o",
    )
    assert (dialogue.steps[1].agent, dialogue.steps[1].agent_meta) == (SEARCH.bot, SEARCH.header)
    steps = list(walk(dialogue.steps))
    assert {step.start for step in steps if isinstance(step, Message)} == {SENT}
    assert len({step.id for step in steps}) == len(steps)


@pytest.mark.parametrize(("aspect", "choice"), [(aspect, choice) for aspect in CHOICES for choice in CHOICES[aspect]])
def test_each_way_of_marking_up(aspect, choice):
    assert_read_right(Markup(**{aspect: choice}))


@pytest.mark.parametrize("seed", range(150))
def test_the_ways_combined(seed):
    choose = random.Random(seed).choice
    assert_read_right(Markup(**{aspect: choose(list(choices)) for aspect, choices in CHOICES.items()}))
