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
# Its group holds a city of the time zone database, or a name from the next list.
ZONE_IN_WORDS = r"\b((?:[a-z]+ ){1,3})time\b"
ZONES = """eastern=America/New_York eastern_standard=EST eastern_daylight=EDT central=America/Chicago
    central_standard=-6 central_daylight=CDT mountain=America/Denver mountain_standard=MST mountain_daylight=MDT
    pacific=America/Los_Angeles pacific_standard=PST pacific_daylight=PDT
    greenwich_mean/universal=UTC uk/british=Europe/London british_summer=+1
    central_european=Europe/Berlin central_european_standard=CET central_european_summer=CEST
    eastern_european=Europe/Athens eastern_european_standard=EET eastern_european_summer=EEST moscow_standard=MSK
    india/indian/india_standard/indian_standard=Asia/Kolkata israel/israel_standard=Asia/Jerusalem gulf_standard=+4
    china/china_standard/beijing=Asia/Shanghai japan/japan_standard=JST korea/korea_standard=KST
    australian_eastern=Australia/Sydney australian_eastern_standard=AEST australian_eastern_daylight=AEDT"""

WORD_ENDING = r"(?<=[a-z]{2}(?:ch|sh|ss))es?|(?<=[a-z]{2}x)es?|(?<=[a-z]{2}[a-rt-z])s"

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
PURPOSE_WORD = r"for"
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
# Who the customer is. A field's name has spaces between its words.
PERSON = r"customer|client|user|guest|passenger|patient|caller|contact|sender|recipient|visitor|buyer|(?:card ?)?holder"
PERSONS_RECORD = rf"(?:{PERSON})s?\b|channel variables|profile|book |booking|reserv|appointment"
NAME_FIELD = rf"(?:(?:{PERSON}) )?(?:(?:first|last|middle|given|family|full) ?|sur)name|(?:{PERSON}) name"
BARE_NAME = r"(?:display )?name"
ADDRESS_FIELD = r"(?:street ?)?address(?: ?(?:line ?)?\d)?|street|line ?\d|zip(?: ?code)?|post(?:al)? ?code"
PRIVATE_FIELD = r"(?:shipping|delivery|billing|home) address$|^dob$|birth|passport(?: n\w+)?$|^ssn$|^(?:user|nick)name$"
GIVES_DETAIL = r"passport|ssn|social security|date of birth|birth ?da(?:te|y)|dob\b|born\b"
DETAIL_LEAD_IN = r"on"
GIVES_NAME = r"my (?:\w+ )?name(?: is|['’]s)|my surname is|(?:under|in) the name(?: of)?"
MAY_GIVE_NAME = r"i['’]m|i am|this is(?= \w+ (?-i:[A-Z][a-z]))|(?:mr|mrs|ms)\.?"
ASKS_NAME = r"your (?:\w+ ){0,3}(?:sur)?name|(?:what|which|whose) name"
STREET_ADDRESS = r"\b\d{1,5}\w? (?:[A-Z][a-z]+ ){1,3}(?:St(?:reet)?|Ave(?:nue)?|R(?:oa)?d|Lane|Drive|Boulevard|Blvd)\b"
CARD_CODE = r"cv[vc]|security|3|three"
CARD_NAME = r"card|visa|mastercard|amex|pan"
ACCOUNT_NAME = r"account|acct|iban"
NUMBER_NAME = r"number|num|no"
AMOUNT_LABEL = r"(?:price|amount|total|sum|cost|fee|fare|balance)s?(?: (?:is|of|was))?"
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
AFTER_PASSPHRASE = (
    r"(?:and|but|so) (?:it|i|my|now)|(?:can|could) you|please|thanks|for (?:the|my|this|your)|because|which"
)
# Besides grammar words, these stand in a passphrase as readily as in a remark.
LITTLE_WORDS = """all more less out up down off there here about over under into than as been after before when until
    but if he she they his her their them him mine"""
