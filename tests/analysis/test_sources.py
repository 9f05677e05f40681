import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.support import called, dialogue, said, step
from tracetui.analysis.sources import Sources, origins_of
from tracetui.analysis.turns import Turns, prompt_at
from tracetui.model import ChatMessage, Config, Handoff, LlmCall
from tracetui.text.figures import figures_in
from tracetui.text.identifiers import locate_identifiers


def origin_of(whole, step, value):
    return Sources(whole, None).origin(step, value)


def origin(text, value):
    call = called("act", {"value": value}, "ok")
    return origin_of(dialogue(said("user", text, id="message"), call), call.id, value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("it is ord 1042", "ORD-1042"),
        ("order 1042", "ORD-1042"),
        ("счёт А123ВС", "A123BC"),
        ("в Москве, то есть МОСКВА", "москва"),
        ("Zulu, kilo, three, double foxtrot, W as in water", "ZK3FFW"),
        ("пятьсот девяносто эф ви", "590FV"),
        ("five five five, oh one two, thirty four, fifty six", "+15550123456"),
        ("8 (900) 000-11-22", "+79000001122"),
        ("ann dot lee at example dot com", "ann.lee@example.com"),
        ("человек на двенадцать", 12),
        ("two thousand and forty", 2040),
        ("8 900 ₽", 8900),
        ("49,90 EUR", 49.9),
        ("23 или 24 января", "2026-01-23"),
        ("March 2nd", "2026-03-02T00:00:00"),
        ("02.03.26", "2026-03-02"),
    ],
)
def test_spellings(text, value):
    assert origin(text, value).source.step == "message"


@pytest.mark.parametrize(
    ("text", "value", "near"),
    [
        ("5590FV", "590FV", "5590FV"),
        ("ORD-1042", "ORD-104", "ORD-1042"),
        ("gift_card_5634230", "credit_card_5634230", "gift_card_5634230"),
        ("March 2, 2025", "2026-03-02", None),
        ("4990", 49.9, None),
        ("nothing alike", "QX4K92", None),
    ],
)
def test_misses(text, value, near):
    found = origin(text, value)
    assert found.source is None
    assert (found.near_miss and found.near_miss.value) == near
    assert str(found.describe()).startswith("No recorded message")


def test_a_code_dictated_across_utterances():
    call = called("find", {}, "ok")
    steps = said("user", "Zulu. Kilo. 3"), said("agent", "Go on."), said("user", "Foxtrot Whiskey."), call
    assert origin_of(dialogue(*steps), call.id, "ZK3FW").source.kind == "user"


def test_every_value_of_a_call():
    query = "SELECT * FROM data WHERE city = 'Тула' AND staff_id IN (3310457) AND note LIKE '%vip%' LIMIT 5"
    call = called("table", {"sql_query": query, "tags": ["branch-7712"], "empty": ""}, "ok")
    steps = (
        said("system", "Branch 7712, in Тула.", id="prompt"),
        said("user", "Тула", id="message"),
        called("staff", {"note": "vip"}, {"id": 3310457, "note": "vip"}, id="result"),
        call,
        said("user", "vip"),
    )
    assert [(found.argument, found.step) for found in origins_of(dialogue(*steps), call)] == [
        ("sql_query: city", "message"),
        ("sql_query: staff_id", "result"),
        ("sql_query: note", ""),
        ("tags[0]", "prompt"),
    ]


def test_context_that_only_the_model_call_holds():
    model = step(LlmCall, history=(ChatMessage(role="user", text="Context: the account is AC-7781"),))
    call = called("find", {}, "ok")
    assert origin_of(dialogue(model, call), call.id, "AC-7781").step == model.id


def test_the_middle_of_a_long_dialogue():
    messages = [said("user", f"ticket TK-{7000 + number}") for number in range(400)]
    call = called("find", {}, "ok")
    assert origin_of(dialogue(*messages, call), call.id, "TK-7150").step == messages[150].id


def test_the_prompt_in_force():
    inner, after = said("agent", "Paid."), said("agent", "Hello.")
    call = called("invoices", {}, "Paid.", inner, agent="Таблицы")
    asked = said("user", "Paid?")
    model = step(LlmCall, system_prompt="Be brief.\nFor bills, call invoices.\nPrices are in the price list.")
    whole = dialogue(asked, model, call, step(Handoff, target="billing"), after)
    config = Config(prompts={"Таблицы": "Ищи счета."})
    turns = Turns(whole, config)
    prompt = prompt_at(turns, call.id)
    assert prompt.step == model.id
    assert prompt == prompt_at(turns) == prompt_at(turns, asked.id)
    assert [prompt.lines_about(tool) for tool in ("invoices", "get_price_table", "weather")] == [[2], [3], []]
    assert prompt_at(turns, inner.id).text == "Ищи счета."
    assert prompt_at(turns, after.id) is None


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("aZя019²٣ -_.,:/@#$%\n\u00a0", max_size=30))
def test_any_text_is_read_and_supplies_its_own_identifiers(text):
    for identifier, start in locate_identifiers(text):
        assert text.startswith(identifier, start)
        assert origin(text, identifier).source
    assert all(figure.value > 0 for figure in figures_in(text))
    assert origin("nothing", text).describe()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["AB-12", "ab12", "120", "12.50", "#12345", "12345", "a1@b.co"]),
    st.text("ab12 .,-_#\\я", max_size=4),
    st.text("ab12 .,-_#\\я", max_size=4),
)
def test_a_value_counts_as_known_only_if_it_has_an_origin(value, before, after):
    call = called("act", {}, "ok")
    sources = Sources(dialogue(said("user", before + value + after), call))
    assert sources.is_known(call.id, value) == (sources.supplier(call.id, value) is not None)
