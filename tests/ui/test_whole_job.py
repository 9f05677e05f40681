"""From a cluttered folder to a fix with its proof, a case and a report, by keys alone and in every language."""

import tomllib

import pytest

from tests.ui.downloads import PRICES, TOOL, downloads, export, pick, see, shown
from tests.ui.driver import explore
from tracetui.locale import languages, set_language, worded


@pytest.fixture(params=languages())
def language(request):
    set_language(request.param)
    yield request.param
    set_language("en")


async def test_a_builder_does_the_whole_job_without_editing_a_file(language, tmp_path, monkeypatch):
    monkeypatch.chdir(downloads(tmp_path))
    async with explore(tmp_path, size=(80, 24)) as ui:
        await ui.press("C")
        await pick(ui, "setup.table", tool=TOOL)
        await ui.press(*"услуги", "enter")
        await see(ui, "setup.table.done", tool=TOOL, file="Услуги салона.csv", count=4)

        await ui.press("C")
        await pick(ui, "setup.prompt", agent="Лиза")
        await ui.press(*"промпт", "enter", "p")
        await ui.until(lambda: shown(ui, "Ты Лиза, администратор салона."))

        await ui.press("escape", "t")
        await see(ui, "proof.fixed", fixed=0, count=3)
        await ui.press("tab", "right", "space")
        await see(ui, "proof.fixed", fixed=2, count=3)
        await see(ui, "proof.unchanged", count=1)
        await ui.press("ctrl+s", "escape")
        await ui.until(lambda: "sql-fixed" in [each.rule for each in ui.app.session.opened.listed.summary.findings])

        await ui.press("C")
        await pick(ui, "setup.key.wish")
        await ui.press("enter", *"1500")
        await see(ui, "setup.wish.fail")
        await ui.press("ctrl+s")
        await see(ui, "ui.case.fail", case="сколько-стоит-стрижка")
        export(
            tmp_path / "dialogue_export (6).html",
            "Сколько стоит стрижка?",
            "1 500 ₽.",
            "service = 'стрижка'",
            PRICES[:1],
        )
        await ui.until(lambda: ui.app.session.snapshot.count == 6)
        await ui.press("K")
        await see(ui, "ui.case.pass", case="сколько-стоит-стрижка")

        await ui.press("R", "enter")
        await ui.until((tmp_path / "tracetui-report.html").exists)

    assert worded("sql-absent.title") in (tmp_path / "tracetui-report.html").read_text("utf-8")
    assert tomllib.loads((tmp_path / "tracetui.toml").read_text("utf-8")) == {
        "tables": {TOOL: {"file": "Услуги салона.csv", "columns": {"service": {"ignore_case": True}}}},
        "agents": {"Лиза": {"prompt": "промпт v3.txt"}},
    }
