"""Puts what people wrote into Markdown so that it reads exactly as they wrote it."""

import re

_ADDRESS_OR_MARK = re.compile(r"(https?://[^\s<>]*[^\s<>.,;:!?)'\"])|[!-/:-@\[-`{-~]")


def literal(text: str) -> str:
    """A web address stays a link, under its own name."""
    escaped = _ADDRESS_OR_MARK.sub(lambda m: f"<{m[1]}>" if m[1] else f"\\{m[0]}", text)
    paragraphs = re.split(r"\n\s*\n", escaped.strip())
    return "\n\n".join("\\\n".join(map(str.strip, p.splitlines())) for p in paragraphs)


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}" for line in markdown.splitlines())


def gist(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rsplit(" ", 1)[0] + "…"


def link_to(label: str, url: str | None) -> str:
    return f"[{literal(label)}](<{url.replace('>', '%3E')}>)" if url else literal(label)
