"""The icons and words that an export is read by, in Russian and English."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, TypeAlias

Party: TypeAlias = Literal["user", "agent", "operator", "platform"]
"""Who an entry comes from. The platform's entries are notices, not messages."""
PEOPLE: tuple[Party, ...] = ("user", "agent", "operator")
_PRECEDENCE: tuple[Party, ...] = ("operator", "platform", "user", "agent")

GEAR, AGENT_ICON = "⚙", "🤖"
RESULT_ICONS = "ℹⓘ🛈"

RUNNING = r"выполняется\s+функция|(?:running|executing|calling)\s+(?:the\s+)?function"
CALL_HEAD = re.compile(
    rf"""(?:(?P<gear>⚙\ufe0f?\s*)?(?:{RUNNING}|function\s+is\s+(?:running|being\s+executed))
          | (?P<other>⚙\ufe0f?\s*(?:\w+\s+){{0,3}}?(?:функци[яи]|function(?:\s+call)?|tool(?:\s+call)?)\b))
        \s*(?::\s*)?[`«"']?(?P<name>\w[\w.-]{{0,200}})[`»"']?""",
    re.IGNORECASE | re.VERBOSE,
)


def _wording(pattern: str) -> re.Pattern[str]:
    """Any space may be a no-break one, and any `ё` an `е`, with or without combining dots."""
    return re.compile(pattern.replace(" ", r"\s").replace("ё", "[её]\u0308?"), re.IGNORECASE)


REWRITE_NOTICE = _wording(
    r"(?:\$ ?)?(?:SQL[ -]запрос +(?:был +)?заменён +на"
    r"|(?:the )?SQL[ -]query +(?:was +|has +been +)?(?:replaced|rewritten|changed) +(?:with|by|to|as))\b:?"
)
STOP_NOTICE = _wording(
    r"[\Wℹ]{0,8}(?:(?:диалог|чат|бот|агент) (?:был )?(?:при)?остановлен|остановлено?(?= по причине)"
    r"|(?:the )?(?:dialog(?:ue)?|chat|conversation|bot|agent) (?:was |has been |is )?(?:stopped|paused)"
    r"|stopped(?= due to))\b[ .,:—–-]*(?:(?:due to(?: reason)?|reason|по причине|причина)\b[ :—–-]*)?"
)
TAKEOVER_NOTICE = _wording(r"[\Wℹ]{0,8}диалог (?:был )?перехвачен сотрудником\b")
OWN_NOTICE = _wording(r"[\Wℹ]{0,8}(?:сотрудник вмешался в диалог|проверка условий перед отправкой)\b")
"""What else the platform is known to say, under nobody's name."""
_FENCED = re.compile(r"(`{1,3})(?:sql\s)?(.*?)\1\.?", re.DOTALL)
_PAGE_WORD = (
    r"показать|посмотреть|открыть|скрыть|закрыть|с?копировать|свернуть|развернуть|подробнее|детали|результата?|ответ"
    r"|выполнен(?:а|ия)|функци[яи]|вызова?|работы|диалог[ае]?|экспорт(?:ировано)?|подчинённ\w{2,3}|вложенн\w{2,3}"
    r"|(?:суб|саб)?агент(?:[аеуы]|о[вм])?|бота|сообщени(?:я|е|и\u0306|й)|история|переписк[аи]|информация|данные|об?|время|автор|отправитель"
    r"|метаданные|успешно|finished|done|роль|текст|show|view|open|hide|close|copy|toggle|expand|details?|results?|response|output|function|tool|call"
    r"|completed|executed|dialog(?:ue)?|conversation|chat|export|sub-?agent(?:'s)?|nested|agent|messages?|history"
    r"|info(?:rmation)?|metadata|the|of|time|author|sender|role|text"
)
_PAGE_WORDING = re.compile(_PAGE_WORD.replace("ё", "[её]\u0308?"))
_FUNCTION_NAMED = re.compile(r"(функци[яи]|function|\bof|^результат(?=\s+\w+_))\s+\W?[a-z][\w.]*")
_WORD = re.compile(r"sub-agent(?:'s)?|[\w\u0306\u0308]+(?:'s)?")
RESULT_WORD = re.compile(r"result|response|output|результат|ответ", re.IGNORECASE)
SUB_AGENT_WORD = re.compile(r"sub[-_ ]?(?:agent|bot|dialog)|nested|подчин[её]нн|субагент|вложенн", re.IGNORECASE)

_LABELS: dict[Party, str] = {
    "user": "клиент,пользователь,покупатель,посетитель,гость,собеседник,человек,вы,"
    "сообщение клиента,от клиента,входящее,"
    "user,customer,client,human,visitor,guest,you",
    "agent": "бот,чат-бот,агент,ассистент,помощник,ии,ии-агент,ии-ассистент,ии-бот,ai-агент,ai-ассистент,савви,"
    "нейросеть,ответ бота,ответ агента,от бота,"
    "bot,chatbot,agent,assistant,ai,ai agent,ai assistant,suvvy",
    "operator": "сотрудник,оператор,менеджер,администратор,employee,operator,manager,staff,admin,human agent",
    "platform": "система,системное сообщение,уведомление,событие,функция,вызов функции,инфо,"
    "system,information,notice,notification,event,function,tool,function call,tool call,"
    "function_call,function_result,tool_call,tool_result",
}
LABELS = {label: party for party, labels in _LABELS.items() for label in labels.split(",")}
"""What a page may call each party, in a visible label or in an attribute."""

AVATARS: dict[str, Party] = {
    AGENT_ICON: "agent",
    **dict.fromkeys("👤🧑🙂🙋👨👩🗣", "user"),
    **dict.fromkeys("💼💻🎧👔👷", "operator"),
}
ICONS = frozenset({GEAR, *RESULT_ICONS, *AVATARS})
LIGATURES = {"person": "👤", "account_circle": "👤", "smart_toy": AGENT_ICON, "support_agent": "🎧", "info": "ℹ"}
"""The words that an icon font draws as pictures."""


def foremost(parties: Iterable[object]) -> Party | None:
    """One party of several that are named together: `human-operator` is an employee."""
    named = set(parties)
    return next((party for party in _PRECEDENCE if party in named), None)


def rewritten_sql(printed: str) -> str:
    """The query of a rewrite notice, without the backticks around it."""
    fenced = _FENCED.fullmatch(printed.strip())
    return (fenced[2] if fenced else printed).strip()


def is_page_wording(text: str) -> bool:
    """Whether a text is blank, or is what a page writes on its own buttons and headings: «Показать результат»."""
    text = text.strip(" \n\t\xa0\ufe0f:")
    return not text or (len(text) < 100 and _has_only_page_words(text))


@lru_cache(maxsize=1024)
def _has_only_page_words(text: str) -> bool:
    words = _WORD.findall(_FUNCTION_NAMED.sub(r"\1", text.lower()))
    return 0 < len(words) < 7 and all(map(_PAGE_WORDING.fullmatch, words))
