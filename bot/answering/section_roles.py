"""What a section is for, going by the headings that support articles conventionally use."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    SOLUTION = "solution"
    CAUSE = "cause"
    DETAILS = "details"
    PROBLEM = "problem"
    ASIDE = "aside"
    OTHER = "other"


# Tried in this order, so that "Resolving the problem" is a solution.
_HEADINGS = {
    Role.SOLUTION: r"answers?|solutions?|resolutions?|resolv(?:e|ing) .*|work-?arounds?\b.*|"
    r"remed(?:y|iation)\b.*|mitigations?|(?:\w+ )?fix(?:es)?|how to (?:fix|solve|resolve)\b.*|"
    r"what to do|steps|instructions|procedure|(?:\w+ )?conclusion|"
    r"lösung|antwort|résolution|réponse|solución|respuesta|solução|resposta|soluzione|oplossing",
    Role.CAUSE: r"(?:root |possible |common )?causes?|reasons?|why (?:this|it) happens|"
    r"ursache|causa",
    Role.DETAILS: r"(?:\w+ )?details|more information|explanation|diagnos\w+\b.*",
    Role.PROBLEM: r"questions?|problems?(?: ?\(.*\)| description| statement)?|issues?|symptoms?|"
    r"issue symptoms|abstract|error(?: message| description)?|environment|applies to|"
    r"frage|problème|problema|pregunta|pergunta|síntomas?|symptômes?|symptome",
    Role.ASIDE: r"related\b.*|see also|references?|further reading|next steps|what['’]s next|"
    r"disclaimer|(?:change|revision|document) history|acknowledge?ments?|keywords|tags|feedback|"
    r"(?:table of )?contents|in this article|(?:still )?need (?:more )?help",
}
_PATTERNS = {role: re.compile(headings) for role, headings in _HEADINGS.items()}


def role_of(headings: Sequence[str]) -> Role:
    """The innermost heading that has a role decides."""
    roles = map(_own_role, reversed(headings))
    return next((role for role in roles if role is not Role.OTHER), Role.OTHER)


def subject_of(headings: Sequence[str]) -> str:
    """The innermost heading that names a subject, as "Solution" does not."""
    return next((name for name in reversed(headings) if _own_role(name) is Role.OTHER), "")


@lru_cache(maxsize=1000)
def _own_role(heading: str) -> Role:
    words = heading.lower().strip(" :?")
    return next((role for role, known in _PATTERNS.items() if known.fullmatch(words)), Role.OTHER)
