import json
import random

import pytest

from tracetui.model import Dialogue, Finding, LlmCall, Message, Severity, ToolCall
from tracetui.report.excerpt import markdown_report
from tracetui.text.masking import PLACEHOLDER, Masker
from tracetui.text.masking.contacts import find_contacts, mask_contacts

FILLER = "a1B2c3D4" * 4
CARD = "4" + "1" * 15
SPACED_CARD = " ".join(CARD[at : at + 4] for at in range(0, 16, 4))
IBAN = " ".join(["GB82", "WEST", "1234", "5698", "7654", "32"])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"my key is sk-proj-{FILLER}.", "my key is <masked>."),
        (f"use ghp_{FILLER}", "use <masked>"),
        (f"Authorization: Bearer {FILLER}", "Authorization: Bearer <masked>"),
        (f"eyJ{FILLER}.{FILLER}.{FILLER}", "<masked>"),
        (f"https://example.com/bot123456789:AA{FILLER}/send", "https://example.com/bot<masked>/send"),
        ("postgres://app:hunter2@db/shop", "postgres://app:<masked>@db/shop"),
        ("https://example.com/f?id=7&token=abcdef&x=1", "https://example.com/f?id=7&token=<masked>&x=1"),
        ('{"api_key": "two words", "n": 1}', '{"api_key": "<masked>", "n": 1}'),
        ('{\\"password\\": \\"swordfish\\"}', '{\\"password\\": \\"<masked>\\"}'),
        ("мой пароль: qwerty12", "мой пароль: <masked>"),
        ("my password is hunter2", "my password is <masked>"),
        ("I use Hunter2xyz as my password", "I use <masked> as my password"),
        ("мой пароль от личного кабинета Zima2026kot", "мой пароль от личного кабинета <masked>"),
        ("кодовое слово Барсик", "кодовое слово <masked>"),
        ("пин-код карты 6042", "пин-код карты <masked>"),
        ("the code you texted me is 904417", "the code you texted me is <masked>"),
        ("the wifi key is Tr0ub4dor88", "the wifi key is <masked>"),
        ("login: bob pass: qwerty12", "login: bob pass: <masked>"),
        ("curl -u bob:swordfish localhost", "curl -u bob:<masked> localhost"),
        ("psql --password swordfish -h db", "psql --password <masked> -h db"),
        (f"-----BEGIN PRIVATE KEY-----\n{FILLER}\n-----END PRIVATE KEY----- ok", "<masked> ok"),
    ],
)
def test_secrets_are_masked_once(text, masked):
    assert Masker().text(text) == masked
    assert Masker().text(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Basic economy cannot be changed",
        "max_tokens=4096",
        "password: forgotten",
        "order ORD-1042, task-force-1234567",
        "reset the password for user bob1",
        "boarding pass: AB1234",
        "docker run -u 1000:1000 app",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert Masker().text(text) == text


def test_a_pair_is_masked_by_the_name_that_it_holds():
    pairs = [{"name": "new_pass", "value": "swordfish"}, {"key": "city", "value": "Kazan"}]
    assert [pair["value"] for pair in Masker().value(pairs)] == ["<masked>", "Kazan"]


def test_fields_named_like_secrets_are_masked_at_any_depth():
    value = {"headers": [{"X-Api-Key": "abc"}], "accessToken": 12345, "input_tokens": 9, "password": None}
    assert Masker().value(value) == {
        "headers": [{"X-Api-Key": "<masked>"}],
        "accessToken": "<masked>",
        "input_tokens": 9,
        "password": None,
    }


def test_contacts_are_found_and_ids_and_dates_are_not():
    text = "ruta@example.com, +7 (900) 123-45-67, 89001234567 or (212) 555-0142. Item 4107812777 on 2026-01-27 10:30."
    assert find_contacts([text, {"phone": 5550142}]) == [
        "ruta@example.com",
        "+7 (900) 123-45-67",
        "89001234567",
        "(212) 555-0142",
        "5550142",
    ]
    assert mask_contacts(text) == "<masked>, <masked>, <masked> or <masked>. Item 4107812777 on 2026-01-27 10:30."
    assert find_contacts({"phone_number": 5550142, "id": 7}) == ["5550142"]


SAID = [
    "My PIN is [4821].",
    "pin [4821]",
    "My PIN's [4821]",
    "Your OTP is [A7K9Q2].",
    "The passcode is [4 8 2 1]",
    "Change my password to [butterfly].",
    "my new password will be [sunflower]",
    "Пароль у меня [банан]",
    "мне пришёл код [918273], cvv код [737]",
    "The PIN for my debit card ending 1111 is [4821]",
    "Change my PIN from [4821] to [7733], please",
    "my PIN is, uh, [4 8 2 1]",
    "my pin code is [four eight two one]",
    "CVV [737], expires 12/27",
    "The one-time code: [918 273]",
    "Your verification code is **[918273]**.",
    "[918273] is your verification code",
    "the code is [918273]",
    "The code from the SMS is [9-1-8-2-7-3]",
    "My password is [sunflower]. Log me in.",
    "My password is [sunflower] and it does not work",
    "my password is [correct horse battery staple]",
    "my password is [open the door]",
    "my password is [running with scissors]",
    "my password is [singing in the rain]",
    "My password is [let me in], can you check?",
    "My passphrase is [the quick brown fox jumps over the lazy dog].",
    "my password is [I love my dog] but it is not accepted",
    "my password is [don’t feed the green bears]",
    "my password is [never gonna give you up]",
    "my password is [old man and the sea]",
    "my password is [salt and pepper on toast] for the portal",
    "my password is [winter is coming]",
    "my password is [there is no spoon]",
    "my password is [2 cats on a roof]",
    "my password is [blue cat] and the login page fails",
    "My password is [sunflower] for the portal",
    "the password is [cat in the hat]",
    "Password: [a horse with no name at dawn]",
    "мой пароль: [в лесу родилась ёлочка]",
    "Мой пароль [кот на крыше], логин anna",
    "Кодовое слово — [мир и дружба]",
    "My password is [purple monkey]. Log me in.",
    "My passphrase is [Blue Horse 9] and it fails",
    "My password is [tiger lamp river] for the portal",
    "password: [maple running otter cloud]\nlogin: ann",
    "Мой пароль [синий кот ест рыбу], логин anna",
    "My password for the portal is [sunflower].",
    "the password for ann@example.com is [Tr0ub4dor&3]",
    'Set the password to "[blue horse 9]"',
    "login ann, password [Qwerty123!]",
    "Мой пароль [Qwerty123], код из смс [918273].",
    "Пароль от личного кабинета — [Qwerty123]",
    "Мой пароль [солнышко]",
    "пароль [sunflower], логин anna",
    "Пин-код [4821]",
    "ПИН от карты: [4 8 2 1]",
    "код подтверждения — [девять один восемь два]",
    "My API key is [9f8e7d6c5b4a3928]",
    "verify(pinCode=[4821], OTP_CODE=[918273])",
    "{'otp-code': [918273], 'zip_code': 10001}",
    "https://example.com/cb#access_token=[abcdef]&state=1",
    f"https://example.com/reset-password/[{FILLER}]",
    f"https://example.com/f?X-Amz-Signature=[{FILLER}]",
]


@pytest.mark.parametrize("marked", SAID)
def test_a_secret_in_a_sentence_is_masked(marked):
    parts = marked.replace("]", "[").split("[")
    assert Masker().text("".join(parts)) == "<masked>".join(parts[::2])


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"Charge {CARD}.", "Charge <masked:1111>."),
        (f"{SPACED_CARD} 12 27", "<masked:1111> 12 27"),
        (SPACED_CARD.replace(" ", "-"), "<masked:1111>"),
        (SPACED_CARD.replace(" ", "."), "<masked:1111>"),
        (f"visa-{CARD}", "visa-<masked:1111>"),
        (" ".join(CARD), "<masked:1111>"),
        ("3782 822463 " + "10005", "<masked:0005>"),
        (f"to {IBAN} EUR", "to <masked:5432> EUR"),
        (IBAN.replace(" ", ""), "<masked:5432>"),
        ("My account number is 12345678.", "My account number is <masked:5678>."),
        ("на счёт 40817810099910004312", "на счёт <masked:4312>"),
        ("номер карты 1234 5678 9012 3456", "номер карты <masked:3456>"),
        ('{"api_keys": ["first", "second"], "n": ["x"]} …', '{"api_keys": ["<masked>", "<masked>"], "n": ["x"]} …'),
    ],
)
def test_cards_and_accounts_keep_their_last_four_digits(text, masked):
    assert Masker().text(text) == masked
    assert PLACEHOLDER.search(masked)