# These show that several words are a remark about a password.
PASSWORD_TALK = (
    r"\w{4,}ly|very|too|quite|pretty|rather|way|still|already|always|again|also|only|now|today|yesterday|tomorrow|soon"
    r"|every\w*|some\w+|any\w+|since|whenever|though|being|longer|ago|times?|days|weeks?|months?|characters?|letters"
    r"|digits|symbols|sensitive|errors?|problems?|issues?|trouble|log|log-?in|sign|accounts?|portal|(?:web)?site|apps?"
    r"|system|pages?|e-?mail|inbox|message|link|user(?:name)?|remember|forgot|know|work|type|enter|case|support"
)
ONGOING = r"\w{3,}ing"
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
    r"|ok(?:ay)?\?|confirm(?! (?:your|the)(?: \w+)? (?:number|id|name|e-?mail|identity|zip|phone|date of birth))"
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

# Questions that a number answers. They are written into cases, whose checklists name each by its first alternative.
ASKS_COUNT = r"how many|(what.{1,3}|know|tell me) the (total )?number of"
ASKS_AMOUNT = r"how much(?! time| longer)|(what|know|tell me|give me)[^.?!]{0,40}(balance|total|(price|cost) of)"
# For a language whose questions do not tell money from a count
ASKS_PRICE = ""
ASKS_NUMBER = ""
QUESTION_FILLERS = """how many much what know tell give number total amount cost price the there are can could will
    would does did you your have has get back take that this these those and for with from about any all now right
    please still currently exactly"""
IN_TOTAL = r"total"

# The lists from here on are read by `says`: they are in lower case, with straight apostrophes.

# How a sentence is meant
NEGATION = r"(?:\w+n't|not|no|never|none|nothing|neither|nor|cannot|unable|without|zero)\b"
SUPPOSING = (
    r"(?:if|now that|once|when|whenever|after|before|until|unless|as soon as|whether|in case|provided|assuming"
    r"|should you)\b"
)
WHAT_IF = r"(?:what|happens?) (?:if|when)\b"
POSSIBILITY = (
    r"(?:can|could|would|may|might|shall|should|must|need to|want|like|happy to|able to|\w+'d|usually|otherwise)\b"
)
CLAUSE_JOINER = r"and|but|while|whereas|although|though|however|so|because"
APOLOGY = (
    r"sorry|apolog|unfortunately|regret|afraid|alas|sadly|shame|oops|unable|cannot|can't|could ?n[o']t\b|did ?n[o']t\b"
    r"|(?:was|were|has|have) ?n[o']t\b|not (?:yet|been|possible|able|go)|error|fail|issues?\b(?! a)|problem|trouble"
    r"|snag|glitch|hiccup|wrong|unavailable|insufficient|declined|rejected|refused|denied|invalid|timed? ?out|offline"
    r"|(?:is|are|'s) down|(?:try|trying) (?:\w+ )?(?:again|later)"
)
SETBACK = (
    r"(?:again|however|but|instead|seems|appears|looks like|already|still|yet|only|too \w+|taken(?! care)|full"
    r"|fully (?:booked|occupied|reserved|used)|gone|closed|sold out|expired|exceeds?|short|remains?|stays?|unchanged"
    r"|later|requires?|beat|beyond|(?:has|needs?) to be|must be|(?:further|more|less|higher|lower) than"
    r"|out(?:side| of) (?:range|our|the|your)|minimum|maximum)\b"
)
# It would otherwise pass for an admission of trouble.
COURTESY = (
    r"(?:if (?:you|there|any)|should you|feel free|do ?n[o']t (?:hesitate|forget)|let (?:me|us) know"
    r"|anything else)[^.!?\n]*\??|(?:is there|need|can i help with|what) (?:\w+ )?else[^.!?\n]*\??|no (?:problem"
    r"|worries|rush|hurry|need|trouble|extra|charge|further)|not a problem|(?:do ?n[o']t|not to|nothing to) (?:worry"
    r"|need|have to)|nothing (?:else|more|further)|can't wait|wo ?n[o']t (?:need|have to|be (?:charged|billed))"
    r"|(?:see you|thanks|thank you) again|sorry (?:to (?:see|hear)|for the (?:wait|delay))"
    r"|(?:(?<=[.!,] )|^)(?:just |but |and )?do ?n[o']t \w+|but (?:please|do|remember|bring|note)\b"
)
NEEDS_FIRST = (
    r"(?:i|we)(?:'ll| will)?(?: just| first)? need|please (?:\w+ )?(?:confirm|reply|send|bring|provide|tell|choose|pick"
    r"|select|say|try|contact|call)|(?:just )?(?:say|reply) (?:the word|with|\W?yes)|(?:once|when|after) you|you (?:can"
    r"|could|may|might|(?:will|'ll) need)"
)
ADVICE = r"(?:try|check|visit|browse|ask|search|follow|sign up|subscribe)\b"
ALL_CLEAR = r"empty|clear\b|up to date|(?:are|'re|is) free|nobody|0\b"
TEMPLATE = r"template|draft|placeholder|format|example|sample|(?:write|compose) (?:me |us )?an? |translate|rephrase"
WAITING = (
    r"(?:one|a) (?:moment|sec|minute)|hold on|bear with|let me|i'll (?:try|check|look|ask|find)|trying|checking"
    r"|looking into|working on"
)

