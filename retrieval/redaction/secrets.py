"""Finds keys, tokens and passwords: by their issuer's format, by their label, or by randomness."""

import re
from collections.abc import Iterator
from itertools import pairwise

from retrieval.redaction.spans import Span, before

_ISSUED = re.compile(
    r"""(?<![\w-])(?:
        (?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|hf|npm|shp(?:at|ss|ca)|dop_v1|lin_api)
            _(?=[a-z_]{0,60}[A-Z0-9])\w{16,}
      | [a-z]{2,6}_(?:live|test|prod|secret|sk|pat)_(?=[A-Za-z]{0,60}\d)[A-Za-z0-9]{16,}
      | (?:xox[abeoprs]|xapp)-\d[\w-]{10,}
      | (?:sk|glpat|pypi|key)-(?=[A-Za-z_-]{0,60}\d)(?=[\w-]{0,40}[A-Za-z0-9]{16})[\w-]{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | AIza[\w-]{30,}
      | ya29\.[\w-]{20,}
      | SG\.[\w-]{16,}\.[\w-]{16,}
      | eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+)?
      | [MNO][\w-]{22,27}\.[\w-]{6}\.(?=[A-Za-z_-]{0,40}\d)[\w-]{27,}
      | [0-9a-f]{32}-us\d\d?\b
    )""",
    re.VERBOSE | re.ASCII,
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]|-(?!----))*+-----END [A-Z ]{0,30}-----|(?:(?:\s|\\n)++[A-Za-z0-9+/=]{16,})*+)"
)
_IN_SYNTAX = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:[Bb]earer|Basic|: Token) +"
        r"(?P<value>(?=[\w.~+/-]{0,60}[\d=])[\w.~+/-]{12,}=*)(?<!\.)",
        r"\bcurl\b[^\n]{0,200}? (?:-u|--user) +['\"]?[^\s:]{1,80}:(?P<value>[^\s'\"]+)",
        r"://[^\s/:@]{0,80}:(?P<value>[^\s/]{1,200})@(?=[\w\[])",
        r"(?i)\b(?:cvv2?|cvc2?|card security code)(?: code| number)?(?: is)?[ :=]{1,3}"
        r"(?P<value>\d{3,4})\b",
        r"(?i)\bapp password(?: is)?[ :]{1,2}(?P<value>[a-z]{4}(?: [a-z]{4}){3})\b",
    )
]

_ONE_TIME_CODE = r"(?:\d{3} \d{3}|(?=[a-z-]{0,12}\d)[a-z0-9]{4,12}(?:-[a-z0-9]{3,8}){0,5})\b(?!-)"
_ONE_TIME_CODES = re.compile(
    r"(?i)\b(?:pin|otp|passcode|code (?:you|it) (?:texted|sent|e-?mailed)(?: me)?"
    r"|(?:pin|verification|security|one-time|2fa|mfa|backup|recovery|login|sign-in|sms"
    r"|authenticator) codes?)(?:(?: for [a-z ]{1,30})? (?:is|was|are))?[ ,:=*`\"]{1,5}"
    rf"(?P<value>{_ONE_TIME_CODE}(?:(?:, | |\n){_ONE_TIME_CODE}){{0,11}})"
)
_ABOUT_SIGNING_IN = re.compile(
    r"(?i)passw(?:or[dt]|d)|passphrase|\bpw\b|credentials|\b(?:log|sign)(?:ged|ging|ed|ing)? ?in\b"
    r"|protected|encrypted|kennwort|contraseña|mot de passe"
)
# Letters, a digit and a symbol: what password rules demand, and prose never holds.
_PASSWORD_SHAPED = re.compile(
    r"(?<![^\s\"'`(])(?=[^\s]{0,40}\d)[A-Za-z][\w-]{0,30}[!#$@%^&][\w!#$@%^&-]{0,30}"
    r"(?=[.,]?(?:[\s\"'`)]|$))"
)
# Without a symbol it may be a product or a host, so it must also stand where a value is given.
_GIVEN_VALUE = re.compile(
    r"(?:\b(?:is|was|be|use|used|using|try|tried|typed?|enter(?:ed)?|with)|[,/]) [\"'`*]{0,2}"
    r"(?P<value>(?=[\w-]{0,24}[a-z])(?=[\w-]{0,24}\d)[A-Za-z][A-Za-z\d-]{7,23})[\"'`*]{0,2}"
    r"(?=[.,;)]?(?:\n|$)|[.,;)] | (?:to|and|but|as|for|if|which|so)\b)"
)
_WORD_AND_NUMBER = re.compile(
    r"(?!(?i:windows|office|microsoft|ubuntu|python|android|iphone|chrome|firefox|version|server))"
    r"(?:[A-Z][a-z]{3,}-?\d{2,}|[A-Za-z]{4,}\d+[A-Za-z]{4,}\d*)"
)
_ABOUT_A_SECOND_FACTOR = re.compile(
    r"(?i)authenticator|\b(?:2fa|mfa|otp)\b|two-(?:factor|step)"
    r"|\bcode\b[^.\n]{0,30}\b(?:text|sms|e-?mail)|\b(?:text|sms)[^.\n]{0,30}\bcode\b"
)
_SIX_DIGITS = re.compile(
    r"\b(?:is|was|typed?|enter(?:ed)?|tried|got|shows|gave me) (\d{3} ?\d{3})\b(?![.,-]\d)"
)
_REFERENCE = re.compile(r"(?i)\b(?:error|order|invoice|ticket|status|id)\b")
_SECURITY_ANSWER = re.compile(
    r"(?i)\b(?:(?:security|secret) (?:answer|word)|maiden name|memorable word"
    r"|answer to (?:my|the) (?:security|secret) question)(?: is| was|:) "
    r"[\"'“]?(?P<value>\w{3,30})(?=[\"'”]?(?:[.,\n]|$))"
)