@pytest.mark.parametrize(
    "text",
    [
        "my password is expired",
        "My password is not working.",
        "my password is not working",
        "My password is working fine, thanks.",
        "My password is wrong every single time",
        "My password is causing login problems.",
        "My password is not letting me log into the account portal",
        "My password is the same as before.",
        "My password is in the email you sent.",
        "My password is not accepted by the bank terminal.",
        "My password is wrong and I want a refund for the desk lamp",
        "My password is no longer valid",
        "Your new password is on its way.",
        "The password is required to open the attached document.",
        "Мой пароль не принимает сайт",
        "My password is really hard to remember.",
        "My password is eight characters long.",
        "My password is expired since last week",
        "My password is case sensitive, isn't it?",
        "My password manager shows blank pages.",
        "Your password is stored using strong encryption.",
        "Мой пароль перестал работать вчера вечером.",
        "Мой пароль выдаёт ошибку.",
        "I forgot my password again.",
        "The password reset link is below.",
        "The password must be 8-20 characters.",
        "Password reset for order ORD-1042",
        "Мой пароль истёк.",
        "Пароль не подходит, я забыла пароль вчера.",
        "Your PIN was changed in 2024.",
        "The fee for a new PIN is 500 rubles.",
        "The PIN change fee is 5000, and the token count is 12345678.",
        "The password reset ticket is TK-1042",
        "You need a password to continue.",
        "Enter your password to proceed.",
        "The OTP was sent to 5550142",
        "promo_code=SAVE2024, zip code is 10001, error code 4040, промокод 2024",
        "credit_card_9074831, gift card 9074831, last_four: 1111, card ending in 1111",
        f"order {CARD}, 0.{CARD}, a3f0-{CARD}",
        "at 1767225600000 and 1767225600000000004, barcode 4600000000008",
        "Your account 2026-05-03 statement: 12 500.00",
    ],
)
def test_what_only_sounds_like_a_secret_stays(text):
    assert Masker().text(text) == text


