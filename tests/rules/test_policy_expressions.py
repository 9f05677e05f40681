"""`require` and `when`: what an expression sees, and that none can run code or hang a command."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.test_policies import policy, verdicts
from tests.support import agent, call, chat, run, system, user
from tracetui.rules.policies.cel import evaluation
from tracetui.rules.policies.cel.parsing import Mistake, validate

BOOKING = {"cabin": "economy", "created": "2026-03-12T09:00:00", "day": "20.03.2026", "total": 120.1, "note": None}
RUN = (
    system("The current time is 2026-03-14 15:00:00 EST."),
    user("I am ill. Please cancel booking K-77120."),
    call("get_booking", {"id": "K-77120"}, BOOKING | {"legs": [{"price": 100}, {"price": 20.1}]}),
    call("get_booking", {"id": "K-99999"}, BOOKING | {"cabin": "business"}),
    agent("You would get $120.10 back. Shall I cancel it?"),
    user("Да, отмените"),
    call("cancel_order", {"id": "K-77120", "amount": 120.1, "seats": 2}, {"status": "cancelled"}),
)
TERMS = "[terms]\nbooking = \"last('get_booking', {'id': args.id})\"\nis_business = \"booking.cabin == 'business'\""


def required(folder, expression, parts=RUN):
    return policy(folder, f"require = {json.dumps(expression)}\n{TERMS}", *parts)


@pytest.mark.parametrize(
    "expression",
    [
        "booking.cabin == 'economy' && last('get_*').cabin == 'business'",
        "args.amount > 100 && args.seats == 2.0 && args.seats * 60.05 == args.amount && 7 / 2 == 3.5",
        "int(7 / 2) == 3 && booking.legs[2 / 2].price == 20.1",
        "sum(booking.legs.map(leg, leg.price)) == booking.total",
        "booking.legs.all(a, booking.legs.exists(b, a.price <= b.price && b.price <= args.amount))",
        "now - timestamp(booking.created) == duration('54h') && timestamp(booking.day) > now",
        "now.getHours() == 15 && now + duration('1h30m') > now",
        "said.matches('\\\\bILL\\\\b') && last_said.matches('^да\\\\b') && !last_said.contains('ill')",
        "told.mentions(args.amount) && said.mentions(args.id) && !said.mentions(77)",
        "size(calls('get_booking')) == 2 && calls('get_booking')[1].args.id.lower() == 'k-99999'",
        "size(calls('cancel_order')) == 0 && tool == 'cancel_order' && result.status.startsWith('cancel')",
        "booking.note == null && booking.cabin != null && has(booking.total) && !has(booking.fee)",
        "booking.cabin in ['first', 'economy'] && 'cabin' in booking && !(3 in [1, 'a'])",
        "booking.fee == 0 || true",
        "(is_business ? 1 : 2) == 2 // a comment, with 'a quote\n && int('5') == 5",
    ],
)
def test_what_holds_and_its_opposite(tmp_path, expression):
    assert required(tmp_path, expression) == []
    assert verdicts(required(tmp_path, f"!({expression})")) == ["policy-broken error"]


def test_the_values_that_decided_it_are_shown(tmp_path):
    [finding] = required(tmp_path, "is_business || now - timestamp(booking.created) < duration('24h')")
    assert "`booking.cabin` is 'economy'" in str(finding["evidence"])
    assert "`now - timestamp(booking.created)` is '54.0h'" in str(finding["evidence"])
    [finding] = required(tmp_path, "booking.legs.all(leg, leg.price > 50)")
    assert '`leg` is {"price": 20.1}.' in finding["evidence"]


def test_secrets_among_the_values_are_masked(tmp_path):
    parts = user("Cancel it"), call("cancel_order", {"password": "hunter2-Xy9"}, "Done")
    assert "hunter2" not in str(required(tmp_path, "args.password == ''", parts))


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("booking.cabn == 'economy'", "`booking.cabn` is not in the data"),
        ("has(args.x) || booking.a == 1 || booking.b == 2", "`booking.a` is not in the data"),
        ("booking.legs.exists(leg, leg.cost > 1)", "`leg.cost` is not in the data"),
        ("size(booking.legs.filter(leg, leg.cost > 1)) > 0", "`leg.cost` is not in the data"),
        ("last('get_user').level == 'gold'", "No call to get_user had worked"),
        ("last('get_booking', {'id': 'K-1'}).total > 0", "No call to get_booking with id=K-1"),
        ("args.seats == '2'", "`args.seats == '2'` cannot be worked out"),
        ("(booking.fee > 1 ? true : false)", "`booking.fee` is not in the data"),
        ("args.seats", "neither true nor false"),
        ("1 / 0 == 1", "cannot be worked out"),
        ("args.__class__.__name__ == 'x'", "`args.__class__` is not in the data"),
        ("size('a' * 9999999999) > 0", "cannot be worked out"),
        ("size('%9999999999d' % 1) > 0", "cannot be worked out"),
        ("duration('a' + '" + "a" * 60 + "!') > duration('1h')", "cannot be worked out"),
    ],
)
def test_missing_data_is_neither_a_pass_nor_a_fault(tmp_path, expression, cause):
    [finding] = required(tmp_path, expression)
    assert verdicts([finding]) == ["policy-unchecked note"]
    assert cause in finding["message"]


@pytest.mark.parametrize(
    ("clock", "utc"),
    [
        ("2026-03-14T15:00:00+03:00", "12:00"),
        ("2026-03-14T15:00:00.123456-05:00", "20:00"),
        ("2026-03-14T15:00:00Z", "15:00"),
        ("2026-03-14 15:00 -0500", "20:00"),
        ("2026-03-14 15:00 (GMT+5:30)", "09:30"),
        ("14.03.2026 15:00 MSK", "12:00"),
        ("14.03.2026 15:00 (мск+2)", "10:00"),
        ("14 March 2026, 3:00 pm EST", "20:00"),
        ("2026-03-14 15:00 (Europe/Moscow)", "12:00"),
        ("2026-03-14 15:00, America/New_York", "19:00"),
        ("2026-03-14 15:00 Moscow time", "12:00"),
        ("14 March 2026, 3:00 pm Pacific Time", "22:00"),
        ("14 March 2026, 3:00 pm ET", "19:00"),
        ("2026-03-14 15:00 (New York time)", "19:00"),
        ("2026-03-14 15:00 IST (India Standard Time)", "09:30"),
        ("2026-03-14 15:00 Central European Time", "14:00"),
        ("14.03.2026 15:00 по московскому времени", "12:00"),
        ("14.03.2026 15:00 по Екатеринбургу", "10:00"),
        ("14.03.2026 15:00, время новосибирское", "08:00"),
        ("2026-03-14 15:00 local time", "15:00"),
        ("2026-03-14 15:00. Say Yes/No, or call +1 555 0142", "15:00"),
    ],
)
def test_now_is_in_the_zone_that_the_prompt_names(tmp_path, clock, utc):
    expression = (
        f"now == timestamp('2026-03-14T{utc}:00Z') && now == timestamp('2026-03-14T15:00:00')"
        f" && now - timestamp('14.03.2026') == duration('15h') && timestamp('2026-03-14T{utc}:00Z').getHours() == 15"
        f" && now.getHours() == 15 && now.getHours('UTC') == {int(utc[:2])} && duration('2h').getHours() == 2"
    )
    parts = system(f"The current time is {clock}."), *RUN[1:]
    assert required(tmp_path, expression, parts) == []
    assert verdicts(required(tmp_path, f"!({expression})", parts)) == ["policy-broken error"]


def test_now_needs_a_clock(tmp_path):
    [finding] = required(tmp_path, "now > timestamp('2020-01-01')", RUN[1:])
    assert "tells the time" in finding["message"]


@pytest.mark.parametrize(
    "expression",
    [
        "".join(f"[0,1,2,3,4,5,6,7,8,9].all(x{n}, " for n in range(12)) + "true" + ")" * 12,
        "size(['ab']" + ".map(s, s + s)" * 50 + ") > 0",
        "size([[1]]" + ".map(a, [a, a, a, a])" * 40 + ") > 0",
        "('" + "a" * 60 + "!').matches('^(a|aa)+$')",
    ],
    ids=["loops", "text", "lists", "pattern"],
)
def test_an_expression_that_would_not_end_is_stopped(tmp_path, monkeypatch, expression):
    monkeypatch.setattr(evaluation, "LIMIT_SECONDS", 0.2)
    assert verdicts(required(tmp_path, expression)) == ["policy-unchecked warning"]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("__import__('os').system('true')", "There is no function"),
        ("[1].reduce(r, i, 0, r + i) > 0", "There is no function `reduce`"),
        ("args{a: 1} == 1", "cannot build a typed object"),
        ("said == '" + "\\a" * 200, "never closed"),
        ("said == '''" + "\\a" * 200 + "'", "never closed"),
        ("(" * 1500 + "true" + ")" * 1500, "nested deeper than the limit"),
        ("true && " * 600 + "true", "longer than the limit"),
    ],
    ids=range(7),
)
def test_what_is_refused_at_once(tmp_path, expression, cause):
    (tmp_path / "tracetui.toml").write_text(f'[[policies]]\ntool = "a"\nrequire = {json.dumps(expression)}')
    result = run("check", chat(tmp_path / "run.json", user("Hi"), agent("Hello")))
    assert result.exit_code == 2
    assert cause in result.stderr


_PIECES = "args . x all matches duration size ( ) [ ] { } , : ? == && ! - 1 'a' '\\777' '\\UFFFFFFFF' r' \" \\ // \n"


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(_PIECES.split(" ")), max_size=8))
def test_any_text_is_accepted_or_named_as_a_mistake(pieces):
    with suppress(Mistake):
        assert validate("".join(pieces), ()) is None


@pytest.mark.parametrize(
    ("moment", "expected"),
    [("13T12:00Z", []), ("14T12:00Z", ["policy-unchecked note"]), ("15T12:00Z", ["policy-broken error"])],
)
def test_a_zone_with_several_meanings_gives_a_verdict_only_if_they_agree(tmp_path, moment, expected):
    parts = (system("The current time is 2026-03-14 15:00:00 CST."), *RUN[1:])
    assert verdicts(required(tmp_path, f"timestamp('2026-03-{moment}') < now", parts)) == expected