_LABEL = re.compile(
    r"""(?:(?P<password>pass(?:word|wd|phrase|wort)|pwd|\bpw|(?<![a-z-])pass(?=["']?[:=])
            |kennwort|contraseña|mot\ de\ passe|senha|wachtwoord)
        | secret | token | credentials? | session(?:[_ -]?id|(?==))
        | sessid | cookie(?!:[ ]session=)
        | (?:api|access|secret|private|licen[cs]e|account|auth|app|signing|encryption|product
            |activation|recovery|\b(?:my|y?our|new|the|this))[_ .-]?key
    )(?![a-z])""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile(
    r"""["'*`]{0,3}
    (?: (?P<assigned>[ ]{0,3}(?:=>|[:=])\*{0,2}(?:[ \t]{0,8}|[ ]{0,2}\n{1,2})|>(?=[^<\s]+</))
      | (?P<told>(?:[ ](?:for|on|of|I|we)(?:[ ][\w@.'-]{1,40}){1,3}?)?
            (?:['’]s|[ ](?:is[ ]now|is|was|to|(?:has[ ]been[ ]|is[ ]|was[ ])?(?:re)?set[ ]to
                |(?:should|must|will)[ ]be|ist|lautet|es|est|é|è))
            :?\s{1,3}
          | (?:[ ](?:you|I|we|they)(?:[ ][a-z]{2,12}){1,3})?(?:,[ ]|[ ]\(|[ ][-–—][ ]))
      | [ ](?:for[ ][\w@.'-]{1,40}:[ ])?
    )
    (?: \*{0,2}(?P<quote>["'`“‘])(?P<quoted>[^"'`”’\n]{1,200})["'`”’]
      | \*{0,2}(?P<bare>[^\s"'`<]{1,2000})
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"""[<\[{(%$].*[>\]})%] | \$[A-Z_a-z]+ | \{\{.* | .*(?:\.\.\.|…|\*\*\*|xxxx|•••).* | \W+
      | (?:your|my|the|insert|example|new|old)[_ -]?(?:[a-z]+[_ -])*
            (?:key|token|secret|password|here)
      | null | none | nil | true | false | yes | no | string | password | token | secret | value
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STATE = re.compile(
    r"(?:in)?(?:correct|valid)|wrong|required|expired|missing|empty|blank|reset|changed|unchanged"
    r"|failed|denied|rejected|forgotten|forgot|unknown|optional|hidden|redacted|same|default|n/a"
    r"|too .*|not .*",
    re.IGNORECASE,
)
# Code, paths, error codes, versions and dates that happen to follow a label.
_NOT_A_VALUE = re.compile(
    r"""[\w.$]*\(.* | [a-zA-Z_]\w+(?:\.[a-zA-Z_$][\w$]+){2,} | [a-z]+\.[A-Za-z_]+
      | (?:[~.]{0,2}/[\w.-]++){2,}/? | \w+://.* | [A-Za-z]:\\.* | [\w.+-]+@[\w-]+\.[\w.-]+
      | [A-Z]+(?:_[A-Z0-9]+)+ | [A-Z]{3,6}\d{3,5}[A-Z] | v?\d+(?:\.\d+)+ | \d{4}-\d\d-\d\d.*
      | \d+(?:-\d+|\+)?(?:-[a-z]+)+ | (?:SHA|AES|UTF|MD|RSA|[Bb]ase)-?\d+(?:-[a-z]+)?
    """,
    re.VERBOSE,
)
_LONG_RUN = re.compile(r"[A-Za-z0-9+/_-]{28,}={0,2}")
_CHECKSUM_LABEL = re.compile(r"(?i)(?:sha-?\d+|md5|checksum|etag|fingerprint|request[ _-]?id)\W*$")


def find_secrets(text: str) -> Iterator[Span]:
    for pattern in (_ISSUED, _PRIVATE_KEY):
        for match in pattern.finditer(text):
            if not is_stand_in(match[0]):
                yield Span(*match.span(), "secret")
    for pattern in (*_IN_SYNTAX, _ONE_TIME_CODES):
        for match in pattern.finditer(text):
            if not is_stand_in(match["value"]):
                yield Span(*match.span("value"), "secret")
    yield from _labelled(text)
    yield from _in_context(text)
    for match in _LONG_RUN.finditer(text):
        if looks_random(match[0]) and not _CHECKSUM_LABEL.search(before(text, match.start())):
            yield Span(*match.span(), "secret")


def is_stand_in(value: str) -> bool:
    """YOUR_API_KEY, <token>, $TOKEN and the like, which instructions need."""
    return len(value) <= 80 and bool(_STAND_IN.fullmatch(value))


def looks_random(value: str) -> bool:
    """Random text keeps switching between cases and digits; identifiers and hashes do not."""
    classes = ["d" if c.isdigit() else "u" if c.isupper() else "l" for c in value if c.isalnum()]
    if len(set(classes)) < 3 or min(classes.count("u"), classes.count("l")) < len(classes) / 6:
        return False
    # A capital that starts a word is no switch.
    switches = sum(a != b and (a, b) != ("u", "l") for a, b in pairwise(classes))
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}|[0-9A-F]{16,}|[0-9a-f]{16,}", value)))
    return switches >= 0.28 * len(classes) and in_words < 0.55 * len(classes)


def _in_context(text: str) -> Iterator[Span]:
    """Values that no label announces, near words that say what they are."""

    def near(match: re.Match[str]) -> str:
        return before(text, match.end(), 100) + text[match.end() : match.end() + 50].split("\n")[0]

    for match in _PASSWORD_SHAPED.finditer(text):
        is_exclaimed_code = re.fullmatch(r"[A-Z\d_-]+!+", match[0])
        if (
            8 <= len(match[0]) <= 24
            and not is_exclaimed_code
            and _ABOUT_SIGNING_IN.search(near(match))
        ):
            yield Span(*match.span(), "secret")
    for match in _GIVEN_VALUE.finditer(text):
        if _WORD_AND_NUMBER.fullmatch(match["value"]) and _ABOUT_SIGNING_IN.search(near(match)):
            yield Span(*match.span("value"), "secret")
    for match in _SIX_DIGITS.finditer(text):
        is_reference = _REFERENCE.search(before(text, match.start(), 20))
        if not is_reference and _ABOUT_A_SECOND_FACTOR.search(near(match)):
            yield Span(*match.span(1), "secret")
    for match in _SECURITY_ANSWER.finditer(text):
        if not _STATE.fullmatch(match["value"]):
            yield Span(*match.span("value"), "secret")


def _labelled(text: str) -> Iterator[Span]:
    done = 0
    for label in _LABEL.finditer(text):
        match = _VALUE.match(text, label.end()) if label.start() >= done else None
        if not match:
            continue
        group = "quoted" if match["quote"] else "bare"
        value = match[group]
        if is_stand_in(value.rstrip(".,;")):
            continue
        if group == "bare":
            value = re.split(r"[;&,](?=[\w ]{2,20}=)", value, maxsplit=1)[0].rstrip(".,;:)]}*?")
        end = match.start(group) + len(value)
        if not value or is_stand_in(value) or _NOT_A_VALUE.fullmatch(value):
            continue
        ends_line = not text[end : end + 4].split("\n")[0].strip(" \r.")
        if _is_password(value, match, ends_line) if label["password"] else _is_token(value, match):
            done = end
            yield Span(match.start(group), end, "secret")


def _is_password(value: str, match: re.Match[str], ends_line: bool) -> bool:
    if len(value) < 4 or _STATE.fullmatch(value):
        return False
    mixed = bool(re.search(r"[^\W\d]", value) and re.search(r"\d|[!@#$%^&*+]\w", value))
    if separator := match["assigned"]:
        is_code = separator in ("=", ">") or bool(match["quote"])
        return mixed or is_code or (ends_line and "\n" not in separator)
    if match["told"]:
        return (mixed and len(value) >= 6) or value.isdigit() or bool(match["quote"])
    return mixed and len(value) >= 7 and " " not in value


def _is_token(value: str, match: re.Match[str]) -> bool:
    if " " in value or len(value) < (8 if match["assigned"] else 12):
        return False
    if re.search(r"\d", value):
        return bool(re.search(r"[A-Za-z]", value)) or len(value) >= 16
    return len(re.findall(r"[a-z][A-Z]", value)) >= len(value) / 5