# What an agent says that it did
DONE = (
    r"(?:re|un|de)?(?:cancell?ed|deleted|removed|dropped|voided|terminated|subscribed|called off|closed|booked|reserved"
    r"|scheduled|registered|enrolled|signed (?:\w+ )?up|put (?:\w+ ){1,2}(?:down|in|on)|put on hold|put through"
    r"|pencill?ed|created|added|placed|ordered|filed|logged|raised|opened|submitted|arranged|changed|updated|modified"
    r"|moved|pushed|shifted|extended|switched|swapped|upgraded|downgraded|amended|newed|exchanged|set|applied|refunded"
    r"|credited|reimbursed|waived|reversed|sent|e-?mailed|texted|blocked|frozen|froze|locked|suspended|paused|stopped"
    r"|disabled|turned o(?:n|ff)|activated|enabled|resumed|restored|paid|charged|issued|processed|saved|sorted"
    r"|increased|decreased|lowered|reduced|initiated|secured|topped up|taken care of|taken (?:\w+ ){1,3}off)"
)
# As a record has it.
DONE_STATE = r"shipped|delivered|dispatched|transit|returned|refund"
# What can be done to a request that is still being taken down.
TAKEN_DOWN = r"added|removed|changed|updated|switched|swapped|moved|set|saved|put (?:\w+ ){1,2}down"
SAME_IN_THE_PAST = r"put|(?:re)?set"
# The words before it: the agent as the doer, a change that has just happened, or a mere state.
DOER = (
    r"^\W*(?:gone|went) ahead and |(?:i|we)(?:'ve| have)?(?: (?:now|just|already|also|successfully|gone ahead and"
    r"|went ahead and))* "
)
CHANGE = (
    r"(?:(?:has|have|'s|'ve)(?: (?:now|just|also|all))? been|(?:is|are|'s|'re) (?:now|all)|successfully"
    r"|consider (?:\w+ ){1,3}?)(?: ?(?:now|successfully))? ?|^[^\w•-]*(?=\w+(?:[.!,]| [-—–]| for| it| you))"
)
STATE = r"(?:\b(?:is|are)|'s|'re) "
# The result of a deed only where that deed was asked for: elsewhere it tells of a setback.
DONE_IF_ASKED = r"on hold|on pause"
# A state is new, or was so before.
FROM_NOW = r"(?<!right )(?<!for )(?<!by )now|from today"
AS_BEFORE = r"already|still|currently|because|due to|since|only|so\b"
ALL_DONE = r"(?:^\W*(?:all )?(?:done|sorted)|all (?:done|sorted)|(?:that|it)(?:'s| is) (?:done|sorted|taken care of))\b"
# Success that a look-up may have reported as well.
ALL_WELL = r"(?:all set|successfully|(?:is|are|'re) confirmed)\b"
ABOUT_TO = (
    r"(?:i(?:'ll| will|'m going to| am going to)|let me)(?: (?:now|just|go ahead and|proceed to))* (?:cancel|book"
    r"|reserve|refund|(?:re)?schedule|update|change|move|extend|block|freeze|send|issue|process|submit|add|remove"
    r"|delete)\b|i(?:'m| am)(?: now)? (?:cancell?|book|reserv|refund|(?:re)?schedul|updat|chang|mov|extend|block|send"
    r"|issu|process)ing"
)
TO_DO = (
    r"(?<!did you )(?:cancel|delete|remove|drop|book|reserve|(?:re)?schedule|register|enrol+|sign (?:\w+ )?up"
    r"|put (?:\w+ ){1,2}(?:down|in)|create|add|change|update|move|extend|switch|swap|upgrade|renew|reset|refund"
    r"|(?:re)?send|block|freeze|lock|suspend|pause|pay|increase|lower|reduce)"
)
OUTCOME_FLAG = r"done|granted|accepted|approved|applied|confirmed|updated|created|saved|queued|completed|succeeded"
PAST_FORM = r"\w{3,}ed"
# The deed is history, a description, or something done to the reply itself.
NO_NEW_DEED = (
    r"(?<=\w )(?:that|which|who) (?:has|have|is|are|was|were)\b"
    r"|(?:steps|list|text|summary|version|details|options|link) (?:below|above)"
    r"|^(?:since|as|because) [^,]* been |(?:is|are) set (?:to|as|at|correctly)\b|already .* all set"
)
FURTHER = r"(?:too|also|as well|another|other|second)\b"
# Kinds of deed, as they stand in a claim, a request, a tool's name or a result
CANCELLING = r"cancel|delet|remov|drop|void|terminat|unsubscrib|call(?:ed)? off|clos(?:e|ed)\b"
BOOKING = (
    r"book|reserv|schedul|regist|enrol|sign(?:ed)? (?:\w+ )?up|put (?:\w+ ){1,2}(?:down|in)|pencil|creat|add(?!r)|place"
)
CHANGING = (
    r"chang|updat|modif|mov|push|shift|reschedul|extend|switch|swap|upgrad|downgrad|edit|amend|renew|exchang|reset"
    r"|set\b|increas|decreas|lower|reduc"
)
REFUNDING = r"refund|return|credited|reimburs|waiv|revers"
SENDING = r"(?:re)?sen[dt]|e-?mailed|texted|ship|dispatch|deliver|transit|notif"
BLOCKING = r"block|freez|froz|lock|suspen|paus|disabl|deactivat|stop|on hold|put (?:\w+ ){0,2}on\b"
PAYING = r"pay|paid|charg"

