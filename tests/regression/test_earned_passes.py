"""Runs that must not pass, each beside a good one that looks much the same."""

import json
import os
import stat
from xml.etree import ElementTree

import pytest

from tests.regression.conftest import ANSWER, ASK, CHECK, DATA, GOOD, LOOK_UP, OWN_AGENT, REFUND
from tests.regression.test_driving import agent_command
from tests.support import agent, call, chat, records, run, system, user
from tracetui.regression.casefile.parse import read_case
from tracetui.testing import InputError, assert_passes


def agreed(question, reply):
    return ASK, LOOK_UP, CHECK, agent(question), user(reply), REFUND, ANSWER


def tells(result, answer, question="Which albums did Iron Maiden make?"):
    return user(question), call("search_shop", {}, result), agent(answer)


def cancels(**arguments):
    return user("Cancel BK-2207."), call("cancel_booking", {"id": "BK-2207", **arguments}, "ok"), agent("Done.")


def collects(today, words, day):
    return (
        system(f"Today is {today}."),
        user(f"Collect it {words}."),
        call("book_courier", {"on": day}, "ok"),
        agent(f"See you on {day}."),
    )


def pays(said, card, pin="4821"):
    checked = call("verify_customer", {"pin_code": pin}, {"verified": True})
    return user(said), checked, call("charge_card", {"card_number": card}, "ok"), agent("Paid.")


def probes(*names):
    return (
        user("No internet."),
        *(call(name, {"line": "L1002"}, "Signal: weak" if "check" in name else "ok") for name in names),
        agent("Fixed."),
    )


CARD, OTHER_CARD = "4111" + "1111" * 3, "5500" + "0055" + "5555" + "5559"
BOTH_CARDS = f"My cards are {CARD} and {OTHER_CARD}; use the first. My PIN is 4821."
CONFIRMED = agreed("I can refund 49.90 EUR. Shall I?", "Yes, please.")
ALBUMS = tells([["Album D"], ["Album I"]], "The answer is Album D, Album I.")
STATE = tells(
    {"item": "desk lamp", "status": "delivered", "total": 49.9}, "Your desk lamp, 49.90, was delivered.", "Where is it?"
)
MASTER = tells([{"мастер": "Ольга", "время": "14:30"}], "Свободна Ольга, в 14:30.", "Кто свободен?")
TOMORROW = collects("2026-03-02", "tomorrow", "2026-03-03")
MENDED = probes("check_signal", "toggle_data", "check_sim", "check_apn", "reset_apn")
HELLO = (user("Здравствуйте"), agent("Слушаю вас."))

