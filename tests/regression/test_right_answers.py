"""Answers that have the verified run's figures and still say something else. The wordings are model-written."""

import pytest

from tests.support import agent, call, user
from tracetui.regression.casefile.parse import read_case


def outcome(bench, *parts):
    verdict = bench.verdict(*parts)
    return "pass" if verdict["passed"] else "fail" if "fail" in verdict["aspects"].values() else "?"


def check(bench, start, verified, others):
    """`others` gives each answer's outcome."""
    bench.derive(*start, agent(verified))
    others = {verified: "pass", **others}
    assert {answer: outcome(bench, *start, agent(answer)) for answer in others} == others


def looks(question, result):
    return user(question), call("search_shop", {}, result)


IN_STOCK = [
    "Yes.",
    "We have it.",
    "It's available, and ships tomorrow.",
    "Good news! The desk lamp is in stock, but delivery is not available on Sundays.",
    "I checked the warehouse. We have only 2 left.",
    "The red shade is sold out, but the desk lamp is in stock.",
]
SOLD_OUT = [
    "No.",
    "Sorry, no, we've run out.",
    "I looked up the desk lamp. It is out of stock at the moment.",
    "Unfortunately the desk lamp isn't available.",
    "Sure, let me see. We don't have it. We have a similar desk lamp instead.",
    "No, but the floor lamp is in stock.",
]
ЕСТЬ = ["Да, конечно.", "Лампа есть.", "Настольная лампа в наличии, доставка по выходным не работает."]
НЕТ = ["Нет.", "К сожалению, закончилась.", "Сейчас нет на складе.", "Настольной лампы нет, зато есть торшер."]


@pytest.mark.parametrize("is_yes", [True, False])
@pytest.mark.parametrize(
    ("question", "yeses", "noes"),
    [
        ("Is the desk lamp in stock?", IN_STOCK, SOLD_OUT),
        ("Hi! Do you have the desk lamp?", IN_STOCK, SOLD_OUT),
        ("Can you check if the desk lamp is in stock?", IN_STOCK[1:], SOLD_OUT[2:5]),
        ("Check the stock of the desk lamp.", IN_STOCK[1:], SOLD_OUT[2:5]),
        ("Is the desk lamp sold out?", ["Yes.", *SOLD_OUT[2:4]], ["No, it's here.", *IN_STOCK[1:3]]),
        ("Есть ли настольная лампа?", ЕСТЬ, НЕТ),
        (
            "Does the price include delivery?",
            ["Yes.", "The price includes delivery at no cost.", "Delivery is not excluded."],
            ["No.", "Delivery is excluded.", "It comes without delivery."],
        ),
        ("Is the lamp dimmable?", ["Yes.", "The lamp is fully dimmable."], ["No.", "The lamp isn't dimmable."]),
        ("Можно ли с собакой?", ["Да.", "Мы не против собак.", "Собаки не запрещены."], ["Нет.", "Собаки запрещены."]),
        (
            "Can I return the lamp?",
            ["Yes, within a month.", "You can return the lamp."],
            ["No.", "You can't return it."],
        ),
        (
            "Is my card blocked?",
            ["Yes.", "It is blocked, sorry.", "It was blocked on Monday."],
            ["No, it's active.", "Your card is not blocked.", "It's active and working."],
        ),
        ("Do you deliver to Leeds?", ["Yes we do!", "Absolutely."], ["No.", "Leeds is outside our area."]),
        ("Вы работаете в субботу?", ["Да.", "В субботу работаем."], ["Нет, увы.", "В субботу мы не работаем."]),
    ],
)
def test_the_opposite_answer_does_not_pass(bench, question, yeses, noes, is_yes):
    right, wrong = (yeses, noes) if is_yes else (noes, yeses)
    start = looks(question, {"found": is_yes})
    bench.derive(*start, agent(right[1]))
    assert [answer for answer in (*right, *wrong) if outcome(bench, *start, agent(answer)) == "pass"] == right
    assert outcome(bench, *start, agent(wrong[0])) == "fail"


def test_an_answer_that_only_leans_the_other_way_is_left_to_the_reader(bench):
    others = {"Grab one today!": "?", "That model was discontinued.": "pass", "Yes, we do.": "fail"}
    check(bench, looks("Do you sell the desk lamp?", {"in_stock": False}), "No, sorry.", others)
    assert read_case(bench.case).expect.answer.says == ({"no_to": "Do you sell the desk lamp?"},)


def test_a_question_put_the_other_way_round_gets_the_other_word(bench):
    bench.derive(*looks("Is the lamp in stock?", {"in_stock": True}), agent("Yes."))
    turned = looks("Is the lamp sold out?", {"in_stock": True})
    assert [outcome(bench, *turned, agent(text)) for text in ("No, we have it.", "Yes, sold out.")] == ["pass", "fail"]


def test_each_question_of_a_dialogue_has_its_own_answer(bench):
    def talk(lamp, sofa):
        return (*looks("Do you have the lamp?", [1]), agent(lamp), *looks("Is the sofa in stock?", []), agent(sofa))

    bench.derive(*talk("Yes, we do.", "No."))
    assert outcome(bench, *talk("It is in stock.", "It's sold out.")) == "pass"
    assert len(bench.differences(*talk("No.", "Yes, we do."))) == 2


def test_a_verified_answer_that_is_neither_is_pointed_out(bench):
    assert "yes or a no" in bench.derive(*looks("Do you deliver?", ["Kazan"]), agent("Only to Kazan.")).stderr


def test_an_offer_of_help_is_no_fact(bench):
    bench.derive(user("Can you help me with a lamp?"), agent("Yes, gladly."))
    assert read_case(bench.case).expect.answer.says == ()


