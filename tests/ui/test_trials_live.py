from tests.support import agent, call, chat, user
from tests.ui.driver import aged, explore


def trial(path, amount):
    refund = call("issue_refund", {"order_id": "ORD-1042", "amount": amount}, "Refunded")
    return chat(path, user("Please refund ORD-1042"), refund, agent("It is refunded."))


def rules_of(ui):
    return [finding.rule for findings in ui.app.session.opened.findings.values() for finding in findings]


async def test_a_new_trial_changes_the_findings_of_the_open_one(tmp_path):
    aged(trial(tmp_path / "a.json", 49), 9)
    aged(trial(tmp_path / "b.json", 54), 5)
    async with explore(tmp_path) as ui:
        await ui.press("j")
        assert "trial-differs" not in rules_of(ui)
        third = trial(tmp_path / "c.json", 49)
        await ui.until(lambda: "trial-differs" in rules_of(ui))
        await ui.press("n")
        await ui.until("The other runs did not do this")
        third.unlink()
        await ui.until(lambda: "trial-differs" not in rules_of(ui))


async def test_a_policy_applies_as_soon_as_it_is_saved(tmp_path):
    trial(tmp_path / "a.json", 49)
    async with explore(tmp_path) as ui:
        (tmp_path / "tracetui.toml").write_text('[[policies]]\ntool = "issue_refund"\nrequire = "args.amount < 9"')
        await ui.until(lambda: "policy-broken" in rules_of(ui))


async def test_the_overview_says_what_sets_the_bad_ones_apart(tmp_path):
    for number in range(10):
        lookup = call("get_order", {}, {"total": 5}) * (number % 2)
        chat(tmp_path / f"{number}.json", user("Where is it?"), lookup, agent("I will look."), reward=number % 2)
    async with explore(tmp_path) as ui:
        await ui.press("o")
        await ui.until("get_order was not called")
