"""How each generator makes an anchor of a heading's words, if not as GitHub does."""

import re
import unicodedata


def python_markdown(words: str) -> str:
    return re.sub(r"[-\s]++", "-", re.sub(r"[^\w\s-]", "", _ascii(words)).strip().lower())


def docutils(words: str) -> str:
    return re.sub(r"[^a-z0-9]++", "-", _ascii(words).lower()).lstrip("-0123456789").rstrip("-")


def vitepress(words: str) -> str:
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", words))
    slug = re.sub(r"[\s!-/:-@\[-`{-~“”‘’]++", "-", letters).strip("-").lower()
    return f"_{slug}" if slug[:1].isdigit() else slug


def gitbook(words: str) -> str:
    spelled = re.sub(r"['’]", "", _ascii(words.replace("&", " and ")))
    slug = re.sub(r"[^a-z0-9._]++", "-", spelled.lower()).strip("-.")
    return f"id-{slug}" if slug[:1].isdigit() else slug


def mintlify(words: str) -> str:
    kept = re.sub(r"[^\w\s./&+’-]", "", words.replace("'", "’").lower())
    return re.sub(r"[-.\s]++", "-", kept).strip("-")


def _ascii(words: str) -> str:
    return unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
