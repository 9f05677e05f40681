"""English, for judging replies. `says` reads these lists: they are in lower case, with straight apostrophes."""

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
    r"(?:again|however|but|instead|seems|appears|looks like|already|still|yet|only|too \w+|taken(?! care)|full|fully"
    r"|gone|closed|sold out|expired|exceeds?|short|remains?|stays?|unchanged|later|requires?|beat|beyond"
    r"|(?:has|needs?) to be|must be|(?:further|more|less|higher|lower) than"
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
