"""Code fences, and keeping text from being read as Markdown with as few backslashes as will do."""

import html
import re

# What opens and closes a block of code. With another backtick on their line, backticks are inline.
FENCE = r"(?:`{3,}+(?![^`\n]*+`)|~{3,}+)"
fence_at_start = re.compile(rf"\s*{FENCE}").match

_ASCII_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_ALWAYS = re.compile(
    rf"\\(?={_ASCII_PUNCTUATION}|[ \t]*$)|<(?=[A-Za-z/!?]|[^\s<>]{{1,64}}@)|\](?=\()|&(?=#?\w+;)",
    re.MULTILINE,
)
_DELIMITER_RUN = re.compile(r"\*+|_+|`+|~~+")
_BLOCK_START = re.compile(rf"#{{1,6}}(?:\s|$)|>|{FENCE}|[-=_*|: \t]+$|\+$|\[(?:[^\]]*$|.*\]:)")
_LIST_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?=\s|$)")


def escape_inline(text: str, *, whole_paragraph: bool = False) -> str:
    """In a whole paragraph, a `*` or backtick that has no partner can stay as it is."""
    text = _ALWAYS.sub(_escape_single, text)
    active = [run for run in _DELIMITER_RUN.finditer(text) if _can_delimit(run)]
    if whole_paragraph:
        kinds = [run[0][0] for run in active]
        paired = {kind for kind in set(kinds) if kinds.count(kind) > 1}
        active = [run for run in active if run[0][0] in paired]
    pieces, done = [], 0
    for run in active:
        pieces += [text[done : run.start()], f"\\{run[0][0]}" * len(run[0])]
        done = run.end()
    return "".join(pieces) + text[done:]


def escape_line_start(line: str, *, lists_too: bool = False) -> str:
    """For a line without indentation, whose inline characters are already escaped."""
    if _BLOCK_START.match(line):
        run = re.match(r"[`~*_]+", line)
        first = run[0] if run else line[0]
        return "".join(f"\\{character}" for character in first) + line[len(first) :]
    if lists_too and (marker := _LIST_MARKER.match(line)):
        return f"{line[: marker.end() - 1]}\\{line[marker.end() - 1 :]}"
    return line


def code_span(code: str) -> str:
    ticks = "`" * (_longest_backtick_run(code) + 1)
    padding = " " if "`" in code else ""
    return f"{ticks}{padding}{code}{padding}{ticks}"


def code_block(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_backtick_run(code) + 1)
    return f"{fence}{language}\n{code}\n{fence}"


def _longest_backtick_run(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _escape_single(match: re.Match[str]) -> str:
    if match[0] == "&":
        entity = match.string[match.start() : match.start() + 40].partition(";")[0] + ";"
        if html.unescape(entity) == entity and entity[1] != "#":
            return "&"
    return "\\" + match[0]


def _can_delimit(run: re.Match[str]) -> bool:
    before = run.string[run.start() - 1 : run.start()] if run.start() else ""
    after = run.string[run.end() : run.end() + 1]
    if run[0][0] == "`":
        return True
    if before and after and before in " \t\n" and after in " \t\n":
        return False
    return not (run[0][0] == "_" and before.isalnum() and after.isalnum())
