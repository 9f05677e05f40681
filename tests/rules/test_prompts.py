import pytest

from tests.rules.support import EXPECT_PRICE, check, tool, verdicts
from tests.support import agent, system, user


def test_a_prompt_that_omits_the_skipped_tool(tmp_path):
    rest = user("What is the price?"), agent("It is cheap.")
    found = check(tmp_path, system("Be brief."), *rest, config=EXPECT_PRICE)
    assert verdicts(found) == ["call-skipped error", "prompt-omits-tool warning"]
    assert verdicts(check(tmp_path, system("Ask price_table."), *rest)) == ["call-skipped error"]


def test_a_prompt_that_omits_a_table_on_offer(tmp_path):
    parts = system("Be brief."), user("Lamps?"), agent("I could not find any lamps.")
    assert verdicts(check(tmp_path, *parts, tools=[tool("price_table")])) == ["prompt-omits-tool warning"]


@pytest.mark.parametrize(
    ("prompt", "is_unknown"),
    [
        ("For prices, call `get_price`.", True),
        ("Для цен вызови функцию get_price", True),
        ("Use get_price for prices.", True),
        ("For prices, call get_price_table with item_name.", False),
        ("Use basic_economy by default, and set user_id.", False),
    ],
)
def test_a_prompt_that_names_an_unknown_tool(tmp_path, prompt, is_unknown):
    found = check(tmp_path, system(prompt), user("Hi"), tools=[tool("get_price_table", {"item_name": {}})])
    assert verdicts(found) == ["prompt-unknown-tool warning"] * is_unknown
    assert all("nearest is get_price_table" in finding["message"] for finding in found)