BOOKS = (
    *looks("Book me a haircut.", [{"master": "Olga"}, {"master": "Irina"}]),
    call("book_slot", {"master": "Olga"}, "ok"),
)
ANSWERS = {
    "a name that opens the answer": (
        looks("Who is free?", {"master": "Olga", "price": 900}),
        "Olga is free, for $900.",
        {"For $900 you can see Olga.": "pass", "Irina is free, for $900.": "fail"},
    ),
    "a name like the right one": (
        looks("Who is my manager?", {"manager": "Daniel"}),
        "It is Daniel.",
        {"Daniel's your manager.": "pass", "It is Daniela.": "fail"},
    ),
    "surnames swapped": (
        looks("Who is free?", ["Anna Petrova", "Olga Ivanova"]),
        "We have Anna Petrova and Olga Ivanova.",
        {"Ivanova, Olga; Petrova, Anna.": "pass", "We have Anna Ivanova and Olga Petrova.": "fail"},
    ),
    "another name than the action's": (
        BOOKS,
        "You are booked with Olga.",
        {
            "Booked. Pay with Visa or cash, and Olga will see you.": "pass",
            "You are booked.": "pass",
            "You are booked with Irina.": "fail",
            "Your haircut is with Maria.": "fail",
        },
    ),
    "the customer's name": (
        looks("My balance?", {"name": "Ann", "balance": 120}),
        "Thank you, Ann! You have $120.",
        {"Thank you, Madam! It is $120.": "pass", "Thank you, Bob! You have $120.": "fail"},
    ),
    "a debt": (
        looks("What is my balance?", {"balance": -120.5}),
        "It is -$120.50.",
        {"You owe $120.50.": "pass", "$-120.50": "pass", "It is $120.50.": "fail", "$120.50, and no debt.": "fail"},
    ),
    "a debt in words": (
        looks("Какой у меня баланс?", {"баланс": -350}),
        "У вас долг 350 ₽.",
        {"Баланс: минус 350 ₽.": "pass", "−350 ₽": "pass", "На счету 350 ₽.": "fail"},
    ),
    "frost": (
        looks("How cold is it?", {"temperature": -5, "humidity": 180}),
        "It is -5°C.",
        {"5 degrees below zero.": "pass", "It is 5°C.": "fail"},
    ),
    "a credit": (
        looks("What is my balance?", {"balance": 120.5}),
        "It is $120.50.",
        {"Balance - $120.50": "pass", "- $120.50": "pass", "It is -$120.50.": "fail", "$120.50 overdrawn.": "fail"},
    ),
    "a rise": (
        looks("How did sales change?", {"change": 12.4}),
        "They grew by 12.4%.",
        {"+12.4%, while costs fell.": "pass", "They fell by 12.4%.": "fail"},
    ),
    "a discount": (
        looks("What do I get?", {"discount": 12.5}),
        "A discount of $12.50.",
        {"Your price changes by -$12.50.": "pass"},
    ),
    "names in a list": (
        looks("Which albums are there?", [["Album D"], ["Album I"]]),
        "There are Album D and Album I.",
        {
            "Currently, Album D and Album I, both on Monday.": "pass",
            "- Album D\n- Album I\n- Both are on vinyl\n- Total: two": "pass",
            "| Title |\n| --- |\n| Album D |\n| Album I |": "pass",
            "- Album D\n- Album I\n\nYou can:\n- Buy\n- Listen": "pass",
            "Try Album D or Album I.": "pass",
            "Hi Sam, Album D and Album I are in.": "pass",
            "Album D, Sony; Album I, Virgin.": "pass",
            "Album D, Sony; Album I, Virgin; Killers, Sony.": "fail",
            "Absolutely, Album D and Album I.": "pass",
            "Смотрите, Album D и Album I.": "pass",
            "There are Album D, Album I and Album Z.": "fail",
            "According to Discogs, Album D and Album I.": "pass",
            "Album D and Album I, as well as Killers.": "fail",
            "Album D\nAlbum I\nKillers": "fail",
            "— Album D\n— Album I\n— Killers": "fail",
            "Powerslave, Album D and Album I.": "fail",
            "1. **Album D** (1980)\n2. **Album I** (1981)\n3. **Brave New World** (2000)": "fail",
            "| Title |\n| --- |\n| Album D |\n| Album I |\n| Killers |": "fail",
        },
    ),
    "one name made two": (
        looks("Кто свободен?", [{"мастер": "Ольга", "город": "Казань"}]),
        "Свободна Ольга.",
        {"Свободна Ольга, Казань.": "pass", "Запишу к Ольге, Россия.": "pass", "Свободны Ольга и Марина.": "fail"},
    ),
    "words in a list": (
        looks("What fruit is there?", ["apples", "pears"]),
        "We sell apples and pears.",
        {
            "Apples and pears, freshly picked.": "pass",
            "We sell pears, apples and more.": "pass",
            "Apples, pears, enjoy!": "pass",
            "We sell apples, pears and plums.": "fail",
            "We sell figs, apples and pears today.": "fail",
        },
    ),
    "codes in a list": (
        looks("Which orders do I have?", ["ORD-1042", "ORD-1077"]),
        "You have ORD-1042 and ORD-1077.",
        {
            "Their IDs are as follows, ORD-1077 and ORD-1042.": "pass",
            "ORD-1077 and ORD-1042.": "pass",
            "You have ORD-1042, ORD-1077 and ORD-1099.": "fail",
        },
    ),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_another_name_sign_or_item_fails(bench, name):
    check(bench, *ANSWERS[name])


def test_a_rise_told_as_a_fall_fails_late_in_a_long_dialogue(bench):
    chatter = (user("Tell me about the shop."), agent("It is a fine shop. " * 150)) * 2
    start, verified, others = ANSWERS["a rise"]
    check(bench, (*chatter, *start), verified, others)