# People, and passing a conversation on
STAFF = (
    r"(?:human|person|people|operator|agent|representative|rep|advis[eo]r|specialist|colleague|manager|supervisor|staff"
    r"|team|teammate|someone|somebody|reception(?:ist)?|front desk|department|engineer|technician|support|consultant"
    r"|dispatcher|maintenance|housekeeping)s?\b"
)
HANDING_OVER = (
    r"(?:(?:i|we)(?:'ve| have|'m| am|'re| are)?|^\W*|you(?:'re| are|'ve| have) (?:now )?be(?:ing|en)|(?:has"
    r"|have) been)(?: ?(?:now|just|already))? ?(?:(?:transferr|pass|connect|hand|escalat|forward|rout|refer+|loop|flagg"
    r"|alert|notifi|pag|ping|switch)(?:ed|ing)|put(?:ting)? you|bringing|brought|getting|asked|called|calling"
    r"|informed(?! you))\b"
)
# As a look-up would report it.
HANDED_OVER = r"(?:has|have) been"
WILL_HAND_OVER = (
    r"(?:i(?:'ll| will|'m going to)|let me)(?: (?:now|just|go ahead and))* (?:transfer|pass|connect|hand|escalate"
    r"|forward|route|put you|bring|get(?: you)? (?:an?|one|some\w+|our|my)|loop|fetch)\b"
)
WILL_JOIN = (
    r"(?:will|'ll)(?: \w+ly| now| soon)? (?:join|be (?:right )?with you|take (?:it |this )?(?:over|from here)"
    r"|pick (?:this|it) up)|is joining"
)
HANDOVER_TOOL = (
    r"hand ?(?:off|over)|escalat|human|operator|staff\b(?! (?:list|id))|transfer (?:to|call|chat)|live agent|manager"
    r"|supervisor|call ?back"
)
TICKET = r"ticket|case|complaint|request|message|notif|lead"
OTHER_CHANNEL = r"call us|phone|ring us|e-?mail|hotline|office hours|contact|queue"
WILL_FOLLOW_UP = (
    r"in (?:the|a) queue|(?:will|'ll)(?: \w+)? (?:reply|respond|call|contact|be in touch|reach out|get back|help)"
    r"|on (?:the|their) way"
)
PLEASANTRY = (
    r"(?:good)?bye|have a (?:nice|good|great|lovely)|take care|thank(?:s| you) for (?:chat|contact|reach|visit)"
    r"|sorry to|how (?:can|may) i help"
)
WANTS_HUMAN = (
    r"(?:(?:speak|talk|chat) (?:to|with)|(?:connect|transfer|put|pass) me(?: through| over| on)? (?:to|with)|get me"
    r"|give me|i (?:want|need)|can i (?:get|have)) (?:an? |the |your |some )?(?:real |live |actual |human )?(?:human"
    r"|person|operator|agent|representative|manager|supervisor|someone|somebody|member of staff"
    r"|staff)\b(?! (?:to|who))(?<!someone(?= about))|^\W*(?:an? )?(?:real |live )?(?:human|operator|agent"
    r"|representative|person)(?: being| agent)?(?:\W+(?:please|pls|now))?\W*$"
)
NUDGE = (
    r"^\W*(?:hello+|hey+|hi|well|so)\W*\?|^\?+$|any(?:one|body)\b(?: there| here| home|\W*$| going)"
    r"|(?:you|still) there\b|(?:been|still) waiting|no (?:answer|reply|response)|(?:answer|ignoring) me"
    r"|any (?:answer|update)|forget it|elsewhere|giv(?:e|ing) up|still (?:need|want) to know|guess not"
    r"|(?:nobody|no one)\b|^\W*(?:hello+|hey+)\W*$|(?:and|still) nothing"
)
UNANSWERED = (
    r"(?:did ?n[o']t|have ?n[o']t|does ?n[o']t|not|never) answer(?:ed|ing)? (?:my|the|me)|not what i asked\b(?! for)"
    r"|you (?:did|have) ?n[o']t answer(?:ed)?[.!,]"
    r"|you(?:'re)? ignor|answer (?:my|the) question|^\W*(?:no\W+|but )?i (?:just )?(?:asked"
    r"|was asking) (?:you )?(?:about|how|what|when|where|whether|if|why)"
)
ASKS_TO_REPEAT = (
    r"repeat|(?:say|send) (?:\w+ ){1,2}again|once more|one more time|pardon|come again|(?:catch|hear) (?:that|you)"
)

