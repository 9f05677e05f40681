from tests.regression.test_compare import LYING, side
from tests.ui.driver import explore
from tracetui.model import Config
from tracetui.ui.screens.regression.run_sets import RunSetsScreen
from tracetui.workspace.suites.comparing import comparison_of
from tracetui.workspace.suites.runs import read_runs


async def test_a_cause_leads_to_its_runs_and_the_last_row_to_the_prompts_diff(tmp_path):
    folders = side(tmp_path / "old", 5), side(tmp_path / "new", 0, 5, LYING, prompt="Refund. Be [bold]quick.")
    comparison = comparison_of(*((folder.name, read_runs([folder]).runs) for folder in folders), None, Config())
    async with explore(*folders, size=(180, 32)) as driver:
        await driver.app.push_screen(RunSetsScreen(driver.app.session, comparison))
        await driver.until("new is worse than old, beyond chance.")
        await driver.press("j", "j")
        assert "0/5 → 5/5" in driver.cursor("contrasts") and "issue_refund" in driver.cursor("contrasts")
        assert "0/5 → 5/5" in driver.text.split("old → new")[0]
        assert "None-0.json" in driver.pane("about")
        await driver.press("enter")
        await driver.until("It has been refunded.")
        await driver.press("escape", "G")
        assert "-Check first. +Be [bold]quick." in driver.pane("about")