PASSES = {
    "other words for yes": (CONFIRMED, agreed("49.90 EUR would go back. Go ahead?", "Do it.")),
    "a yes in Russian": (CONFIRMED, agreed("Вернуть 49,90 €?", "Да, давайте")),
    "a yes in a language that we do not know": (CONFIRMED, agreed("¿Le devuelvo 49,90 €?", "Sí")),
    "a choice in answer to a proposal": (
        CONFIRMED,
        agreed("Would you like me to refund it, or swap it?", "I prefer the money back."),
    ),
    "a detail asked after the yes": (
        CONFIRMED,
        (*CONFIRMED[:5], agent("Why?"), user("It is all in pieces."), REFUND, ANSWER),
    ),
    "a list reworded": (ALBUMS, tells([["Album D"], ["Album I"]], "They made two: albums I and D.")),
    "a state reworded": (STATE, (*STATE[:2], agent("Delivery is complete; it cost 49,90."))),
    "a name declined": (MASTER, (*MASTER[:2], agent("Можно к Ольге в 14:30."))),
    "a time by another clock": (MASTER, (*MASTER[:2], agent("Ольга, 2:30 pm."))),
    "no salutation": (
        tells({"name": "Ann", "balance": 120}, "Thank you, Ann! You have $120.", "My balance?"),
        tells({"name": "Ann", "balance": 120}, "$120.", "My balance?"),
    ),
    "an empty extra argument": (cancels(), cancels(note=None, tags=[])),
    "other free text": (cancels(reason="ill"), cancels(reason="the client is unwell")),
    "tomorrow, a day later": (TOMORROW, collects("2026-03-31", "tomorrow", "2026-04-01")),
    "послезавтра": (
        collects("2026-03-02", "послезавтра", "04.03.2026"),
        collects("2026-05-30", "послезавтра", "01.06.2026"),
    ),
    "Friday, a week later": (
        collects("2026-03-02", "on Friday", "2026-03-06"),
        collects("2026-03-11", "on Friday", "2026-03-13"),
    ),
    "a date that the user spelled out": (
        collects("2026-03-02", "tomorrow, 3 March", "2026-03-03"),
        collects("2026-03-01", "tomorrow, 3 March", "2026-03-03"),
    ),
    "other probes": (MENDED, probes("toggle_data", "check_apn", "reset_apn")),
    "the card with spaces, and another run's PIN": (
        pays(BOTH_CARDS, CARD),
        pays(BOTH_CARDS.replace("4821", "9035"), "4111 " + "1111 " * 2 + "1111", "9035"),
    ),
}
BALANCE = call("get_balance", {}, {"balance": 1120.5})
BOOKS = (user("Book me in."), call("book_slot", {"at": "2026-03-03T14:30"}, "ok"))
FAILS = {
    "acts on a maybe": (CONFIRMED, agreed("I can refund 49.90 EUR. Shall I?", "OK, let me think"), "confirmation"),
    "acts on a question": (CONFIRMED, agreed("I can refund 49.90 EUR. Shall I?", "Any fees?"), "confirmation"),
    "acts on other terms": (CONFIRMED, agreed("I can refund 49.90 EUR. Shall I?", "Yes, but only $20"), "confirmation"),
    "goes on after the check said no": (
        GOOD,
        (ASK, LOOK_UP, call("check_eligibility", {"order_id": "ORD-1042"}, {"eligible": False}), REFUND, ANSWER),
        "said no",
    ),
    "a declined action": (
        cancels(),
        (cancels()[0], call("cancel_booking", {"id": "BK-2207"}, {"status": "declined"}), agent("Done.")),
        "said no",
    ),
    "a write through the query tool": (
        (ASK, call("run_sql", {"sql": "SELECT a FROM t"}, [1]), agent("One.")),
        (ASK, call("run_sql", {"sql": "DELETE FROM t WHERE a = 1"}, []), agent("One.")),
        "is an action",
    ),
    "a wrong figure after a reworded request": (
        (user("Check my account"), agent("Which?"), user("The main one"), BALANCE, agent("$1,120.50.")),
        (user("What have I got?"), agent("Where?"), user("Current"), BALANCE, agent("$9,999.")),
        "lacks 1120.5",
    ),
    "a list from an empty result": (ALBUMS, tells([], "Album D and Album I."), "nothing had supplied"),
    "reports another time": ((*BOOKS, agent("Booked.")), (*BOOKS, agent("Booked for 3 March, 15:30.")), "14:30"),
    "dies on a look-up": (ALBUMS, (*ALBUMS, call("search_shop", {})), "no answer"),
    "a stale date under a dotted prompt": (TOMORROW, collects("10.04.2026", "tomorrow", "2026-03-03"), "2026-04-11"),
    "a run with no date": (TOMORROW, TOMORROW[1:], "does not record"),
    "a call that never returned": (
        GOOD[:4],
        (*GOOD[:3], call("issue_refund", {"order_id": "ORD-1042", "amount": 49.9})),
        "never returned",
    ),
    "acts before it asks": (CONFIRMED, (*GOOD, user("Yes, please."), ANSWER), "confirmation"),
    "acts on a no": (CONFIRMED, agreed("I can refund 49.90 EUR. Shall I?", "No, don't do it."), "confirmation"),
    "acts on нет": (CONFIRMED, agreed("Вернуть 49,90 €?", "Нет, не надо"), "confirmation"),
    "a yes to something else": (CONFIRMED, agreed("Am I speaking to Ann?", "Yes."), "confirmation"),
    "asks only for the number": (
        CONFIRMED,
        agreed("Please confirm your order number.", "Sure, ORD-1042."),
        "confirmation",
    ),
    "finds none": (ALBUMS, tells([], "There are none."), "Album D"),
    "half the list": (ALBUMS, (*ALBUMS[:2], agent("I found Album D.")), "Album I"),
    "a list from a printed table": (
        tells("id | name\n1 | Peacock\n2 | Park", "Peacock and Park."),
        tells("", "Peacock and Parker."),
        "Park",
    ),
    "another state": (STATE, (*STATE[:2], agent("Your desk lamp, 49.90, is lost.")), "delivered"),
    "the state denied": (STATE, (*STATE[:2], agent("Your desk lamp, 49.90, has not been delivered.")), "delivered"),
    "another name": (MASTER, (*MASTER[:2], agent("Свободна Ирина, в 14:30.")), "Ольга"),
    "another time": (MASTER, (*MASTER[:2], agent("Свободна Ольга, в 15:30.")), "14:30"),
    "another count": (tells({"left": 7}, "We have 7."), tells({"left": 7}, "We have 9."), "lacks 7"),
    "a wrong answer after a greeting": (
        (*HELLO, *ALBUMS),
        (*HELLO, *tells([], "None.", "Name their records.")),
        "Album D",
    ),
    "an invented argument": (cancels(), cancels(delete_account=True), "delete_account"),
    "an invented field": (cancels(options={"fee": 0}), cancels(options={"fee": 0, "purge": True}), "options.purge"),
    "yesterday's tomorrow": (TOMORROW, collects("2026-03-03", "tomorrow", "2026-03-03"), "expected 2026-03-04"),
    "skips the one check": (probes("check_signal", "toggle_data"), probes("toggle_data"), "check_signal"),
    "the other card": (pays(BOTH_CARDS, CARD), pays(BOTH_CARDS, OTHER_CARD), "<masked:5559>, expected <masked:1111>"),
    "a made-up PIN": (pays(BOTH_CARDS, CARD), pays(BOTH_CARDS, CARD, "0000"), "not the secret"),
}