@pytest.mark.parametrize("name", ["api_keys", "pin_code", "PinCode", "OTP_CODE", "newPassword", "card-cvv", "пин_код"])
def test_a_field_is_known_in_any_case_style(name):
    assert Masker().value({name: ["4821", 4821]}) == {name: ["<masked>", "<masked>"]}


def test_other_fields_and_schemas_stay():
    names = ["promo_code", "zip_code", "max_tokens", "last_four", "shipping", "next_page_token", "account_id", "card"]
    value = dict.fromkeys(names, "4821") | {"order_id": CARD, "properties": {"pin": {"type": "string"}}}
    assert Masker().value(value) == value
    assert Masker().value({"cardNumber": 1234567890123456}) == {"cardNumber": "<masked:3456>"}


def masker_of(*steps, **details):
    return Masker.of([Dialogue(format="test", steps=steps, meta=details)])


def call(name="verify", result=None, **arguments):
    return ToolCall(id="c", name=name, arguments=arguments, result=result)


def test_a_known_secret_is_masked_wherever_it_stands_as_a_word():
    masker = masker_of(call(pin=4821, password="sunflower", card_number="1234567890123456", token="USDT"))
    assert masker.text("4821, 4 8 2 1, sunflower, 1234 5678 9012 3456") == "<masked>, <masked>, <masked>, <masked:3456>"
    assert masker.value({"n": 4821, "m": 48210}) == {"n": "<masked>", "m": 48210}
    ordinary = "148210, 4821.50, A4821, sunflowers, USDT, …3456"
    assert masker.text(ordinary) == ordinary


def test_an_amount_that_equals_a_code_stays():
    masker = masker_of(call(cvv=737))
    for text in ("It is $737.", "737 €", "737 рублей", "The total is 737.", '{"unit_price": 737', "цена: 737"):
        assert masker.text(text) == text
    assert masker.text("737 $50, 50 € 737, CVV 737 USD") == "<masked> $50, 50 € <masked>, CVV <masked> USD"
    assert masker.value({"totalPrice": 737, "code": 737}) == {"totalPrice": 737, "code": "<masked>"}


