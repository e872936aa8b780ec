"""Docs in a repository, fetched by real git from a real `git http-backend`."""

import logging
import secrets
import subprocess
import tempfile
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from sync.sources.git import addresses, history
from tests.servers.git_host import LOGIN, TOKEN, GitHost
from tests.servers.helpdesk import START
from tests.servers.plain_http import PlainHttp, Response
from tests.sources import describe

DAY = 86_400
SECRET = "The vault's combination is swordfish."


def page(title, text="Open Settings and choose Exports."):
    return f"# {title}\n\n{text}\n"


@pytest.fixture
def host(kb, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    host = GitHost(tmp_path / "repository")
    host.commit({"README.md": page("Build"), "docs/a.md": page("A"), "docs/b.md": page("B")})
    with closing(host.http):
        yield host
    assert list(scratch.iterdir()) == []


def fetches(host):
    return sum(b"command=fetch" in request.body for request in host.http.requests)


def dates(kb):
    return {each.id: each.updated_at and each.updated_at.timestamp() for each in kb.documents()}


def test_a_pasted_branch_with_a_slash_is_read_and_cited_at_its_host(kb, host, monkeypatch):
    monkeypatch.setitem(addresses._PAGES, r"127\.0\.0\.1", "-/blob")
    host.git("switch", "-c", "release/2")
    host.commit({"docs/new page.md": page("New")})
    host.git("switch", "trunk")
    pages = host.url.removesuffix(".git")
    assert kb.add(f"{pages}/-/tree/release/2/docs").error is None
    assert kb.titles() == {"A", "B", "New"}
    assert kb.documents()[2].url == f"{pages}/-/blob/release/2/docs/new%20page.md"

    assert kb.add(host.url, folder="docs", moved=True).removed == 1
    assert kb.documents()[0].url == f"{pages}/-/blob/trunk/docs/a.md"


@pytest.mark.long
def test_a_tag_a_commit_one_file_and_a_repository_on_disk(kb, host):
    host.git("tag", "--annotate", "-m.", "v1")
    commit = host.git("rev-parse", "HEAD").decode().strip()
    host.commit({"docs/c.md": page("C")})
    assert kb.add(host.url, "tag", branch="v1").added == 3
    assert kb.add(host.url, "commit", branch=commit).added == 3
    assert kb.add(host.url, "file", folder="docs/c.md").added == 1
    assert kb.add(host.folder, "disk", type="git").added == 4
    assert {each.updated_at.timestamp() for _, each in kb.library.documents(None)} == {START}


def test_an_unchanged_repository_is_not_fetched_unless_a_document_is_lost(kb, host):
    host.commit({"docs/notes.txt": "We open at nine.", "docs/old.doc": "x"})
    first = kb.add(host.url)
    host.http.requests.clear()
    for _ in range(2):
        again = kb.sync()
        assert (again.error, again.unchanged, again.skipped) == (None, 4, first.skipped)
    assert fetches(host) == 0
    kb.library.remove("kb", [kb.documents()[0].key])
    assert kb.sync().added == 1


@pytest.mark.long
def test_a_stopped_sync_of_a_commit_that_is_then_withdrawn_leaves_no_trace(kb, host):
    kb.add(host.url)
    host.commit({"README.md": page("Build", SECRET)})
    kb.sync_until(1)
    assert "swordfish" in kb.documents()[0].text
    host.git("reset", "--hard", "HEAD~")
    assert kb.sync().changed == 1


def test_dates_come_from_commits_stay_unknown_beyond_them_and_are_kept(kb, host, monkeypatch):
    monkeypatch.setattr(history, "COMMITS", 3)
    host.commit({"docs/b.md": page("B", "Edited.")}, at=START + DAY)
    host.commit({"docs/c.md": page("C")}, at=START + 2 * DAY)
    host.commit({"docs/c.md": None, "docs/d.md": page("C")}, at=START + 3 * DAY)
    kb.add(host.url, folder="docs")
    known = {"a.md": None, "b.md": None, "d.md": START + 2 * DAY}
    assert dates(kb) == known

    host.commit({"docs/a.md": page("A", "Edited.")}, at=START + 4 * DAY)
    # A new address stores every page again, and d.md's commit is now the boundary.
    assert kb.add(host.url, folder="docs", base_url="https://help.example.com").changed == 3
    assert dates(kb) == known | {"a.md": START + 4 * DAY}


def test_settings_variables_and_includes_above_the_folder_are_used(kb, host):
    includes = '--8<-- "shared/limit.md"\n\n--8<-- "../internal/key.md"\n\nAsk {{ product }}.'
    settings = "use_directory_urls: false\nexclude_docs: b.md\nextra:\n  product: Acme\n"
    files = {"mkdocs.yml": settings, "docs/a.md": page("A", includes), "internal/key.md": SECRET}
    nested = {"shared/limit.md": '--8<-- "rows.md"', "shared/rows.md": "At most 500 rows."}
    host.commit(files | nested)
    kb.add(host.url, folder="docs", base_url="https://help.example.com")
    [document] = kb.documents()
    assert document.url == "https://help.example.com/a.html"
    assert "500 rows" in document.text and "Ask Acme." in document.text
    assert "swordfish" not in kb.dump()


@pytest.mark.long
def test_a_force_push_is_followed_and_no_failure_deletes_anything(kb, host):
    def fails_with(*words):
        report = kb.sync()
        assert all(word in report.error for word in words), report.error
        assert (report.removed, kb.titles()) == (0, {"A", "B", "C"})

    kb.add(host.url, branch="trunk", folder="docs")
    host.commit({"docs/c.md": page("C")}, "--amend", at=START + DAY)
    assert (kb.sync().added, dates(kb)["a.md"]) == (1, START)
    host.commit({"docs/a.md": None, "docs/b.md": None}, "--amend")
    fails_with("--allow-mass-delete")
    fails_with("--allow-mass-delete")
    host.commit({"docs/c.md": None}, "--amend")
    fails_with("no folder 'docs'", "--folder")
    host.git("branch", "--move", "main")
    fails_with("no branch 'trunk'", "main", "--branch")
    for response, words in [
        (Response(503), ["503", "try again"]),
        (Response(404), ["does not exist", "DESKHAND_GIT_TOKEN"]),
        (Response(200, "<html>Sign in</html>"), ["Check the address"]),
        (Response(200), ["Check the address"]),
    ]:
        host.http.fault = lambda _, response=response: response
        fails_with(*words)


def test_the_token_goes_to_its_own_address_and_nowhere_else(kb, host, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    host.is_private, seen, start = True, [], subprocess.Popen

    def watched(command, **options):
        seen.append(command)
        files = Path(tempfile.gettempdir()).rglob("config")
        seen.extend(path.read_text() for path in files)
        return start(command, **options)

    monkeypatch.setattr(subprocess, "Popen", watched)
    with closing(PlainHttp(lambda _: Response(404))) as other:
        for meant in (other.url, f"{host.http.url}/ac"):
            kb.options |= host.settings() | {"git_url": meant}
            assert f"DESKHAND_GIT_URL={host.http.url}" in kb.add(host.url).error
        assert not any("Authorization" in request.headers for request in host.http.requests)

        kb.options["git_url"] = f"{host.http.url}/acme"
        assert kb.sync().added == 3
        host.http.fault = lambda _: Response(302, headers={"Location": f"{other.url}/r/info/refs"})
        assert "redirects" in kb.sync().error
        assert other.requests == []
    echo = f"ERR bad login {LOGIN} {TOKEN}".encode()
    advertisement = {"Content-Type": "application/x-git-upload-pack-advertisement"}
    host.http.fault = lambda _: Response(200, b"%04x" % (len(echo) + 4) + echo, advertisement)
    assert "bad login" in kb.sync().error
    everything = kb.dump() + caplog.text + repr(seen)
    assert TOKEN not in everything and LOGIN not in everything


def test_nothing_is_run_or_fetched_besides_and_no_link_leads_out(kb, host, tmp_path, monkeypatch):
    (outside := tmp_path / "vault.md").write_text(page("Vault", SECRET))
    ran = tmp_path / "ran"
    (tmp_path / ".gitconfig").write_text(f'[filter "lfs"]\nsmudge = touch {ran}\n')
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / ".gitconfig"))
    (host.folder / "docs/theme").mkdir()
    host.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},docs/theme")
    host.commit(
        {
            ".gitattributes": "*.md filter=lfs\n",
            ".gitmodules": f'[submodule "t"]\npath = docs/theme\nurl = {host.http.url}/theme.git\n',
            "docs/big.md": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
            "docs/a.md": page(
                "A", f'Hello.\n\n--8<-- "out.md"\n\n--8<-- "../../../../../{outside.name}"'
            ),
            "docs/out.md": outside,
            "docs/again.md": Path("out.md"),
            "docs/up": Path("../.."),
            "docs/loop.md": Path("loop.md"),
            "docs/build.md": Path("../README.md"),
        }
    )
    report = kb.add(host.url, folder="docs")
    assert (report.error, kb.titles()) == (None, {"A", "B", "Build"})
    skipped = {item.where for item in report.skipped}
    assert skipped == {"theme", "big.md", "out.md", "again.md", "up", "loop.md"}
    assert "swordfish" not in kb.dump() and not ran.exists()
    assert not any("theme" in path for path in host.http.paths())
    assert "outside the repository" in kb.add(host.url, "up", folder="docs/up/files").error


