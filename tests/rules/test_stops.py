from tests.rules.support import findings, said, step, verdicts
from tracetui.model import Event, Guardrail, LlmCall


def test_guardrails_stops_and_errors():
    assert verdicts(findings(step(Guardrail, name="topic", triggered=True))) == ["guardrail-tripped warning"]
    assert findings(step(Guardrail, name="topic", triggered=False), step(Guardrail, name="tone")) == ()
    stop = step(Event, topic="stopped", text="control_phrase")
    [found] = findings(said("user", "Stop"), stop)
    assert (found.severity, "control_phrase" in str(found.message)) == ("note", True)
    assert verdicts(findings(stop, said("user", "Hello?"))) == ["dialogue-stopped warning"]
    passed_up = step(LlmCall, error="429"), step(Event, topic="error", text="429")
    assert verdicts(findings(said("user", "Hi"), *passed_up)) == ["step-failed error"]


def test_a_stop_in_an_sdk_run():
    tripped = step(Guardrail, name="topic", triggered=True), step(Event, topic="stopped", text="Tripwire triggered")
    assert verdicts(findings(said("user", "Hi"), *tripped)) == ["guardrail-tripped warning"]
    [found] = findings(step(Event, topic="stopped", text="Max turns exceeded"), format="openai-agents")
    assert "limit of turns" in str(found.advice)


def test_a_reply_that_was_cut_off():
    def judged(reason, *later):
        reply = said("agent", "You can send back any item, provided that")
        found = findings(said("user", "Returns?"), step(LlmCall, finish_reason=reason), reply, *later)
        assert all(finding.step == reply.id for finding in found)
        return verdicts(found)

    assert judged("length") == judged("MAX_TOKENS") == ["reply-cut-off error"]
    assert judged("length", step(LlmCall), said("agent", "it is unused.")) == ["reply-cut-off note"]
    assert judged("stop") == []
