"""Pairs each part of an agent's mail with the customer's words that it stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from retrieval.escaping import fence_at_start
from sync.tickets.mail import QUOTE_MARKS, is_header, split_mail
from sync.tickets.phrases import points_below, sentences

_CALLOUT = re.compile(r"(?i)\W{0,12}(?:note|tip|warning|important|caution) ?(?:[*:!\]\\]|$)")
_CITES = re.compile(r"(?i)\b(?:wrote|said|asked|mentioned|questions?)\W{0,3}:$")
# What sets an answer apart where nothing marks the quote: "[Sam]", "SA>", "A:", "->".
_TAG = re.compile(r"\A(?:\\?\[[\w .]{1,20}\\?\] ?:?|[A-Z]{1,3}>{1,2}|A:|Answer:|[-=]{1,2}>) +")
# Mail programs wrap at 65 to 78 characters, before the word that does not fit.
_FULL_LINE = 55


@dataclass(frozen=True)
class Exchange:
    question: str
    """Empty for what stands above the first quote."""
    answer: str


@dataclass(frozen=True)
class _Line:
    text: str
    depth: int
    """0 for the agent's own words, 1 for the mail that is answered, more for those before it."""


class CustomerWords:
    """What the customer has written so far, however it is wrapped or marked up."""

    def __init__(self) -> None:
        self._triples: set[tuple[str, ...]] = set()
        self._words: set[str] = set()

    def add(self, text: str) -> None:
        words = _words(text)
        self._words.update(words)
        self._triples.update(_triples(words))

    def hold(self, text: str) -> bool:
        words = _words(text)
        is_known = bool(words) and self._words.issuperset(words)
        return is_known and self._triples.issuperset(_triples(words))


def exchanges_in(text: str, customer: CustomerWords) -> list[Exchange]:
    """The first has no question. A top-post has no other with an answer."""
    own, introduced, earlier = split_mail(text)
    lines = list(_marked(own, introduced, customer))
    if any(map(points_below, sentences("\n".join(own)))):
        lines += _unmarked(earlier, customer)
    exchanges = [Exchange("", "")]
    for is_quote, group in groupby(lines, key=lambda line: line.depth > 0):
        block = list(group)
        if is_quote:
            exchanges.append(Exchange(_question(block), ""))
        else:
            answer = "\n".join(line.text for line in block).strip()
            question = exchanges[-1].question
            exchanges[-1] = Exchange(question, _TAG.sub("", answer) if question else answer)
    return exchanges


def _marked(lines: Sequence[str], introduced: int, customer: CustomerWords) -> Iterator[_Line]:
    """A `>` also opens a callout, or a command that the agent leads up to with a colon."""
    last = _Line("", 0)
    in_code = in_own_block = False
    for index, line in enumerate(lines):
        marks = None if in_code else QUOTE_MARKS.match(line)
        in_code ^= bool(fence_at_start(line))
        if not line.strip() and not in_code:
            in_own_block = False
            if not last.depth and index and lines[index - 1].strip():
                yield _Line("", 0)
            continue
        words = line[marks.end() if marks else 0 :].rstrip(" \\")
        if marks and not last.depth and not in_own_block and index != introduced:
            lead = last.text.rstrip(" \\")
            is_led_to = lead.endswith(":") and not (_CITES.search(lead) or points_below(lead))
            # Plain text leaves the mark escaped, and there it is as often a prompt.
            is_prompt = "\\" in marks[0] and index < introduced
            is_theirs = customer.hold(words) or words.endswith("?")
            may_be_own = is_led_to or is_prompt or _CALLOUT.match(words)
            in_own_block = bool(words and may_be_own and not is_theirs)
        if marks and not in_own_block:
            last = _Line(words, marks[0].count(">"))
        elif (
            last.depth and not marks and _spills(last.text, lines[index - 1 : index + 2], customer)
        ):
            last = _Line(words, last.depth)
        else:
            last = _Line(line, 0)
        yield last


def _spills(quote: str, around: Sequence[str], customer: CustomerWords) -> bool:
    """A mail program that wraps a quote again leaves the overflow without its mark."""
    above, line, *below = around
    if not quote or quote.rstrip().endswith((".", "?", "!", ":")):
        return False
    if customer.hold(quote):
        return len(quote.split()) > 1 and customer.hold(f"{quote} {line}")
    runs_on = line[:1].islower() or bool(QUOTE_MARKS.match("".join(below)))
    return len(quote) >= _FULL_LINE and bool(above.strip()) and runs_on


def _unmarked(earlier: Sequence[str], customer: CustomerWords) -> list[_Line]:
    """Outlook marks no line, so the answers are what the customer did not write."""
    body = earlier[next((at for at, line in enumerate(earlier) if not is_header(line)), 0) :]
    lines: list[_Line] = []
    for line in split_mail("\n".join(body))[0]:
        parts = sentences(line)
        copied = next((at for at, part in enumerate(parts) if not _is_copy(part, customer)), None)
        if parts and copied != 0:
            lines.append(_Line(" ".join(parts[:copied]), 1))
            line = " ".join(parts[copied:]) if copied else ""
        if line or (lines and not lines[-1].depth):
            lines.append(_Line(line, 0))
    copies = [at for at, line in enumerate(lines) if line.depth]
    if not copies:
        return []
    # Under their signature stands a footer, not an answer.
    end = len(lines) if lines[copies[-1]].text.endswith((".", "?")) else copies[-1]
    first = copies[0]
    # Unless it opens with their words or a greeting, it is a mail that the ticket lacks.
    return (
        lines[first:end] if len(_words(" ".join(line.text for line in lines[:first]))) < 4 else []
    )


def _is_copy(sentence: str, customer: CustomerWords) -> bool:
    """A lone "No." is the agent's, though the customer may have used the word."""
    return customer.hold(sentence) and (len(_words(sentence)) > 1 or not sentence.endswith("."))


def _question(block: Sequence[_Line]) -> str:
    filled = [line for line in block if line.text.strip()]
    depth = min((line.depth for line in filled), default=0)
    return "\n".join(line.text for line in block if line.depth == depth).strip()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _triples(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], strict=False)
