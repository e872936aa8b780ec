"""What shows that a page was not read as its author meant it: markup, and sections with no text."""

import re
from collections.abc import Iterator

from retrieval.chunking.plain import prose_of
from retrieval.chunking.sections import Outline, without_anchor

# `<host>` and `{{ticket.id}}` are not among these: help texts write placeholders that way.
MARKUP = re.compile(
    r"""
      \{% [^{}\n]{0,200}+ \}? | \{\{ [ <%] [^{}\n]{0,200}+ \}{0,2}  # template tags
    | \{ (?: [!:\#] | \ ?\. | \ ?[a-z]{2,20}+= ) [^{}\n]{1,200}+ \}  # macros, attribute lists
    | </ [A-Za-z][\w.-]{0,40}+ > | < [A-Za-z][\w.-]{0,40}+ \ ?/>
    | < [A-Za-z][\w.-]{0,40}+ \ [\w:-]{1,40}+ = ["'{] [^<>\n]{0,200}+ >?
    | ^ (?: :::++ | !!!\  | \?\?\?\+?\  | ===\ " | --8<-- | <<<\  | \.\.\ [\w-]{1,40}+:: ) .*+
    | ^ (?: import\ [^\n"']{1,200}?\ from\ ["'] | export\ const\  ) .*+
    | \*\* (?=[^\W_]) | (?<=[^\W_]) \*\* (?!\*) | \]\( [^\s()]{0,200}+ \)? | ``` | \|\ ?:?---
    | &(?:[a-z]{2,8}|\#\d{2,5});
    """,
    re.MULTILINE | re.VERBOSE,
)


def leftover_markup(markdown: str) -> Iterator[str]:
    """Outside code."""
    for block in prose_of(markdown):
        yield from MARKUP.findall(without_anchor(block.text) if block.is_heading else block.text)


def empty_sections(title: str, markdown: str) -> Iterator[str]:
    for section in Outline(title, markdown).sections():
        if section.headings and not section.blocks:
            yield section.headings[-1]