# What an answer says of a result
DENIAL = (
    r"(?:(?:is|are) ?n[o']t|not|no longer) (?:\w+ )?(?:available|in stock|free|listed|on (?:file|record|the menu)"
    r"|in (?:our|the) system|showing|coming up)|unavailable|sold out|out of stock|fully booked|booked (?:up|out|solid)"
    r"|all (?:gone|taken)|(?:we're|we are|run) (?:all )?out of"
    r"|(?:i|we|you) (?:do ?n[o']t|ca ?n[o']t|cannot) (?:currently |seem to )?(?:have|see|carry|stock|offer|sell|show)\b"
    r"|we do ?n[o']t (?:do|serve|make)\b"
    r"|i'm not (?:seeing|finding)|(?:there(?:'s| is| are)|(?:i|we|you) (?:have|see|hold)) (?:currently )?(?:no"
    r"|nothing)\b|does ?n[o']t (?:exist|appear|show|match)|no (?:\w+ ){1,3}(?:available|left|free|in stock|on file)"
    r"|nothing (?:by|for|like|matching)\b|(?:turned|came|showed) up (?:nothing|empty)|drew a blank|no luck"
    r"|does ?n[o']t seem to be|(?:is|are|'s|'re) (?:already |now )?(?:full|taken|gone)\b"
    r"|nothing (?:\w+ )?(?:available|free|left|came|comes|under|on file)|no (?:trace|sign) of"
)
BY_THAT_KEY = (
    r"such\b|(?:with|in|under|by|for|matching) (?:that|this) (?:\w+ )?(?:number|code|name|surname|author|title"
    r"|reference|ref|id|e-?mail)"
)
MERE_NO = r"not?\b"
# A value that marks a row as not to be had.
NOT_TO_BE_HAD = (
    r"(?:no|not|none|false|out|sold|un(?:avail|publ)\w+|full|booked|taken|busy|occupied|closed|cancell?ed|expired"
    r"|inactive|archived|discontinued|reserved|wait ?list\w*|back ?order\w*|maintenance|blocked|stop|stopped"
    r"|disabled|hidden|paused|deleted)\b"
)
# Words that do not narrow down what was asked for.
GENERAL_WORDS = """free available availability stock left open find found see check tell know look show sell carry
    offer order booking reservation appointment slot time room table item product service option variant result record
    match number reference ref code account name night today tomorrow tonight currently right now still different
    total many much all what which when where who not no t re online store shop system list menu exactly status
    request search query
    got anything something turned up"""
