"""Secrets that are said: "my PIN is 4821", or a bare reply to "what is your password?"."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from tracetui.text.masking.passphrases import is_ordinary_word, passphrase_at
from tracetui.text.masking.secret import Found, digits_of
from tracetui.text.masking.shapes import DIGIT_RUN
from tracetui.text.sieve import Sieve
from tracetui.text.words import either, numbered

_LONGEST_REPLY = 300
_SHORTEST_ACCOUNT = 8
_DIGITS = {word: str(number) for word, number in numbered("UNITS", 0).items() if number < 10}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """Each is compiled on first use, since most texts name no secret."""
    return re.compile(_source(name), re.IGNORECASE)


def _source(name: str) -> str:
    code, password, key = (
        names.replace(" ", "[ -]") for names in (either("CODE_NAME"), either("PASSWORD_NAME"), either("KEY_NAME"))
    )
    mark = r"[ ,*]{0,3}(?:[:=—–]|(?<= )-)[\s*]{0,4}"
    link = rf"(?:{mark}|['’]s\b|[ ,*]{{1,3}}{either('SECRET_IS')}\b)"
    small_word = f"(?:{either('SECRET_LEAD_IN')}|{either('BARE_CODE')})"
    lead_in = rf"(?:{link}|[ ,]{{1,2}}{small_word}\b){{0,4}}[\s,*]{{0,4}}"
    # "The PIN for my card is …": other words may come between, if a link follows them.
    aside = rf" {either('SECRET_ASIDE')}(?: [\w'@.-]{{0,40}}\w){{1,6}}?(?={link})"
    end_of_number = r"(?![^\W_]|[.,:/-]\d| ?[%$€₽])"
    digit = f"(?:{'|'.join(_DIGITS)})"
    digits = (
        rf"(?P<secret>(?:\d{{3,8}}(?<!\d{{4}})[ -]\d{{3}}|\d{{3,8}}|\d\d?(?:(?:, |[ .-])\d\d?){{1,7}}"
        rf"|{digit}(?:(?:, |[ -]){digit}){{2,7}})){end_of_number}"
    )
    word = r"""(?:["'«“`](?P<quoted>[^"'»”`\n]{3,64})["'»”`]"""
    word += r"""|(?P<secret>[^\s"'«“`\\*(\[{][^\s"'`\\]{1,63}[^\s"'`\\.,;:?)\]}*]))"""
    filler = rf"(?:(?:{either('REPLY_FILLER')}|{either('SECRET_IS')}|{small_word})\b[ ,.!:—-]{{1,3}}){{0,5}}"
    clause_end = rf"""(?=["']? ?(?:[.,;!?)\n]|$)| {either("AFTER_PASSWORD")}\b)"""
    account = rf"(?P<account>(?P<card>{either('CARD_NAME')})|{either('ACCOUNT_NAME')})"
    secret_name = (
        rf"\b(?:(?P<code>(?:{either('CODE_DETERMINER')} )?(?:{code}))"
        rf"|(?P<own>{either('CODE_DETERMINER')} {either('BARE_CODE')})|(?P<password>{password})|(?P<key>{key}))\b"
    )
    sources = {
        "secret_name": secret_name,
        "account": account,
        "name": rf"{secret_name}|\b{account}\b",
        "code": rf"""(?:{aside}| {either("CARD_NAME")})??{lead_in}["'«(`#]?{digits}"""
        rf"(?:{lead_in}(?<= )(?P<second>\d{{4,8}}){end_of_number})?",
        "code_before": rf"\b(?P<secret>\d{{3,8}}){link}{{1,2}} ?(?:\w+ ){{0,2}}$",
        "word": rf"(?P<link>{lead_in})(?<=[\s:=*]){word}",
        "word_further": rf"{aside}(?P<link>{lead_in})(?<=[\s:=*]){word}",
        "word_unlinked": rf" {either('SECRET_ASIDE')}(?: [^\W\d]+){{1,4}} (?=[^\s-]*\d){word}{clause_end}",
        "word_before": rf"(?<!\S){word} {either('SECRET_AS')} (?:\w+ ){{0,2}}$",
        "number": rf"(?: {either('NUMBER_NAME')}\b\.?)?{lead_in}[#№]? ?"
        rf"(?P<secret>(?:(?-i:[a-z]{{2}})(?=[\d ]{{15}}))?{DIGIT_RUN})(?![^\W_]|[.,]\d)",
        "long_number": rf"\d(?:\W{{0,3}}\d){{{_SHORTEST_ACCOUNT - 1}}}",
        "card_code": either("CARD_CODE"),
        "lettered_code": rf"{link}{lead_in}(?-i:(?P<secret>(?=[A-Z]{{0,9}}\d)[A-Z\d]{{5,10}})){end_of_number}",
        "filler": filler,
        "link": link,
        "lead_in": lead_in,
        "change": rf"\b{either('CHANGE_PASSWORD')} (?:\w+ ){{0,2}}{password} {either('BECOMES')} $",
        "clause_end": clause_end,
        "own": rf"(?:^|[.,!?] ){either('OWN_PASSWORD')} $",
        "request": rf"\b{either('SECRET_REQUEST')}\b|^(?:[\w-]+,? ){{0,3}}[\w-]+\?",
        "pronoun": rf"\b{either('SECRET_PRONOUN')}\b",
        "code_reply": rf"(?:^|[,;.] |\n){filler}{digits}{clause_end}",
        "number_reply": rf"(?:^|[,;.] |\n){filler}(?P<secret>{DIGIT_RUN}){clause_end}",
        "word_reply": rf"{filler}{word}[.,]?(?: {either('REPLY_FILLER')}[.!]?)?$",
    }
    return sources[name]


SAID_SIGN = rf"(?i){_source('secret_name')}|\b{_source('account')}\b{_source('number')}"
_NAMES_A_SECRET = Sieve(f"(?i){_source('secret_name')}")


def said_secrets(text: str) -> Iterator[Found]:
    for name in _pattern("name").finditer(text):
        if name["code"] or name["own"]:
            yield from _codes_at(text, name)
        elif name["password"] or name["key"]:
            yield from _word_after(text, name)
            yield from (*_codes_at(text, name), *_phrase_after(text, name)) if name["password"] else ()
        elif (match := _pattern("number").match(text, name.end())) and _is_account(match["secret"], name):
            yield Found(*match.span("secret"), "account")


def replied_secrets(question: str, reply: str) -> Iterator[Found]:
    """The secrets in a reply that only the question names."""
    if len(reply) > _LONGEST_REPLY or not (_NAMES_A_SECRET(question) or _pattern("long_number").search(reply)):
        return
    question = _requests_in(question)
    for name in {name[0].lower(): name for name in _pattern("name").finditer(question)}.values():
        if name["code"] or name["own"] or name["password"]:
            codes = _pattern("code_reply").finditer(reply)
            yield from (Found(*code.span("secret"), "code") for code in codes if _is_code(code["secret"], name))
        if name["password"]:
            filler = _pattern("filler").match(reply)
            yield from passphrase_at(reply, filler.end() if filler else 0, is_announced=False)
        if name["password"] or name["key"]:
            if (word := _pattern("word_reply").match(reply)) and _is_secret_word(word, name, may_be_plain=True):
                yield Found(*word.span(word.lastgroup or 0), "password")
        elif name["account"] and re.search(
            rf"(?i)\b{either('NUMBER_NAME')}\b", question[max(0, name.start() - 16) : name.end() + 8]
        ):
            numbers = _pattern("number_reply").finditer(reply)
            yield from (Found(*one.span("secret"), "account") for one in numbers if _is_account(one["secret"], name))


def as_digits(code: str) -> str:
    """`4 8 2 1` and `four eight two one` are both `4821`."""
    return digits_of(code) or "".join(_DIGITS.get(word, "") for word in re.findall(r"\w+", code.lower()))


def _requests_in(message: str) -> str:
    """The sentences that ask for something, each with the one before if it only says "it"."""
    sentences = re.split(r"(?<=[.!?]) ", message)
    return " ".join(
        f"{before} {sentence}" if _pattern("pronoun").search(sentence) else sentence
        for before, sentence in pairwise(["", *sentences])
        if _pattern("request").search(sentence)
    )


def _codes_at(text: str, name: re.Match[str]) -> Iterator[Found]:
    match = _pattern("code").match(text, name.end())
    if match and _is_code(match["secret"], name) and (name["code"] or match.start("secret") - name.end() < 6):
        yield from (Found(*match.span(group), "code") for group in ("secret", "second") if match[group])
        return
    match = _pattern("lettered_code").match(text, name.end()) if name["code"] else None
    if match:
        yield Found(*match.span("secret"), "code")
    before = _pattern("code_before").search(text, max(0, name.start() - 40), name.start())
    if before and _is_code(before["secret"], name):
        yield Found(*before.span("secret"), "code")


def _is_code(code: str, name: re.Match[str]) -> bool:
    """Only the code on the back of a card is as short as three digits."""
    is_date = re.fullmatch(r"\d\d\.\d\d(?:\.\d\d)?", code)
    return not is_date and len(as_digits(code)) >= (3 if _pattern("card_code").search(name[0]) else 4)


def _is_account(number: str, name: re.Match[str]) -> bool:
    is_date = re.match(r"\d{4}-\d\d-\d\d(?!\d)", number)
    return not is_date and len(digits_of(number)) >= (12 if name["card"] else _SHORTEST_ACCOUNT)


def _word_after(text: str, name: re.Match[str]) -> Iterator[Found]:
    is_own = _pattern("own").search(text[max(0, name.start() - 8) : name.start()])
    for pattern in (_pattern("word"), _pattern("word_further")):
        if not (word := pattern.match(text, name.end())):
            continue
        group = "quoted" if word["quoted"] else "secret"
        is_announced = (
            is_own
            or _pattern("link").search(word["link"])
            or _pattern("change").search(text, max(0, name.start() - 40), word.end("link"))
            or (word[group].isascii() and not name[0].isascii())  # a Latin word stands out in another script
            or (word[group].istitle() and name[0].split()[-1].islower())
        )
        # After other words, a plain word tells of something else: "the password reset link is below".
        is_direct = pattern is _pattern("word") or is_own
        is_last = word[group].endswith("!") or _pattern("clause_end").match(text, word.end())
        if _is_secret_word(word, name, may_be_plain=bool(is_announced and is_direct and is_last)):
            yield Found(*word.span(group), "password")
            return
    # With no word to link them, "reset the password for user bob1" names an account and no secret.
    is_subject = is_own or not text[max(0, name.start() - 4) : name.start()].rstrip()[-1:].isalpha()
    after = _pattern("word_unlinked").match(text, name.end()) if is_subject else None
    word = after or _pattern("word_before").search(text, max(0, name.start() - 90), name.start())
    if word and _is_secret_word(word, name, may_be_plain=False):
        yield Found(*word.span("quoted" if word["quoted"] else "secret"), "password")


def _phrase_after(text: str, name: re.Match[str]) -> Iterator[Found]:
    if lead_in := _pattern("lead_in").match(text, name.end()):
        is_own = bool(_pattern("own").search(text[max(0, name.start() - 8) : name.start()]))
        is_linked = bool(_pattern("link").search(lead_in[0]))
        # Russian needs no "is".
        if is_linked or (is_own and not name[0].isascii()):
            yield from passphrase_at(text, lead_in.end(), is_announced=is_own and is_linked)


def _is_secret_word(match: re.Match[str], name: re.Match[str], *, may_be_plain: bool) -> bool:
    word = (match["quoted"] or match["secret"]).rstrip("!")
    if is_ordinary_word(word) or re.search(r"://|@\w+\.\w|^\d{4}-\d\d-\d\d|^\d\d?[-–:.]\d\d?\b|^\d+-[^\W\d]+$", word):
        return False
    if name["key"]:
        return len(word) >= 8 and bool(re.fullmatch(r"(?=.*\d)[\w.~+/=-]+", word))
    is_odd = re.search(r"\d|\w[@#$%^&*!]\w|[a-zа-я][A-ZА-Я]", word)
    return len(word) >= 4 and bool(
        is_odd or (may_be_plain and re.search(r"\w", word)) or (match["quoted"] and " " not in word)
    )
