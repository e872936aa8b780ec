import gzip

import pytest

from tests.servers.help_site import page, redirect, sitemap
from tests.servers.plain_http import Response


def article(title, links=(), head=""):
    return page(title, f"This is how {title} works.", links, head)


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def reasons(report):
    return {item.where.rpartition("/")[2]: item.reason for item in report.skipped}


def test_only_the_main_content_below_the_address_is_stored(kb, site):
    site.files = {
        "/docs": redirect("/docs/"),
        "/docs/": article("Home", ["a#top", "a?utm_source=x", "/blog", "/docs-old", "logo.png"]),
        "/docs/a": article("A", ["mailto:help@company.example", "http://[broken"]),
    }
    assert kb.add(f"{site.url}/docs").ok
    assert [each.url for each in kb.documents()] == [f"{site.url}/docs/", f"{site.url}/docs/a"]
    assert "Navigation" not in kb.dump()
    assert "Footer" not in kb.dump()
    assert site.http.paths().count("/docs/a") == 1
    assert not {"/blog", "/docs-old", "/docs/logo.png"} & set(site.http.paths())


def test_nothing_leads_to_another_host(kb, site, other_host):
    away = other_host.url
    site.files = {
        "/robots.txt": f"Sitemap: {away}/sitemap.xml".encode(),
        "/sitemap.xml": sitemap(
            [f"{site.url}/part.xml", f"{away}/x.xml"], "sitemapindex", "sitemap"
        ),
        "/part.xml": sitemap([f"{site.url}/listed", f"{away}/entry"]),
        "/": article(
            "Home", [f"{away}/link", away.removeprefix("http:"), "/out", "/meta", "/base"]
        ),
        "/out": redirect(f"{away}/redirect"),
        "/meta": page("Moved", head=f'<meta http-equiv="refresh" content="0; url={away}/r">'),
        "/base": article("Base", ["relative"], head=f'<base href="{away}/">'),
        "/listed": article("Listed", head=canonical(f"{away}/listed")),
    }
    report = kb.add(site.url)
    assert (report.error, kb.titles()) == (None, {"Home", "Base", "Listed"})
    assert "another host" in reasons(report)["out"]
    assert "another host" in reasons(report)["entry"]
    assert other_host.http.requests == []


def test_a_site_that_has_moved_names_its_new_address(kb, site, other_host):
    site.http.fault = lambda request: redirect(other_host.url + request.path)
    assert other_host.url in kb.add(site.url).error
    assert other_host.http.requests == []


@pytest.mark.parametrize("served_as", ["/docs/a", "/a", "/a.html"])
def test_a_sitemap_for_another_host_is_read_as_a_copy(kb, site, other_host, served_as):
    site.files = {
        "/sitemap.xml": sitemap([f"{other_host.url}/docs/a", f"{other_host.url}/docs/b"]),
        served_as: article("A"),
    }
    report = kb.add(f"{site.url}/sitemap.xml")
    assert (report.error, kb.titles()) == (None, {"A"})
    assert "was not contacted" in report.warnings[0]
    assert other_host.http.requests == []


def test_a_sitemap_that_leads_nowhere_fails_and_says_why(kb, site, other_host):
    site.files = {"/sitemap.xml": sitemap([f"{other_host.url}/missing"])}
    assert other_host.url.removeprefix("http://") in kb.add(f"{site.url}/sitemap.xml").error
    site.files = {"/sitemap.xml": b"<urlset><url>"}
    assert "not a valid sitemap" in kb.sync().error


def test_a_sitemap_is_the_whole_list_and_a_broken_part_deletes_nothing(kb, site):
    parts = [f"{site.url}/one.xml.gz", f"{site.url}/two.xml"]
    site.files = {
        "/sitemap.xml": sitemap(parts, "sitemapindex", "sitemap"),
        "/one.xml.gz": gzip.compress(sitemap([f"{site.url}/a", f"{site.url}/b"])),
        "/two.xml": sitemap([f"{site.url}/c"]),
        **{f"/{name}": article(name, ["/unlisted"]) for name in ("a", "b", "c", "unlisted")},
    }
    kb.add(f"{site.url}/sitemap.xml")
    del site.files["/two.xml"]
    assert "two.xml" in kb.sync().error
    assert kb.titles() == {"a", "b", "c"}


