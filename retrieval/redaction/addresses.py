"""Finds postal addresses: a street, then as much as belongs to it."""

import re
from collections.abc import Iterator

from retrieval.redaction.payments import REFERENCE_LABEL
from retrieval.redaction.spans import Span, before

_WORD = r"[A-ZÀ-Þ][^\W\d_]{1,24}(?:['’-][^\W\d_]{1,24}){0,3}"
_NUMBER = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_STREET = (
    r"(?:Street|Road|Lane|Avenue|Boulevard|Crescent|Terrace|Gardens|Square|Highway|Parkway|Mews"
    r"|St|Rd|Ln|Ave|Blvd|Hwy|Pkwy)"
)
# Also words of menus, as in "2 Google Drive folders", so a town or a preposition must show more.
_MAYBE_STREET = r"(?:Drive|Dr|Court|Ct|Place|Pl|Way|Row|Close|Circle|Grove|Hill|Park|Walk|Plaza)"
_NAMED = rf"(?:[NSEW]{{1,2}}\.? )?(?:(?:{_WORD}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,3}}"
_UNIT = r"(?:Apt|Apartment|Flat|Suite|Ste|Unit|Floor)\.? #?\d{1,5}[A-Za-z]?\b"
_POSTCODE = (
    r"(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d"
    r"|[A-Z]{2,3},? \d{4,5}(?:-\d{4})?)\b"
)
_TOWN = rf"{_WORD}(?: {_WORD}){{0,2}}"
_START = re.compile(
    rf"(?<![\w./-])(?:(?:{_UNIT},? )?{_NUMBER},? {_NAMED}(?:{_STREET}|(?P<maybe>{_MAYBE_STREET}))\b"
    r"(?: [NS][EW]\b)?"
    rf"|(?:{_WORD}(?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|damm|straat|laan|gracht|gatan|vej)"
    rf"|{_WORD}[ -](?:Stra(?:ß|ss)e|Str\.|Allee|Gasse)) {_NUMBER}\b"
    rf"|{_NUMBER},? (?i:rue|avenue|boulevard|impasse|chemin|quai) "
    rf"(?:[a-z]{{2,3}} |[ld]['’]){{0,2}}{_TOWN}"
    rf"|(?:Calle|Avenida|Carrer|Rua|Viale|Piazza|(?P<via>Via)) "
    rf"(?:[a-z]{{2,5}} ){{0,2}}{_TOWN},? {_NUMBER}\b"
    r"|(?:P\.? ?O\.? Box|Postfach) \d{1,7}\b)"
)
# Streets have too many forms to list. Any "12 Words" or "Words 12" is one, if more shows it.
_LETTERS = r"[^\W\d_]{1,25}(?:['’-][^\W\d_]{1,24}){0,3}"
_CAPITALISED = rf"(?![a-zß-ÿ]){_LETTERS}"
_JOINER = r"(?:(?:de|des|del|della|dei|di|du|da|do|dos|la|le|van|der|den|am|an|upon) |[ld]['’])"
_NAME = rf"{_CAPITALISED}(?: {_JOINER}{{0,2}}{_CAPITALISED}){{0,3}}"
_ANY_STREET = re.compile(
    rf"(?<![\w./-])(?:(?:{_UNIT},? )?{_NUMBER},? (?:[a-zé]{{3,9}} {_JOINER})?{_NAME}(?: {_NUMBER})?"
    rf"|(?:[a-z]{{2}}\. )?{_NAME},? {_NUMBER}\b(?! (?!{_UNIT}){_CAPITALISED})"
    rf"|(?P<uncased>{_NUMBER},? (?:[A-Za-z']{{1,20}} ){{1,3}}?(?i:{_STREET}|{_MAYBE_STREET})))\b"
)
_HOUSE = re.compile(rf"(?:(?:{_NAME}|{_UNIT}), ){{1,2}}$|\b\d{{1,5}} $")
_NAMED_STREET = re.compile(rf"\b{_NAMED}(?:{_STREET}|{_MAYBE_STREET})\b")
_PART = (
    rf"(?:{_UNIT}|{_POSTCODE}|\d{{3}} \d\d(?= [A-ZÀ-Þ])|#?\d{{1,6}}(?:-\d{{3,4}})?\b"
    rf"|{_JOINER}{{0,2}}{_CAPITALISED})(?![\w:@]|[./-]\d)"
)
_NEXT_PART = re.compile(
    rf"(?:\.(?=,| {_UNIT}))?(?:,? {{0,2}}\n{{1,2}} ?(?:, )?|,? )(?P<part>{_PART})"
)
_UNCASED_REST = re.compile(
    rf"(?i)(?:,? {_UNIT})?(?:,? [a-z]{{2,20}}){{0,3}}?,? "
    r"(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]{2} \d{5})\b"
)
_CODE = re.compile(r"(?:[A-Z]{2,3},? )?(?:\d{4,6}|\d{2,5}-\d{3,4}|\d{3} \d\d)")
# British, Canadian, American and Australian ones. "KB 50123" is none.
_SURE_POSTCODE = re.compile(
    r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|(?:NSW|VIC|QLD|TAS|ACT) \d{4}"
    r"|(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ALN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]"
    r"|T[NX]|UT|V[AT]|W[AIVY]),? \d{5}(?:-\d{4})?"
)
_LEADS_TO_A_PLACE = re.compile(r"(?i)\b(?:to|at|address(?: is)?:?) $")
_LEADS_TO_AN_ADDRESS = re.compile(
    r"(?i)(?:(?<!ip )(?<!mail )(?<!mac )\b(?:add?ress(?:e|es)?|anschrift|dirección)"
    r"(?: is| to| with)?"
    r"|\b(?:lives?|living|located|based) (?:at|on)"
    r"|\b(?:ship|deliver|post)(?:ped|ed|s)?(?: \w+){0,2} to)[ :,]{0,3}\s{0,3}$"
)
_MOST_PARTS = 12


