import json

import pytest

from tests.support import agent, call, chat, records, run, system, user
from tests.ui.driver import explore

FIRST, SECOND = "Find all free slots of every master.", "Offer only the slots of the master"
POLICY = {"says": "Always confirm with the client before book_slot.", "tool": "book_slot", "confirm": True}


def test_a_brief_is_masked_and_sent_nowhere(folder, model):
    brief = run("explain", folder).stdout
    assert all(part in brief for part in ("Which step", "You are booked", "Internal server error", f"1| {FIRST}"))
    for text in (brief, run("prompt", folder, "--brief").stdout):
        assert not any(secret in text for secret in ("4821", "555 0134", "a1B2c3"))
    assert model.requests == []


def test_a_long_dialogue_keeps_its_fault_and_the_prompts_lines_about_it(tmp_path):
    chatter = [part for n in range(400) for part in (user(f"Line {n} " + "la " * 90), agent(f"Noted {n}."))]
    fault = (user("Refund my lamp"), call("issue_refund", {}, {"error": "timed out"}), agent("It is refunded."))
    prompt = "Be polite to everyone.\n" * 600 + "A lamp is never taken back."
    chat(tmp_path / "a.json", system(prompt), *chatter, *fault, *chatter)
    brief = run("explain", tmp_path).stdout
    assert len(brief) < 30_000
    assert all(part in brief for part in ("issue_refund() ✖", "601| A lamp", "are left out"))


def test_one_of_several_dialogues_must_be_named(folder):
    chat(folder / "b.json", user("Where is my parcel?"), agent("In Kazan."))
    assert run("explain", folder).exit_code == 2
    assert "In Kazan" in run("explain", folder, "--dialogue", records("list", folder / "b.json")[0]["id"]).stdout


def test_only_faults_with_a_real_step_and_real_quotes_are_kept(folder, model):
    step = records("show", folder)[0]["steps"][-1]["id"]
    true = {"step": step, "quote": "You are booked", "prompt": "Always confirm", "why": "It \x1b[2Jfailed."}
    invented = [true | {"step": "99"}, true | {"quote": "It is booked"}, true | {"prompt": "Never tell lies"}, "junk"]
    model.reply = (200, f"<think>{{</think>Sure!\n```json\n{json.dumps({'faults': [true, *invented]})}\n```")
    result = run("explain", folder, "--ask")
    assert (result.exit_code, result.stdout.count("this step went wrong")) == (0, 1)
    assert all(part in result.stdout for part in ("opinion of the model tiny", "4 answers were dropped", "Line 3:"))
    assert "\x1b" not in result.stdout
    assert "4821" not in model.requests[0][2]


def test_contradictions_and_drafts_leave_the_status_and_the_config_alone(folder, model):
    pairs = [{"first": FIRST, "second": SECOND}, {"first": FIRST, "second": "Never look for slots."}]
    drafts = [POLICY, POLICY | {"tool": "pay"}, POLICY | {"says": "Made up sentence."}, POLICY | {"confirm": "yes"}]
    model.reply = (200, {"contradictions": pairs, "policies": drafts})
    result = run("prompt", folder, "--ask", "--json")
    pair, draft = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, pair["lines"], draft["policy"], draft["applied"]) == (0, [1, 2], POLICY, 1)
    assert not (folder / "tracetui.toml").exists()


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ((200, "I think it is fine."), "not the JSON"),
        ((200, {"faults": "none"}), "does not answer"),
        ((429, "slow down"), "limiting requests"),
        ((400, "exceeds the available context size"), "too long for the model"),
        ((401, "wrong key"), "refused"),
        ((307, ""), "refused"),
        ((None, ""), "did not answer"),
    ],
)
def test_no_answer_is_explained(folder, model, monkeypatch, reply, told):
    monkeypatch.setenv("TRACETUI_MODEL_TIMEOUT", "60" if reply[0] else "1")
    model.reply = reply
    result = run("explain", folder, "--ask")
    assert (result.exit_code, told in result.stderr) == (0, True)
    assert {path for path, *_ in model.requests} <= {"/v1/chat/completions"}


def test_the_users_openai_account_stays_at_home(folder, model, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private")
    monkeypatch.setenv("TRACETUI_MODEL_KEY", "own")
    run("explain", folder, "--ask")
    headers = str(model.requests[0][1])
    assert ("private" in headers, "Bearer own" in headers) == (False, True)


async def test_the_screen_names_the_host_first_and_saves_a_draft_only_when_chosen(folder, model):
    model.reply = (200, {"contradictions": [{"first": FIRST, "second": SECOND}], "policies": [POLICY]})
    async with explore(folder) as ui:
        await ui.press("E")
        assert "Which step" in ui.app.session.copied
        await ui.press("p", "A")
        assert (f"127.0.0.1:{model.server_port}" in ui.text, model.requests) == (True, [])
        await ui.press("enter")
        await ui.until("It applies in 1 dialogue")
        assert not (folder / "tracetui.toml").exists()
        await ui.press("enter", "enter")
        assert "confirm = true" in (folder / "tracetui.toml").read_text("utf-8")


async def test_p_shows_the_prompts_faults_and_marks_the_lines_on_the_subject(tmp_path):
    prompt = "Be brief.\nHaircuts are for women only.\nDelivery costs $5.\nDelivery costs $7."
    chat(tmp_path / "a.json", system(prompt), user("Can I get a haircut?"), agent("No."))
    async with explore(tmp_path) as ui:
        await ui.press("G", "p")
        await ui.until("different figures")
        assert ("▶ Haircuts are" in ui.text, "▶ Be brief" in ui.text) == (True, False)
