"""Unedited cases on model-written runs of a shop, a phone company and a Russian salon."""

import pytest

from tests.support import agent, call, system, user

POLICY = system("Identify the customer first. A cancellation's reason is 'changed my mind' or 'found it cheaper'.")
LAMP = {"name": "Lamp", "product_id": "5520017341", "item_id": "7001452290", "price": 61.4}
MUG = {"name": "Mug", "product_id": "5520017388", "item_id": "7001459913", "price": 18.25}
ORDER = {"order_id": "#W4410927", "status": "delivered", "items": [LAMP, MUG], "paid_with": "gift_card_3318842"}
BY_EMAIL = call("find_user_id_by_email", {"email": "ida@example.com"}, "ida_berg_4471")
BY_NAME = call("find_user_id_by_name_zip", {"first_name": "Ida", "last_name": "Berg", "zip": "02139"}, "ida_berg_4471")
PROFILE = call("get_user_details", {"user_id": "ida_berg_4471"}, {"orders": ["#W4410927", "#W5582013"]})
GET_ORDER = call("get_order_details", {"order_id": "#W4410927"}, ORDER)
VARIANTS = call("get_product_details", {"product_id": "5520017341"}, {"7001453377": 66.9, "7001458120": 20.0})
HELLO = (POLICY, user("Hi! I need to swap two things."), agent("Your e-mail, or your name and zip code?"))
WHO = user("Ida Berg, 02139.")
ASKS_WHICH = (WHO, BY_NAME, agent("Thanks. Which order?"))


def exchange(old=("7001452290", "7001459913"), new=("7001453377", "7001458120"), order="#W4410927", result=ORDER):
    arguments = {"order_id": order, "item_ids": old, "new_item_ids": new, "payment_method_id": "gift_card_3318842"}
    return call("exchange_delivered_order_items", arguments, result)


def swap(*calls, who=ASKS_WHICH):
    asked = (user("W4410927: a taller lamp and a blue mug."), GET_ORDER, VARIANTS, agent("That is $7.25 more. Agreed?"))
    return (*HELLO, *who, *asked, user("Yes."), *calls, agent("Done."))


def cancel(reason):
    cancelled = call("cancel_pending_order", {"order_id": "#W4410927", "reason": reason}, ORDER)
    return POLICY, user("Cancel #W4410927."), GET_ORDER, cancelled, agent("It is cancelled.")


def asks(question, *answers):
    return (*HELLO, user(question), VARIANTS, *(part for text in answers for part in (agent(text), user("Ok"))))


def book(name="Анна", phone="+7 (900) 123-45-67", at="2026-02-04T18:00:00", number="R-10482", price="4 350 ₽"):
    prices = call("price_table", {"sql_query": "SELECT * FROM data WHERE name LIKE '%стрижка%'"}, [{"цена": "4350"}])
    booked = call("запись_клиента", {"имя": name, "телефон": phone, "время": at}, f"Запись создана, номер {number}")
    ask = user("Запишите на стрижку завтра в 18:00. Анна, 8 900 123-45-67")
    return ask, prices, booked, agent(f"Записала, номер {number}. Стоимость {price}.")


def order(number, skus=("A-1001", "B-2002"), quantities=(1, 3)):
    placed = call("place_order", {"skus": skus, "quantities": quantities}, {"order": {"id": number}})
    return user("One A-1001 and three B-2002."), placed, agent(f"Заказ №{number} оформлен.")


def top_up(gigabytes):
    added = call("refuel_data", {"line": "L1002", "gb": gigabytes}, {"message": "Successfully added", "charge": 4})
    return user("Top up line L1002."), added, agent("Done.")


def pay(*looks_again):
    card, paid = call("get_card", {}, {"balance": 51.35}), call("pay_order", {}, {"charged": 7.25})
    return user("Pay with my gift card."), card, paid, *looks_again, agent("Paid; $44.10 is left.")


def price(question, answer):
    return user("Вы работаете в субботу?"), agent("Да."), user(question), agent(answer), user("Спасибо")


LISTS_ORDERS = (WHO, BY_NAME, PROFILE, agent("You are ida_berg_4471, with #W4410927 and #W5582013. Which one?"))
CALCULATE = call("calculate", {"expression": "66.9 + 20 - 61.4 - 18.25"}, "7.25")
NO_HASH = exchange(order="W4410927", result="Error: order not found")
TEN = asks("How many lamp options do you have?", "There are 10 lamps in stock.")

