"""Every setting can be made, and taken back, on the screen."""

import tomllib

import pytest

from tests.tables.support import workbook
from tests.ui.downloads import PRICES, PROMPT, TOOL, downloads, export, paste, pick, price_list, see, shown
from tests.ui.driver import called, explore, said, suvvy_page


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "tracetui.toml").write_text("# mine\n")
    return downloads(tmp_path)


def saved(folder):
    text = (folder / "tracetui.toml").read_text("utf-8")
    assert text.startswith("# mine\n")
    return tomllib.loads(text)


def rules_shown(ui):
    return [finding.rule for finding in ui.app.session.opened.listed.summary.findings]


@pytest.mark.parametrize("dragged", ["'{}'", '"{}" ', "escaped", "address"])
async def test_the_workbench_asks_for_a_missing_table_and_takes_a_dragged_one(folder, tmp_path_factory, dragged):
    file = price_list(tmp_path_factory.mktemp("else where") / "my prices.csv")
    text = {"escaped": str(file).replace(" ", "\\ "), "address": file.as_uri()}.get(dragged) or dragged.format(file)
    async with explore(folder) as ui:
        await ui.press("t")
        await ui.until("No table was found for get_price_table")
        await paste(ui, text)
        await ui.press("enter")
        await see(ui, "proof.fixed", fixed=0, count=3)
    assert saved(folder) == {"tables": {TOOL: {"file": file.as_posix()}}}


async def test_the_picker_walks_folders_refuses_a_broken_file_and_asks_for_the_sheet(folder):
    (folder / "фото" / "broken.xlsx").write_bytes(b"PK\x03\x04")
    workbook(
        folder / "фото" / "price.xlsx", {"Notes": [["a"], ["b"]], "Prices": [["service", "city", "price"], *PRICES]}
    )
    async with explore(folder) as ui:
        await ui.press("ctrl+p", *"choose table", "enter", *"фото", "enter", *"broken", "enter")
        assert "broken.xlsx" in ui.text.split("\n")[-2] + ui.text.split("\n")[-3] and saved(folder) == {}
        await ui.press("ctrl+u", *"price", "enter", "down", "enter")
        await ui.until(lambda: "sql-case" in rules_shown(ui))
    assert saved(folder) == {"tables": {TOOL: {"file": "фото/price.xlsx", "sheet": "Prices"}}}


async def test_a_pasted_prompt_gets_a_file_and_never_replaces_an_earlier_one(folder):
    async with explore(folder) as ui:
        for text in (PROMPT, "Ты [bold]Вера."):
            await ui.press("C")
            await pick(ui, "setup.paste", agent="Лиза")
            await ui.press("ctrl+s")
            await paste(ui, text.replace("\n", "\r"))
            await ui.press("ctrl+s", "p")
            await ui.until(lambda text=text: shown(ui, text.split("\n")[0]))
            await ui.press("escape")
    assert (folder / "prompts" / "Лиза-1.md").read_text("utf-8") == PROMPT
    assert saved(folder) == {"agents": {"Лиза": {"prompt": "prompts/Лиза-2.md"}}}


async def test_questions_like_this_are_derived_shown_and_adjusted(folder):
    async with explore(folder) as ui:
        await ui.press(*"JJJJC")
        await pick(ui, "setup.key.expect")
        await ui.press("enter")
        assert ui.app.focused.value == "сколько стоит"
        await see(ui, "setup.expect.tried", count=5, flagged=1)
        await ui.press(*" стрижки")
        await see(ui, "setup.expect.tried", count=2, flagged=0)
        await ui.press(*", укладку (", "enter")
        await ui.until(lambda: "call-skipped" in rules_shown(ui))
    assert saved(folder) == {"expected_calls": [{"words": ["сколько стоит стрижки", "укладку"], "tool": TOOL}]}


@pytest.mark.parametrize(
    ("demand", "keys", "section", "rule"),
    [
        ("confirm", "", {"confirm": True}, "policy-unconfirmed"),
        ("after", "f i n d enter", {"after": "find"}, "policy-order"),
        ("at-most", "backspace 0 enter", {"at_most": 0}, "policy-repeated"),
        ("never", "", {"at_most": 0}, "policy-repeated"),
    ],
)
async def test_a_policy_shows_what_it_would_flag_before_it_is_saved(folder, demand, keys, section, rule):
    async with explore(folder) as ui:
        await ui.press("C")
        await pick(ui, "setup.key.policy")
        await ui.press("enter")
        await pick(ui, f"setup.policy.{demand}")
        await ui.press(*keys.split())
        await see(ui, "setup.policy.tried", count=4, flagged=4)
        await ui.press(*"Ask", "enter")
        await ui.until(lambda: rule in rules_shown(ui))
    assert saved(folder) == {"policies": [{"says": "Ask", "tool": TOOL, **section}]}