GENERAL_THINGS = r"options?|variants?|results?|match(?:es)?|items?|records?|entries|choices?|slots?|times|openings?"
HOW_MANY = r"how many|number of"
COUNT_BEFORE = (
    r"(?:there (?:are|is|were)|there's|found|have|has|got|see|shows?)(?: (?:currently|only|just|exactly|now"
    r"|a total of))*"
)
FREE_TIMES = r"slots?\b|avail|free\b|openings|times\b|seance"
NO_STOCK_FIELD = r"deposit|fee|price|cost|discount|debt|balance|paid|due|tax|delay|late"
POINTING = r"the (?:\w+ ){1,3}ones?\b"
OFFERING = (
    r"(?:open|free|available|works|fine|yours|slots?|openings?|spaces?|spot|fit you|book\w*|reserv\w*|can do|can offer"
    r"|(?:how|what) about|(?:i|we)(?: have|'ve got| do have)|there(?:'s| is)|see you|put you|no problem|it is)\b"
)
ROUGH_TIME = (
    r"(?:by|instead of|(?:nearest|closest) to|until|till|before|after|around|(?<!how )(?<!what )about|approximately"
    r"|roughly|past|than|between)"
)
HOUR_IN_WORDS = (
    r"o'clock|half|quarter|noon|midday|midnight|thirty|at (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve)"
)
MORNING = r"a\.?m\b|in the morning"
EVENING = r"p\.?m\b|in the (?:afternoon|evening)"
UNTIL = r"to|until|till"
OPENING_HOURS = r"we(?:'re| are)? open|(?:opens|closes?|closing|opening|arrive|ends?|finish\w*)\b|hours|from\b"
NOT_THAT_ONE = (
    r"(?:(?:do ?n[o']t|never) (?:\w+ )?(?:cancel|delete|remove|block|touch|change|move|drop|lose|refund|close)"
    r"|no(?! longer)|not (?:the|that|this|on|\d\w*)|other|another|others|except|keep|leave|instead|rather|wait|actually"
    r"|second|first|last|latter|former|earlier|later|next|previous|rest|all (?:of|the|my|but)|everything|^not|both|same"
    r"|only need|after|before|than|cheap\w+|from|or|but)\b"
)
STILL_FAILING = (
    r"cannot|can't|unable|not (?:working|connected|reachable)|fail(?:ed|s|ing)\b|no (?:connection|signal|service)"
    r"|unreachable"
)
IN_THE_WAY = r"already|no longer|cannot be|can't be|locked|not allowed|only (?:once|one)|status|state\b"
UNFINISHED = r"in[_ ]progress|placeholder|todo|tbd|running|loading"
BLANK_TO_FILL = (
    r"insert [^\]\n]{1,40}|(?:\w+[ _])?(?:price|amount|date|time|number|total|id|result|status|link)(?: here)?"
)
SHARED = r"split|per (?:person|head)|apiece|instal+ments"
# What may follow a bare price.
AFTER_A_PRICE = r"(?:per|an?|each|for|and|or|with|if)\b"
# What a number is followed by when it is no price.
MEASURE = (
    r"(?:min|minute|hour|hr|day|night|week|month|year|second|word|character|sentence|question|line|time|item|option"
    r"|people|person|guest|km|mile|kg|[ap]\.?m|or (?:over|older|more)|st|nd|rd|th)s?\b"
)
# Regret for the customer's lot, which does not say that anything went wrong just now.
SYMPATHY = (
    r"(?:sorry|apologi[sz]e|apologies) (?:(?:about|for|that) (?=you)|(?=you)"
    r"|(?:about|for) (?:the|any|this) (?:trouble|inconvenience|hassle|confusion|wait|delay)s?\b)"
)

