"""Does a passage say what a sentence says? First by its words, then by an NLI model."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from bot.llm.lines import NEGATION, Statement, lines_of
from bot.llm.literals import Figure, agree, figures_in, prose_of
from retrieval.models.protocols import Entailer
from retrieval.terms import Terms

MOST_LINES = 3
NEARBY_TERMS = 4
CLEARLY_CLOSER = 2
ECHOED_TERMS = 3
COPIED_WORDS = 6

_ECHO = "it repeats the customer, not the passage"
_CLAUSE_END = regex.compile(r"[,;:()]|\b(?:but|however|if|unless|because|although|while)\b")
_DENIAL = regex.compile(
    rf"{NEGATION.pattern}|\b(?:without|non|avoid|prohibit|ineligible|illegal|except|only|stop)"
)
_PROMISE = regex.compile(
    r"(?i)\b(?:refund|reimburs|compensat|discount|coupon|voucher|waive|guarantee|money back"
    r"|free of charge|for free|no charge|unlimited)"
)
_NAME = regex.compile(r"(?<=[\p{L}\d,] \(?)\p{Lu}\p{L}+(?: (?:of )?\p{Lu}\p{L}+)*")
# Words that hold a reply together and claim nothing.
_CONNECTIVES = """
according additionally also answer article based case certainly correct course example finally first
following further furthermore glad happy hello help hi hope however important include including
information know let may might must need note okay passage provide provided question second simply
sorry source step sure thank thanks therefore typically unfortunately use usually want way well
wrong
"""
# A sentence of nothing else is good manners. Inside another, these words count.
_COURTESIES = """
anything apologies apologise apologize ask asking assist assistance caused clarify confusion else
glad good great inconvenience luck mean misunderstanding more news one other out please previous
reach refer referring reply response something tell trouble unclear welcome
"""
_INVITATION = regex.compile(r"(?i)\b(?:feel free|(?:do not|don't) hesitate) to\b")


@dataclass(frozen=True)
class Limits:
    """Shares of a sentence's terms that are in the passage, and chances by the NLI model."""

    words_alone: float = 0.33
    words_if_entailed: float = 0.2
    entailed: float = 0.5
    contradicted: float = 0.98
    foreign_in_a_row: int | None = None
    """This many terms in a row that the passage lacks are an addition to it."""


STRICT = Limits(words_alone=0.6, words_if_entailed=0.4, foreign_in_a_row=4)


