"""Finds phone numbers. A ticket does not say its country, so a national one needs more evidence."""

import re
from collections.abc import Iterator

import phonenumbers

from retrieval.redaction.payments import REFERENCE_LABEL
from retrieval.redaction.spans import Span, before

# The library's own matcher needs one pass per country and takes many order numbers for phones.
_CANDIDATE = re.compile(
    r"(?:tel:)?(?<![^\W_])(?<![/=$€£])(?<!\w[._-])(?<!\d[:,])"
    r"(?P<number>\(?\+?\(?\d(?:[ ]?[()./-]{0,2}[ ]?\d){6,24})",
    re.ASCII,
)
_LABEL = re.compile(
    r"(?i)(?:\b(?:(?:tele|cell)?phone|tel|telefon|tél|téléphone|teléfono|mobile?|móvil|handy|cell|fax"
    r"|celular|direct(?=:)|whatsapp|sms|landline|dial|hotline"
    r"|(?:call|ring|text|reach|contact) (?:me|us|him|her|them)"
    r"|(?:call|ring)(?= \D{0,20}(?:on|at) $| $)|callback"
    r"|(?:my|our|his|her|new|old|best|contact) number|(?:desk|office|home|work)(?=:| line| number)"
    r"|(?:text|(?:texts?|messages?|calls?) (?:\w{1,20} )?(?:to|from))(?= $)"
    r"|answering|caller id|rufnummer|(?:rufen|erreichen) sie|numéro|appelez)\b"
    r"[^\d\n]{0,24}|\b(?:phone|mobile) number\b[^\d\n.]{0,40}|\bcontact: ?|\b[tmpf][:.] ?|tel:)$"
)
_NOT_A_PHONE = re.compile(
    r"(?:19|20)\d\d([./-])\d\d?\1\d\d?\b.*|\d\d?([./-])\d\d?\2(?:19|20)?\d\d(?![./-]?\d).*"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\+?\d+\.\d+|\d\d?\.\d\d?\.\d+(?:\.\d+)?"
    r"|0+|\d\d/(?:19|20)\d\d\b.*|(?:19|20)\d\d ?- ?(?:19|20)\d\d|\d\d?[.]?[03]0 ?- ?\d\d?[.]?[03]0"
)
_NORTH_AMERICAN = re.compile(r"(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}")
_WITH_TRUNK_PREFIX = re.compile(r"\(?0[1-9]\d{0,3}\)?(?:[ ./-]{1,3}\d{2,8}){1,4}|07\d{9}")
_TRUNK_REGIONS = ("GB", "DE", "FR", "AU", "NL", "IN", "JP", "IT")
_WITH_AREA_CODE = re.compile(r"\(\d{2,4}\) ?\d{3,5}[ -]\d{4}")
_EXTENSION = re.compile(r" ?(?:x|ext\.? ?)\d{1,6}\b")
_CONTINUES = re.compile(r"[^\W_x]|[_:.-]\d|[_-][A-Za-z]", re.ASCII)


def find_phones(text: str) -> Iterator[tuple[Span, str]]:
    """Each number's place, and the number as written."""
    position = 0
    while match := _CANDIDATE.search(text, position):
        start = match.start("number")
        if number := _leading_phone(text, start, match["number"]):
            position = start + len(number)
            if extension := _EXTENSION.match(text, position):
                position = extension.end()
            unpaired = number.startswith("(") and ")" not in number
            yield Span(match.start() + unpaired, position, "phone"), number
        else:
            # A postcode or a date may stand right before the number.
            position = start + len(match["number"].split(" ")[0])


def is_same_phone(first: str, second: str) -> bool:
    match = phonenumbers.is_number_match(first, second)
    return match in (phonenumbers.MatchType.EXACT_MATCH, phonenumbers.MatchType.NSN_MATCH)


def _leading_phone(text: str, start: int, candidate: str) -> str | None:
    """Digits after a number (opening hours, a second number) may be part of the candidate."""
    context = before(text, start, 60)
    is_international = candidate.lstrip("(").startswith("+")
    is_labelled = _LABEL.search(context)
    has_national_shape = candidate[0] in "(0" or _NORTH_AMERICAN.match(candidate)
    if not (is_international or is_labelled or has_national_shape):
        return None
    if not is_international and REFERENCE_LABEL.search(context):
        return None
    prefixes = [
        prefix
        for group in re.finditer(r"\d+", candidate)
        if 7 <= sum(map(str.isdigit, prefix := candidate[: group.end()])) <= 15
        and not _CONTINUES.match(text, start + group.end())
        and (not _NOT_A_PHONE.fullmatch(prefix) or re.fullmatch(r"\+\d\d?\.\d{9,10}", prefix))
    ][::-1]
    if not prefixes:
        return None
    if is_international:
        parsed = [(prefix, number) for prefix in prefixes if (number := _parsed(prefix, None))]
        for check in (phonenumbers.is_valid_number, phonenumbers.is_possible_number):
            for prefix, number in parsed:
                if check(number):
                    return prefix
    if not is_labelled and re.search(r"\b\d{1,4} $", context) and candidate[:1] != "(":
        prefixes = [prefix for prefix in prefixes if " " not in prefix]  # a row of figures
    return next(filter(_is_national, prefixes), prefixes[0] if is_labelled else None)


def _is_national(candidate: str) -> bool:
    if _NORTH_AMERICAN.fullmatch(candidate if ")" in candidate else candidate.lstrip("(")):
        return True
    if _WITH_AREA_CODE.fullmatch(candidate):
        return True
    is_dialled_abroad = re.match(r"00[1-9]\d{0,2} ", candidate)
    if len(candidate) < 11 or not (is_dialled_abroad or _WITH_TRUNK_PREFIX.fullmatch(candidate)):
        return False
    numbers = (_parsed(candidate, region) for region in _TRUNK_REGIONS)
    return any(number and phonenumbers.is_valid_number(number) for number in numbers)


def _parsed(candidate: str, region: str | None) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(candidate, region)
    except phonenumbers.NumberParseException:
        return None
