from tests.ui.driver import SAMPLES, explore


async def test_a_trace_reads_as_a_conversation_with_model_calls_one_key_away():
    async with explore(SAMPLES / "agents" / "accounting-assistant.jsonl") as ui:
        tree = ui.pane("tree")
        assert "model" not in tree
        assert all(text in tree for text in ("→ Таблицы", "no_card_numbers: passed", "197 ms", "handoff"))
        await ui.press("O")
        assert "━" in ui.pane("tree")
        await ui.press("m", "G", "k", "k", "k", "tab", "z")
        detail = ui.pane("detail")
        assert "billing_specialist" in detail
        assert "System prompt: what changed" in detail
        assert " new " in detail
        await ui.press("G")
        await ui.until(lambda: "● create_ticket called" in ui.pane("detail"))
        assert "subject string, required" in ui.pane("detail")
        await ui.press("i")
        assert "calls 8, 1 failed" in ui.pane("detail")
        assert "tokens" in ui.pane("detail")


async def test_a_transcript_stands_beside_what_the_model_received():
    async with explore(SAMPLES / "agents" / "table-booking-call.otlp.jsonl") as ui:
        await ui.press("j", "m", "j")
        assert "heard" in ui.cursor()
        detail = ui.pane("detail")
        assert "The model received the same Tudsz asztalt" in detail
        assert "first byte 336 ms" in detail
