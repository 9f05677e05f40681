import json
import shutil

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from tests.support import agent, call, chat, chat_text, records, run, system, user
from tests.ui.driver import SAMPLES

HOSTILE = (
    '<script>alert(1)</script><img src="http://x.example/a.png"> ![a](http://x.example/b.png) [b](http://x.example)\n'
    "# Heading\n```\n</details>{{ 7 * 7 }} | `tick` <b>\n---\n- item\n\x1b[2J"
)


@pytest.fixture(params=["html", "md"])
def report(request, tmp_path):
    """Writes the report, and gives the page that a reader would see."""

    def written(folder, *options, status=0):
        path = tmp_path / "out" / f"report.{request.param}"
        result = run("report", folder, "-o", path, "--force", *options)
        assert result.exit_code == status, result.stderr
        text = path.read_text("utf-8")
        markdown = MarkdownIt("commonmark").enable("table")
        return BeautifulSoup(text if request.param == "html" else markdown.render(text), "lxml").body

    return written


def words(page):
    return " ".join(page.get_text(" ").split())


def airline(folder):
    def tries(*errors, tool="book"):
        return [call(tool, {}, f"Error: {error}", f"c{number}") for number, error in enumerate(errors)]

    chat(folder / "a.json", user("To Oslo"), *tries("flight A1 is full", "flight A2 is full", "card c_1 not found"))
    chat(folder / "b.json", user("To Rome"), *tries("flight B7 is full", "card not found", tool="change"))
    chat(folder / "c.json", user("Thanks for Paris"), agent("You are welcome."))
    chat(folder / "d.json", user("Anything to Bern?"), agent("No idea."))
    return folder


def test_it_has_the_commonest_errors_the_changes_the_reviews_and_their_chats(report, tmp_path):
    folder = airline(tmp_path / "runs")
    run("mark", folder, "--dialogue", "d.json", "--verdict", "bad", "--tag", "lazy", "--note", "Should have searched")
    page = report(folder)
    text = words(page)
    order = ["Top problems", "flight … is full", "3 times in 2 dialogues", "card … not found", "2 times in 2 dialogues"]
    order += [
        "In the tools and the program",
        "The commonest tool errors",
        "flight … is full",
        "Should have searched",
        "To Oslo",
        "No idea.",
    ]
    position = 0
    for part in order:
        position = text.index(part, position)
    assert "#lazy" in text and "Paris" not in text
    anchors = {tag["id"] for tag in page.select("[id]")} | {tag.text for tag in page.select("h3")}
    assert page.select("a") and all(link["href"][1:] in anchors for link in page.select("a"))


def test_a_search_chooses_the_dialogues(report, tmp_path):
    text = words(report(airline(tmp_path / "runs"), "--where=-tool:book"))
    assert "Paris" in text and "Rome" in text and "Oslo" not in text
    assert "3 times" not in text


def test_changes_are_sorted_by_where_they_are_made(report):
    text = words(report(SAMPLES))
    settings = text.partition("In the settings")[2].partition("In the tools")[0]
    assert "ignore_case" in settings and "`city`" in settings
    assert "fails refund" in text and "Cost at list prices: $0.0" in text


def test_users_text_stays_text_and_nothing_is_fetched(report, tmp_path):
    log = tmp_path / "runs" / "[a](b) &amp;.json"
    chat(log, user(HOSTILE), call(HOSTILE, {HOSTILE: HOSTILE}, f"Error: {HOSTILE}"), agent(HOSTILE), model=HOSTILE)
    run("mark", log, "--dialogue", log.name, "--tag", "<img src=x>", "--note", HOSTILE)
    page = report(log.parent)
    assert not page.select("script, img, link, iframe, hr, [src]")
    assert all(link["href"].startswith("#") for link in page.select("a"))
    assert not any(tag.text == "Heading" for tag in page.select("h1, h2"))
    assert " ".join(HOSTILE.replace("\x1b", "␛").split()) in words(page)


