"""Words around secrets."""

from types import SimpleNamespace

WORDS = SimpleNamespace(
    key_names=r"(?:api|access|private|secret|auth|license|subscription|signing|encryption) ?keys?|secrets?|token"
    r"|(?:api|access|auth|refresh|bearer) ?tokens|authorization|credentials?|cookies?|signature"
    r"|токен|ключ (?:api|доступа)|api ключ",
    password_names=r"pass ?words?|passwd|pass ?phrase|pwd|парол[ьяие]|паролем|кодовое слово",
    code_names=r"(?:m|t)?pins?(?: ?(?:code|number))?|[th]?otps?(?: ?code)?|pass ?code|cv[vc]2?(?: ?code)?"
    r"|(?:security|verification|one time|sms|2fa|mfa|two factor|auth|authentication|access|login|recovery|backup"
    r"|\w{1,5} digit) ?codes?|code (?:from|in) (?:the |my |your )?(?:sms|text|message|app|e ?mail)"
    r"|code (?:that )?(?:i|you|we) (?:just )?(?:got|received|sent|texted)"
    r"|пин(?: ?код)?(?:а|ом)?|(?:смс|sms|pin|cv[vc]) ?код(?:а|ом)?|(?:одноразов|проверочн|секретн)\w{2,3} код(?:а|ом)?"
    r"|код(?:а|ом)? (?:из (?:смс|sms|сообщения|письма|приложения)|подтверждения|доступа|безопасности)",
    determiners=r"my|your|the|мой|ваш",
    bare_code=r"code|код",
    card_names=r"card|pan|карт[аыуе]|картой",
    account_names=r"account|acct|iban|сч[её]т[аеу]?|р/с",
    number_names=r"number|num|no|номер",
    reference_names=r"order|tracking|invoice|ticket|item|product|sku|barcode|imei|transaction|trace|span"
    r"|заказ[ауе]?|трек|накладн\w\w|артикул|штрих ?код",
    copulas=r"is|was|are|it's|это|будет|был|такой",
    lead_ins=r"to|from|now|still|uh|um|just|actually|на|с|теперь|вот|э+",
    reply_fillers=r"sure|yes|yeah|ok|okay|it|its|that's|that|should|be|i|think|here|thanks|please|and"
    r"|да|конечно|ок|хорошо|кажется|он|пришёл|пришел|спасибо|пожалуйста",
    pronouns=r"it|that|его",
    possessives=r"my|мой",
    clause_openers=r"and|but|so|please|can|could|if|thanks|и|но|а|пожалуйста|спасибо",
    requests=r"what(?:'s| is)|enter|provide|confirm|tell|give|share|read|type|say|send me|need|(?:have|get) your"
    r"|(?:назов|введ|укаж|сообщ|подтверд|скаж|подскаж|пришл|напиш|отправ)\w{1,3}|продиктуй\w{0,2}|какой|нужен",
    password_states=r"\w{3,}ed|(?:un)?(?:avail|accept)able|(?:in)?visible|wrong|right|(?:in)?correct|(?:in)?valid|forgotten|lost|stolen|missing"
    r"|weak|strong|short|long|old|new|fine|ok|okay|good|bad|safe|(?:in)?secure|empty|blank|null|none|true|false|set"
    r"|reset|sent|known|unknown|hidden|broken|gone|same|different|optional|mandatory|necessary|important|private"
    r"|confidential|temporary|active|ready|simple|easy|case-sensitive|(?:work|fail|expir|pend|chang)(?:s|es|ing)"
    r"|string|str|passwords?|yes|no|not|now|here|there|below|above|this|that|it|what|why|again|too|please|sorry"
    r"|thanks|sure|hello|hi|help|cancel|stop|operator|agent|human|change|recovery|manager|policy"
    r"|(?:не)?(?:верн|правильн|действительн|над[её]жн|известн)\w{1,3}|(?:стар|нов|слаб|прост|сложн|коротк|длинн|пуст"
    r"|друг|прежн|временн)[ыио]й|ист[её]к\w{0,3}|\w{2,}(?:[её]н|ан|[аеиыя]л[аи]?|[аеи]ть|[аеи]?ет|[иы]т|ся|йте|ите)"
    r"|пароль|да|нет|тот|такой|какой|тоже|опять|снова|здесь|тут|ниже|выше|зачем|спасибо|пожалуйста|оператор|отмена",
    digit_names="zero|one|two|three|four|five|six|seven|eight|nine|ноль|один|два|три|четыре|пять|шесть|семь|восемь|девять",
)
