"""Tabs, folds and icons as generators and themes build them."""

import pytest

from retrieval.chunking import chunk
from sync.cleaning import clean_page

A, B = "<p>Drag it.</p>", "<p>Run it.</p>"
RADIO = '<input type="radio">'
TABS = {
    "docusaurus": '<div class="tabs-container"><ul role="tablist" class="tabs"><li role="tab">Mac'
    f'</li><li role="tab">PC</li></ul><div><div role="tabpanel">{A}</div>'
    f'<div role="tabpanel" hidden>{B}</div></div></div>',
    "mkdocs": f'<div class="tabbed-set">{RADIO * 2}<div class="tabbed-labels"><label>Mac</label>'
    f'<label>PC</label></div><div class="tabbed-content"><div class="tabbed-block">{A}</div>'
    f'<div class="tabbed-block">{B}</div></div></div>',
    "sphinx": f'<div class="sd-tab-set">{RADIO}<label>Mac</label><div class="sd-tab-content">{A}'
    f'</div>{RADIO}<label>PC</label><div class="sd-tab-content">{B}</div></div>',
    "vitepress": f'<div class="vp-code-group"><div class="tabs">{RADIO}<label>Mac</label>{RADIO}'
    f'<label>PC</label></div><div class="blocks"><div>{A}</div><div>{B}</div></div></div>',
    "bootstrap": '<ul class="nav nav-tabs"><li><button disabled>System:</button></li>'
    '<li><a href="#m">Mac</a></li><li><button data-bs-target="#p">PC</button></li></ul>'
    f'<div class="tab-content"><div class="tab-pane" id="p">{B}</div><div id="m">{A}</div></div>',
    "aria": '<div><div role="tablist"><button role="tab" aria-controls="m">Mac</button>'
    '<button role="tab" aria-controls="p">PC</button></div></div>'
    f'<section id="m">{A}</section><section id="p" class="hidden">{B}</section>',
    "jekyll": '<ul class="tab"><li><a href="#">Mac</a></li><li><a href="#">PC</a></li></ul>'
    f'<ul class="tab-content"><li>{A}</li><li>{B}</li></ul>',
}


def markdown_of(html):
    return clean_page(f"<main><h1>Page</h1>{html}</main>").markdown.removeprefix("# Page\n\n")


def paths(html):
    return {p.body.strip(): p.headings for p in chunk("Page", markdown_of(html), len, 999)}


@pytest.mark.parametrize("tabs", TABS.values(), ids=TABS)
def test_each_tab_heads_its_panel(tabs):
    assert paths(f"{tabs}<p>Last.</p>") == {"Drag it.": ("Mac",), "Run it.": ("PC",), "Last.": ()}


@pytest.mark.parametrize(
    "fold",
    [
        f'<button aria-expanded="false" aria-controls=a>How?</button><div id="a" hidden>{A}</div>',
        f'<div class="faq-question">How?</div><div class="faq-answer" hidden>{A}</div>',
        f'<dl><dt>How?</dt><dd style="display:none">{A}</dd></dl>',
        f"<details><summary><h3>How?</h3></summary>{A}</details>",
    ],
)
def test_a_question_heads_its_answer(fold):
    assert paths(f"{fold}<p>Last.</p>") == {"Drag it.": ("How?",), "Last.": ()}


