from datetime import UTC, datetime

import pytest

from sync.cleaning import clean_html, clean_page

URL = "https://help.example.com/docs/export"
PAGE = """<!doctype html><html><head><title>Export data | Acme Help</title>
<link rel="canonical" href="/docs/export"><meta name="robots" content="noindex, follow">
<meta property="article:modified_time" content="2024-03-01T10:00:00+01:00"></head>
<body class="has-sidebar"><a class="skip-link" href="#main">Skip</a>
<header><h1><a href="/">Acme</a></h1></header><nav><a href="/a">All topics</a></nav>
<div id="cookie-banner">We use cookies. <button>Accept</button></div>
<{main}><ol class="breadcrumbs"><li><a href="/">Home</a></li></ol>
<h1>Export data</h1><ul><li><a href="#cookies">Cookies</a></li><li><a href="#b">B</a></li></ul>
<p>Exports are sent by mail and hold every record of the account.</p>
<section id="cookies"><h2>Cookies<a class="headerlink" href="#cookies">¶</a></h2>
<p>None are exported.</p></section><div hidden>Draft wording</div>
<div><p>Was this article helpful?</p><a href="/yes">Yes</a></div>
<div class="related-articles"><a href="/b">Import data</a></div></{main}>
<footer>© Acme</footer><script>track()</script></body></html>"""


@pytest.mark.parametrize("main", ["main", "article", "div"])
def test_only_the_main_content_of_a_page_is_kept(main):
    page = clean_page(PAGE.format(main=main), URL + "?from=mail")
    assert page.markdown == (
        "# Export data\n\nExports are sent by mail and hold every record of the account.\n\n"
        "## Cookies {#cookies}\n\nNone are exported."
    )
    assert (page.title, page.canonical_url, page.noindex) == ("Export data", URL, True)
    assert page.updated_at == datetime(2024, 3, 1, 9, tzinfo=UTC)


def test_a_page_without_a_heading_is_named_by_its_tab():
    assert clean_page("<title>Fees - EU | Acme</title><p>None.</p>").title == "Fees - EU"


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<h1>404 - Page not found</h1><p>Sorry.</p>", 'a "not found" page'),
        ("<h1>Search</h1><form><input></form>", "a search page"),
        ('<meta http-equiv="refresh" content="0; url=/new"><p>Go on</p>', "a redirect"),
        ("<h1>Billing</h1>", "an empty page"),
        ("", "an empty page"),
        ("<h1>Search</h1><p>Press the slash key to search.</p>", None),
        ("<h1>Fix a 404 error</h1><p>Check the address.</p>", None),
    ],
)
def test_pages_that_are_no_articles_are_named(html, reason):
    assert clean_page(html).why_no_article == reason


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<a href="../a (1)">x</a>', "[x](https://help.example.com/a%20%281%29)"),
        (
            '<a href="javascript:go()">x</a> <a href="mailto:a@example.com">y</a>',
            "x [y](mailto:a@example.com)",
        ),
        ('<img alt="Gear" src="data:image/png;base64,AA">', "Gear"),
        ("<p># 1 on &lt;host&gt;: *.log</p>", r"\# 1 on \<host>: \*.log"),
        ("<b>Note:</b>text and <b> bold </b>10<sup>3</sup>", "Note:text and **bold** 10^3"),
        (
            '<pre class="language-sh"><div>a *</div><div>  b<br></div><div>```</div></pre>',
            "````sh\na *\n  b\n```\n````",
        ),
        ('<pre><span class="lineno">1</span>a\n\n\n\nb</pre>', "```\na\n\n\n\nb\n```"),
        (
            '<ol start="9"><li>a<pre>x</pre></li><li>b</li><ul><li>c</li></ul></ol>',
            "9. a\n\n   ```\n   x\n   ```\n10. b\n    - c",
        ),
        (
            "<table><tr><td>Plan<td colspan=2>Limit<tr><td rowspan=2>Pro<td>a|b<td><p>1<p>2"
            "<tr><td>c<td>3</table>",
            "| Plan | Limit | Limit |\n| --- | --- | --- |\n| Pro | a\\|b | 1 2 |\n| Pro | c | 3 |",
        ),
        ("<table><tr><td><p>One</p><p>Two</p></td></tr></table>", "One\n\nTwo"),
        ("<details><summary>Why?</summary>Because.</details>", "## Why? {#}\n\nBecause."),
        (
            '<div><div role="tablist"><button role="tab">Mac</button><button role="tab">PC</button>'
            '</div><div role="tabpanel">Cmd</div><div role="tabpanel" hidden>Ctrl</div></div>',
            "## Mac {#:tab}\n\nCmd\n\n## PC {#:tab}\n\nCtrl",
        ),
    ],
)
def test_html_becomes_markdown(html, markdown):
    assert clean_html(html, URL) == markdown


def test_a_relative_link_without_an_address_is_its_text():
    assert clean_html('See <a href="/fees">fees</a>.') == "See fees."


@pytest.mark.parametrize("depth", [140, 200, 5000])
def test_deeply_nested_markup_keeps_its_text(depth):
    assert clean_html("<div>" * depth + "deep" + "</div>" * depth + "after").split() == [
        "deep",
        "after",
    ]


def test_a_page_may_leave_out_its_head_and_body_tags():
    html = "<!doctype html><title>Boats</title><main><h1>Boats</h1><p>They float.</p></main>"
    assert "They float." in clean_html(html)
