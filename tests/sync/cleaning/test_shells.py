import pytest

from sync.cleaning import clean_page

SCRIPT = '<script src="app.js"></script>'
BANNER = "<noscript>You need to enable JavaScript.</noscript>"


@pytest.mark.parametrize(
    "body",
    [
        f'{BANNER}<div id="root"></div>',
        f"<app-root></app-root>{SCRIPT}",
        f"<h1>Refunds</h1><p>Loading, please wait…</p>{SCRIPT}",
        f'<div id="app">Loading Acme Support</div>{SCRIPT}',
        "<p>We're sorry but acme-web doesn't work properly without JavaScript enabled.</p>",
        "<h1>JavaScript is required</h1><p>Please enable it, and then reload this page.</p>",
        '<div id="app"></div><p class="no-js">Bitte aktivieren Sie JavaScript im Browser.</p>',
    ],
)
def test_a_page_that_needs_javascript_is_no_article(body):
    assert "needs JavaScript" in clean_page(f"<title>Help</title><body>{body}").why_no_article


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Enable JavaScript</h1><p>Open Settings and turn on JavaScript. Then reload.</p>",
        "<h1>Browsers</h1><p>You need Chrome, Firefox, Safari or Edge with JavaScript on.</p>",
        "<h1>Loading is slow</h1><p>Clear the cache.</p>",
        "<h1>Exports</h1><p>Wait a day for the mail.</p>",
        '<h1>Fees</h1><p>None.</p><div id="app"></div>',
    ],
)
def test_a_short_article_is_not_taken_for_one(body):
    assert clean_page(f"<body>{BANNER}{body}{SCRIPT}").why_no_article is None


def test_the_notice_beside_an_article_is_left_out():
    page = clean_page('<body class="no-js"><p class="nojs">Turn on JavaScript.</p><p>It is free.')
    assert (page.markdown, page.why_no_article) == ("It is free.", None)
