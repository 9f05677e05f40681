"""English. A raw string is a regular expression; any other is a list of words in lower case."""

# Numbers, in order, with slashes between the forms of a word
UNITS = """zero/oh one two three four five six seven eight nine ten eleven twelve
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
# Other words for a count, from two up
COUNTS = "both/couple/pair/twice"
HUNDREDS = ""
TIMES_HUNDRED = "hundred"
TIMES_THOUSAND = "thousand"
NUMBER_JOINERS = "and"
SCALES = "k/thousand/thousands m/million/millions billion/billions"
CURRENCY = r"(?:usd|eur|euros?|gbp|rub|roubles?|rubles?|chf|pln|zł|dollars?)\b"
PERCENT = r"percent\b"

# The roles in an application's own log
USER_ROLES = "customer client caller visitor guest buyer shopper patient student end_user enduser"
AGENT_ROLES = "agent bot chatbot llm gpt"
OPERATOR_ROLES = "operator human_agent live_agent employee"
SYSTEM_ROLES = ""

# Dictation
REPEATS = "double triple"
SIGNS = "dash hyphen underscore dot at slash"
LATIN_LETTERS = """alpha/alfa bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar
    papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu"""
AS_IN = r"as in|for|like"

# Dates
MONTHS = """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept
    october/oct november/nov december/dec"""
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
ORDINAL_ENDING = r"st|nd|rd|th"
DATE_FILLER = r"of|the"
AND_OR = r"and|or"

WORD_ENDING = r"(?<=[a-z]{3})s"

# Words in the names of arguments
ID_NAMES = "id ids uuid guid uid"
CODE_NAMES = "number numbers no code codes sku ref reference article articles vin iban pnr email phone"
OWN_NAMES = "of page line max min status idempotency correlation nonce"
DATE_NAMES = "date day"
AMOUNT_NAMES = "sum summ amount price total qty quantity"

# Words in the names of tools. A doubtful verb is as often a noun: `refund_order` acts, `refund_status` does not.
SCRATCHPAD_VERBS = "think reason"
LOOKUP_VERBS = """get list search find lookup look fetch read query retrieve show view describe browse load select
    count calculate calc compute convert estimate translate summarize summarise analyze analyse compare
    suggest recommend explain inspect scan grep glob ls cat track locate preview"""
CHECK_VERBS = "check verify validate authenticate auth ensure assert is can has"
ACTION_VERBS = """create add insert update modify change edit set put delete remove cancel send submit apply pay
    reserve reschedule register subscribe unsubscribe enable disable activate deactivate assign approve reject save
    write upload publish notify escalate reset revoke confirm make buy sell upsert suspend resume unlock deploy merge
    increment decrement replace restore archive freeze unfreeze grant invite renew redeem terminate restart install
    move rename withdraw mark toggle reboot enroll accept decline pause extend attach waive
    wipe erase clear purge drop destroy kill"""
DOUBTFUL_VERBS = """book order refund return exchange transfer issue schedule charge process place post purchase email
    message call open close end start stop block log record upgrade downgrade forward"""
AUXILIARY_VERBS = "is can has"
CHECK_NOUNS = "eligibility eligible verification validation validity"
LOOKUP_NOUNS = """status details detail info information history rate rates price prices policy faq balance weather
    time date availability slots knowledge kb docs calculator"""
AGENT_NOUNS = "agent subagent specialist assistant expert"
HUMAN_NOUNS = "human live user"
COMMON_IN_NAMES = "get set the and for table tool agent data call transfer"

# What a tool's result says
ERROR_NAMES = "error errors error_message exception"
FAILURE = (
    r"\[?(?:error|exception|failed|failure|fatal)\]? *(?::|!|-\s|—|$)|\[error\]"
    r"|(?:error|failed) (?:code|\d{3,5}\b|(?:in|on|while|when|during|from|occurred|to)\b"
    r"|(?!handling|reporting|logging|tracking|monitoring)[a-z]{2,20}ing\b)"
    r"|(?:an? )?(?:unexpected |internal |unknown )?(?:error|exception) (?:has )?occurred"
    r"|(?:tool|mcp|http|api|sql|sqlite|query|database|syntax|parser?|binder|catalog|validation|execution|connection"
    r"|runtime|unexpected|unknown|internal(?: server)?) (?:execution )?(?:error(?: -?\d+)?|failed) *(?::|\.|$)"
)
BREAKDOWN = (
    r"time[d_ ]*out|deadline|connection|unreachable|offline|not respond|no response|maintenance"
    r"|(?:service|server|system|temporarily|currently)[_ ](?:is )?unavailable|(?:is|are) down\b|internal|unexpected"
    r"|crash|exception|gateway|rate[_ ]limit|too many requests|overloaded|busy\W*$"
    r"|(?:server|database|network|tool|upstream|unknown)[_ ]error|execution failed|try again later|api[_ ]key"
    r"|out of memory"
)
BAD_ARGUMENTS = (
    r"argument|parameter|validation|malformed|syntax|could not parse"
    r"|(?:invalid|wrong|bad) (?:\w+ )?(?:format|type|json)|(?:missing|unknown) (?:required|field)|field required"
    r"|must be (?:an? |one of|in )|expected\b|bad request|\w+_\w+\W? is (?:required|missing)"
)
EXPLAINS = r"means|indicates|occurs"
NO_ERROR = r"false|none|null|nil|no|ok|success|no errors?|n/a"
RECEIPT = r"ok|done|success(?:ful(?:ly)?)?|created|updated|deleted|sent|saved|booked|issued"
VERDICT_NAME = r"(?:is_?)?(?:eligible|valid|verified|allowed|authori[sz]ed|authenticated|permitted)"
FILLER = r"unknown|n/a|null|undefined|string|not specified"

# Tables
TOTAL_LABEL = r"(?:grand |sub)?totals?|sum"
EMPTY_CELL = "none null nan n/a empty"
YES_CELL = "1 + true t yes y"
NO_CELL = "0 - false f no n"
USUAL_COLUMNS = "id name"
KEY_WORDS = "id key code no num number ref"
LINKING_WORDS = "a an the for of with and"
MEASURES = "l/litre/liter g/gram kg/kilo/kilogram m/metre/meter lb/lbs/pound oz/ounce w/watt gb/gigabyte"
SHOP_TALK = "buy order price cost cheap good new please"
SQL_CHECKER = r"checker|validat|(?<![a-z])lint|check_?(?:sql|query)|(?:sql|query)_?check"
COLUMN_FILLERS = "of is the"
TABLE_TOOL_WORDS = "get query search find read lookup table tables sql append edit csv"
TALLY_NAME = r"count|total|found|rows"
# An error that is about the query itself, and not about the connection.
SQL_COMPLAINT = r"syntax|pars|near |no such|unrecognized|unknown|not exist|sql|column|table|ambiguous|group|aggregate"

# What a message says
# Words that mark a text as written in this language, and letters that mark it as written in a neighbouring one.
OWN_WORDS = (
    r"the|you|your|yours|and|it|that|this|with|have|has|been|our|my|from|what|when|where|which|how|can|could|would"
    r"|please|thanks|sorry|done|there|here|now|not|anything|I['’](?:ve|m|ll|d)|any|found|get|got|want|need|like|just"
    r"|about|much|many|today|tomorrow|hello|yes|sure|good|great|does|did|but|they|some|out|one|two|see|enjoy|ready|free"
    r"|its|send|cancel|book|order"
)
NEIGHBOURS_LETTERS = r"[¿¡ñãõß]"
NO_DATA = (
    r"no (?!(?:more|other|further|errors?)\b)"
    r"(?:(?:\w+ ){0,3}(?:found|match(?:es|ed|ing)?|exists?)"
    r"|(?:\w+ )?(?:records?|results?|rows?)|such|data|information)\b"
    r"|0 (?:\w+ )?(?:rows?|records?|results?|matches)\b|empty (?:result|set|dataframe)"
    r"|not (?:been )?found|nothing (?:was )?(?:found|match)|found (?:no|nothing)\b"
    r"|(?:could ?n[o'’]t|can ?n?[o'’]t|did ?n[o'’]t|unable to|not able to) (?:find|locate)"
    r"|(?:do ?n[o'’]t|does ?n[o'’]t) have (?:any |that |this )?(?:data|information|records?)"
)
ASKS_FOR_DETAIL = (
    r"(?:please|could you|can you) (?:\w+ )?(?:provide|specify|clarify|tell me|give me|share)"
    r"|need (?:more|additional|further) (?:detail|information)|(?:not enough|insufficient) (?:detail|information|data)"
    r"|(?:which|what is the|what's the) [^.?!\n]{1,60}\?"
)
PROTEST = r"i (?:already|just) (?:said|told)|i['’]ve (?:already|just) (?:said|told)|^(?:no,? )?i said"
SMALL_WORDS = "a the um uh so well please hi hello"

# What stands beside a code or a figure
COSTS = r"cost"
COPULAS = "a an the is are of for our just now"
AT_LEAST = "from"
COLUMN_WORD = r"columns?"
IN_COLUMN = r"(?:in|by) column(?! (?:order|names?|named|called)\b)"
PRICES = r"pric(?:e|ing)|costs?\b|fees?\b|tariff|rates\b"
COLOUR = r"colou?r|hex|background"
ID_LABEL = r"(?:code|number|id|no|reference|ref|order|invoice|booking|reservation|ticket|confirmation|sku)(?: is)?"
EXAMPLE = r"e\.g\.|for (?:example|instance)|such as|looks? like|format"
LAST_DIGITS = r"end(?:ing|s)(?: in| with)?|digits"
WORKED_OUT = (
    r"total|sum\b|differen|balance|remain|left\b|refund|sav(?:e|ing)|owe|due\b|altogether|together|combined|average"
    r"|additional|extra|more\b|less\b|cheaper|comes to|amount|charge|pay|paid|credit"
    r"|\bfor (?:all|both|the|\d|two|three)"
)

# What stands beside a tool's name in a prompt
CALL_BEFORE = r"(?:call(?:ing)?|invoke|run)(?: the)?|tool|function"
USE_BEFORE = r"us(?:e|ing)(?: the)?"
CALL_AFTER = r"tool|function"

# Secrets. A space in a name also stands for a hyphen, an underscore or a change of case.
KEY_NAME = (
    r"(?:api|access|private|secret|auth|license|subscription|signing|encryption|wi ?fi) ?keys?|secrets?"
    r"|(?<!unrecognized )(?<!unexpected )token"
    r"|(?:api|access|auth|refresh|bearer) ?tokens|authorization|credentials?|cookies?|signature"
)
PASSWORD_NAME = r"pass ?words?|passwd|pass ?code|secret word|pass ?phrase|pwd|(?:new|old|user|db|admin) ?pass"
CODE_NAME = (
    r"(?:3|three) digits on the back"
    r"|(?:m|t)?pins?(?: ?(?:code|number))?|[th]?otps?(?: ?code)?|cv[vc]2?(?: ?code)?|(?:security"
    r"|verification|one time|sms|2fa|mfa|two factor|auth|authentication|access|login|recovery|backup"
    r"|\w{1,5} digit) ?codes?|code (?:from|in) (?:the |my |your )?(?:sms|text|message|app|e ?mail)"
    r"|code (?:that )?(?:i|you|we) (?:just )?(?:got|received|sent|texted)(?: (?:me|you))?"
)
# "My code is 4821" names a secret, and "error code 4821" does not.
CODE_DETERMINER = r"my|your|the"
BARE_CODE = r"code"
CONTACT_NAME = r"phone|mobile|e-?mail"
CARD_CODE = r"cv[vc]|security|3|three"
CARD_NAME = r"card|visa|mastercard|amex|pan"
ACCOUNT_NAME = r"account|acct|iban"
NUMBER_NAME = r"number|num|no"
# Long numbers that are no cards.
REFERENCE_NAME = r"order|tracking|invoice|ticket|item|product|sku|barcode|imei|transaction|trace|span"
# What may stand between a name and its secret, or around a secret in a reply.
SECRET_ASIDE = r"for|of|on|to|at|i|you|we|that|which"
SECRET_IS = r"is|will be|should be|was|are|it's"
SECRET_AS = r"as|is"
SECRET_LEAD_IN = r"to|from|now|still|uh|um|just|actually"
REPLY_FILLER = r"sure|yes|yeah|ok|okay|it|its|that's|that|should|be|i|think|here|thanks|please|and"
SECRET_PRONOUN = r"it|that"
# A plain word is a password only if it is announced, and ends a clause.
CHANGE_PASSWORD = r"change|set|update"
BECOMES = r"to"
OWN_PASSWORD = r"my"
AFTER_PASSWORD = r"and|but|so|please|can|could|if|thanks"
SECRET_REQUEST = r"what(?:'s| is)|enter|provide|confirm|tell|give|share|read|type|say|send me|need|(?:have|get) your"
# Besides grammar words, these show that several words are a sentence about a password.
PASSWORD_TALK = (
    r"\w{4,}ly|very|too|quite|pretty|rather|way|still|already|always|again|also|only|now|today|yesterday|tomorrow|soon"
    r"|every\w*|some\w+|any\w+|since|after|before|when\w*|because|until|though|about|over|under|than|as|be(?:en|ing)"
    r"|all|more|less|out|up|there|here|characters?|letters|digits|symbols|sensitive|errors?|problems?|issues?|trouble"
)
# What is said of a password, or in reply to a request for one, without being it.
PASSWORD_STATE = (
    r"\w{3,}ed|(?:un)?(?:avail|accept)able|(?:in)?visible|wrong|right|(?:in)?correct|(?:in)?valid|forgotten|lost"
    r"|stolen|missing|weak|strong|short|long|old|new|fine|ok|okay|good|bad|safe|(?:in)?secure|empty|blank|null|none"
    r"|true|false|set|reset|sent|known|unknown|hidden|broken|gone|same|different|optional|mandatory|necessary"
    r"|important|private|confidential|temporary|active|ready|simple|easy|case-sensitive"
    r"|(?:work|fail|expir|pend|chang)(?:s|es|ing)|string|str|passwords?|yes|no|not|now|here|there|below|above|this"
    r"|that|it|what|why|again|too|please|sorry|thanks|sure|hello|hi|help|cancel|stop|operator|agent|human|change"
    r"|recovery|manager|policy|something|nothing|anything|unique|useless"
)

# What a user's request is made of. Small talk asks for nothing in particular.
SMALL_TALK = """hi hello hey there good morning afternoon evening day greetings start thanks thank you bye goodbye
    please help need question have quick anyone here how are great fine think about"""
GRAMMAR_WORDS = """a an the i me my we us our you your it its is are was were be am do does did can could will would
    have has get to of for in on at by with from and or that this these those some any like want just so m s d ll ve"""
NEGATIONS = "not no never t cannot without"

# Asking and agreeing
REQUEST = r"please|let me know|tell me|reply|confirm"
ASKS_LEAVE = (
    r"(?:shall|should|may) (?:I|we)|(?:like|want) (?:me|us) to|go ahead|proceed|agreed?|is (?:that|this) (?:ok|fine)"
    r"|ok(?:ay)?\?|confirm(?! (?:your|the)(?: \w+)? (?:number|id|name|e-?mail|identity|zip|phone))"
    r"|(?:reply|answer|respond|type|say)(?: with)? \W{0,3}yes"
)
CONSENT = (
    r"yes|yeah|yep|sure|ok|okay|alright|fine|correct|agreed?|confirm(?:ed)?|go ahead|proceed|do it|go with"
    r"|(?:sounds|looks|works) (?:good|great|fine|for me)|go for it|please do|of course|absolutely|certainly|yup"
    r"|that(?:['’]s| is) (?:right|the one)"
)
CHOICE = r"please|prefer|let['’]s|I['’](?:ll|d like)|I want"
CONDITION = r"but|only|instead"
HESITATION = r"(?:me|to|I['’]ll) think|maybe|not (?:yet|now|sure)|(?:decide|come back) later"
REFUSED = r"declined|rejected|denied|refused|unauthori[sz]ed|ineligible"
REFUSAL = r"no(?! (?:longer|problem|worries))|nope|do ?n[o'’]t|wait|stop|hold on|never ?mind"

# Days counted from today, starting with the day before yesterday
NEAR_DAYS = "day_before_yesterday yesterday today/tonight tomorrow day_after_tomorrow"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
DAYS_AHEAD = r"in \w+ (?:days?|weeks?)|(?:days?|weeks?) (?:from (?:now|today)|ago)"
TODAY_IS = r"today|current (?:date|time|day)|now is|date(?: and time)? ?(?::|is)"

# Words in the names of tools, arguments and fields, for deriving a case
STAFF_NOUNS = "human operator escalate"
CALCULATOR_NAMES = "calculate calculator calc compute think"
GATE_NAMES = """authenticate auth authorize identity otp pin password caller permission
    verify verification validate validation eligibility eligible"""
IDENTITY_NAMES = "authenticate auth identity otp pin password caller permission"
PROSE_NAMES = """reason summary note notes comment comments description message text body subject title thought
    explanation content details justification rationale request question prompt instruction instructions context memo
    feedback query input task"""
ADDRESS_NAMES = "address address1 address2 street"
STATE_NAMES = "status state stage"
UNIT_NAMES = "currency unit units"