def find_addresses(text: str) -> Iterator[Span]:
    for street in _START.finditer(text):
        end, evidence = _rest(text, street.end())
        is_led_to = _LEADS_TO_A_PLACE.search(before(text, street.start(), 15))
        ends_clause = not text[end : end + 2].strip(" ")[:1].isalnum()
        if evidence or not (street["maybe"] or street["via"]) or (is_led_to and ends_clause):
            yield Span(_start(text, street.start()), end, "address")
    for street in _ANY_STREET.finditer(text):
        start = _start(text, street.start())
        is_announced = _LEADS_TO_AN_ADDRESS.search(before(text, start))
        end, evidence = _rest(text, street.end())
        if street["uncased"] and (rest := _UNCASED_REST.match(text, street.end())):
            end, evidence = rest.end(), 2
        is_whole = street["uncased"] or " " in street[0].strip("0123456789 ")
        is_reference = REFERENCE_LABEL.fullmatch(street[0].rstrip("0123456789"))
        if not is_reference and (evidence > 1 or (is_announced and (evidence or is_whole))):
            yield Span(start, end, "address")
    for street in _NAMED_STREET.finditer(text):
        end, evidence = _rest(text, street.end())
        if evidence > 1:
            yield Span(_start(text, street.start()), end, "address")


def _start(text: str, street: int) -> int:
    """A building's number may stand before the street, and after "at" or "to" its name."""
    house = _HOUSE.search(before(text, street, 60))
    if not house:
        return street
    start = street - len(house[0])
    context = before(text, start)
    is_led_to = _LEADS_TO_AN_ADDRESS.search(context) or _LEADS_TO_A_PLACE.search(context)
    return start if is_led_to or (house[0][0].isdigit() and context[-1:] in "\n") else street


def _rest(text: str, position: int) -> tuple[int, int]:
    """Where the flat, town and postcode end, and what they show.

    A postcode of unmistakable form counts 2. A flat, or a postcode of digits, counts 1.
    """
    end = position
    has_unit = False
    postcode = 0
    for _ in range(_MOST_PARTS):
        match = _NEXT_PART.match(text, position)
        if not match or REFERENCE_LABEL.fullmatch(part := match["part"]):
            break
        position = match.end()
        if re.fullmatch(rf"{_UNIT}|#\d+", part):
            end, has_unit = position, True
        elif _SURE_POSTCODE.fullmatch(part):
            return position, 2
        elif _CODE.fullmatch(part):
            end, postcode = position, 1
        elif "\n" not in text[end:position]:
            follows_code = postcode and text[end - 1].isdigit() and text[end] == " "
            if follows_code or _ends(text, position):
                end = position
    return end, has_unit + postcode


def _ends(text: str, position: int) -> bool:
    return text[position : position + 3].lstrip(" ")[:1] in ".,;)\n"
