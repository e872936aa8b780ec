"""Takes the greeting and the signature off a message, and notes the names in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from retrieval.escaping import FENCE, fence_at_start
from retrieval.redaction.addresses import find_addresses
from retrieval.redaction.name_variants import is_given_name
from sync.tickets.phrases import gives_advice

_TITLED = r"(?:(?:Mrs?|Ms|Mx|Dr|Prof|Herr|Frau)\.? )?"
_WORDS = r"[^\W\d_][\w'’-]{0,30}(?: [^\W\d_][\w'’-]{0,30}){0,3}"
_GREETING = re.compile(
    r"(?i:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)|hallo|hola"
    r"|bonjour|guten (?:tag|morgen|abend)|sehr geehrter?|liebe[rs]?)\b(?: (?i:there|again))?"
    rf"(?:,? {_TITLED}(?P<name>{_WORDS}))?(?: *[,!:.–—]+(?=\s|$)| -(?= )| *(?=\n|$))\s*"
)
_BARE_GREETING = re.compile(r"(?i:hi|hello|hey), +")
_THANKS = r"(?:many )?thanks(?: again| a lot| so much| in advance)?|thank you(?: very much)?|thx"
_REGARDS = (
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?regards|best(?: wishes)?|all the best"
    r"|cheers|warmly|(?:yours )?sincerely|yours(?: truly| faithfully)?|take care|talk soon|br|hth"
    r"|(?:viele|beste|liebe) grüße|mit freundlichen grüßen|cordialement|saludos"
    r"|rgds|respectfully|met vriendelijke groet(?:en)?|cordiali saluti|atenciosamente"
)
_SIGN_OFF = rf"(?i:(?:{_THANKS})(?:,? (?:and|&) (?:{_REGARDS}))?|{_REGARDS})"
_SIGN_OFF_LINE = re.compile(rf"(?:{_SIGN_OFF})[,.!]*(?: +(?P<name>{_WORDS})\.?)?")
_INLINE_SIGN_OFF = re.compile(
    rf"(?<=[.!?)]) +(?:(?:{_SIGN_OFF})[,.!]* +|[-–—~] ?)(?P<name>{_WORDS})\.?$"
)
_SIGNER = re.compile(rf"(?P<dash>[-–—~] ?)?{_TITLED}(?P<name>{_WORDS})(?: [A-Z]\.)?(?: ?[,|(].*)?")
_FOOTER = re.compile(
    r"(?i)(?:\\?--|sent from my .{1,40}|get outlook for .{1,40}|sent (?:via|with) \w++ ?\w*)$"
    r"|\W{0,3}(?:confidentiality notice|this (?:e-?mail|message)\b.{0,80}\b"
    r"(?:is|are|may be|may contain|contains) (?:strictly )?(?:confidential|privileged)"
    r"|please consider the environment)"
)
_CONTACT = re.compile(r"@|www\.|https?://|\d{3}[ .-]\d{3,4}|\+\d|[a-z]\.[a-z]{2,12}/\w")
_JOB = re.compile(
    r"\b(?:Manager|Engineer|Director|Specialist|Officer|Buyer|Analyst|Consultant|Representative"
    r"|Founder|President|Head of|Team Lead|Support|Success|C[EFOT]O|Ltd|Inc|LLC|GmbH)\b"
)
_CONTENT = re.compile(rf"(?i){FENCE}|\d+[.)] |[-*] |p\.?s\b")
_SIGNATURE_LINES = 10
_LOWERCASE_IN_NAMES = frozenset({"de", "del", "der", "van", "von", "da", "bin"})


@dataclass(frozen=True)
class MessageParts:
    body: str
    greeted: tuple[str, ...]
    signed: tuple[str, ...]


def message_of(text: str, people: Sequence[str] = ()) -> MessageParts:
    body, greeted = _without_greeting(text.strip())
    body, signed = _without_signature(body, people)
    return MessageParts(body.strip(), _names(greeted), _names(signed))


def _without_greeting(text: str) -> tuple[str, str]:
    match = _GREETING.match(text)
    # In "Hi, Fixed." or "Hello, I need support." the words after the greeting are the message.
    if match and not (match["name"] and match[0].rstrip().endswith(".") and "," in match[0]):
        name = match["name"] or ""
        is_own_line = "\n" in match[0] and "," not in match[0].rstrip(", \n")
        if not name or _names(name) or (len(name.split()) <= 2 and is_own_line) or _is_team(name):
            return text[match.end() :], name
    match = _BARE_GREETING.match(text)
    return text[match.end() if match else 0 :], ""


def _without_signature(text: str, people: Sequence[str]) -> tuple[str, str]:
    lines = text.split("\n")
    signer = ""
    if (footer := _footer_start(lines)) is not None:
        lines, signer = (
            lines[:footer],
            _signer(lines[footer + 1 :] if "--" in lines[footer] else []),
        )
    lines, closer = _without_closing(lines)
    signer = closer or signer
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        return "", signer

    # Upwards from the end, for as long as the lines could be part of a signature.
    start = None
    for index in reversed(filled[1:][-_SIGNATURE_LINES:]):
        line = _plain(lines[index])
        match = _SIGN_OFF_LINE.fullmatch(line)
        if match and (not match["name"] or _names(match["name"])):
            start, signer = index, match["name"] or _signer(lines[index + 1 :]) or signer
        elif start is not None:
            break
        elif _starts_unannounced_signature(lines, index, people) or (
            index == filled[-1] and _is_bare_name(line, lines[filled[-2]], people)
        ):
            start, signer = index, _signer([line])
        elif not _could_sign(line):
            break
    if start is not None:
        return "\n".join(lines[:start]), signer

    text = "\n".join(lines).rstrip()
    match = _INLINE_SIGN_OFF.search(text, max(0, len(text) - 120))
    if match and _names(match["name"]):
        return text[: match.start()], match["name"]
    return text, signer


def _without_closing(lines: list[str]) -> tuple[list[str], str]:
    """A sign-off above a name opens a signature, whatever slogans it holds. A postscript stays."""
    in_code = False
    filled = [index for index, line in enumerate(lines) if line.strip()]
    for sign_off, name in pairwise(filled):
        in_code ^= bool(fence_at_start(lines[sign_off]))
        match = _SIGN_OFF_LINE.fullmatch(_plain(lines[sign_off]))
        if in_code or sign_off == filled[0] or not match or match["name"]:
            continue
        # A thank-you in a paragraph of its own may stand in the middle of a message.
        is_aside = name > sign_off + 1 and re.fullmatch(rf"(?i)(?:{_THANKS})[.!]*", match[0])
        signer = _signer([lines[name]]) if _could_sign(_plain(lines[name])) else ""
        if _names(signer) and not gives_advice(signer) and not is_aside:
            is_same_paragraph = True
            for index in range(name + 1, len(lines)):
                line = _plain(lines[index])
                is_same_paragraph &= bool(line)
                is_slogan = is_same_paragraph and not (_CONTENT.match(line) or _has_advice(line))
                if not (is_slogan or _could_sign(line)):
                    return lines[:sign_off] + lines[index:], signer
            return lines[:sign_off], signer
    return lines, ""


def _has_advice(line: str) -> bool:
    return gives_advice(line) and not _CONTACT.search(line)


def _footer_start(lines: list[str]) -> int | None:
    in_code = False
    for index, line in enumerate(lines):
        in_code ^= bool(fence_at_start(line))
        if index and not in_code and _FOOTER.match(_plain(line)):
            return index
    return None


def _starts_unannounced_signature(lines: list[str], index: int, people: Sequence[str]) -> bool:
    """A name after a blank line: "- Dana" at the very end, or one above contact details."""
    match = _SIGNER.fullmatch(_plain(lines[index]))
    if not match or not _names(match["name"]) or lines[index - 1].strip():
        return False
    if "".join(lines[max(0, index - 3) : index]).rstrip().endswith(":"):
        return False
    below = " ".join(lines[index + 1 :]).strip()
    if match["dash"]:
        return not below
    about = f"{_plain(lines[index])[match.end('name') :]} {below}"
    has_details = _CONTACT.search(below) or _JOB.search(about) or any(find_addresses(about))
    is_known = below and match["name"] in people
    # "Contact Support" and "Open Settings" are as capitalised as a name.
    is_person = " " in match["name"] and not (
        _JOB.search(match["name"]) or gives_advice(match["name"])
    )
    return bool(is_person and (has_details or is_known)) or _is_team(below)


def _is_bare_name(line: str, above: str, people: Sequence[str]) -> bool:
    """A last line that is only a name, under a finished sentence."""
    words = line.lstrip("/").rstrip(".").split()
    if not (0 < len(words) <= 3 and _names(" ".join(words))):
        return False
    if not _plain(above).endswith((".", "!", "?", ")", "`")):
        return False
    known = {word for name in people for word in name.replace(",", " ").split()}
    is_known = known.issuperset(word for word in words if len(word) > 1) and len(words[0]) > 1
    return (is_known and not _is_team(line)) or (len(words) == 1 and is_given_name(words[0]))


def _could_sign(line: str) -> bool:
    """Names, titles, addresses and contact details, as opposed to sentences and steps."""
    if _CONTENT.match(line) and not _SIGNER.fullmatch(line):
        return False
    ordinary = sum(word.isalpha() and word.islower() for word in line.rstrip(".!?").split())
    return len(line) <= 160 and ordinary <= (0 if line.endswith((".", "!", "?")) else 3)


def _signer(lines: list[str]) -> str:
    match = _SIGNER.fullmatch(next((_plain(line) for line in lines if line.strip()), ""))
    return re.split(r" (?:from|at) ", match["name"])[0] if match else ""


def _plain(line: str) -> str:
    return line.strip().rstrip("\\").strip("*_ ")


def _is_team(text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:team|support|all|everyone|folks|guys|sir|madam)$", text))


def _names(text: str) -> tuple[str, ...]:
    words = text.split()
    is_name = words and all(word[0].isupper() or word in _LOWERCASE_IN_NAMES for word in words)
    return (text,) if is_name else ()