class Grounding:
    def __init__(self, terms: Terms, entailer: Entailer | None, limits: Limits) -> None:
        self._terms = terms
        self._entailer = entailer
        self._limits = limits
        self._connectives = set(terms.of(_CONNECTIVES))
        self._courtesies = set(terms.of(_COURTESIES))

    def claims(self, text: str) -> set[str]:
        """The terms that say something."""
        terms = set(self._terms.of(prose_of(text))) - self._connectives
        if self._terms.name == "english":
            return terms
        # Without a list of stop words, the short ones stand in for it.
        return {term for term in terms if len(term) > 3 or term.isdigit() or term > "\u0e00"}

    def is_a_claim(self, sentence: str) -> bool:
        return bool(self.claims(_INVITATION.sub("", prose_of(sentence))) - self._courtesies)

    def share(self, sentence: str, passage: str) -> float:
        claimed = self.claims(sentence)
        return len(claimed & set(self._terms.of(passage))) / (len(claimed) or 1)

    def doubt(self, sentence: str, passage: str, said: str, english: bool) -> str | None:
        """Why the passage does not support the sentence. `said` is what the customer wrote."""
        sentence, lines, limits = prose_of(sentence), lines_of(passage), self._limits
        if problem := (
            _foreign_promise(sentence, passage)
            or (english and self._foreign_name(sentence, f"{passage}\n{said}"))
            or self._misplaced_figure(sentence, lines)
            or self._reversal(sentence, lines)
        ):
            return problem
        if _is_copied(sentence, said) and not _is_copied(sentence, passage):
            return _ECHO
        share = self.share(sentence, passage)
        if self._entailer and english and share >= limits.words_if_entailed:
            [verdict] = self._entailer.judge([(self._premise(sentence, lines), sentence)])
            if verdict.contradicted >= limits.contradicted:
                return "the passage contradicts it"
            if verdict.entailed >= limits.entailed:
                return None
        if self._may_be_dictated(sentence, passage, said):
            return _ECHO
        if share < limits.words_alone:
            return "the passage does not say this"
        return "it adds to the passage" if self._adds_a_phrase(sentence, passage) else None

    def _adds_a_phrase(self, sentence: str, passage: str) -> bool:
        if (length := self._limits.foreign_in_a_row) is None:
            return False
        claimed, held = self.claims(sentence), set(self._terms.of(passage))
        terms = (term for term in self._terms.of(sentence) if term in claimed)
        return "x" * length in "".join(" " if term in held else "x" for term in terms)

    def _may_be_dictated(self, sentence: str, passage: str, said: str) -> bool:
        """It has a phrase that only the customer used, or owes them as much as the passage."""
        claimed, held = self.claims(sentence), set(self._terms.of(passage))
        echo = (claimed - held - self._courtesies) & self.claims(said)
        marks = "".join("x" if term in echo else " " for term in self._terms.of(sentence))
        return "x" * ECHOED_TERMS in marks or len(echo) >= max(len(claimed & held), 1)

    def _foreign_name(self, sentence: str, known: str) -> str | None:
        for name in _NAME.findall(sentence):
            if not self._is_named(name, known):
                return f"the name {name} is not in the passage"
        return None

    def _is_named(self, name: str, text: str) -> bool:
        """By most of its words, or by its initials."""
        words = [word for word in name.split() if word != "of"]
        folded, stems = text.casefold(), set(self._terms.of(text))
        held = sum(word.casefold() in folded or self.claims(word) <= stems for word in words)
        initials = r"\.?".join(word[0] for word in words)
        return 2 * held > len(words) or (
            len(words) > 1 and bool(regex.search(rf"\b{initials}\b", text))
        )

    def _misplaced_figure(self, sentence: str, lines: Sequence[Statement]) -> str | None:
        """A figure that the passage has, while it gives another among the same words."""
        claimed, stated = self.claims(sentence), figures_in(sentence, stated=True)
        held = (
            [(figure, line) for line in lines for figure in figures_in(line.text)] if stated else []
        )

        def closeness(figure: Figure, other: Figure, line: Statement) -> int:
            names_the_row = bool(line.row) and self.claims(line.row) <= claimed
            return len(self._around(figure) & self._around(other)) + CLEARLY_CLOSER * names_the_row

        unused = [pair for pair in held if not any(agree(figure, pair[0]) for figure in stated)]
        for figure in stated:
            own = [closeness(figure, *pair) for pair in held if agree(figure, pair[0])]
            if own and any(
                closeness(figure, *pair) >= max(own) + CLEARLY_CLOSER for pair in unused
            ):
                return f"the passage gives {figure.written} for something else"
        return None

    def _around(self, figure: Figure) -> set[str]:
        before, after = self._terms.of(figure.before), self._terms.of(figure.after)
        return {*before[:1], *before[-NEARBY_TERMS:], *after[:NEARBY_TERMS], figure.unit} - {""}

    def _reversal(self, sentence: str, lines: Sequence[Statement]) -> str | None:
        """A clause that denies what its closest lines affirm, or the other way round."""
        for clause in _CLAUSE_END.split(sentence):
            claimed = self.claims(NEGATION.sub("", clause))
            shared = [len(claimed & self.claims(line.text)) for line in lines]
            if not claimed or not (most := max(shared, default=0)):
                continue
            closest = [
                line.text for line, count in zip(lines, shared, strict=True) if count == most
            ]
            if NEGATION.search(clause):
                if not any(_DENIAL.search(line) for line in closest):
                    return "it denies what the passage does not deny"
            elif not _DENIAL.search(sentence) and all(
                self._denies(line, claimed) for line in closest
            ):
                return "it leaves out the passage's negation"
        return None

    def _denies(self, line: str, claimed: set[str]) -> bool:
        if line.endswith(": No"):
            return self.claims(line) <= claimed
        for clause in _CLAUSE_END.split(line):
            if negation := NEGATION.search(clause):
                denied = self._terms.of(clause[negation.end() :])[:2]
                around = len(claimed & self.claims(clause))
                if denied and claimed >= set(denied) and around >= 0.7 * len(claimed):
                    return True
        return False

    def _premise(self, sentence: str, lines: Sequence[Statement]) -> str:
        """The few lines that cover the sentence. The model was trained on short premises."""
        claimed, terms = self.claims(sentence), [self.claims(line.text) for line in lines]
        left = set(claimed)
        chosen: list[int] = []
        for _ in range(MOST_LINES):
            best = max(range(len(lines)), key=lambda at: (len(left & terms[at]), -len(terms[at])))
            if chosen and not left & terms[best]:
                break
            chosen.append(best)
            left -= terms[best]
        return " ".join(lines[at].text for at in sorted(chosen))


def _is_copied(sentence: str, text: str) -> bool:
    words, others = (regex.findall(r"\w+", each.casefold()) for each in (sentence, text))
    return len(words) >= COPIED_WORDS and " ".join(words) in " ".join(others)


def _foreign_promise(sentence: str, passage: str) -> str | None:
    for promise in map(str.lower, _PROMISE.findall(sentence)):
        if promise.removeprefix("for ") not in passage.lower():
            return f"the passage promises no such thing ({promise})"
    return None