async def test_a_muted_rule_is_listed_and_can_be_had_back(folder):
    (folder / "конкуренты.csv").unlink()
    async with explore(folder) as ui:
        await ui.press("]", "C")
        await pick(ui, "setup.mute", title="Letter case differs from the table")
        await ui.press("enter")
        await ui.until(lambda: "sql-case" not in rules_shown(ui))
        assert saved(folder) == {"tools": {TOOL: {"rules": {"sql-case": "off"}}}}
        await ui.press("ctrl+p", *"saved settings", "enter")
        assert f"For {TOOL} only: “Letter case differs from the table” is not reported." in ui.text
        await ui.press("enter", "enter")
        await ui.until(lambda: "sql-case" in rules_shown(ui))


async def test_the_setting_of_a_prompt_that_has_gone_can_be_removed(folder):
    (folder / "tracetui.toml").write_text(
        '# mine\n[Agents.Old]\nprompt = "gone.txt"\n\n[[policies]]\ntool = "a"\nconfirm = true\n'
        '\n# kept\n[rules]\nsql-case = false\n[[expected_calls]]\nwhen = "x"\ntool = "b"\n'
    )
    async with explore(folder) as ui:
        for text in ("The prompt of Old is gone.txt.", "a may be called only after the customer's yes."):
            await ui.press("ctrl+p", *"saved settings", "enter")
            assert text in ui.text
            await ui.press("enter", "enter")
    assert "# kept\n[rules]" in (folder / "tracetui.toml").read_text()
    assert saved(folder) == {"rules": {"sql-case": False}, "expected_calls": [{"when": "x", "tool": "b"}]}


async def test_a_tools_arguments_and_kind_can_be_corrected(tmp_path):
    page = suvvy_page(
        said("customer", "Book me in"), called('slots(day="monday", staff_id=null)', "[]"), said("ai", "No.")
    )
    (tmp_path / "a.html").write_text(f"<!DOCTYPE html><html><body>{page}</body></html>", "utf-8")
    (tmp_path / "tracetui.toml").write_text("# mine\n")
    async with explore(tmp_path) as ui:
        await ui.press("C")
        await pick(ui, "setup.required", tool="slots")
        await ui.press("enter")
        await ui.until(lambda: "argument-missing" not in rules_shown(ui))
        await ui.press("C")
        await pick(ui, "setup.kind")
        await ui.press("enter")
        await pick(ui, "saved.kind.check", tool="slots")
    assert saved(tmp_path) == {"tools": {"slots": {"required": ["day"], "kind": "check"}}}


async def test_a_case_from_a_bad_dialogue_judges_that_question_alone(folder):
    async with explore(folder) as ui:
        await ui.press("-", "K", "c")
        await pick(ui, "setup.case.wrong")
        await ui.press("enter")
        await see(ui, "setup.wish.pass")
        await ui.press(*"1,500, рублей", "enter", *"не нашла", "enter", "enter")
        await see(ui, "ui.case.fail", case="сколько-стоит-стрижка")
    good = ("Стрижка стоит 1500 рублей.", "service = 'стрижка'", PRICES[:1])
    export(folder / "good.html", "Добрый день! Стрижка сколько стоит?", *good, minutes=1)
    export(folder / "guessed.html", "Сколько стоит стрижка", good[0], minutes=2)
    later = suvvy_page(
        said("customer", "Где вы находитесь?"),
        called("set_fields_values(stage=new)", "ok"),
        said("ai", "В центре."),
        said("customer", "сколько стоит стрижка?"),
        called(
            "ask_prices(q=стрижка)",
            "1500",
            suvvy_page(called(f"{TOOL}(sql_query=SELECT 1)", "1500"), said("ai", "1500"), identity="c" * 24),
        ),
        said("ai", good[0]),
    )
    (folder / "later.html").write_text(f"<!DOCTYPE html><html><body>{later}</body></html>", "utf-8")
    async with explore(folder) as ui:
        summaries = [each.summary for each in ui.app.session.snapshot.current]
    assert {each.path.removeprefix(str(folder))[1:]: each.verdict.outcome for each in summaries if each.verdict} == {
        "dialogue_export (1).html": "fail",
        "dialogue_export (4).html": "pass",
        "good.html": "pass",
        "guessed.html": "fail",
        "later.html": "pass",
    }


async def test_a_config_that_cannot_be_saved_keeps_what_was_typed(folder):
    async with explore(folder) as ui:
        await ui.press("ctrl+p", *"paste prompt", "enter", *"Hello")
        (folder / "tracetui.toml").write_text("[broken")
        await ui.press("ctrl+s")
        assert "not valid TOML" in ui.text and "Hello" in ui.text
    assert not list(folder.glob("prompts/*"))