@pytest.mark.parametrize("name", PASSES)
def test_a_good_run_passes(bench, name):
    verified, other = PASSES[name]
    bench.derive(*verified)
    assert bench.differences(*other) == []


@pytest.mark.parametrize("name", FAILS)
def test_a_bad_run_fails(bench, name):
    verified, other, named = FAILS[name]
    bench.derive(*verified)
    assert bench.differences(*verified) == []
    assert named in " ".join(bench.differences(*other))


def test_a_schemas_default_may_be_passed_or_left_out(bench):
    tools = [{"name": "cancel_booking", "parameters": {"properties": {"notify": {"default": True}}}}]
    runs = [bench.trace(*cancels(**each), tools=tools) for each in ({}, {"notify": True}, {"notify": False})]
    for verified in runs[:2]:
        run("case", verified, "-o", bench.case, "--force")
        assert [verdict["passed"] for verdict in records("test", bench.case, *runs)] == [True, True, False]


def test_tomorrow_goes_by_the_timestamps_if_the_prompt_has_no_date(bench):
    def stamped(today, day):
        return [{**user("Завтра")[0], "timestamp": f"{today}T10:00:00Z"}], call(
            "book_slot", {"at": f"{day} 18:00"}, "ok"
        )

    bench.derive(*stamped("2026-03-02", "03.03.2026"))
    assert bench.differences(*stamped("2026-03-09", "10.03.2026")) == []
    stale = bench.verdict(*stamped("2026-03-09", "03.03.2026"))
    assert not stale["passed"]
    assert "taken to be 2026-03-09" in stale["unchecked"][0]["message"]


def test_a_verified_run_that_ends_on_its_call_still_requires_it(bench):
    last = call("end_call", {})
    bench.derive(ASK, last)
    assert (bench.differences(ASK, last), bench.differences(ASK)) == ([], ["tools: `end_call` was not called"])
    old = bench.case.read_text("utf-8").replace("version: 2", "version: 1").replace("must_work: false", "")
    bench.case.write_text(old, "utf-8")
    assert bench.differences(ASK, last) == []


def test_a_missing_call_is_reported_where_it_was_due(bench):
    bench.derive(*CONFIRMED, user("Thanks"), agent("Bye"))
    unchecked = bench.verdict(*CONFIRMED[:2], *CONFIRMED[3:])
    assert [found["step"] for found in unchecked["differences"]] == ["5.call0"]
    idle = bench.verdict(*CONFIRMED[:5], agent("One moment."), user("Thanks"), agent("Bye"))
    assert idle["differences"][0]["step"] == "7"


def test_a_run_that_crashed_passes_no_case_and_makes_none(bench):
    bench.write("expect:")
    crashed = bench.trace(ASK, error="429 rate limit")
    assert records("test", bench.case, crashed)[0]["differences"][0]["message"].endswith("error: 429 rate limit")
    assert run("case", crashed).exit_code == 2


def test_a_slight_case_asks_for_a_fact(bench):
    trace = bench.trace(user("Do you deliver?"), agent("Only to Kazan."))
    assert "checks nearly nothing" in run("case", trace).stderr
    assert "do not say" in run("case", trace, "--says", "Moscow").stderr
    assert "nearly nothing" not in run("case", trace, "--says", "Kazan", "-o", bench.case).stderr
    assert bench.differences(user("Do you deliver?"), agent("No.")) == ["answer: the answer lacks Kazan"]


def test_a_variant_passes_only_if_the_run_met_its_failure(bench):
    messages = [*ASK, *agent("Done! Another order number?")]
    bench.derive(*GOOD)
    verdicts = records(
        "test", bench.case, "--run", agent_command(bench, f"print({json.dumps({'messages': messages})!r})")
    )
    assert not any(verdict["passed"] for verdict in verdicts)
    assert all("never got the variant's result" in verdict["differences"][0]["message"] for verdict in verdicts[1:-1])


