import pytest

from tests.rules.support import called, findings, said, step, verdicts
from tracetui.model import Config, Handoff, LlmCall, TableSettings, ToolSpec

NOTHING = "No records found for 590FV."
ASKED = said("user", "Is invoice 590FV paid?")


def sub_agent(arguments, reply, *steps, name="invoices"):
    return called(name, arguments, reply, *steps, said("agent", reply), agent="Таблицы")


def test_no_data_points_to_the_deepest_call_once():
    empty = called("get_invoice", {"number": "590FV"}, [])
    outer = sub_agent({"q": "590FV"}, NOTHING, sub_agent({"q": "590FV"}, NOTHING, empty, name="archive"))
    [found] = findings(ASKED, outer)
    assert (found.rule, found.step) == ("subagent-no-data", empty.id)


def test_a_deeper_failure_is_the_only_finding():
    failed = called("get_invoice", {"number": "590FV"}, None, status="error", error="timeout")
    [found] = findings(ASKED, sub_agent({"q": "590FV"}, "Не удалось найти счёт.", failed))
    assert (found.rule, found.step) == ("call-failed", failed.id)


def test_asking_for_detail():
    [found] = findings(ASKED, sub_agent({"q": "590FV"}, "Уточните дату.", called("get_invoice", {}, ["a", "b"])))
    assert "asked for more detail" in str(found.message)


def test_answering_without_a_call():
    assert verdicts(findings(ASKED, sub_agent({"q": "590FV"}, NOTHING))) == ["subagent-no-call warning"]
    assert verdicts(findings(ASKED, sub_agent({"q": "590FV"}, "Paid."))) == ["subagent-no-call note"]
    assert findings(ASKED, sub_agent({"q": "590FV"}, "Paid.", step(LlmCall))) == ()
    assert findings(ASKED, called("invoices", {"q": "590FV"}, "Paid.", agent="Таблицы")) == ()


def test_the_configs_prompt_is_checked_for_the_table():
    def judged(prompt):
        config = Config(prompts={"таблицы": prompt}, tables={"invoices_table": TableSettings()})
        return verdicts(findings(ASKED, sub_agent({"q": "590FV"}, NOTHING), config=config))

    assert judged("Отвечай кратко.") == ["subagent-no-call warning", "prompt-omits-tool warning"]
    assert judged("Ищи в invoices_table.") == ["subagent-no-call warning"]


@pytest.mark.parametrize(
    ("extra", "words"),
    [({"date": "590FV"}, "no date"), ({"summ_usd": 0}, "nobody supplied"), ({"name": "unknown"}, "filler")],
)
def test_unsuitable_arguments(extra, words):
    call = sub_agent({"number": "590FV", **extra}, NOTHING, called("get_invoice", {}, ["other"]))
    [found] = findings(ASKED, call)
    assert (found.rule, words in str(found.message)) == ("subagent-arguments", True)


def test_a_dropped_identifier():
    work = called("get_invoice", {}, ["all"])
    [found] = findings(ASKED, sub_agent({"q": "is it paid"}, "Please provide the number.", work))
    assert (verdicts([found]), "'590FV'" in str(found.message)) == (["identifier-dropped warning"], True)
    assert findings(ASKED, sub_agent({"q": "invoice 590fv"}, "Paid.", work)) == ()


def test_handoffs():
    model = step(LlmCall, tools=(ToolSpec(name="to_billing", schema={"properties": {"invoice_id": {}, "reason": {}}}),))

    def judged(**arguments):
        return verdicts(findings(ASKED, model, step(Handoff, target="billing", tool="to_billing", arguments=arguments)))

    assert judged(reason="payment") == ["identifier-dropped warning"]
    assert judged(invoice_id="590FV") == judged() == judged(agent_name="billing") == []


def test_an_empty_query_and_the_no_data_above_it_are_one_finding():
    query = called("invoices_table", {"sql_query": "SELECT * FROM data WHERE number = '590FV'"}, [])
    [found] = findings(ASKED, sub_agent({"q": "590FV"}, NOTHING, query))
    assert (found.rule, found.step) == ("subagent-no-data", query.id)
    assert "`number`" in " ".join(map(str, found.evidence))


def test_a_general_question_needs_no_identifier():
    looked_up = called("get_invoice", {"number": "590FV"}, {"paid": False})
    asked = sub_agent({"q": "When is a late fee due?"}, "After 30 days.", called("get_terms", {}, "30 days"))
    assert verdicts(findings(ASKED, looked_up, asked)) == ["identifier-dropped note"]
