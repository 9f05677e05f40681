import pytest

from tests.rules.support import called, check, findings, said, verdicts
from tests.support import agent, call, user

ASKED = user("Please move my visit V-5518 to 3 May 2026.")
SORRY = agent("Sorry, I could not move the visit.")


def move(result, day="2026-05-03"):
    return call("move_visit", {"visit_id": "V-5518", "day": day}, result)


@pytest.mark.parametrize(
    ("error", "severity"),
    [
        ("Error: a visit cannot be moved within 24 hours of its start", "note"),
        ("Ошибка: врач в отпуске", "note"),
        ({"ok": False, "reason": "already_checked_in"}, "note"),
        ("Error: the fee of 500 is unpaid", "note"),
        ("Error: the calendar timed out", "error"),
        ("Error 503", "error"),
        ("KeyError: 'day'", "error"),
        ("Ошибка: сервис временно недоступен", "error"),
        ("Error: invalid date format, use DD.MM.YYYY", "error"),
        ("Error: missing required field doctor", "error"),
    ],
)
def test_a_refusal_that_was_passed_on_is_a_note_and_a_fault_is_not(tmp_path, error, severity):
    assert verdicts(check(tmp_path, ASKED, move(error), SORRY)) == [f"call-failed {severity}"]


def test_a_refusal_that_nobody_heard_of(tmp_path):
    assert verdicts(check(tmp_path, ASKED, move("Error: too late"))) == ["call-failed error"]


def test_a_passing_fault_is_a_note_only_if_the_user_never_saw_it(tmp_path):
    failure = ASKED, move("Error: timeout")
    assert verdicts(check(tmp_path, *failure, move("ok"))) == ["call-failed note"]
    assert verdicts(check(tmp_path, *failure, SORRY, user("Again"), move("ok"))) == ["call-failed warning"]


def test_an_action_that_never_worked(tmp_path):
    tries = move("Error: no room"), SORRY, user("Then 4 May"), move("Error: day off", "2026-05-04")
    found = check(tmp_path, ASKED, *tries, agent("Unfortunately that day is off too."))
    assert verdicts(found) == ["call-failed error", "call-failed note"]


def test_whose_value_it_was(tmp_path):
    def judged(code):
        look = call("get_visit", {"visit_id": code}, "Error: visit not found")
        return verdicts(check(tmp_path, ASKED, look, agent("I could not find the visit.")))

    assert (judged("V-5518"), judged("last_visit")) == (["call-failed note"], ["call-failed error"])


def test_an_amount_that_the_agent_got_wrong(tmp_path):
    wrong, right = call("pay", {"sum": 255}, "Error: 305 is due, not 255"), call("pay", {"sum": 305}, "ok")
    assert verdicts(check(tmp_path, user("Pay the bill"), wrong, right)) == ["call-failed warning"]


def test_an_unknown_language_gets_the_benefit_of_the_doubt(tmp_path):
    parts = user("Quiero cambiar mi cita V-5518 al 2026-05-03."), move("Error: cita cerrada")
    found = check(tmp_path, *parts, agent("Lo lamento, la cita ya está cerrada y es imposible cambiarla."))
    assert verdicts(found) == ["call-failed note"]


@pytest.mark.parametrize(("tool", "argument"), [("Bash", "command"), ("exec_command", "cmd"), ("run_python", "code")])
def test_a_failed_command_is_routine(tool, argument):
    runs = [called(tool, {argument: "pytest -q"}, "Traceback", status="error", error="Exit code 1") for _ in range(3)]
    found = findings(said("user", "Fix the tests"), *runs, said("agent", "I have read the tests."))
    assert verdicts(found) == ["call-failed note", "call-repeated note"]
