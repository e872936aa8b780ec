"""Whether a quote still stands in its article, and what stands there instead."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, ndiff

from retrieval.chunking.cuts import sentences
from retrieval.escaping import FENCE

SAME_PLACE = 0.45
# Higher, since a few sentences are more often alike by chance.
SAME_SENTENCES = 0.7

# Layout, and the gap between two passages: none of it says anything.
_SAYS_NOTHING = re.compile(rf"\s*(?:{FENCE}.*|[-|:=\s]*|…|\.\.\.)")
# A table row is quoted without its neighbours, and a heading is quoted as a bold line.
_STANDS_ALONE = re.compile(r"\s*(?:\|.*|#{1,6} .*|\*\*[^*]+\*\*)\s*")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W_]+(?:['’][^\W_]+)?|[^\w\s*#`\\|…]")
_IDEOGRAPH = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")


def replacement_for(quote: str, article: str) -> str | None:
    """None while the quote stands; empty when nothing like its changed part is left."""
    present = f" {' '.join(_tokens(article))} "
    changed = [b for b in _blocks(quote) if f" {' '.join(_tokens(b))} " not in present]
    if not changed:
        return None
    # What the quote still has cannot also be the new wording of what it has lost.
    kept = [_tokens(block) for block in _blocks(quote) if block not in changed]
    candidates = [block for block in _blocks(article) if _tokens(block) not in kept]
    successors = {block: _successor(block, candidates) for block in changed}
    if not any(successors.values()):
        return ""
    for block, successor in successors.items():
        quote = quote.replace(block, successor, 1)
    return re.sub(r"\n{3,}", "\n\n", quote).strip()


def difference(quote: str, replacement: str) -> list[str]:
    """The changed lines, each starting with "- " or "+ "."""
    old, new = ([x for x in text.splitlines() if x.strip()] for text in (quote, replacement))
    return [line for line in ndiff(old, new) if line[0] in "+-"]


def _blocks(markdown: str) -> list[str]:
    blocks: list[list[str]] = [[]]
    for line in markdown.split("\n"):
        if _SAYS_NOTHING.fullmatch(line):
            blocks.append([])
        elif _STANDS_ALONE.fullmatch(line):
            blocks += [[line], []]
        else:
            blocks[-1].append(line)
    return [block for block in map("\n".join, blocks) if _tokens(block)]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_IDEOGRAPH.sub(r" \g<0> ", text))


def _successor(block: str, candidates: list[str]) -> str:
    """A quote may hold only a few sentences of a paragraph, or a few items of a list."""
    count = len(_statements(block))
    runs = (
        "".join(said[at : at + count]).strip("\n ")
        for said in map(_statements, candidates)
        for at in range(len(said) - count + 1)
    )
    return _most_like(block, candidates, SAME_PLACE) or _most_like(block, runs, SAME_SENTENCES)


def _statements(block: str) -> list[str]:
    return [sentence for line in block.splitlines(keepends=True) for sentence in sentences(line)]


def _most_like(block: str, candidates: Iterable[str], at_least: float) -> str:
    matcher = SequenceMatcher(None, [], _tokens(block.casefold()), autojunk=False)
    best, best_ratio = "", at_least
    for candidate in candidates:
        matcher.set_seq1(_tokens(candidate.casefold()))
        if matcher.quick_ratio() > best_ratio and (ratio := matcher.ratio()) > best_ratio:
            best, best_ratio = candidate, ratio
    return best
