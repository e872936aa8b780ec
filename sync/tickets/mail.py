"""Removes what mail programs add: reply prefixes, quoted mail and automatic replies."""

import re

from retrieval.escaping import fence_at_start
from sync.tickets.notes import without_note
from sync.tickets.phrases import gives_advice

_SUBJECT_PREFIXES = re.compile(
    r"(?i)(?:(?:re|fwd?|aw|wg|sv|tr|rv|antw)(?:\[\d+\])? ?: ?|\[(?:ext|external)\] ?"
    r"|\[(?:ticket|case|request)? ?#\d+\] ?)*"
)
_ATTRIBUTION = re.compile(
    r"(?:On|Am|Le|El|Op|Em|Il) (?=.{0,200}\d).{5,250}"
    r"\b(?:wrote|écrit|escribió|escreveu|scritto|(?:schrieb|schreef)\b.{0,100}) ?:"
    r"|.{1,100}@.{1,100} (?:wrote|writes):"
)
_OPENS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Op|Em|Il) .{0,30}\d")
_DIVIDER = re.compile(
    r"(?i)[-_\\ ]{2,40}(?:original message|forwarded message|ursprüngliche nachricht"
    r"|message d'origine)[-_\\ ]{2,40}|begin forwarded message:"
    r"|.{0,30}(?:type your reply|reply|write) above this line.{0,60}"
)
_HEADER = re.compile(r"(?i)\**(from|von|de|sent|date|gesendet|envoyé|to|an|cc|subject|betreff) ?:")
# Escaped, where the mail was plain text.
QUOTE_MARKS = re.compile(r"(?:[ \t]{0,8}\\?>)+ ?")

_AUTOMATIC = re.compile(
    r"(?i)\bthis (?:is an?|(?:e-?mail|message|reply) (?:is|was)(?: an?)?) (?:sent )?"
    r"auto(?:mat\w+|-?generated|-?reply)(?: (?:reply|response|message|e-?mail|generated|ack\w+)|\.)"
    r"|\bI(?: am|['’]m| will be) (?:currently )?(?:out of (?:the )?office|on (?:\w+ )?leave)"
    r"(?: until| from| and| with| today|[.,])|^(?:automatic reply|auto-?reply|out of office):"
    r"|(?:solved|closed) automatically (?:because|due|after)"
)
_SURVEY = re.compile(r"(?i)how would you rate (?:the|our|your|this) ")
_RECEIPT = re.compile(
    r"(?i)\b(?:we(?: have|['’]ve)? (?:received|got) your (?:support )?"
    r"(?:request|message|e-?mail|ticket|[ie]nquiry)"
    r"|your (?:support )?(?:request|message|ticket) (?:\S+ )?(?:has been|was) "
    r"(?:received|created|logged))"
)
_PROMISE = re.compile(
    r"(?i)get back to you|be in touch|being reviewed|(?:will|to|['’]ll) (?:respond|reply|review)"
)


def bare_subject(subject: str) -> str:
    subject = " ".join(subject.split())
    subject = _SUBJECT_PREFIXES.sub("", subject, count=1)
    return "" if subject.lower() == "(no subject)" else subject


def is_auto_reply(text: str) -> bool:
    return bool(_AUTOMATIC.search(text) or (_RECEIPT.search(text) and _PROMISE.search(text)))


def opening_text(text: str) -> str:
    """The first message. Someone who only writes "see below" means the mail that they forward."""
    own, quoted = _own_and_quoted(text)
    if len(" ".join(own).split()) < 8:
        forwarded = map(_unquoted, quoted)
        own += [line for line in forwarded if not _HEADER.match(line) and not _starts_mail([line])]
    return without_note("\n".join(own).strip())


def customer_text(text: str) -> str:
    """A block quote that no line introduces stays, since it may be an error message."""
    return without_additions("\n".join(_own_and_quoted(text)[0]).strip())


def without_additions(text: str) -> str:
    return _without_survey(without_note(text))


def is_header(line: str) -> bool:
    """Or a gap among the headers."""
    return not line.strip(" \\") or bool(_HEADER.match(line.strip()))


def split_mail(text: str) -> tuple[list[str], int, list[str]]:
    """The lines with any marked quotes, where those start, and the unmarked earlier mail."""
    lines = text.splitlines()
    own: list[str] = []
    introduced = len(lines)
    in_code = False
    index = 0
    while index < len(lines):
        line = lines[index]
        in_code ^= bool(fence_at_start(line))
        if in_code or not (length := _starts_mail(lines[index : index + 3])):
            own.append(line)
            index += 1
            continue
        index += length
        while index < len(lines) and not lines[index].strip():
            index += 1
        if QUOTE_MARKS.match(line) or QUOTE_MARKS.match("".join(lines[index : index + 1])):
            introduced = min(introduced, len(own))  # Answers may stand between the quotes.
        elif "above this line" not in line.lower() or "".join(own).strip():
            # Otherwise a helpdesk has put this line on top of the agent's own reply.
            return own, introduced, lines[index:]
    return own, introduced, []


def _own_and_quoted(text: str) -> tuple[list[str], list[str]]:
    lines, introduced, earlier = split_mail(text)
    below = lines[introduced:]
    own = lines[:introduced] + [line for line in below if not QUOTE_MARKS.match(line)]
    return own, [line for line in below if QUOTE_MARKS.match(line)] + earlier


def _unquoted(line: str) -> str:
    marks = QUOTE_MARKS.match(line)
    return line[marks.end() if marks else 0 :].strip()


def _without_survey(text: str) -> str:
    """A satisfaction survey comes as a mail of its own, or under the agent's answer."""
    above, *survey = _SURVEY.split(text, maxsplit=1)
    return above.rstrip() if not survey or gives_advice(above) else ""


def _starts_mail(lines: list[str]) -> int:
    """How many of these lines introduce an earlier mail; 0 if they do not."""
    lines = [_unquoted(line) for line in lines]
    first = lines[0]
    if _DIVIDER.fullmatch(first) or _ATTRIBUTION.fullmatch(first):
        return 1
    # Mail programs wrap a long line, wherever it reaches the margin.
    for length in range(2, len(lines) + 1) if _OPENS_ATTRIBUTION.match(first) else ():
        parts = [line.removesuffix("\\") for line in lines[:length]]
        if all(parts) and _ATTRIBUTION.fullmatch(" ".join(parts)):
            return length
    headers = [match[1].lower() for line in lines if (match := _HEADER.match(line))]
    is_sender = _HEADER.match(first) and headers[0] in ("from", "von", "de")
    # "From: 1 March / To: 31 March" is a date range.
    return int(bool(is_sender) and (len(headers) == 3 or (len(headers) == 2 and "@" in first)))
