"""Does what a generator does before it reads Markdown: includes, variables and comments."""

import re
from dataclasses import replace

from sync.cleaning.cleaned import Cleaned
from sync.cleaning.front_matter import split_front_matter
from sync.cleaning.templates.filling import Filler
from sync.cleaning.templates.folder import Folder, Fragment, NotIncluded

__all__ = ["Folder", "Fragment", "NotIncluded", "fill_in"]


def fill_in(text: str, name: str = "", folder: Folder | None = None) -> Cleaned:
    """What the front matter says, and the Markdown below it. `name` is the page's, in `folder`."""
    page = split_front_matter(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    filler = Filler(folder, page.fields)
    markdown = filler.fill(Fragment(name, page.markdown))
    title = page.title and filler.fill(Fragment(name, page.title), is_code=True)
    return replace(page, title=title, markdown=markdown, unfilled=tuple(filler.unfilled))
