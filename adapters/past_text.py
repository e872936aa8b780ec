"""Prepares what people wrote in Slack or Discord for being quoted elsewhere."""

import re

from retrieval.redaction.spans import PLACEHOLDERS

_PERSON = r"<@[!&]?\w+(?:\|[^<>]*)?>"
_ADDRESSED = re.compile(rf"(?i)\A(?:(?:hi|hey|hello),?)?(?:\s*+{_PERSON} ?[,:!]?)++\s*+")
_CODE = re.compile(r"```(?:([a-z+#]{1,12})\n)?\n?(.*?)\n?```\n?", re.DOTALL)


def without_mentions(markup: str) -> str:
    """Redaction knows only the names of those who wrote in the thread."""
    return re.sub(_PERSON, PLACEHOLDERS["name"], _ADDRESSED.sub("", markup))


def with_fences(text: str) -> str:
    """Chats let a code block start and end inside a line, and Markdown does not."""
    return _CODE.sub(lambda code: f"\n```{code[1] or ''}\n{code[2]}\n```\n", text).strip()
