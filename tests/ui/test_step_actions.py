import base64
import tempfile
from pathlib import Path

import pytest

from tests.support import agent, call, chat, user
from tests.ui.driver import aged, called, explore, nested_export, said, suvvy_page


async def test_v_jumps_to_the_source_of_a_value_or_says_there_is_none(tmp_path):
    chat(
        tmp_path / "a.json",
        user("My order is ORD-1042"),
        call("find_order", {"order_id": "ORD-1042"}, {"customer_id": "CUS-7781"}),
        call("refund", {"customer_id": "CUS-7781", "coupon_id": "ZZ-90210"}, "done"),
    )
    async with explore(tmp_path) as ui:
        await ui.press("G", "v", "enter")
        assert "find_order" in ui.cursor()
        await ui.press("v")
        assert "My order is" in ui.cursor()
        await ui.press("G", "v", "j", "enter")
        assert "No recorded message, prompt or earlier result supplied 'ZZ-90210'" in ui.text


async def test_the_prompt_comes_from_the_config_and_opens_at_the_tool(tmp_path):
    nested_export(tmp_path / "dialog.html")
    (tmp_path / "stock.md").write_text("Be brief.\n" + "Filler.\n" * 90 + "Always call count_stock first.\n")
    (tmp_path / "tracetui.toml").write_text('[agents.Stock]\nprompt = "stock.md"\n')
    async with explore(tmp_path) as ui:
        await ui.press("]", "p")
        assert "92 ▶ Always call count_stock first." in ui.pane("detail")
        await ui.press("k", "k", "enter", "i")
        assert "Prompt Be brief." in ui.pane("detail")


async def test_y_copies_each_value_in_turn(tmp_path):
    chat(tmp_path / "a.json", user("Hi"), call("get", {"key": "k"}, "the value"))
    async with explore(tmp_path) as ui:
        await ui.press("n", "y")
        assert ui.app.clipboard == "the value"
        await ui.press("y")
        assert ui.app.clipboard == '{\n  "key": "k"\n}'


async def test_the_report_has_the_context_and_no_contact_details_or_keys(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    page = suvvy_page(
        said("customer", "Send it to pat@example.com or call +1 555 010 0199. My name is Pat Quill."),
        called("send_copy(to=pat@example.com, api_key=hunter2hunter2)", "Error: ``` mailbox full"),
    )
    (tmp_path / "a.html").write_text(f"<html><body>{page}</body></html>", "utf-8")
    async with explore(tmp_path) as ui:
        await ui.press("Y")
        report = ui.app.clipboard
        assert report.startswith("# call-failed in `send_copy`")
        assert "user: Send it to" in report
        assert "````text\nError: ``` mailbox full\n````" in report
        assert "pat@example.com" not in report
        assert not any(each in report for each in ("hunter2", "0199", "Quill"))
        await ui.press("S")
        assert next(tmp_path.glob("tracetui-*.md")).read_text("utf-8") == report


@pytest.mark.parametrize(
    ("kind", "content", "is_opened"),
    [
        ("image/png", b"\x89PNG picture", True),
        ("image/png", b"MZ program", False),
        ("text/plain", b"[Desktop Entry]\nExec=x", False),
        ("image/svg+xml", b"<svg/>", False),
        ("application/x-sh", b"rm -r", False),
    ],
)
async def test_x_opens_only_what_cannot_run(tmp_path, monkeypatch, kind, content, is_opened):
    launched = []
    monkeypatch.setattr("click.launch", lambda target: launched.append(target) or 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    picture = {"type": "image_url", "image_url": {"url": f"data:{kind};base64,{base64.b64encode(content).decode()}"}}
    chat(tmp_path / "a.json", user([{"type": "text", "text": "Look"}, picture]))
    async with explore(tmp_path) as ui:
        assert not launched
        await ui.press("x")
        await ui.until("to the system's viewer" if is_opened else "was not opened")
        assert [Path(target).read_bytes() for target in launched] == [content] * is_opened


def refund(path, order):
    return chat(
        path,
        user("Refund ORD-1042"),
        call("check_eligibility", {"order_id": "ORD-1042"}, {"eligible": True}),
        call("issue_refund", {"order_id": order}, {"refund_id": "RF-7731"}),
        agent("Refunded, reference RF-7731."),
    )


async def test_a_saved_case_judges_runs_as_they_arrive_and_is_not_replaced_unseen(tmp_path):
    aged(refund(tmp_path / "good.json", "ORD-1042"), 5)
    async with explore(tmp_path) as ui:
        await ui.press("c")
        assert "[x] Calls issue_refund" in ui.text
        await ui.press("s")
        await ui.until(lambda: "pass" in ui.cursor("list"))
        (case,) = tmp_path.glob("cases/*.case.yaml")
        saved = case.read_text("utf-8")

        await ui.press("c", "space", "s")
        assert "exists. Saving would change it" in ui.text
        await ui.press("escape")
        assert case.read_text("utf-8") == saved

        await ui.press("f")
        refund(tmp_path / "bad.json", "ORD-1024")
        await ui.until(lambda: "FAIL" in ui.cursor("list"))
        await ui.press("[")
        assert "`order_id` was ORD-1024, expected ORD-1042" in ui.pane("detail")


async def test_a_mistake_in_a_case_file_is_listed(tmp_path):
    refund(tmp_path / "good.json", "ORD-1042")
    (tmp_path / "x.case.yaml").write_text("version: 1\nexpect: [\n")
    async with explore(tmp_path) as ui:
        await ui.until(lambda: "x.case.yaml broken" in ui.pane("list"))


async def test_d_compares_two_dialogues_from_their_first_divergence(tmp_path):
    aged(refund(tmp_path / "good.json", "ORD-1042"), 5)
    refund(tmp_path / "bad.json", "ORD-1024")
    async with explore(tmp_path) as ui:
        await ui.press("d", "escape", "j")
        await ui.press("d")
        assert "1 of 4 rows differ" in ui.text
        assert ui.cursor("aligned") == "issue_refund(order_id=ORD-1024) ≠ issue_refund(order_id=ORD-1042)"