def test_robots_txt_holds_also_behind_a_redirect(kb, site):
    site.files = {
        "/robots.txt": b"User-agent: *\nDisallow: /private",
        "/": article("Home", ["/private/a", "/door"]),
        "/door": redirect("/private/b"),
    }
    assert "robots.txt" in reasons(kb.add(site.url))["a"]
    assert not any(path.startswith("/private") for path in site.http.paths())
    site.files["/robots.txt"] = b"User-agent: deskhand\nDisallow: /"
    assert "robots.txt" in kb.sync().error


def test_unchanged_pages_are_not_downloaded_again(kb, site):
    site.articles.fill(3)
    kb.add(site.url)
    assert (kb.sync().unchanged, site.not_modified) == (3, 4)


def test_a_page_whose_document_is_lost_is_downloaded_again(kb, site):
    site.articles.fill(3)
    kb.add(site.url)
    kb.library.remove("kb", [kb.documents()[0].key])
    assert kb.sync().added == 1


def test_copies_of_a_page_are_one_document_at_its_canonical_address(kb, site):
    site.files = {
        "/": page("Home", links=["/a?print=1", "/a", "/copy"]),
        "/a?print=1": page("A", "Printable.", head=canonical("/a")),
        "/a": page("A", "Printable.", head=canonical("/a")),
        "/copy": page("A", "Printable."),
    }
    kb.add(site.url)
    assert kb.sync().summary.startswith("0 added, 0 changed, 0 removed, 1 unchanged")
    assert [each.url for each in kb.documents()] == [f"{site.url}/a"]


def test_one_canonical_address_on_every_page_does_not_collapse_the_site(kb, site):
    site.files = {path: article(path, ["/a", "/b"], canonical("/")) for path in ("/", "/a", "/b")}
    assert kb.add(site.url).added == 3
    assert kb.sync().unchanged == 3


def test_a_page_marked_noindex_leaves(kb, site):
    site.articles.fill(2)
    kb.add(site.url)
    site.files["/articles/1"] = article("Hidden", head='<meta name="robots" content="noindex">')
    assert (kb.sync().removed, kb.titles()) == (1, {"Export problem 2"})


def test_a_broken_page_stays_but_does_not_hold_up_deletions(kb, site):
    site.articles.fill(4)
    kb.add(site.url)
    site.files["/articles/1"] = Response(500)
    site.articles.change(2, state="deleted")
    report = kb.sync()
    assert "/articles/1 answered 500" in report.error
    assert kb.titles() == {f"Export problem {id}" for id in (1, 3, 4)}


def test_size_and_redirect_limits_cost_only_that_page(kb, site):
    kb.options["crawl_max_page_bytes"] = 2000
    packed = gzip.compress(page("Packed", "x " * 5000).encode())
    site.files = {
        "/": article("Home", ["/big", "/packed", "/loop", "/manual.pdf"]),
        "/big": page("Big", "x " * 5000),
        "/packed": Response(body=packed, headers={"Content-Encoding": "gzip"}),
        "/loop": redirect("/loop"),
        "/manual.pdf": Response(body=b"%PDF", headers={"Content-Type": "application/pdf"}),
    }
    report = kb.add(site.url)
    assert (report.error, kb.titles()) == (None, {"Home"})
    why = reasons(report)
    assert why["big"] == why["packed"] == "it is larger than DESKHAND_CRAWL_MAX_PAGE_BYTES"
    assert (why["loop"], why["manual.pdf"]) == ("it redirects too often", "it is not a web page")


def test_the_page_limit_is_named_and_deletes_nothing(kb, site):
    site.articles.fill(6)
    kb.add(site.url)
    kb.options["crawl_max_pages"] = 5
    report = kb.sync()
    assert "DESKHAND_CRAWL_MAX_PAGES" in report.warnings[0]
    assert (report.held, len(kb.documents())) == (2, 6)