def test_a_link_and_a_folder_under_one_name_touch_nothing_outside(kb, host, tmp_path):
    def stored(*command, text):
        return host.git(*command, input=text.encode()).decode().strip()

    (outside := tmp_path / "outside").mkdir()
    (outside / "x.md").symlink_to("nowhere")
    link = stored("hash-object", "-w", "--stdin", text=str(outside))
    folder = stored("mktree", text=f"120000 blob {link}\tx.md\n")
    tree = stored("mktree", text=f"120000 blob {link}\ta\n040000 tree {folder}\ta\n")
    host.git("update-ref", "HEAD", stored("commit-tree", tree, text="."))
    assert kb.add(host.url).added == 0
    assert (outside / "x.md").readlink() == Path("nowhere")


def test_a_source_from_the_console_stays_off_the_disk_and_the_private_network(kb, host):
    def added(location):
        return kb.syncer.add(replace(describe(location, type="git"), confined=True))

    by_name = host.url.replace("127.0.0.1", "localhost")
    assert "may not read a repository on the server" in added(host.folder).error
    assert "DESKHAND_SOURCE_PRIVATE_HOSTS" in added(by_name).error
    assert host.http.requests == []
    kb.options["source_private_hosts"] = "127.0.0.0/8,::1"
    assert added(by_name).added == 3


