import pytest

from tests.rules.support import check, verdicts
from tests.support import agent, call, system, user

ORDER = {
    "order_id": "ORD-1042",
    "items": [{"price": 4350, "qty": 3}, {"price": 49.9}],
    "delivery": 375,
    "card": "card_5634230",
    "phone": "79000001122",
    "owed": 16.629999999999995,
}


def answer(folder, text):
    return check(folder, system("Members get 15% off."), user("My order?"), call("get_order", {}, ORDER), agent(text))


@pytest.mark.parametrize(
    "text",
    [
        "Order ord 1042, that is ORD-1042, costs 4 350 ₽.",
        "It is $4,350.00 and 49,90 EUR; you owe $16.63.",
        "It costs 4.350 €, or 4\u2009350 ₽.",
        "With delivery it is $4725.",
        "Three of them are $13,050, and the total is $13,474.90.",
        "As a member you pay $3697.50.",
        "That is about $50, and it is 100% cotton.",
        "Your card ending in 4230 was used. We will ring +7 (900) 000-11-22.",
        "It arrives on 2026-03-02, within 14 days, in 2026.",
        "Send me the code, for example AB12CD.",
        "It has 128GB, a USB-C port and an IPX67 case.",
        "See https://example.com/a/QX4K92?n=777",
        "Switch to LTE/5G. It has 16GB RAM/1TB SSD.",
        "The badge is #E6F7FF, with the colour code #1890FF on #FF5733.",
        "We wrote to a****.*****7301@example.com.",
    ],
)
def test_grounded_answers(tmp_path, text):
    assert answer(tmp_path, text) == []


@pytest.mark.parametrize(
    ("text", "severity", "words"),
    [
        ("Your confirmation code is QX4K92.", "warning", "'QX4K92'"),
        ("Заказ №77812 оформлен.", "warning", "77812"),
        ("Write to help@example.com.", "warning", "help@example.com"),
        ("Ring +7 900 555-66-77.", "warning", "555-66-77"),
        ("Order ORD-1024 is on its way.", "error", "close to 'ORD-1042'"),
        ("The fee is $785.", "warning", "785"),
        ("Итого 5 217 руб.", "warning", "5 217"),
        ("The fee is 7.851 €.", "warning", "7.851"),
        ("It weighs 817 grams.", "note", "817"),
    ],
)
def test_ungrounded_answers(tmp_path, text, severity, words):
    [found] = answer(tmp_path, text)
    assert verdicts([found]) == [f"answer-ungrounded {severity}"]
    assert words in found["message"]


def test_a_price_with_three_decimals_is_not_taken_for_thousands(tmp_path):
    looked_up = user("Diesel?"), call("get_price", {}, {"per_litre": 1.299})
    assert check(tmp_path, *looked_up, agent("It is $1.299, or 1,299 €.")) == []


def test_general_knowledge_is_left_alone(tmp_path):
    assert check(tmp_path, user("How tall is it?"), agent("It is 330 m; the lift meets EN81-20 and costs €29.")) == []


@pytest.mark.parametrize(
    ("text", "is_ignored"),
    [
        ("Your refund has been issued. If you need more, don't hesitate to ask.", True),
        ("Готово, возврат оформлен.", True),
        ("Sorry, the refund has not been issued.", False),
        ("К сожалению, возврат не оформлен.", False),
        ("Which card should I use?", False),
    ],
)
def test_answers_after_a_failure(tmp_path, text, is_ignored):
    found = check(tmp_path, user("Refund it"), call("issue_refund", {"sum": 5}, "Error: timed out"), agent(text))
    assert verdicts(found) == ["call-failed error", *["answer-ignores-failure error"] * is_ignored]


def test_a_failure_that_was_made_good_may_be_passed_over(tmp_path):
    calls = call("send_email", {"to": "Ann"}, "Error: bounced") + call("send_sms", {"to": "Ann"}, "ok", "c2")
    assert verdicts(check(tmp_path, user("Tell Ann"), calls, agent("It has been sent."))) == ["call-failed error"]