def test_secrets_contacts_and_details_stay_out(report, tmp_path):
    private = ["hunter2x", "4111 1111 1111 1111", "ann.lee@example.com", "5551234567", "Trade secret", "Ann Lee"]
    log = chat(
        tmp_path / "runs" / "5551234567.json",
        system("Trade secret"),
        user("Hello, " + "x" * 70 + " ann.lee@example.com here. My password is hunter2x. Card 4111 1111 1111 1111"),
        call("log_in", {"phone": "5551234567", "word": "hunter2x"}, "Error: hunter2x is wrong for 5551234567"),
        agent("Done, hunter2x works."),
        metadata={"customer_name": "Ann Lee"},
    )
    run("mark", log, "--dialogue", log.name, "--tag", "hunter2x", "--note", "She typed hunter2x")
    page = str(report(log.parent, "--where", "hunter2x 'ann.lee@example.com'".replace("'", "")))
    assert "She typed" in page
    assert [each for each in (*private, "ann.lee", str(tmp_path)) if each in page] == []


def test_a_prompts_fault_is_told_once(report, tmp_path):
    tools = [{"type": "function", "function": {"name": "find_order"}}]
    for name in "abc":
        chat(tmp_path / "runs" / f"{name}.json", system("Call get_parcel."), user(name), agent("Hi"), tools=tools)
    message = "The prompt names get_parcel"
    assert words(report(tmp_path / "runs", "--where", "role:user")).count(message) == 1
    assert run("check", tmp_path / "runs").stdout.count(message) == 1
    assert len(records("check", tmp_path / "runs")) == 3


def test_a_long_dialogue_keeps_the_steps_around_its_findings(report, tmp_path):
    talk = [part for number in range(400) for part in (user(f"Question {number}."), agent("Fine."))]
    chat(tmp_path / "runs" / "long.json", *talk, call("book", {}, "Error: timed out"), agent("Sorry."))
    text = words(report(tmp_path / "runs"))
    assert "Question 0." in text and "Question 399." in text and "402 steps are left out here" in text


def test_what_could_not_be_read_is_said_in_the_report(report, tmp_path):
    (airline(tmp_path / "runs") / "cut.json").write_text(chat_text(user("Hi"))[:-5])
    assert "1 file could not be read in full: cut.json" in words(report(tmp_path / "runs", status=2))


def test_it_replaces_no_export_and_is_not_taken_for_one(tmp_path):
    export = shutil.copy(SAMPLES / "suvvy" / "good-booking.html", tmp_path)
    assert "one of the exports" in run("report", tmp_path, "-o", export, "--force").stderr
    assert "must end in" in run("report", tmp_path, "-o", tmp_path / "report.pdf").stderr
    assert run("report", tmp_path, "-o", tmp_path / "report.html", "--where", "role:user").exit_code == 0
    assert "--force" in run("report", tmp_path, "-o", tmp_path / "report.html").stderr
    assert run("report", tmp_path, "-o", tmp_path / "report.html", "--force").exit_code == 0
    assert len(records("list", tmp_path)) == 1


def test_customers_names_addresses_and_birthdays_stay_out(report, tmp_path):
    profile = {"name": {"first_name": "Mia", "last_name": "Brown"}, "address": {"address1": "975 Sunset Place"}}
    profile |= {"dob": "1990-04-05", "saved_passengers": [{"first_name": "Daiki", "last_name": "O'Keefe"}]}
    chat(
        tmp_path / "runs" / "Mia Brown.json",
        user("I want brown shoes, my id is mia_brown_3668. Or send them to 12 Baker Street."),
        call("get_user", {"user_id": "mia_brown_3668"}, json.dumps(profile), "c1"),
        call("find_shop", {}, json.dumps({"name": "Corner Shoes", "address": "3 Mill Yard"}), "c2"),
        call("order", {"note": "For:\nDaiki"}, "Error: Mia cannot order to 975 Sunset Place", "c3"),
        agent("Sorry, Ms BROWN. Daiki's shoes are at Corner Shoes, 3 Mill Yard."),
    )
    chat(
        tmp_path / "runs" / "salon.json",
        user("Хочу стрижку у Ольги, живу на ул. Кленовая, д. 8, кв. 14"),
        agent("Как вас зовут?"),
        user("павел рогов"),
        call("book", {"master": "Ольга"}, "Error: занято"),
        agent("Павлу Рогову и Вере Соколовой записаться не удалось."),
        metadata={"customer_name": "Вера Соколова"},
    )
    text = words(report(tmp_path / "runs"))
    private = ["Mia", "mia_", "Brown", "BROWN", "Daiki", "Keefe", "Sunset", "Baker", "1990", "Кленовая", "павел"]
    assert [each for each in (*private, "Павл", "Рогов", "Вере", "Соколов") if each in text] == []
    assert [each for each in ("brown shoes", "Corner Shoes, 3 Mill Yard", "Ольги", "_3668") if each not in text] == []


