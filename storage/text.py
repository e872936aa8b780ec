"""Turns bytes into text: UTF-8, UTF-16 or Windows-1252, as the manual promises."""

from math import inf

from charset_normalizer import from_bytes


def encoding_of(raw: bytes, legacy: str = "cp1252") -> str:
    """The form of Unicode that the bytes are valid in, or else `legacy`."""
    # Left to choose among all encodings, the library misreads short texts.
    # The library often mistakes the byte order of UTF-16 without a mark. Its NULs show it.
    nuls, wide = max((raw[::2].count(0), "utf_16_be"), (raw[1::2].count(0), "utf_16_le"))
    allowed = ["utf_16", "utf_32", wide if nuls > len(raw) / 8 else "utf_8"]
    # No threshold: the library takes short texts and symbols for noise, even in valid UTF-8.
    match = from_bytes(raw, cp_isolation=allowed, threshold=inf).best()
    return legacy if match is None else match.encoding.replace("utf_8", "utf_8_sig")