def test_a_page_in_a_legacy_encoding_keeps_its_letters(kb, site):
    html = page("Größe", "Ändern Sie die Größe.", head='<meta charset="windows-1252">')
    site.files["/"] = Response(body=html.encode("cp1252"), headers={"Content-Type": "text/html"})
    kb.add(site.url)
    assert "Ändern Sie die Größe." in kb.documents()[0].text


@pytest.mark.parametrize(
    ("charset", "encoding"), [("; charset=ISO-8859-1", "cp1252"), ("", "cp1252"), ("", "utf-8")]
)
def test_a_page_is_decoded_as_a_browser_would(kb, site, charset, encoding):
    body = page("Export", "You can’t export drafts.").encode(encoding)
    site.files["/"] = Response(body=body, headers={"Content-Type": f"text/html{charset}"})
    kb.add(site.url)
    assert "You can’t export drafts." in kb.documents()[0].text


def test_each_release_keeps_its_page_at_its_own_address(kb, site):
    paths = ["/1.0/a", "/2.0/a", "/stable/a"]
    site.files = {path: article("A", head=canonical("/stable/a")) for path in paths}
    site.files["/"] = page("Home", links=paths)
    kb.add(site.url)
    assert [each.url for each in kb.documents()] == [site.url + path for path in paths]
    assert kb.sync().unchanged == 3


def test_llms_txt_lists_the_pages_and_each_is_cited_where_people_read_it(kb, site, other_host):
    listed = ["a.md", "/a", "b/index.html.md", "c.md", "no/d.md", "more/llms.txt", "llms-full.txt"]
    items = "".join(f"- [Name]({link}): see [this](/note)\n" for link in [*listed, other_host.url])
    pointer = b"> Find all pages in /llms.txt\n\n"
    site.files = {
        "/robots.txt": b"User-agent: *\nDisallow: /no",
        "/llms.txt": f"\ufeff# Help\n\n## Guides\n\n{items}".replace("\n", "\r\n").encode(),
        "/llms-full.txt": b"# A\n\nAll of it.",
        "/more/llms.txt": f"# More\n\nBase URL: {site.url}/x\n\n## Pages\n- [E](e)".encode(),
        "/a.md": Response(
            body=pointer + b"# A\n\n<Note>Press **Keep**.</Note>",
            headers={"X-Robots-Tag": "noindex"},
        ),
        "/b/index.html.md": b"# B\n\nText.",
        "/c.md": b"No title.",
        **{"/a": article("A"), "/b/": article("B"), "/c": article("Home"), "/x/e": article("E")},
    }
    why = reasons(kb.add(f"{site.url}/llms.txt"))
    stored = {each.url.removeprefix(site.url): each.title for each in kb.documents()}
    assert stored == {"/a": "A", "/b/": "B", "/c.md": "Name", "/x/e": "E"}
    assert "**Keep**" in kb.documents()[0].text
    assert "llms.txt" not in kb.documents()[0].text
    assert "robots.txt" in why["d.md"]
    assert other_host.http.requests == []
    assert not {"/note", "/llms-full.txt"} & set(site.http.paths())
    assert kb.sync().unchanged == 4

    site.files["/c.md"], site.files["/c"] = b"Edited.", Response(500)
    assert "500" in kb.sync().error
    assert len(kb.documents()) == 4


def test_llms_full_txt_is_read_through_the_list_beside_it(kb, site):
    site.files = {"/llms-full.txt": b"# A\n\nText.", "/a.md": b"# A\n\nText."}
    assert "Add the site's own address" in kb.add(f"{site.url}/llms-full.txt").error
    site.files["/llms.txt"] = b"# Help\n\n- [A](a.md)"
    assert (kb.sync().error, kb.titles()) == (None, {"A"})


def test_a_page_that_needs_javascript_is_reported(kb, site):
    site.files = {"/": article("Home", ["/app"]), "/app": '<div id="root"></div><script></script>'}
    assert "needs JavaScript" in reasons(kb.add(site.url))["app"]
    assert kb.titles() == {"Home"}
