"""A stored document as pages of HTML, each of a bounded size."""

import re
from collections.abc import Iterator

from markupsafe import Markup

from adapters.web.markdown import to_html
from retrieval.chunking.sections import without_anchor

# In characters. Escaping can make five bytes of one, so even then a page stays under the next.
PAGE, LONGEST_LINE, LONGEST_LEAD = 18_000, 6_000, 1_000
MOST_BYTES = 150_000

_FENCE = re.compile(r" *+(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r"#{1,6}(?: |$)")
_TABLE_RULE = re.compile(r"\|[-:| ]++$")


def pages_of(title: str, markdown: str) -> list[str]:
    """Cut between blocks where possible. Code and tables that are cut are opened again."""
    pages: list[list[str]] = [[]]
    size, fence, lead, previous = 0, "", "", ""
    for line in _lines(markdown.removeprefix(f"# {title}\n")):
        if not fence and _HEADING.match(line):
            line = without_anchor(line.rstrip()).rstrip() + "\n"
            line = line if line.strip("# \n") else "\n"
        at_a_break = not (fence or previous.strip()) and line[:1].strip()
        room = PAGE * (0.6 if line.startswith("#") else 0.85) if at_a_break else PAGE
        if size > room and line.strip():
            pages.append([lead if len(lead) <= LONGEST_LEAD else ""])
            size = 0
        pages[-1].append(line)
        size += len(line)
        if fence:
            if line.strip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = lead = ""
        elif opened := _FENCE.match(line):
            fence, lead = opened[1], line.lstrip()
        elif _TABLE_RULE.match(line):
            lead = previous + line
        elif not line.strip():
            lead = ""
        previous = line
    return ["".join(lines).rstrip() for lines in pages]


def page_as_html(markdown: str) -> Markup:
    html = to_html(markdown)
    # A table of tiny cells grows many times over as HTML.
    return html if len(html.encode()) <= MOST_BYTES else Markup("<pre>{}</pre>").format(markdown)


def _lines(text: str) -> Iterator[str]:
    for line in text.splitlines(keepends=True):
        start = 0
        while len(line) - start > LONGEST_LINE:
            end = line.rfind(" ", start, start + LONGEST_LINE) + 1 or start + LONGEST_LINE
            yield line[start:end]
            start = end
        yield line[start:]
