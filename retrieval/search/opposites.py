"""Tells an action from its opposite, which every model takes for the same subject."""

import re
from dataclasses import dataclass

_SWITCH = r"(?:turn|switch|toggle)\w*(?: [\w-]+){0,3}?"
# Each side has the verbs that ask for it, and then further ones with which an article may say it.
_PAIRS = [
    (
        (f"{_SWITCH} on|enable|activate", "set up|setup|configure|allow|add|use|select|check"),
        (f"{_SWITCH} off|disable|deactivate", "off|remove|delete|stop|uncheck|opt out|hide|false"),
    ),
    (
        ("add|create", "new|invite|set up|make|enable|upload|insert"),
        ("remove|delete", "disable|deactivate|cancel|clear|erase|revoke|leave|trash|un\\w+"),
    ),
    (("import", "migrate|upload|restore|move"), ("export", "download|back ?up|migrate|save|move")),
    (("upgrade", "update|change|switch"), ("downgrade", "change|switch|roll ?back|revert|cancel")),
    (("increase|raise", "change|set|more"), ("decrease|reduce|lower", "change|set|less|limit")),
    ((r"(?:log|sign) ?in", "password"), (r"(?:log|sign) ?(?:me )?out", "sessions?")),
]
_UNDO = re.compile(r"(?:^|\b(?:to|i|we|you|please) )un-?([a-z]{3,})\b(?<!ed)(?<!able)(?<!less)")


@dataclass(frozen=True)
class Direction:
    wanted: re.Pattern[str]
    opposite: re.Pattern[str]

    def is_opposed_by(self, text: str) -> bool:
        """The text speaks of the opposite action, and nowhere of the wanted one."""
        return bool(self.opposite.search(text)) and not self.wanted.search(text)


def _any_form(verbs: str) -> re.Pattern[str]:
    stems = re.sub(r"e(?=\||$)", "", verbs)
    return re.compile(rf"(?i)\b(?:{stems})(?:e|e?s|e?d|ing|ion|al)?\b")


_DIRECTIONS = [
    (
        re.compile(rf"\b(?:{asked})\b"),
        Direction(_any_form(f"{asked}|{said}"), _any_form(other)),
    )
    for pair in _PAIRS
    for (asked, said), (other, _) in (pair, pair[::-1])
]


def direction_of(question: str) -> Direction | None:
    """None unless exactly one action is asked for that has an opposite."""
    question = question.lower()
    found = [direction for asked, direction in _DIRECTIONS if asked.search(question)]
    found += [
        Direction(
            _any_form(f"un-?{verb.removesuffix('e')}\\w*|undo|remove|cancel|reverse"),
            _any_form(verb),
        )
        for verb in _UNDO.findall(question)
    ]
    return found[0] if len(found) == 1 else None
