"""Finds the given people's names, whole and in parts, sparing the words that they also are."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from retrieval.redaction.name_variants import is_given_name, nicknames_of, sound_of
from retrieval.redaction.spans import Span, before

Owners = dict[str, set[int]]
"""Each word, and the people whose name it is part of."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DESK_WORDS = _words(
    """admin administrator agent all anonymous billing bot care customer department desk everyone
    folks guest guys help helpdesk info madam notifications sales service services sir staff success
    support system team test there unknown user visitor"""
)
"""A name that ends in one of these is a desk or an account, not a person."""

PARTICLES = _words(
    """al bin da de del della den der di dos dr du el ii iii jr la miss mr mrs ms mx of prof sr ten
    ter the van von"""
)

MONTHS = _words("jan january mar march april may jun june july august")

ORDINARY_WORDS = MONTHS | _words(
    """ada amber an angel apple archer art ash autumn baker ball bank banks bar barber bass bay
    beach bear bell berry best bill bills bird bishop black block blue bond book booth box branch
    bridge bridges bright brook brooks brown buck bud burns bush butler call camp can candy card
    carol carpenter carter case cash castle chance chase cherry child chin chip christian chuck
    church clay clear cliff close cloud cook cooper crane cross crystal daily dale dash dawn day
    days dean dear do don dot down drew driver early earl east edge english eve fair faith fast
    field fields fine fish fisher flag flint flowers ford forest foster fox frank free french friend
    frost gates gay gene glass go gold golden good grace grant gray green grey ground guy hall hand
    hardy hay hazel he head heath hill holly home hook hope house hung hunt hunter in iris ivy jack
    jade jay job jobs joy just key keys king kit knight lake lamb lane large last law lee light lily
    line link list little lock long lord love low ma mac main major man mark marks marsh mason
    masters max may means miles miller mills min minor money moon more much new nick noble north
    olive or page pages paper park parks pass pat patch pay pearl penny per pike pin ping plant
    pool pop porter post potter power powers press price prince quick rain ram ray read ready real
    reed rice rich ring river rivers rob rock rod root rose row ruby run rush rust sage sales sand
    sandy save say scale seal see self sharp shell shore short silver singer sky small smart snow so
    son song soon south spark speed spring stack star stark state steel still stock stone storm
    story street strong sue summer sun sunny swift tab tan tanner to tom top tower true turner
    van victor violet wade wait walker wall ward waters watts way weeks well wells west white wild
    will win winter wise wolf wood woods word work worth you young"""
)
"""Names that are also words. They count only where capitals or context show a name."""

# Nicknames that are far more often words.
_NOT_NICKNAMES = _words(
    """ant app bat bias cage cal cam char charm chat con court crate duty dutch falcon fall fate
    flick gum ham hop hub kill lan left levy lib life mat mock nan nat nic norm one peg pink pip reg
    sid sig than tick tiff val vest vet vin wash"""
)