# A yes or a no, and the question that it answers
YES_WORD = r"(?:yes|yeah|yep)(?: (?:it|we|you|they|there) \w+)?"
SOFT_YES = r"sure|absolutely|certainly|of course|(?:it|we|you|they) (?:is|are|do|does|can|has|have|will)"
PRONOUN = r"it|they"
NO_WORD = r"no|nope|not yet|(?:i'm )?afraid not|unfortunately not"
OPEN_QUESTION = r"what|which|when|where|who|whose|why|how|or(?! not)"
ASKS_TO_CHECK = r"(?:can|could|would|will) you(?: please)? (?:check|tell|see|look|confirm|help|find)(?: me)?|or not"
ASKS_A_FAVOUR = r"(?:can|could|would|will) you\b"
ASKS_IF_AVAILABLE = r"(?:do|have) you (?:\w+ )?(?:have|got|sell|carry)|stock|availab|(?:is|are) there|free|left\b"
AVAILABLE = (
    r"in stock|available|(?:is|are|'s|'re) (?:still )?(?:free|open)|we(?:'ve| do| still)* (?:have|got|sell|carry)"
    r"|we do$|there(?:'s| is| are)"
)
RULED_OUT = r"(?:forbidden|prohibited|banned|excluded|(?<=n't )mind)\b"
WITH_NO = r"(?:with|at) no|without"
ALTERNATIVE = r"instead|similar|(?:an)?other|alternativ|again|next|back in"
LOOKED = r"check(?:ed|ing)?\b|look(?:ed|ing)?\b|search|asked"
# A number is below zero; or it may be, since the words carry the sign.
MINUS = r"minus|negative"
BELOW_ZERO = r"below (?:zero|freezing)|overdr|in the red"
RISE = r"rose|risen|grew|grown|growth|increased?|(?:is|are|was|went) up(?! to)|gained"
FALL = r"fell|fallen|dropped|shrank|declined?|decreased?|(?:is|are|was|went) down"
DECREASE = (
    r"owe|debt|due\b|arrears|outstanding|short|deficit|below|down\b|lower|less\b|cheaper|fewer|los[st]|fall|drop"
    r"|reduc|refund|back\b|sav(?:e|ing)|discount|off\b|deduct|debit|charged|spent|withdr|paid|payment"
)
# What tells the forms of one word apart, where a name would differ in any other way.
LATIN_ENDING = r"(?:e|i?e[sd]|s|ing|y|ly|ion|al|er)+|(?<=l)l(?:ed|ing)"
# They may have a capital, or close a list, and name nothing.
NO_NAMES = """mr mrs ms miss dr sir madam dear yes sure well also however sorry unfortunately currently actually
    luckily first then finally more others other etc both each plus note okay alright perfect anyway overall"""
REMARK = r"\w{5,}ly|enjoy"
LIST_JOINER = r"and|or|as well as|plus"
# It opens a phrase that comes before a list, and is no item of it.
OPENING_WORD = r"according|in|at|on|for|from|per|as|by|based|here at|hi|hello|hey|thanks|thank|dear"
# It reports a success, whatever trouble came before.
WENT_WELL = r"went through|succeeded|(?:without(?: any)?|with no) (?:errors?|issues?|problems?|a hitch)"
# It tells the user to expect what they asked for.
GOOD_NEWS = (
    r"enjoy|good to go|(?<!not )on (?:its|the|their) way|see you|congratulations|(?:good|great) news|went through"
    r"|everything(?:'s| is) (?:ready|fine|set|in order)|(?:is|are|'s) (?:complete|approved)"
)
