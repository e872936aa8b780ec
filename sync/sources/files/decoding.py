"""Opens a text file of any size, and refuses what would be read as nonsense."""

import re
from pathlib import Path
from statistics import mode
from typing import TextIO

from bs4.dammit import EncodingDetector
from w3lib.encoding import read_bom, resolve_encoding

from storage.text import encoding_of
from sync.sources.limits import Unreadable

BAD_BYTES = "holds bytes that are not valid in the file's encoding. Save the file as UTF-8."

_BLOCK = 65_536
_LINE = re.compile(rb"[^\0\n]{1,500}[\x80-\xbf]{0,3}")
_UNDECODED = re.compile("[\udc80-\udcff]")
# What other encodings look like when read as Windows-1252.
_NOT_WESTERN = re.compile(r"[\ufffdƒ]|[À-ÿ]{4}|[a-z][³¹¼¾¿ŽŸŠˆ‡][a-z]")


def open_text(path: Path) -> TextIO:
    """Bytes that cannot be decoded stay marked, so that `has_bad_bytes` finds their record."""
    with path.open("rb") as file:
        head = file.read(_BLOCK)
        if mark := read_bom(head)[1]:
            return path.open(encoding=encoding_of(mark), errors="surrogateescape")
        file.seek(0)
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
    is_html = path.suffix.lower() in (".html", ".htm")
    declared = is_html and EncodingDetector.find_declared_encoding(head, True, True)
    # An editor leaves the declaration as it is, so it counts only for bytes that are not Unicode.
    legacy = declared and not declared.startswith("utf") and resolve_encoding(declared)
    # Half an emoji at the end of the head would spoil UTF-16, so it is cut in two places.
    encoding = encoding_of(head, encoding_of(head[: _BLOCK - 2]))
    if not encoding.startswith("utf_16"):
        # Line by line, so that a damaged row does not decide for the others.
        lines = [line for line in _LINE.findall(sample) if not line.isascii()] or [b""]
        encoding = mode(encoding_of(line, legacy or "cp1252") for line in lines[:25])
    start = head.decode(encoding, "replace")
    if start.startswith("%PDF") or start.count("\0") > 2 + len(start) / 500:
        raise Unreadable("not a text file. Give it the extension of its real format.")
    if encoding == "cp1252" and _NOT_WESTERN.search(sample.decode(encoding, "replace")):
        raise Unreadable("it is not in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return path.open(encoding=encoding, errors="surrogateescape")


def read_text(path: Path) -> str:
    with open_text(path) as file:
        text = file.read()
    if bad := _UNDECODED.search(text):
        line = text.count("\n", 0, bad.start()) + 1
        raise Unreadable(f"line {line} {BAD_BYTES}")
    return text.rstrip("\x1a")


def has_bad_bytes(text: str) -> bool:
    return not text.isascii() and _UNDECODED.search(text) is not None