_RESPELLINGS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "ae"})
_STROKED = str.maketrans("øłđı", "oldi")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])+")
_CASED_WORD = re.compile(r"[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u058f\u1e00-\u1fff]+")
_WITHIN_A_NAME = re.compile(r"[ ._+'’-]|, |\. | [A-Z]\.? ")
_LOGIN = re.compile(r"(?i)\b(?:user ?name|user|login|handle)(?: is)?[ :=`*]{1,4}(\w++)")
_INITIAL = re.compile(r"(?<![\w.])[A-Z]\. $")
_AFFILIATION = re.compile(r" (?:from|at|[|–—-]) | ?[(<@]")
_ADDRESSED = re.compile(
    r"(?i)\b(?:hi|hello|hey|dear|thanks|thank you|cheers|regards|mrs?|ms|dr|name is)[,.]?\s{1,3}$"
)
_SENTENCE_START = re.compile(r"(?:\A|[.!?:\n])[\s*_\"“>(\d.-]*$")
_ENDS_CLAUSE = re.compile(r" *(?:[,.!?;:)\n]|\Z)")
_ACTS = re.compile(
    r"['’]s\b| (?:is|was|has|had|said|says|told|sent|wrote|from|here|and|will|can|cannot|could"
    r"|would|did|does|needs|wants|gets|got|made|left|also|still|(?!\w+ed \w+s\b)\w+ed)(?:n['’]t)?\b"
)
_TAKES_AN_OBJECT = re.compile(
    r" (?:an?|the|this|that|these|those|my|y?our|their|it|I|you|we|they|me|us|them|all|each|every"
    r"|any|there|do|be|to|of|for|as|\w+s)\b"
)
_COMMAND = re.compile(r" (?:(?:all )?as (?:\w+ed|paid|unpaid|read|unread|sent|done|spam)\b|#?\d)")
_SAYS = re.compile(r" (?:thinks|thought|believes|asks|tells|writes|reports|suggests|knows|sees)\b")
_BEFORE_A_PERSON = re.compile(
    r"(?i)\b(?:with|ask(?:ed)?|told|tell|cc|colleague|(?:spoke|talked) to) $"
)
_BEFORE_A_MONTH = re.compile(r"(?i)(?:\d(?:st|nd|rd|th)?|\b(?:in|of|since|until|last|next))[ -]$")


def find_names(text: str, names: Iterable[str], company: Collection[str] = ()) -> Iterator[Span]:
    """`company` holds the company's own words, which are never taken for a person's name."""
    owners: Owners = {}
    nicknames: Owners = {}
    labelled = {login.lower() for login in _LOGIN.findall(text)}
    for person, name in enumerate(names):
        name = _AFFILIATION.split(name, maxsplit=1)[0]
        name = " ".join(reversed(name.split(", ", 1)))
        parts = [_folded(word) for word in _CASED_WORD.findall(name)]
        if parts and parts[-1] in DESK_WORDS:
            continue
        for part in {*parts, *map(_respelt, _CASED_WORD.findall(name))}:
            if part not in company and part not in DESK_WORDS:
                owners.setdefault(part, set()).add(person)
        for first, second in pairwise(parts):
            if len(first + second) > 6:  # Al-Sayed as Alsayed
                owners.setdefault(first + second, set()).add(person)
        if parts:
            for nickname in nicknames_of(parts[0]) - _NOT_NICKNAMES:
                nicknames.setdefault(nickname, set()).add(person)
        if len(parts) > 1:
            for login in ("".join(parts), parts[0][0] + parts[-1]):
                # Short logins are too often words: Sam Tart would remove every "start".
                if len(login) > 6 or login in labelled:
                    owners.setdefault(login, set()).add(person)
        yield from _uncased(text, name)
    if owners:
        variants = _variants(text, owners, nicknames, company)
        for run in _runs(text, owners, variants):
            if _is_name(text, run) and (len(run) > 1 or _may_stand_alone(text, run[0], variants)):
                start = run[0].start()
                initial = _INITIAL.search(before(text, start, 4))
                yield Span(start - (len(initial[0]) if initial else 0), run[-1].end(), "name")


def _uncased(text: str, name: str) -> Iterator[Span]:
    """Scripts without capitals often lack spaces too, so their names are found as substrings."""
    parts = [part for part in name.split() if _WORD.match(part) and not _CASED_WORD.search(part)]
    for variant in {" ".join(parts), "".join(parts), *parts}:
        if len(variant) > 1:
            for match in re.finditer(re.escape(variant), text):
                yield Span(*match.span(), "name")