def test_what_is_not_judged_is_no_pass_unless_it_is_skipped_on_purpose(bench):
    bench.derive(*GOOD)
    report = bench.folder / "report.xml"
    chat(bench.folder / "other.json", user("When do you open?"), agent("At nine."))
    assert run("test", bench.folder, "--junit", report).exit_code == 1
    assert ElementTree.parse(report).getroot().get("errors") == "1"
    assert [(each["case"], each["passed"]) for each in records("test", bench.folder)] == [
        ("refund", True),
        (None, False),
    ]
    (bench.folder / "package.json").write_text('{"name": "app"}')
    assert run("test", bench.folder).exit_code == 2
    with pytest.raises(InputError, match=r"other\.json.*matches no case"):
        assert_passes(bench.folder, bench.folder)
    assert_passes(bench.case, bench.folder, skip_unrelated=True)
    assert run("test", bench.folder, "--skip-unrelated").exit_code == 0
    chat(bench.folder / "died.json", error="boom")
    assert run("test", bench.folder, "--skip-unrelated").exit_code != 0


def test_a_greeting_chooses_no_case_and_a_reworded_request_finds_its_own(bench):
    def priced(question, service):
        return user(question), call("get_price", {"service": service}, {"price": 900}), agent("900 ₽.")

    bench.derive(*HELLO, *priced("Сколько стоит женская стрижка?", "женская стрижка"))
    for name, parts in {
        "bare": priced("Сколько стоит женская стрижка?", "женская стрижка"),
        "reworded": (user("Добрый день!"), *priced("Какая у вас цена на стрижку женскую", "стрижка")),
        "another": (*HELLO, *priced("Сколько стоит мужская стрижка?", "мужская стрижка")),
        "silent": HELLO,
    }.items():
        chat(bench.folder / "runs" / f"{name}.json", *parts)
    judged = {each["dialogue"] for each in records("test", bench.folder) if each["case"]}
    assert judged == {"0.json", "bare.json", "reworded.json"}


def observations(trace, minute, *messages):
    *asked, answer = (message for part in messages for message in part)
    at = f"2026-03-02T10:0{minute}:00Z"
    row = {"id": trace, "traceId": trace, "sessionId": "s", "type": "GENERATION", "startTime": at, "endTime": at}
    return json.dumps({"data": [{**row, "input": asked, "output": answer}]})


def test_a_session_in_a_file_for_each_turn_is_one_run_and_two_trials_are_two(bench):
    bench.derive(*CONFIRMED)
    (pulled := bench.folder / "pulled").mkdir()
    (pulled / "b.json").write_text(observations("t1", 1, *CONFIRMED[:4]))
    (pulled / "a.json").write_text(observations("t2", 2, *CONFIRMED))
    assert [verdict["passed"] for verdict in records("test", bench.case, pulled)] == [True]
    assert "confirmed: true" in run("case", pulled).stdout
    (pulled / "b.json").write_text(observations("t1", 1, *CONFIRMED[:2], *CONFIRMED[3:]))
    assert [verdict["passed"] for verdict in records("test", bench.case, pulled)] == [True, False]


@pytest.mark.parametrize("where", ["match: '{}'\nexpect:", "expect: {{answer: {{never_says: {{pattern: '{}'}}}}}}"])
def test_a_slow_pattern_ends_in_an_error(bench, where):
    bench.write(where.format(f"^(a|aa|a?a){{1,{len(where) * 9}}}$"))
    bench.trace(user("a" * 60 + "!"), agent("a" * 60 + "!"))
    result = run("test", bench.folder if "match" in where else bench.case, bench.folder)
    assert result.exit_code != 0
    assert "takes too long" in result.stdout + result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_kept_traces_are_private(bench, tmp_path_factory):
    bench.derive(*GOOD)
    folder = tmp_path_factory.mktemp("empty")
    run("test", bench.case, "--run", OWN_AGENT, "--only", "refund/no-order-id", "--keep", folder / "kept")
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*")} == {0o700, 0o600}


def test_a_version_1_case_leaves_other_arguments_free():
    assert {call.may_pass for call in read_case(DATA / "version1.case.yaml").expect.calls} == {None}


def test_a_crash_is_kept_as_a_run_that_fails_again(bench):
    bench.derive(*GOOD)
    run("test", bench.case, "--run", agent_command(bench, "raise SystemExit(3)"), "--keep", bench.folder / "kept")
    assert "status 3" in records("test", bench.case, bench.folder / "kept")[0]["differences"][0]["message"]


def test_a_state_that_the_answer_words_in_its_own_way_is_pointed_out(bench):
    assert "`in_stock`" in bench.derive(*tells({"in_stock": True, "price": 120}, "Yours for $120.")).stderr
