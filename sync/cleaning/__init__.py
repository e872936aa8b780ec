"""Turns pages and records into the Markdown that is stored: no HTML, and only absolute links.

No input makes these functions raise; what they cannot read as markup is kept as text.
"""

from sync.cleaning.body import clean_body
from sync.cleaning.cleaned import Cleaned
from sync.cleaning.html import clean_html
from sync.cleaning.markdown import clean_markdown
from sync.cleaning.page import clean_page
from sync.cleaning.text import clean_text

# Change it when the same page is cleaned differently, so that the next sync reads each anew.
ARTICLE_RULES_VERSION = "4"

__all__ = [
    "ARTICLE_RULES_VERSION",
    "Cleaned",
    "clean_body",
    "clean_html",
    "clean_markdown",
    "clean_page",
    "clean_text",
]
