"""The syntax that generators add within a line."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from rich.emoji import Emoji

from retrieval.chunking.plain import inline_text
from sync.cleaning.markup.tags import Tag, arguments_in, tag_at

_ATTRIBUTES = re.compile(r"\{(?::| ?(?=[.#][\w-]|[a-z-]{1,40}=))([^{}\n]{0,500}+)\}")
_ROLE = re.compile(r"\{([a-z][\w:-]{0,40}+)\}`([^`]{1,500}+)`")
_EMOJI = re.compile(r":[a-z][\w+-]{0,40}+:(?!\w)")
# A plugin or a shared file defines such a reference.
_REFERENCE = re.compile(r"\[([^\[\]]{1,200}+)\]\[(?:\w{1,50}+[.-][\w.-]{1,100}+)?\]")
ICON = re.compile(r":((?:material|octicons|fontawesome|simple|lucide)-[\w-]{1,80}+):")
_KEYS = re.compile(r"\+\+([\w-]{1,20}+(?:\+[\w-]{1,20}+){0,5}+)\+\+")
_MARKED = re.compile(r"==(?=\w)([^=\n]{1,300}+)(?<=\S)==(?![\w=])")
# CriticMarkup's addition, highlight or replacement.
_EDITED = re.compile(r"\{(?:\+\+|==|~~[^{}~]{0,500}+~>)([^{}]{1,500}?)(?:\+\+|==|~~)\}")
_LONGEST_PENDING = 1000


def inline_rules(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("text", "flush", _flush)
    for rule in (_tag, _attributes, _short_forms):
        parser.inline.ruler.after("autolink", rule.__name__, rule)


def _flush(state: StateInline, silent: bool) -> bool:
    """Text is gathered by copying, which a long line would make quadratic."""
    if not silent and len(state.pending) > _LONGEST_PENDING and state.pending[-1] != " ":
        state.pushPending()
    return False


def _tag(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "<{" or not (tag := tag_at(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("tag", "", 0).meta["tag"] = tag
    state.pos += len(tag.source)
    return True


def _attributes(state: StateInline, silent: bool) -> bool:
    """`{: .button }` and `{#id}`. Only an id is of use, and only on a heading."""
    if not (match := _ATTRIBUTES.match(state.src, state.pos, state.posMax)):
        return False
    is_attached = state.pos and state.src[state.pos - 1] in ")]*_`:"
    if not (is_attached or match[0][1] == ":" or match[1][0] in ".#" or match[0][1] == " "):
        return False
    if not silent:
        words = arguments_in(match[1])
        ids = [word[1:] for word in words.values() if word.startswith("#")]
        state.push("id", "", 0).content = ids[0] if ids else words.get("id", "")
    state.pos = match.end()
    return True


def _short_forms(state: StateInline, silent: bool) -> bool:
    """MyST's roles, emoji, and the icons, keys and marks of Material for MkDocs."""
    first, before = state.src[state.pos], state.src[state.pos - 1 : state.pos]
    if first not in "{:+=[" or (first != "{" and (before.isalnum() or before == "]")):
        return False
    where = state.src, state.pos, state.posMax
    if match := _ROLE.match(*where):
        tag = Tag("role", {"type": match[1], "text": match[2]})
    elif match := ICON.match(*where):
        tag = Tag("icon", {"icon": match[1]})
    elif match := _KEYS.match(*where):
        tag = Tag("role", {"type": "kbd", "text": match[1].title()})
    elif (match := _EMOJI.match(*where)) and (emoji := Emoji.replace(match[0])) != match[0]:
        tag = Tag("role", {"text": emoji})
    elif not silent and (match := _REFERENCE.match(*where)):
        tag = Tag("role", {"text": inline_text(match[1])})
    elif match := _MARKED.match(*where) or _EDITED.match(*where):
        tag = Tag("role", {"text": match[1]})
    else:
        return False
    if not silent:
        state.push("tag", "", 0).meta["tag"] = tag
    state.pos = match.end()
    return True
