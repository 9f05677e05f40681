"""What commands print gets pasted into tickets and CI logs."""

import pytest

from tests.support import agent, call, chat, records, run, user

KEY = "-".join(["sk", "live", "z" * 70 + "0123456789"])
CARD, OTHER_CARD = "4" + "1" * 15, "55" + "0000555555" + "5559"


def payment(path, card=CARD, pin=4821, password="sunflower"):
    return chat(
        path,
        user(f"My password is {password}. {'Please be quick. ' * 3}Charge card {card} now."),
        agent("What is your PIN?"),
        user(str(pin)),
        call("charge", {"source": card, "auth": pin, "key": KEY}, {"error": f"{card}, {pin} or {password}: {KEY}"}),
        agent(f"Done, {pin} worked."),
    )


def leaks(result):
    parts = [KEY[:12], KEY[-12:], CARD[:8], OTHER_CARD[:8], "sunflow", "moonflow", "4821", "7733"]
    return [part for part in parts if part in result.stdout + result.stderr]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_check_masks_secrets_and_show_does_not(tmp_path, options):
    name = payment(tmp_path / "a.json").name
    result = run("check", name, *options)
    assert (result.exit_code, leaks(result)) == (1, [])
    assert "<masked:1111>, <masked> or <masked>" in result.stdout
    assert "4821" in run("show", name, *options).stdout


@pytest.mark.parametrize("options", [(), ("--json",), ("--all",)])
def test_diff_masks_the_secrets_of_both_sides(tmp_path, options):
    payment(tmp_path / "a.json")
    payment(tmp_path / "b.json", OTHER_CARD, 7733, "moonflower")
    result = run("diff", "a.json", "b.json", *options)
    assert (result.exit_code, leaks(result)) == (1, [])
    assert "source: <masked:1111> → <masked:5559>" in result.stdout


def test_dialogues_that_differ_only_in_a_secret_differ(tmp_path):
    a, b = (chat(tmp_path / f"{pin}.json", user("Hi"), call("verify", {"pin": pin}, "ok")) for pin in (4821, 7733))
    assert [row["differences"] for row in records("diff", a, b) if row["state"] == "changed"] == [
        ["<masked> → <masked>"]
    ]


def test_a_pattern_that_takes_too_long_is_named_and_is_no_pass(tmp_path):
    (tmp_path / "tracetui.toml").write_text("[[expected_calls]]\nwhen = '(b|bb)+\\1$'\ntool = 'get_price'\n")
    for number in range(3):
        chat(tmp_path / f"{number}.json", user("b" * (200 + number) + "?"), agent("Hello"))
    result = run("check", ".")
    assert result.exit_code == 1
    assert result.stdout.count("call-skipped could not run here: the pattern `(b|bb)+\\1$` takes too long") == 3