@pytest.mark.parametrize(
    ("icon", "meaning"),
    [
        ('<i class="fa fa-check-circle text-green" aria-hidden="true"></i>', "✓"),
        ('<i class="bi bi-x-lg"></i>', "✗"),
        ('<svg><use xlink:href="#icon-cross"></use></svg>', "✗"),
        ('<svg class="lucide lucide-check"><path d=""/></svg>', "✓"),
        ('<svg aria-label="Not included"></svg>', "Not included"),
        ("<svg><title>Add-on</title></svg>", "Add-on"),
        ('<svg></svg><span class="sr-only">Included</span>', "Included"),
        ('<span class="material-icons">close</span>', "✗"),
        ('<img src="/img/tick-green.svg">', "✓"),
        ('<span class="not-included"></span>', "✗"),
        ('<svg style="mask-image:url(https://a.example/v7/xmark.svg)"></svg>', "✗"),
        ('<svg><title>check</title><mask><image href="/check.svg?v=2"/></mask></svg>', "✓"),
        ('<svg><path d="M21 7 9 19l-5.5-5.5"/></svg>', "✓"),
        ('<button role="checkbox" aria-checked="false"></button>', "✗"),
        ('<i class="fa fa-x-twitter translate-x-1"></i>', ""),
    ],
)
def test_a_drawn_tick_or_cross_keeps_its_meaning(icon, meaning):
    table = f"<table><tr><th>Feature<th>Free<tr><td>SSO<td>{icon}</table>"
    assert markdown_of(table).split("|")[-2].strip() == meaning


def test_short_tabs_with_headings_and_tabs_inside_lose_nothing():
    inner = TABS["mkdocs"].replace("Mac", "Arm").replace("PC", "Intel")
    steps = '<h2 id="s">Steps<a href="#s">¶</a></h2><p>Sign in.</p>'
    assert paths(TABS["mkdocs"].replace(B, steps).replace(A, inner)) == {
        "Drag it.": ("Mac", "Arm (Mac)"),
        "Run it.": ("Mac", "Intel (Mac)"),
        "Sign in.": ("PC", "Steps (PC)"),
    }


def test_groups_of_tabs_may_share_their_ids():
    groups = f"<div>{TABS['aria']}</div><div>{TABS['aria'].replace(' it.', ' more.')}</div>"
    assert list(paths(groups).values()) == [("Mac",), ("PC",)] * 2


def test_the_only_panel_that_was_built_is_the_chosen_one():
    strip = (
        '<div role="tablist"><b role="tab">Mac</b><b role="tab" aria-selected="true">PC</b></div>'
    )
    copy = '<div><button aria-label="Copy"></button><div aria-hidden="true">Copy</div></div>'
    assert paths(f'<div>{strip}{copy}</div><div><div role="tabpanel">{B}</div></div>') == {
        "Run it.": ("PC",),
        "": ("Mac",),
    }


PART = "data-component-part"
THEMED = {
    f'<section id="search"><span id="l"></span><h2>2. Search</h2>{A}</section>': (
        "## 2. Search {#search}\n\nDrag it."
    ),
    f'<details id="share-it"><summary>Sharing?</summary>{A}</details>': (
        "## Sharing? {#share-it}\n\nDrag it."
    ),
    f"<details><summary>On this page</summary>{A}</details>{B}": "Run it.",
    f'<div><div class="param-head" id="n"><div {PART}="field-name">limit</div>'
    f'<div {PART}="field-info-pill"><b>default</b><b>20</b></div></div>'
    '<span data-as="p">A.</span><span data-as="p">B.</span></div>': (
        "## limit (default 20) {#n}\n\nA.\n\nB."
    ),
    '<p class="warning">Drag it.</p>': "**Warning:** Drag it.",
    f'<a href="https://a.example/"><h2>Card</h2>{A}</a>': "[Card](https://a.example/)\n\nDrag it.",
    '<table><tr><td><pre>1\n2</pre><td><span class="lang">sh</span><pre>a\nb</pre></table>': (
        "```\na\nb\n```"
    ),
    '<pre><span style="user-select:none">1</span>a</pre>': "```\na\n```",
    '<div role="table"><div role="row"><b role="columnheader">A</b><b role="columnheader">B</b>'
    '</div><div hidden><div role="row"><b role="cell">Secret</b></div></div>'
    '<div role="row"><b role="cell">C</b><b role="cell">D</b></div></div>': (
        "| A | B |\n| --- | --- |\n| C | D |"
    ),
    f'<template id="B:0"></template>{B}<div hidden id="S:0">{A}</div>': "Drag it.\n\nRun it.",
}


@pytest.mark.parametrize("html", THEMED, ids=range(len(THEMED)))
def test_what_a_theme_builds_reads_as_it_is_shown(html):
    assert markdown_of(html) == THEMED[html]
