"""Where an article has the same thing for several platforms or tabs: which is the customer's?"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from retrieval.documents import Passage
from retrieval.terms import Terms

_PLATFORMS = {
    "windows": "windows win10 win11 powershell",
    "macos": "macos mac osx macbook imac",
    "linux": "linux ubuntu debian fedora centos rhel",
    "ios": "ios ipados iphone ipad",
    "android": "android samsung",
    "web": "web browser",
    "desktop": "desktop computer laptop pc",
    "mobile": "mobile phone smartphone tablet",
}
_PLATFORM_OF = {word: name for name, words in _PLATFORMS.items() for word in words.split()}
_KINDS = {"windows": "desktop", "macos": "desktop", "linux": "desktop"}
_KINDS |= {"ios": "mobile", "android": "mobile"}
_WORD = re.compile(r"\w+")

Group = dict[str, list[int]]
"""The numbers of the passages under each label."""


class Variants:
    """Of one document's passages, which are in reading order."""

    def __init__(self, passages: Sequence[Passage], terms: Terms) -> None:
        self._terms = terms
        self._tabs = list(_tab_groups(passages))
        self._groups = [*self._tabs, *_platform_headings(passages)]

    def for_others(self, question: str, title: str) -> set[int]:
        """The passages under the siblings of a label that the question names."""
        others: set[int] = set()
        for group in self._groups:
            if named := self._named(group, question, title):
                others.update(at for label in group.keys() - named for at in group[label])
        return others

    def lacking(self, question: str, title: str) -> set[int]:
        """The passages that are each for one platform, where none is for the customer's."""
        if not _platforms_in(question) & _KINDS.keys():
            return set()
        return {
            at
            for group in self._groups
            if all(_platforms_in(label) & _KINDS.keys() for label in group)
            and not self._named(group, question, title)
            for held in group.values()
            for at in held
        }

    def tab_of(self, at: int) -> tuple[int, str] | None:
        """The number of the innermost group of tabs that holds the passage, and its label."""
        for number, group in reversed(list(enumerate(self._tabs))):
            for label, held in group.items():
                if at in held:
                    return number, label
        return None

    def _named(self, labels: Collection[str], question: str, title: str) -> set[str]:
        """By its own words, or else by another name of its platform, or else by its kind."""
        words = {label: set(self._terms.of(label)) for label in labels}
        asked = set(self._terms.of(question)) - set(self._terms.of(title))
        asked -= set.intersection(*words.values())
        theirs = _platforms_in(question)
        kinds = {_KINDS[name] for name in theirs if name in _KINDS}
        if theirs & _KINDS.keys():
            # In "the desktop app on my Mac", the Mac decides.
            theirs &= _KINDS.keys()
        fits = {}
        for label in labels:
            own = _platforms_in(label)
            is_of_kind = bool(own & kinds or {_KINDS.get(name) for name in own} & theirs)
            is_said = 2 * len(words[label] & asked) >= len(words[label]) > 0
            fits[label] = bool(own & theirs), is_said, is_of_kind and not own & theirs
        best = max(fits.values())
        named = {label for label, fit in fits.items() if fit == best and any(best)}
        # Someone who moves from one platform to another has both.
        left = theirs.difference(*map(_platforms_in, named))
        return named | {label for label in labels if _platforms_in(label) & left}


def _platforms_in(text: str) -> set[str]:
    return {_PLATFORM_OF[word] for word in _words(text) if word in _PLATFORM_OF}


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("os x", "osx"))


def _tab_groups(passages: Sequence[Passage]) -> Iterator[Group]:
    """Outer ones first."""
    for depth in sorted({depth for passage in passages for depth in passage.tabs}):
        groups: dict[tuple[int, tuple[str, ...]], Group] = defaultdict(lambda: defaultdict(list))
        run = 0
        for at, passage in enumerate(passages):
            if depth in passage.tabs:
                groups[run, passage.headings[:depth]][passage.headings[depth]].append(at)
            else:
                run += 1
        yield from (group for group in groups.values() if len(group) > 1)


def _platform_headings(passages: Sequence[Passage]) -> Iterator[Group]:
    """Such as "On Windows" beside "On a Mac"."""
    groups: dict[tuple[str, ...], Group] = defaultdict(lambda: defaultdict(list))
    for at, passage in enumerate(passages):
        for depth, heading in enumerate(passage.headings):
            if depth in passage.tabs:
                break
            if _platforms_in(heading) & _KINDS.keys():
                groups[passage.headings[:depth]][heading].append(at)
    for group in groups.values():
        subjects = {_without_platforms(heading) for heading in group}
        if len(group) > len(subjects):
            yield group


def _without_platforms(heading: str) -> frozenset[str]:
    return frozenset(word for word in _words(heading) if word not in _PLATFORM_OF and len(word) > 3)