@pytest.mark.long
def test_size_time_and_the_stop_signal_end_a_fetch(kb, host):
    kb.register(host.url)
    kb.options["git_max_mb"] = 0.05
    for content in ("a" * 60_000, secrets.token_hex(100_000)):
        host.commit({"video.bin": content})
        assert "DESKHAND_GIT_MAX_MB" in kb.sync().error
    stop, over = threading.Event(), threading.Event()
    host.http.fault = lambda _: stop.set() or (over.wait(20) and None)
    assert "stopped" in kb.sync(stop=stop).error
    kb.options["git_timeout_seconds"] = 0.5
    assert "DESKHAND_GIT_TIMEOUT_SECONDS" in kb.sync().error
    over.set()


def test_without_git_the_error_says_to_install_it(kb, host, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git is not installed" in kb.add(host.url).error


def test_a_staff_folder_is_withheld_at_once_and_after_it_is_renamed(kb, host):
    host.commit({"docs/team/vault.md": page("Vault", SECRET)})
    kb.add(host.url, folder="docs")
    team = describe(host.url, name="team", branch="trunk", folder="docs/team", audience="staff")
    assert "customers no longer see" in kb.syncer.add(team).warnings[0]
    assert kb.titles() == {"A", "B"}
    assert "staff source 'team'" in kb.sync().skipped[0].reason

    host.git("mv", "docs/team", "docs/crew")
    host.commit({"docs/a.md": page("A", "Edited.")})
    report = kb.sync()
    assert (report.changed, kb.titles()) == (1, {"A", "B"})
    assert "--name team --moved" in report.skipped[0].reason
    kb.syncer.remove("team")
    assert kb.sync().added == 1


@pytest.mark.long
def test_the_same_folder_on_a_staff_branch_withholds_nothing(kb, host):
    host.git("branch", "next")
    kb.add(host.url, folder="docs")
    kb.syncer.add(describe(host.url, name="next", branch="next", folder="docs", audience="staff"))
    assert (kb.sync().unchanged, kb.titles()) == (2, {"A", "B"})
