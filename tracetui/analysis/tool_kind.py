"""Does a tool change something, verify something or only look something up?"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, TypeAlias

from tracetui.analysis.sql_text import is_write, sql_of
from tracetui.model import Config, ToolCall, ToolKind, Value

Kind: TypeAlias = ToolKind | Literal["agent"]

_LOOKUP_VERBS = """get list search find lookup look fetch read query retrieve show view describe browse load select
    count calculate calc compute convert estimate think reason translate summarize summarise analyze analyse compare
    suggest recommend explain inspect scan grep glob ls cat track locate preview
    poluchit naiti nayti poisk получить получает найти ищет поиск показать узнать посчитать рассчитать"""
_CHECK_VERBS = """check verify validate authenticate auth ensure assert is can has proverit proverka
    проверить проверяет проверка"""
_ACTION_VERBS = """create add insert update modify change edit set put delete remove cancel send submit apply pay
    reserve reschedule register subscribe unsubscribe enable disable activate deactivate assign approve reject save
    write upload publish notify escalate reset revoke confirm make buy sell upsert suspend resume unlock deploy merge
    increment decrement replace restore archive freeze unfreeze grant invite renew redeem terminate restart install
    move rename withdraw mark toggle reboot enroll accept decline pause extend attach waive
    sozdat otpravit otmenit zapisat создать создаёт создает добавить изменить обновить удалить
    отменить отправить отправляет записать записывает сохранить оформить оплатить перенести забронировать"""
# These are nouns as often as verbs: `refund_order` acts, `refund_status` does not.
_DOUBTFUL_VERBS = """book order refund return exchange transfer issue schedule charge process place post purchase email
    message call open close end start stop block log record upgrade downgrade forward запись отмена возврат перевод"""
_CHECK_NOUNS = "eligibility eligible verification validation validity"
_LOOKUP_NOUNS = """status details detail info information history rate rates price prices policy faq balance weather
    time date availability slots knowledge kb docs calculator статус цена цены прайс"""
_AGENT_NOUNS = ("agent", "subagent", "specialist", "assistant", "expert", "агент")

_VERBS: dict[str, ToolKind] = {
    **dict.fromkeys(_LOOKUP_VERBS.split(), "lookup"),
    **dict.fromkeys(_CHECK_VERBS.split(), "check"),
    **dict.fromkeys(_ACTION_VERBS.split(), "action"),
}
_DOUBTFUL = frozenset(_DOUBTFUL_VERBS.split())
_NOUNS: dict[str, ToolKind] = {
    **dict.fromkeys(_LOOKUP_NOUNS.split(), "lookup"),
    **dict.fromkeys(_CHECK_NOUNS.split(), "check"),
}
_VERDICT_FIELD = re.compile(r"(?:is_?)?(?:eligible|valid|verified|allowed|authori[sz]ed|authenticated|permitted)")
_OUTCOME_FIELDS = ("status", "result", "success", "ok", "message")
_RECEIPT = re.compile(
    r"ok|done|success(?:ful(?:ly)?)?|created|updated|deleted|sent|saved|booked|issued"
    r"|готово|успешно|(?:создан|отправлен|записан)[аоы]?"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Guess:
    kind: Kind
    reason: str = field(default="", compare=False)


def kind_of(calls: Sequence[ToolCall], description: str, config: Config) -> Guess:
    """The kind of the tool that these calls went to, and the evidence for it."""
    name = calls[0].name
    if (settings := config.tools.get(name)) and settings.kind:
        return Guess(kind=settings.kind, reason="set in tracetui.toml")
    if any(call.has_sub_agent for call in calls):
        return Guess(kind="agent", reason="it starts a sub-agent")
    return _by_sql(calls) or kind_by_words(name, description) or _by_results(name, [call.result for call in calls])


def kind_by_words(name: str, description: str = "") -> Guess | None:
    words = words_in(name)
    if found := _telling_word(words):
        return Guess(kind=found[1], reason=f'"{found[0]}" in its name')
    if words and words[-1] in _AGENT_NOUNS:
        return Guess(kind="agent", reason=f'"{words[-1]}" in its name')
    for word in words_in(description[:200])[:6]:
        stem = word if word in _VERBS else word.removesuffix("es") if word.endswith("ches") else word.removesuffix("s")
        if stem in _VERBS and stem not in ("is", "can", "has"):
            return Guess(kind=_VERBS[stem], reason=f'"{word}" in its description')
    return None


def words_in(name: str) -> list[str]:
    """`getOrder_by-id` is get, order, by, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])", " ", name).lower())


def _telling_word(words: list[str]) -> tuple[str, ToolKind] | None:
    for word, following in pairwise(words):
        if word == "check" and following in ("in", "out") and words[-1] not in _NOUNS and words[0] == word:
            return f"check {following}", "action"
        if word in ("and", "or", "и", "или") and _VERBS.get(following) == "action":
            return following, "action"
        if word == "and" and following in _DOUBTFUL and following == words[-1]:
            return following, "action"
    noun = next((word for word in reversed(words) if word in _NOUNS), "")
    verb = next((word for word in words if word in _VERBS), "")
    if noun and _NOUNS[noun] == "check" and _VERBS.get(verb) != "action":
        return noun, "check"
    if verb:
        return verb, _VERBS[verb]
    if noun == "".join(words[-1:]) and noun:
        return noun, _NOUNS[noun]
    if (
        words
        and not _DOUBTFUL.isdisjoint((words[0], words[0].removeprefix("re")))
        and (words[-1] not in _AGENT_NOUNS or len(words) > 2)
    ):
        return words[0], "action"
    return (noun, _NOUNS[noun]) if noun else None


def _by_sql(calls: Iterable[ToolCall]) -> Guess | None:
    queries = [sql for call in calls if (sql := sql_of(call))]
    if not queries:
        return None
    if any(map(is_write, queries)):
        return Guess(kind="action", reason="its SQL writes")
    return Guess(kind="lookup", reason="its SQL only reads")


def _by_results(name: str, results: list[Value]) -> Guess:
    if any(map(_is_verdict, results)):
        return Guess(kind="check", reason="it returns a verdict")
    if any(_is_receipt(result) or _reports_done(name, result) for result in results):
        return Guess(kind="action", reason="it returns a confirmation")
    if any(result is not None for result in results):
        return Guess(kind="lookup", reason="it returns data")
    return Guess(kind="action", reason="it returns nothing")


def _is_verdict(result: Value) -> bool:
    return isinstance(result, dict) and any(
        isinstance(value, bool) and _VERDICT_FIELD.fullmatch(str(key).lower()) for key, value in result.items()
    )


def _is_receipt(result: Value) -> bool:
    if isinstance(result, dict):
        is_small = len(result) <= 3 and not any(isinstance(value, dict | list) for value in result.values())
        return is_small and any(_is_receipt(result.get(key)) for key in _OUTCOME_FIELDS)
    if isinstance(result, str):
        return len(result) < 100 and any(_RECEIPT.fullmatch(word) for word in words_in(result))
    return result is True


def _reports_done(name: str, result: Value) -> bool:
    """`waive_fee` returns the status "waived"."""
    status = result.get("status") if isinstance(result, dict) else None
    stem = "".join(words_in(name)[:1]).removesuffix("e")
    return (
        isinstance(status, str) and len(stem) > 2 and status.lower().startswith(stem) and status.lower().endswith("ed")
    )
