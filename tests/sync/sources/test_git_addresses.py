import pytest

from storage.errors import DeskhandError
from sync.sources.git.addresses import pages_at
from tests.sources import describe

HUB, LAB = "https://github.com/o/r.git", "https://gitlab.com/g/sub/r.git"


@pytest.mark.parametrize(
    ("typed", "options", "location"),
    [
        ("github.com/o/r", {}, HUB),
        ("http://www.GitHub.com/o/r/?tab=readme-ov-file#install", {}, HUB),
        ("git@github.com:o/r.git", {}, HUB),
        ("ssh://git@git.a.example:2222/o/r.git", {}, "https://git.a.example/o/r.git"),
        (HUB, {"branch": "main", "folder": "./docs/"}, f"{HUB}#main:docs"),
        (HUB, {"folder": "docs"}, f"{HUB}#:docs"),
        ("github.com/o/r/tree/main/docs", {}, f"{HUB}#main:docs"),
        ("github.com/o/r/tree/main/docs", {"branch": "v2"}, f"{HUB}#v2:docs"),
        ("github.com/o/r/tree/release/2/docs", {"branch": "release/2"}, f"{HUB}#release/2:docs"),
        ("github.com/o/r/blob/main/My%20FAQ.md#L3", {}, f"{HUB}#main:My FAQ.md"),
        ("gitlab.com/g/sub/r", {}, LAB),
        ("https://gitlab.com/g/sub/r/-/tree/main/doc?ref_type=heads", {}, f"{LAB}#main:doc"),
        ("https://a.example/g/r/-/tree/main", {}, "https://a.example/g/r.git#main"),
        ("bitbucket.org/o/r/src/main/docs/", {}, "https://bitbucket.org/o/r.git#main:docs"),
        ("codeberg.org/o/r/src/branch/main/docs", {}, "https://codeberg.org/o/r.git#main:docs"),
        ("https://a.example/o/r/tree/v1", {"type": "git"}, "https://a.example/o/r.git#v1"),
        ("https://a.example/o/p/_git/r", {"type": "git"}, "https://a.example/o/p/_git/r"),
        ("/srv/docs.git", {"type": "git"}, "file:///srv/docs.git"),
    ],
)
def test_a_place_has_one_spelling(typed, options, location):
    spec = describe(typed, **options)
    assert (spec.type, spec.location) == ("git", location)
    assert describe(location, type="git").location == location


@pytest.mark.parametrize(
    "typed",
    ["docs.github.com/en/x", "github.com/o", "github.com/o/r/wiki", "gitlab.com/g/r/-/wikis/home"],
)
def test_other_pages_of_a_host_are_a_site(typed):
    assert describe(f"https://{typed}").type == "site"


@pytest.mark.parametrize(
    ("typed", "options", "message"),
    [
        ("https://me:hunter2@github.com/o/r.git", {}, "password"),
        ("https://hunter2@github.com/o/r.git", {}, "password"),
        ("ssh://me:hunter2@github.com/o/r.git", {}, "password"),
        ("ext::hunter2 x", {}, "not a web address"),
        ("git://a.example/r.git", {}, "not a web address"),
        ("https://a.example/o/../r.git", {}, "not the address"),
        (HUB, {"branch": "--upload-pack=hunter2"}, "--branch"),
        (HUB, {"branch": "a:b"}, "--branch"),
        (f"{HUB}#-hunter2", {}, "--branch"),
        (HUB, {"folder": "docs/../.."}, "inside the repository"),
        ("https://a.example", {"type": "site", "branch": "main"}, "--branch is for git"),
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(typed, options, message):
    with pytest.raises(DeskhandError, match=message) as refusal:
        describe(typed, **{"type": "git"} | options)
    assert "hunter2" not in str(refusal.value)


def test_a_site_at_a_git_host_keeps_its_type(kb):
    site = kb.catalog.add(describe("https://github.com/o/r", type="site"))
    again = kb.catalog.add(describe("https://github.com/o/r", every_minutes=5))
    assert (again.name, again.type, again.location) == (site.name, "site", site.location)
    assert kb.catalog.add(describe("https://github.com/o/r", type="git")).name == "r"


@pytest.mark.parametrize(
    ("new", "staff"),
    [
        (f"{LAB}#:docs", f"{LAB}#main:docs/team"),
        (f"{HUB}#v2:manual", f"{HUB}#main:manual/team"),
        (HUB, f"{HUB}#main:docs/team"),
    ],
)
def test_a_staff_folder_moves_with_the_source_around_it(kb, new, staff):
    kb.register(HUB, folder="docs")
    kb.register(HUB, "team", branch="main", folder="docs/team", audience="staff")
    kb.register(new, moved=True)
    assert [each.spec.location for each in kb.catalog.all()] == [new, staff]


def test_only_known_hosts_have_pages():
    assert pages_at(HUB, "release/2") == "https://github.com/o/r/blob/release/2/"
    assert pages_at(LAB, "main") == "https://gitlab.com/g/sub/r/-/blob/main/"
    assert pages_at("https://a.example/r.git", "main") is None
