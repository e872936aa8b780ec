"""What an English sentence in a support conversation is doing."""

import re

_PLEASANTRY = re.compile(
    r"(?i)^(?:(?:many )?thanks?|(?:I['’]m |I am |we['’]re )?(?:so |very |really )?"
    r"(?:glad|happy to|pleased)|(?:that['’]s )?(?:great|good|wonderful) to (?:hear|know)"
    r"|you['’]re (?:very |most )?welcome|my pleasure|no (?:problem|worries)|(?:I )?hope"
    r"|have an? \w+ (?:day|week|weekend|evening)|(?:please )?(?:feel free|don['’]t hesitate)"
    r" to (?:reach|contact|reopen|reply|write|get|ask|let)|is there anything else"
    r"|(?:please |just |do )?let (?:me|us) know|(?:just )?(?:checking in|following up)"
    r"|(?:I['’]m |I am |we['’]re )?(?:so |very |really )?(?:sorry|apolog\w+)"
    r"|(?:great|perfect|wonderful|excellent|brilliant|good question|anytime)\W*$)"
    r"|\b(?:any (?:other|more|further) questions|anything else comes up|need anything else"
    r"|haven['’]t heard (?:back|from)|(?:clos|mark)(?:e|ing)? (?:this|the|your) (?:ticket|case)"
    r"|(?:clos|mark)(?:e|ing)? (?:this|it)(?: one)? (?:out|now|for now|as (?:re)?solved))\b"
)
_HOLDING = re.compile(
    r"(?i)\b(?:look(?:ing)? into|investigating|escalat\w+|get back to you|bear with"
    r"|keep you (?:posted|updated)|(?:passed|forwarded) (?:this|it)|(?:take|taking|have) a look"
    r"|let me check|checking with|update you|one moment)\b"
)
_ASKING = re.compile(
    r"(?i)\?[^\w?]*$|^(?:please )?(?:send|tell) (?:me|us)\b|^please (?:share|provide)"
)
_ADVICE = re.compile(
    r"(?i)(?:^|[,:;] |\b(?:please|then|just|you can|you could|need to|have to|should) )"
    r"(?:go to|open|click|tap|select|choose|turn|switch|set|enable|disable|update|upgrade|install"
    r"|reinstall|restart|clear|remove|delete|add|change|use|run|sign (?:in|out)|log (?:in|out)"
    r"|rename|untick|tick|reconnect|create|save|export|ask)\b(?! (?:this ticket|you|us|me)\b)"
    r"|\b(?:try|tried|workaround|the (?:fix|cause|reason)|caused by|happens (?:when|because)"
    r"|(?:I|we)(?:['’]ve| have)? (?:now |just )?(?:refunded|fixed|reset|restored|removed|changed"
    r"|issued|released|deployed|merged|unlocked|corrected|cancell?ed)"
    r"|(?:is|has been|was) (?:now )?(?:fixed|refunded|resolved))\b|\w (?:>|→) \w|^\d+[.)] |^```"
)
_TURNS = re.compile(r"(?i)\b(?:but|however|because|unfortunately)\b|[:;–—] | - |https?://|\d")
_CONFIRMS = re.compile(
    r"(?i)\b(?:(?:that|it|this) (?:has )?(?:worked|fixed|solved|sorted|did it|did the trick|was it)"
    r"|(?:that|this) works|(?:works|working|fine|fixed|solved|sorted|resolved) (?:now|again)"
    r"|works (?:perfectly|great)|all (?:good|sorted|working|fixed)|problem solved|now works)\b"
)
_REJECTS = re.compile(
    r"(?i)\b(?:(?:didn['’]?t|did not|doesn['’]?t|does not|hasn['’]?t) (?:work|help|fix|change)"
    r"|(?:not|isn['’]?t) (?:working|fixed|solved)|no (?:luck|change|difference)|already tried"
    r"|same (?:error|problem|issue|thing)|still (?:not|no|fail|get|see|broken|happen|can['’]?t"
    r"|cannot|the same|doesn|won['’]t|stuck|crash|missing|blank|show|say))"
)
_POINTS_BELOW = re.compile(
    r"(?i)\b(?:answer(?:s|ed)?|repl(?:y|ies|ied)|respon(?:ses?|ded)|comments|notes|see)\b"
    r"[^.:]{0,40}\b(?:in-?line|in line|below|in (?:red|blue|green|bold))\W{0,3}$|^in-?line\W{0,3}$"
)
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?]) +|(?<=\d\d[.!?]) +|\n+")


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def gives_advice(sentence: str) -> bool:
    return bool(_ADVICE.search(sentence))


def is_pleasantry(sentence: str) -> bool:
    """An apology alone is one, but "Sorry, exports need the Studio plan" is an answer."""
    if len(sentence) > 160 or not _PLEASANTRY.search(sentence) or _TURNS.search(sentence):
        return False
    last_clause = sentence.rpartition(", ")[2]
    goes_on = len(last_clause.split()) > 3 and not _PLEASANTRY.search(last_clause)
    return not goes_on and not gives_advice(sentence)


def points_below(sentence: str) -> bool:
    """Such as "My answers are inline"."""
    return (
        len(sentence) < 80 and bool(_POINTS_BELOW.search(sentence)) and not gives_advice(sentence)
    )


def is_informative(sentence: str) -> bool:
    """Neither small talk, nor a promise to look, nor a request for details."""
    if is_pleasantry(sentence):
        return False
    return gives_advice(sentence) or not (_HOLDING.search(sentence) or _ASKING.search(sentence))


def verdict_in(text: str) -> bool | None:
    """Whether a customer says that it worked. Where they say both, their last word counts."""
    rejected = max((match.end() for match in _REJECTS.finditer(text)), default=None)
    confirmed = max((match.start() for match in _CONFIRMS.finditer(text)), default=None)
    if rejected is None:
        return None if confirmed is None else True
    return confirmed is not None and confirmed >= rejected