def _variants(text: str, owners: Owners, nicknames: Owners, company: Collection[str]) -> Owners:
    """The text's capitalised words that are another form of a name, as they are written."""
    sounds: Owners = {}
    for part, people in owners.items():
        if len(part) > 3 and part not in ORDINARY_WORDS:
            for form in (part, f"{part}s"):
                sounds.setdefault(sound_of(form), set()).update(people)
    variants: Owners = {}
    for word in set(_CASED_WORD.findall(text)):
        folded = _folded(word)
        is_other = folded not in owners and _respelt(word) not in owners and folded not in company
        may_be_name = word.istitle() and len(word) > 2 and is_other and folded not in DESK_WORDS
        if may_be_name and (owner := nicknames.get(folded) or sounds.get(sound_of(folded))):
            variants[word] = owner
    return variants


def _may_stand_alone(text: str, word: re.Match[str], variants: Owners) -> bool:
    """A variant is a guess. Where any word would have a capital, it must be used as a name is."""
    if word[0] not in variants:
        return True
    context, folded = before(text, word.start()), _folded(word[0])
    if folded in ORDINARY_WORDS and re.search(r"\w [A-Z][a-z]{1,20} $|\bthe $", context):
        return False  # The end of a product's name.
    if _ADDRESSED.search(context) or _ACTS.match(text, word.end()):
        return True
    if folded in ORDINARY_WORDS:
        return bool(_BEFORE_A_PERSON.search(context) or _SAYS.match(text, word.end()))
    return is_given_name(folded) or not _SENTENCE_START.search(context)


def _runs(text: str, owners: Owners, variants: Owners) -> Iterator[list[re.Match[str]]]:
    """Neighbouring words that belong to one person's name."""
    run: list[re.Match[str]] = []
    people: set[int] = set()
    for word in _CASED_WORD.finditer(text):
        owner = owners.get(_folded(word[0])) or owners.get(_respelt(word[0]))
        if not (owner := owner or variants.get(word[0])):
            continue
        if run and people & owner and _continues(text, run[-1], word):
            run.append(word)
            people = people & owner
            continue
        if run:
            yield run
        run, people = [word], owner
    if run:
        yield run


def _continues(text: str, last: re.Match[str], word: re.Match[str]) -> bool:
    gap = _WITHIN_A_NAME.fullmatch(text, last.end(), word.start())
    if not gap or (gap[0] == ". " and len(last[0]) > 2):
        return False
    if gap[0] == ", " and not (last[0].istitle() and word[0].istitle()):
        return False
    # In "Will Tanner will call", the last "will" is a verb again.
    return not (last[0][0].isupper() and word[0] in ORDINARY_WORDS and word[0] not in PARTICLES)


def _is_name(text: str, run: list[re.Match[str]]) -> bool:
    words = [word for word in run if len(word[0]) > 1 and _folded(word[0]) not in PARTICLES]
    if len(words) != 1 or (len(run) > 1 and words[0][0].istitle()):
        return bool(words)
    [word] = words
    folded = _folded(word[0])
    context, rest = before(text, word.start()), text[word.end() : word.end() + 40]
    if _ADDRESSED.search(context) and (word[0].istitle() or _ENDS_CLAUSE.match(rest)):
        return True
    if folded not in ORDINARY_WORDS:
        return len(folded) > 2 or word[0].istitle()
    if not word[0].istitle() or _COMMAND.match(rest) or re.match(r"['’]t\b", rest):
        return False
    if re.match(r"(?: [A-Z][a-z]{2,20}){2}", rest):
        return False  # A firm or a place, as in "Green Valley Dairy".
    if folded in MONTHS and _BEFORE_A_MONTH.search(context):
        return False
    if _SENTENCE_START.search(context):
        return bool(_ACTS.match(rest) or _SAYS.match(rest)) or not _TAKES_AN_OBJECT.match(rest)
    return True


def _respelt(word: str) -> str:
    """Müller as Mueller, and Søren as Soeren."""
    return word.lower() if word.isascii() else _folded(word.lower().translate(_RESPELLINGS))


def _folded(word: str) -> str:
    """People often type their names without the accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_STROKED))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
