import pytest

from tests.support import agent, call, chat, user
from tracetui import check, load
from tracetui.analysis.finding_causes import cause_label, cause_of, one_to_a_cause


def by_cause(findings):
    groups = {}
    for finding in one_to_a_cause(findings):
        groups.setdefault(cause_of(finding), []).append(finding)
    return groups


def labels(folder, *errors):
    calls = [call("book", {}, f"Error: {error}", f"c{number}") for number, error in enumerate(errors)]
    (dialogue,) = load(chat(folder / "log.json", user("Book it"), *calls, agent("Sorry.")))
    failures = [finding for finding in check(dialogue) if finding.rule == "call-failed"]
    return {cause_label(group[0]): sum(each.times for each in group) for group in by_cause(failures).values()}


@pytest.mark.parametrize(
    ("first", "second", "label"),
    [
        ("seat 12A is taken on 2024-05-13", "Seat 3F is taken on 2024-06-01.", "seat … is taken on …"),
        ("total is $305, but paid 255.5", "total is $1,002, but paid 7", "total is …, but paid …"),
        ("card gift_card_77 not found", "card not found", "card … not found"),
        ("no user 'ann' in /srv/a.db", "no user 'bob' in /srv/b.db", "no user … in …"),
        ("нет мастера «Ольга П.»", "нет мастера «Анна»", "нет мастера …"),
        ("can't mail a@b.org, it's blocked", "can't mail c.d@e.com, it's blocked", "can't mail …, it's blocked"),
    ],
)
def test_errors_that_differ_in_particulars_have_one_cause(tmp_path, first, second, label):
    assert labels(tmp_path, first, second, first) == {label: 3}


def test_other_words_or_another_http_status_are_another_cause(tmp_path):
    errors = ("not enough seats", "not enough balance", "HTTP 404", "HTTP 503")
    assert list(labels(tmp_path, *errors)) == list(errors)


def test_a_failed_call_is_counted_even_where_another_finding_explains_it(tmp_path):
    wrong = call("get_order", {"order_id": "ORD-1024"}, "Error: order ORD-1024 not found")
    (dialogue,) = load(chat(tmp_path / "log.json", user("Where is ORD-1042?"), wrong, agent("It does not exist.")))
    assert [finding.rule for finding in check(dialogue)] == ["argument-ungrounded"]
    assert [cause.error for cause in by_cause(check(dialogue))] == ["", "order not found"]


def test_each_broken_policy_is_a_cause(tmp_path):
    policies = (f'[[policies]]\ntool = "refund"\nrequire = "args.amount < {most}"\n' for most in (10, 20))
    (tmp_path / "tracetui.toml").write_text("".join(policies))
    (dialogue,) = load(chat(tmp_path / "log.json", user("Refund 50"), call("refund", {"amount": 50}, "Done")))
    assert [cause_label(first) for first, *_ in by_cause(check(dialogue)).values()] == [
        "args.amount < 10",
        "args.amount < 20",
    ]


@pytest.mark.parametrize(
    ("error", "values", "label"),
    [
        ("no flights to {}", ("Oslo", "New York"), "no flights to …"),
        ("user '{}' not found", ("Ann Lee", "bob"), "user … not found"),
        ("мастер {} занят", ("Ольга", "Анна"), "мастер … занят"),
        ("no such order", ("no", "order"), "no such order"),
    ],
)
def test_a_word_that_the_call_passed_is_a_particular(tmp_path, error, values, label):
    calls = [call("book", {"name": each}, f"Error: {error.format(each)}", f"c{n}") for n, each in enumerate(values)]
    (dialogue,) = load(chat(tmp_path / "log.json", user("Book it"), *calls, agent("Sorry.")))
    (group,) = by_cause(each for each in check(dialogue) if each.rule == "call-failed").values()
    assert (cause_label(group[0]), sum(each.times for each in group)) == (label, 2)
