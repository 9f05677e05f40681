"""What a text says about an outcome, in English and Russian."""

import re

# A verdict comes at the start; further on, the same words are more likely about something else.
_OPENING = 300

_NO_DATA = re.compile(
    r"\b(?:no (?:\w+ ){0,3}(?:found|match(?:es|ed|ing)?|exists?)\b"
    r"|no (?:such|data|records?|results?|rows|information)\b"
    r"|not (?:been )?found|nothing (?:was )?(?:found|match)|found (?:no|nothing)\b"
    r"|(?:could ?n[o'’]t|can ?n?[o'’]t|did ?n[o'’]t|unable to|not able to) (?:find|locate)"
    r"|(?:do ?n[o'’]t|does ?n[o'’]t) have (?:any |that |this )?(?:data|information|records?)"
    r"|не найден|не (?:наш[её]л|нашла|нашлось|нашли|обнаружен)|не (?:удалось|могу|смог\w*) найти"
    r"|нет (?:данных|информации|записей|сведений|результатов|совпадений|так(?:ого|ой|их))"
    r"|(?:данных|информации|записей|сведений|совпадений) нет|так(?:ого|ой|их) (?:\w+ ){1,2}нет\b"
    r"|(?:данные|информация) отсутству)",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\b(?:(?:please|could you|can you) (?:\w+ )?(?:provide|specify|clarify|tell me|give me|share)"
    r"|need (?:more|additional|further) (?:detail|information)|(?:not enough|insufficient) (?:detail|information|data)"
    r"|(?:which|what is the|what's the) [^.?!\n]{1,60}\?"
    r"|уточните|укажите|предоставьте|назовите|недостаточно (?:данных|информации)|нужно больше)",
    re.IGNORECASE,
)
_TROUBLE = re.compile(
    r"n['’]t\b|\b(?:sorry|apolog|unfortunately|unable|cannot|not\b|no\b|error|fail|issues?\b(?! a)|problem|trouble"
    r"|unavailable|again|however|but\b|instead|insufficient|declined|rejected|invalid|seems|appears|timed out"
    r"|извин|прости|сожалению|не\b|нет\b|но\b|однако|ошибк|сбо[йя]|проблем|недоступ|невозможн|ещё раз|еще раз|позже)",
    re.IGNORECASE,
)
_SUCCESS = re.compile(
    r"\b(?:successfully|all set|(?:^|(?<=[.!] ))done\b"
    r"|(?:(?:has|have) been|I(?: have|['’]ve)?|is|are|was|were|you['’]re)(?: now)? "
    r"(?:booked|confirmed|cancell?ed|issued|created|sent|placed|processed|updated|changed|refunded|scheduled|saved"
    r"|completed?|reserved|paid|added|removed|deleted|submitted|rescheduled|registered)"
    r"|успешно|готово\b|жд[её]м вас"
    r"|(?:оформ|подтвержд|отмен|отправ|обнов|измен|сохран|добав|удал|выполн|оплач|перенес)л?[её]н[аоы]?\b"
    r"|(?:записа|созда|забронирова)[нл][аоыи]?\b|(?:оформ|отмен|отправ|обнов|измен|сохран|добав|удал)ил[аи]?\b)",
    re.IGNORECASE,
)
# Courtesies that would otherwise pass for an admission.
_COURTESY = re.compile(
    r"\b(?:if you\b|feel free|do ?n[o'’]t hesitate|no problem|не стесняйтесь|если (?:у вас|будут|возникнут))[^.!?\n]*",
    re.IGNORECASE,
)


def says_no_data(text: str) -> bool:
    return bool(_NO_DATA.search(text, 0, _OPENING))


def asks_for_detail(text: str) -> bool:
    return bool(_ASKS.search(text, 0, _OPENING))


def admits_trouble(text: str) -> bool:
    return bool(_TROUBLE.search(_COURTESY.sub("", text)))


def claim_of_success(text: str) -> str:
    """The first sentence that says that something was done; empty if there is none."""
    return next((sentence for sentence in re.split(r"(?<=[.!?])\s|\n", text) if _SUCCESS.search(sentence)), "")