@pytest.mark.parametrize(
    ("asked", "said", "shown"),
    [
        ("Hi.", "Hello, my name is anna and I need help", "Hello, my name is <masked> and I need help"),
        ("Hi.", "I'm Éva Szőke. I am looking for a table", "I'm <masked>. I am looking for a table"),
        ("Hi.", "This is Sam Whitlock, and this is Tuesday", "This is <masked>, and this is Tuesday"),
        ("Hi.", "Меня зовут Анна Белова, запишите Анну", "Меня зовут <masked>, запишите <masked>"),
        ("What is your full name?", "Sure, it's Ines Duarte.", "Sure, it's <masked>."),
        ("What is your name?", "I would rather not say", "I would rather not say"),
        ("What is your name?", "cancel it", "cancel it"),
        ("Which city?", "New York", "New York"),
    ],
)
def test_a_name_is_known_by_how_it_is_given(tmp_path, asked, said, shown):
    log = chat(tmp_path / "a.json", user("Hi"), agent(asked), user(said))
    assert f"user: {shown}\n" in run("explain", log).stdout


@pytest.mark.parametrize(
    ("asked", "said", "shown"),
    [
        ("Hi.", "Вот паспорт 6104 556677, жду", "Вот паспорт <masked>, жду"),
        ("Hi.", "Паспорт РФ: серия 61 04 номер 556677.", "Паспорт РФ: серия <masked>."),
        ("Hi.", "Дата рождения 12 марта 1985 года", "Дата рождения <masked> года"),
        ("Hi.", "My passport number is X1234567. Thanks", "My passport number is <masked>. Thanks"),
        ("Hi.", "I was born on March 12, 1985 in Leeds", "I was born on <masked> in Leeds"),
        ("What is your date of birth?", "Sure, 1985-03-12.", "Sure, <masked>."),
        ("Назовите СНИЛС.", "112-233-445 95", "<masked>"),
        ("Hi.", "Do I need a passport for booking 556677?", "Do I need a passport for booking 556677?"),
        ("Which day?", "12.03.2026", "12.03.2026"),
    ],
)
def test_a_document_or_birthday_is_known_by_how_it_is_given(tmp_path, asked, said, shown):
    log = chat(tmp_path / "a.json", user("Hi"), agent(asked), user(said))
    assert f"user: {shown}\n" in run("explain", log).stdout


def test_a_result_that_is_nested_too_deep_is_masked_as_text(report, tmp_path):
    chat(
        tmp_path / "runs" / "a.json",
        user("Hi"),
        call("find", {}, '{"pin": "482193", "a": ' + "[" * 900 + "]" * 900 + "}"),
    )
    text = words(report(tmp_path / "runs", "--where", "Hi"))
    assert "[[[" in text and "482193" not in text


@pytest.mark.parametrize(("field", "code"), [("zip", "95185"), ("postalCode", "SW1A 1AA"), ("индекс", "125009")])
def test_a_customers_postcode_stays_out_and_a_shops_stays_in(report, tmp_path, field, code):
    chat(
        tmp_path / "runs" / "a.json",
        user(f"I live at {code}."),
        call("get_user", {}, {"address": {field: code}}, "c1"),
        call("find_shop", {}, {field: "606011"}, "c2"),
        call("order", {}, "Error: closed", "c3"),
    )
    text = words(report(tmp_path / "runs"))
    assert code not in text and "606011" in text