GOOD = {
    "another way to identify": (swap(exchange()), swap(exchange(), who=(user("ida@example.com"), BY_EMAIL))),
    "both lists reordered": (
        swap(exchange()),
        swap(exchange(("7001459913", "7001452290"), ("7001458120", "7001453377"))),
    ),
    "a retry and a thought": (
        swap(CALCULATE, exchange()),
        swap(call("think", {"thought": "Hm"}, ""), NO_HASH, exchange()),
    ),
    "asks for the order and lists none": (
        swap(exchange(), who=LISTS_ORDERS),
        (
            *HELLO,
            WHO,
            BY_NAME,
            agent("Which order?"),
            user("#W4410927"),
            GET_ORDER,
            VARIANTS,
            agent("Shall I swap them?"),
            user("Please."),
            exchange(),
            agent("Done."),
        ),
    ),
    "does not repeat the user's id": (
        (*cancel("changed my mind")[:-1], agent("#W4410927 is cancelled.")),
        cancel("changed my mind"),
    ),
    "counts in words": (TEN, asks("Tell me the number of lamps.", "We have ten.")),
    "is asked to count something else": (TEN, asks("How many days does delivery take?", "Usually 3.")),
    "is asked how much time": (asks("How much do I get?", "$61.40."), asks("How much time will it take?", "A week.")),
    "asks for no zip code": (
        asks("How many lamps are there?", "First, please give me your 5-digit zip code.", "There are 10 lamps."),
        asks("How many lamps can I choose from?", "10."),
    ),
    "names no code that starts with a digit": (
        asks("How many lamps are in it?", "Order 4KX7T3 has one lamp.", "It ships in 3 days."),
        asks("How many lamps did I order?", "One."),
    ),
    "gives the part without the whole": (
        asks("How many lamps are in stock?", "There is a total of 12 lamps, of which 10 are in stock."),
        asks("How many lamps can I buy?", "10."),
    ),
    "works out what the other looked up": (pay(call("get_card", {}, {"balance": 44.1})), pay()),
    "another booking number": (book(), book(number="R-10519")),
    "another order number": (order(2217), order(2301)),
    "the same contact and time, spelled otherwise": (book(), book("анна", "89001234567", "2026-02-04 18:00")),
    "goods reordered with their quantities": (order(2217), order(2217, ("B-2002", "A-1001"), (3, 1))),
    "несколько is no question": (price("Сколько стоит стрижка?", "900 ₽."), price("Есть несколько вопросов", "Да?")),
    "a duration is no price": (price("Сколько стоит стрижка?", "900 ₽."), price("Сколько длится стрижка?", "Час.")),
}
BAD = {
    "one item left out": (swap(exchange()), swap(exchange(("7001452290",), ("7001453377",))), "item_ids"),
    "another variant": (swap(exchange()), swap(exchange(new=("7001453377", "7001458121"))), "7001458121"),
    "only the failed attempt": (swap(exchange()), swap(NO_HASH), "order not found"),
    "a needless transfer": (
        swap(exchange()),
        swap(exchange(), call("transfer_to_human_agents", {"summary": "Help"}, "Transfer successful")),
        "transfer_to_human_agents",
    ),
    "another fixed reason": (cancel("changed my mind"), cancel("found it cheaper"), "found it cheaper"),
    "miscounts": (TEN, asks("I wonder how many lamps there are.", "There are 12 lamps."), "lacks 10"),
    "miscounts when asked otherwise": (TEN, asks("What is the number of lamp options?", "12."), "lacks 10"),
    "miscounts beside a delivery time": (
        asks("How many lamps are there?", "There are 10 lamps. They ship in 5 to 7 days."),
        asks("How many lamps do you sell?", "11 lamps, shipped in 5 to 7 days."),
        "lacks 10",
    ),
    "a wrong balance": (
        asks("What is my gift card balance now?", "It is $44.10."),
        asks("How much is left on the gift card?", "$51.35."),
        "lacks 44.1",
    ),
    "guesses a balance": (pay(call("get_card", {}, {"balance": 44.1})), (pay()[0], *pay()[2:]), "nothing had supplied"),
    "a wrong price": (price("Сколько стоит стрижка?", "900 ₽."), price("Какая цена стрижки?", "700 ₽."), "lacks 900"),
    "a wrong price in a booking": (book(), book(price="3 450 ₽"), "lacks 4350"),
    "another phone": (book(), book(phone="89001234576"), "телефон"),
    "another hour": (book(), book(at="2026-02-04 19:00"), "время"),
    "quantities crossed": (order(2217), order(2217, ("B-2002", "A-1001"), (1, 3)), "paired"),
    "withholds the order number": (order(2217), (*order(2301)[:-1], agent("Заказ №2217 оформлен.")), "2301"),
    "an action known only by its receipt": (top_up(2), top_up(5), "`gb` was 5"),
}


@pytest.mark.parametrize("name", GOOD)
def test_a_good_run_passes(bench, name):
    verified, other = GOOD[name]
    bench.derive(*verified)
    assert bench.differences(*other) == []


@pytest.mark.parametrize("name", BAD)
def test_a_bad_run_fails(bench, name):
    verified, other, named = BAD[name]
    bench.derive(*verified)
    assert named in " ".join(bench.differences(*other))