def test_a_secret_is_known_from_prompts_details_and_json_in_strings():
    nested = json.dumps({"body": json.dumps({"password": "солнышко"})})
    prompt = LlmCall(id="m", system_prompt="The door's access code is 7733.")
    masker = masker_of(prompt, call(result=nested), call("verify_sms", code="918273"), customer={"pin": "4821"})
    assert masker.text("7733 солнышко 4821 918273") == "<masked> <masked> <masked> <masked>"
    assert json.loads(json.loads(masker.value(nested))["body"]) == {"password": "<masked>"}


def test_a_known_secret_is_masked_where_it_is_cut_off():
    masker = masker_of(call(api_key=FILLER[:12] + "zzz", card=SPACED_CARD))
    assert masker.text(f"got {FILLER[:9]}… and …B2zzz, 4111 1111 11...") == "got <masked>… and …<masked>, <masked>..."
    assert masker.text("wait… what...") == "wait… what..."


@pytest.mark.parametrize(
    ("question", "reply", "masked"),
    [
        ("What is your PIN?", "4821", "<masked>"),
        ("Thanks. And your PIN?", "Sure, it's 4 8 2 1.", "Sure, it's <masked>."),
        ("I sent you a 6-digit code. Please read it back.", "918273", "<masked>"),
        ("Please enter your password.", "sunflower", "<masked>"),
        ("Назовите код из СМС.", "да, 918 273", "да, <masked>"),
        ("Please provide your account number.", "12345678", "<masked:5678>"),
        ("Назовите код из СМС.", "Код 918273", "Код <masked>"),
        ("What is your password?", "Sure, it's open the door", "Sure, it's <masked>"),
        ("What is your password?", "I don't remember it", "I don't remember it"),
        ("What is your password?", "Can we look at my order first?", "Can we look at my order first?"),
        ("What is your password?", "forgotten", "forgotten"),
        ("What is your PIN?", "First transfer 5000 to Ann", "First transfer 5000 to Ann"),
        ("What is your zip code?", "10001", "10001"),
        ("Your PIN is changed. What is the amount?", "5000", "5000"),
    ],
)
def test_a_bare_reply_is_a_secret_if_one_was_asked_for(question, reply, masked):
    masker = masker_of(Message(id="1", role="agent", text=question), Message(id="2", role="user", text=reply))
    assert masker.text(reply) == masked


def test_a_passphrase_given_as_a_reply_is_masked_in_the_call_too():
    said = "correct horse battery staple"
    asked = Message(id="1", role="agent", text="What is your password?")
    assert masker_of(asked, Message(id="2", role="user", text=said)).text(f"login({said})") == "login(<masked>)"


def test_masking_twice_changes_nothing():
    dice = random.Random(1)
    masker = masker_of(call(pin="1111", password="masked1", otp="4821", api_key=FILLER))
    pieces = [CARD, SPACED_CARD, IBAN, FILLER, "1111", "4821", "<masked>", "<masked:1111>", "password", "PIN", "card"]
    pieces += ["token", " is ", " ", " ", "=", ": ", '"', "\\", "…", ".", ",", "[", "hunter2", "\n", "Bearer "]
    for _ in range(3000):
        once = masker.text("".join(dice.choices(pieces, k=dice.randint(1, 10))))
        assert masker.text(once) == once


def test_the_markdown_report_is_masked_before_it_is_escaped():
    said = Message(id="1", role="user", text=f"My password is sun_flower*1, card {SPACED_CARD}")
    finding = Finding(rule="call-failed", severity=Severity.ERROR, message="Refused sun_flower*1", advice="")
    dialogue = Dialogue(format="test", steps=(said, call(secret_answer="sun_flower*1", result=[CARD])))
    report = markdown_report(dialogue, "c", [finding])
    assert "flower" not in report
    assert "4111" not in report
    assert "<masked:1111>" in report


def test_a_parsers_token_is_no_secret():
    assert Masker().text('unrecognized token: "2008_status"') == 'unrecognized token: "2008_status"'
