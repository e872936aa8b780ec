"""Tells a page whose content a script would draw from one that has some."""

import re

from lxml.html import HtmlElement

from retrieval.chunking.plain import inline_text
from sync.cleaning.elements import words_of

_LONGEST_NOTICE = 500
# A notice may name its product, and use a word or two that others do not.
_OWN_WORDS = 3
_LONGEST_PLACEHOLDER = 12
_MOUNTS = ("root", "app", "__next", "__nuxt", "___gatsby", "__docusaurus", "svelte", "swagger-ui")
_WITHOUT_SCRIPTS = re.compile(
    r"(?<![a-z])(?:no[-_]?(?:js|(?:java)?script)\b|(?:js|javascript)[-_]?(?:disabled|requir|warn))"
)
_JAVASCRIPT = re.compile(r"java ?script|\bjs\b|\bscripting\b")
_WAITING = re.compile(
    r"\b(?:loading|please wait|moment|initiali[sz]ing|fetching|geladen|chargement|cargando)\b"
)
_STATEMENT = re.compile(r"\b(?:please|is|not|required|needed|disabled|off)\b")
_DEMAND = re.compile(r"enabl|disabl|requir|need|turn|activat|allow|without|support|available")
_NOTICE_WORDS = frozenset(
    """
    a about able access activate again allow allowed an and app appears application are article
    available be because been best blocked browser browsers but by can cannot center centre click
    content continue cookies correctly css currently detected disabled display displayed do docs
    documentation does doesn don enable enabled enabling error experience features fetching for
    full function functionality has have help here how i if in information initialising
    initializing instructions interrupt is isn it its javascript js just learn like list load
    loaded loading looks may modern moment more must necessary need needed needs no not of off on
    one only or order our page please portal proceed properly re refresh reload require required
    requires run s script scripting see seems settings site some sorry support supported supports
    switch t that the then this to try turn turned up upgrade use using ve view wait we web website
    when while will with without won work works you your
    """.split()  # noqa: SIM905
)


def is_drawn_by_script(root: HtmlElement) -> bool:
    """Whether it has an app's empty frame, or something to tell those who run no scripts."""
    frames = (each for each in root.iter() if each.get("id") in _MOUNTS or each.tag == "app-root")
    return (
        any(len(words_of(frame)) < 40 for frame in frames)
        or any(_JAVASCRIPT.search(each.text_content().lower()) for each in root.iter("noscript"))
        or bool(notices_in(root))
        or bool(root.xpath("//script and not(//h1 | //a)"))
    )


def notices_in(root: HtmlElement) -> list[HtmlElement]:
    """The boxes that a script would hide."""
    named = (
        box
        for box in root.iter("div", "p", "aside", "span")
        if _WITHOUT_SCRIPTS.search(f"{box.get('class', '')} {box.get('id', '')}".lower())
        # Generators name a section after its heading.
        and "section" not in box.get("class", "")
    )
    return [
        box
        for box in named
        if len(words := words_of(box)) <= _LONGEST_NOTICE
        and _JAVASCRIPT.search(words.lower())
        and not box.xpath("ancestor::pre | .//main | .//article | .//h1")
    ]


def is_shell(title: str, markdown: str, is_drawn: bool) -> bool:
    """It says nothing, or nothing but that it needs JavaScript or is loading."""
    if len(markdown) > 2 * _LONGEST_NOTICE:
        return False
    text, title = " ".join(map(inline_text, markdown.split("\n"))).lower(), title.lower()
    words = set(re.findall(r"[^\W\d]+", re.sub(r"\{#[^\s{}]*+\}", "", text)))
    own = words - _NOTICE_WORDS - set(re.findall(r"[^\W\d]+", title))
    body = text.replace(title, "", 1)
    if _JAVASCRIPT.search(text):
        is_its_subject = _JAVASCRIPT.search(title) and not _STATEMENT.search(title)
        return bool(_DEMAND.search(text)) and len(own) <= (0 if is_its_subject else _OWN_WORDS)
    if _WAITING.search(body):
        rest = {word for word in own if not _WAITING.match(word)}
        return len(words) <= _LONGEST_PLACEHOLDER and len(rest) <= is_drawn * _OWN_WORDS
    return is_drawn and not re.search(r"\w", body)
