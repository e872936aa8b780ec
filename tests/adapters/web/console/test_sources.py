"""Adding, editing and removing sources in the console."""

import http.client
import io
import re
import shutil
import threading
import time
import zipfile
from contextlib import closing

import pytest

from deskhand.backups import back_up, restore
from storage.database import sqlite_file
from sync.changes import Changes
from tests.adapters.web.served import page_of, path_of, served, text_of
from tests.servers.discourse import API_KEY, Discourse
from tests.servers.git_host import GitHost
from tests.servers.help_site import HelpSite, page
from tests.sources import describe

HOURS = "# Opening hours\n\nWe open at nine and close at five."
SECRET = "The vault's combination is swordfish."
TICKETS = (
    "Ticket ID,Subject,Description,Remedy,Status\n"
    "7,Printer jams,It jams on page two. Write to jo@customer.example,"
    "Open the rear tray and remove the crumpled sheet before you print again.,solved\n"
)


@pytest.fixture
def admin(serve):
    def start(**settings):
        console = serve(**settings)
        console.sign_in("Lee", admin=True)
        return console

    return start


def send(console, response, label="Preview", file=None, **typed):
    """As `press`, with selects and a file."""
    button = next(b for b in page_of(response).select("button") if b.text.strip() == label)
    form = button.find_parent("form")
    fields = {
        each["name"]: each.get("value", each.text)
        for each in form.select("input[name]:not([type=file], [type=radio]), [checked], textarea")
    }
    fields |= {each.parent["name"]: each["value"] for each in form.select("[selected]")}
    files = {"file": file} if file else None
    return settled(console, console.http.post(form["action"], data=fields | typed, files=files))


def settled(console, response):
    while page_of(response).select("[data-live]"):
        time.sleep(0.05)
        response = console.open(str(response.url))
    return response


def preview(console, way, **typed):
    return send(console, console.open(f"/sources/new?way={way}"), **typed)


def texts(console):
    return " ".join(document.text for _, document in console.app.library.documents(None))


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.long
def test_folder_is_previewed_added_edited_and_removed_and_stays_inside_the_root(admin, tmp_path):
    (docs := tmp_path / "root" / "docs").mkdir(parents=True)
    (outside := tmp_path / "outside").mkdir()
    for secret in (outside / "secret.md", docs.parent / ".env"):
        secret.write_text(f"# Vault\n\n{SECRET}")
    (docs / "hours.md").write_text(f'{HOURS}\n\n--8<-- "../../outside/secret.md"\n')
    (docs / "broken.pdf").write_text("no PDF")
    (docs / "env.md").symlink_to(docs.parent / ".env")
    (docs.parent / "door").symlink_to(outside)
    console = admin(source_root=docs.parent)
    for typed in (outside, "../outside", "door", "door/secret.md", ".env", f"file://{outside}"):
        refused = preview(console, "folder", location=str(typed), name="kept")
        assert refused.status_code == 400 and "DESKHAND_SOURCE_ROOT" in text_of(refused)
        assert page_of(refused).select_one("[name=name]")["value"] == "kept"
    for typed in ({}, {"type": "files"}):
        for location in (str(outside), f"file://{outside}"):
            assert preview(console, "address", location=location, **typed).status_code == 400

    shown = send(console, console.open("/sources/new?way=folder&back=/setup"), location="docs")
    assert "Opening hours" in text_of(shown) and "broken.pdf could not be read" in text_of(shown)
    assert console.app.catalog.all() == []
    added = send(console, shown, "Add the source")
    assert path_of(added) == path_of(send(console, shown, "Add the source")) == "/setup"
    listed = console.open("/sources")
    assert "Up to date" not in text_of(listed) and "env.md could not be read" in text_of(listed)
    assert page_of(listed).select("a[href='/library?source=docs']")

    stale = console.open("/sources/edit?name=docs")
    edit = send(console, console.open("/sources/edit?name=docs"), audience="staff")
    assert "Customers can see 0" in text_of(edit)
    assert "docs was saved" in text_of(send(console, edit, "Save"))
    assert "edited since you opened" in text_of(send(console, stale, every="5"))

    shutil.rmtree(docs)
    docs.symlink_to(outside)
    assert "DESKHAND_SOURCE_ROOT" in console.app.syncer.run("docs").error
    assert "nine" in texts(console) and "swordfish" not in texts(console)

    send(console, console.open("/sources/remove?name=docs"), "Remove")
    record = text_of(console.open("/sources"))
    assert all(f"Lee {did} docs" in record for did in ("added", "edited", "removed"))
    assert "→ Staff only" in record and not texts(console)


@pytest.mark.long
def test_agents_only_look_and_an_admin_keeps_a_source_from_the_command_line(serve, tmp_path):
    console = serve()
    (hours := tmp_path / "hours.md").write_text(HOURS)
    console.app.syncer.add(describe(hours))
    csrf = page_of(console.sign_in()).select_one("[name=csrf]")["value"]
    for path in ("/sources", "/sources/details?name=hours"):
        assert [b.text for b in page_of(console.open(path)).select("main button")] == ["Sync now"]
        assert not any(f"/sources/{to}" in console.open(path).text for to in ("new", "edit"))
    for path in ("new", "edit?name=hours", "remove?name=hours", "changes/1", "changes/1/options"):
        assert console.open(f"/sources/{path}").status_code == 403
    for path in ("preview", "remove", "changes/1/confirm", "changes/1/stop", "changes/1/cancel"):
        assert console.http.post(f"/sources/{path}", data={"csrf": csrf}).status_code == 403
    console.http.cookies.clear()
    console.sign_in("Lee", admin=True)
    form = console.open("/sources/edit?name=hours")
    assert send(console, form, location=str(tmp_path)).status_code == 400
    assert "Customers can see 1" in text_of(send(console, form, every="5"))


@pytest.mark.long
def test_upload_is_finished_by_another_process_and_is_in_the_backup(make_app, tmp_path):
    archive = zipped({"hours.md": HOURS, "old.doc": "x"})
    with served(first := make_app(http_port=0)) as console:
        console.sign_in("Lee", admin=True)
        escaping = preview(console, "upload", file=("a.zip", zipped({"../up.md": SECRET})))
        assert "leads out of the zip" in text_of(escaping)
        shown = preview(console, "upload", file=("../<b>Help.zip", archive))
        assert "Opening hours" in text_of(shown) and "old.doc" in text_of(shown)
    # Confirmed, and then no process is left to carry it out.
    Changes(first.database, first.catalog).confirm(int(path_of(shown).split("/")[-1]), "Lee")
    elsewhere = make_app(home=tmp_path / "restored", http_port=0)
    if sqlite_file(first.settings.database_location):
        restore(elsewhere.settings, back_up(first.settings, tmp_path / "backup.db"))
    with served(elsewhere) as console:
        console.sign_in("Lee", admin=True)
        assert "was added" in text_of(settled(console, console.open(path_of(shown))))
        [source] = elsewhere.catalog.all()
        again = elsewhere.syncer.run(source.name)
        assert (again.ok, again.unchanged, again.changed) == (True, 1, 0)
        form = console.open(f"/sources/edit?name={source.name}")
        newer = ("Help.zip", zipped({"hours.md": HOURS.replace("nine", "ten")}))
        send(console, send(console, form, file=newer), "Save")
        assert "ten" in texts(console) and "swordfish" not in texts(console)
        assert not Changes(elsewhere.database, elsewhere.catalog).uploads.has(source.spec.location)


@pytest.mark.long
def test_columns_are_corrected_without_uploading_again_and_raw_tickets_are_not_kept(admin):
    console = admin()
    failed = preview(console, "upload", file=("export.csv", TICKETS.encode()))
    assert "Name one with resolution=Remedy under “Columns”" in text_of(failed)
    mistyped = send(console, failed, columns="Remedy")
    assert "is not FIELD=HEADER" in text_of(mistyped)
    shown = send(console, mistyped, columns="resolution=Remedy")
    assert "Read as tickets" in text_of(shown) and "resolution Remedy" in text_of(shown)
    send(console, shown, "Add the source")
    [source] = console.app.catalog.all()
    assert not Changes(console.app.database, console.app.catalog).uploads.has(source.spec.location)
    assert console.app.syncer.run("export").ok and "rear tray" in texts(console)
    edit = send(console, console.open("/sources/edit?name=export"), audience="public")
    assert "Upload it again" in text_of(edit)


def test_upload_past_the_limit_is_refused_before_it_has_arrived(admin):
    console = admin(source_upload_mb=0.5)
    form = console.open("/sources/new?way=upload")
    just_over = send(console, form, file=("a.md", b"x" * 500_001))
    assert just_over.status_code == 413 and "larger than 0.5 MB" in text_of(just_over)
    assert "a.md is empty" in text_of(send(console, form, file=("a.md", b"")))
    fields = {each["name"]: each["value"] for each in page_of(form).select("main [type=hidden]")}
    request = console.http.build_request(
        "POST", "/sources/preview", data=fields, files={"file": ("a.md", b"x" * 300_000)}
    )
    headers = {**request.headers, "content-length": str(10**10)}
    with closing(http.client.HTTPConnection(request.url.host, request.url.port, 30)) as connection:
        connection.request("POST", request.url.path, request.read(), headers)
        assert connection.getresponse().status == 413
    for content_type in ("multipart/form-data", "multipart/form-data; boundary=x"):
        garbled = {"content": b"garbled", "headers": {"content-type": content_type}}
        assert console.http.post("/sources/preview", **garbled).status_code == 400


@pytest.mark.long
def test_private_address_needs_the_setting_on_every_sync_and_gets_no_credentials(make_app):
    site, forum, stranger = HelpSite(), Discourse(), Discourse()
    site.files["/"] = page("Opening hours", "We open at nine and close at five.")
    with closing(site.http), closing(forum.http), closing(stranger.http):
        allowing = make_app(http_port=0, source_private_hosts="127.0.0.0/8", **forum.settings())
        with served(allowing) as console:
            console.sign_in("Lee", admin=True)
            send(
                console,
                preview(console, "address", location=site.url, name="site"),
                "Add the source",
            )
            assert "nine" in texts(console)
            preview(console, "address", location=stranger.url, type="discourse")
            assert stranger.http.requests
            assert not any(API_KEY in str(each.headers) for each in stranger.http.requests)
        site.http.requests.clear()
        with served(make_app(http_port=0)) as console:
            console.sign_in("Lee", admin=True)
            assert "DESKHAND_SOURCE_PRIVATE_HOSTS" in console.app.syncer.run("site").error
            by_name = site.url.replace("127.0.0.1", "localhost")
            for type in console.app.sources.offered("address").keys() - {
                "intercom",
                "slack",
                "discord",
            }:
                refused = text_of(preview(console, "address", location=by_name, type=type))
                assert "localhost is a private address" in refused
            assert site.http.requests == []
            assert console.app.syncer.add(describe(by_name, name="by-hand")).added == 1


@pytest.mark.long
def test_repository_is_added_and_edited_by_branch_and_folder(admin, tmp_path):
    host = GitHost(tmp_path / "repository")
    host.commit({"docs/hours.md": HOURS, "help/close.md": HOURS.replace("five", "six")})
    console = admin(source_private_hosts="127.0.0.1")
    with closing(host.http):
        for local in (str(host.folder), host.folder.as_uri()):
            assert preview(console, "address", location=local, type="git").status_code == 400
        shown = preview(console, "address", location=host.url, branch="trunk", folder="docs")
        send(console, shown, "Add the source")
        assert "five" in texts(console) and "six" not in texts(console)
        form = console.open("/sources/edit?name=handbook-docs")
        assert "has no branch 'v2'" in text_of(send(console, form, branch="v2"))
        form = console.open("/sources/edit?name=handbook-docs")
        send(console, send(console, form, folder="help"), "Save")
    assert console.app.catalog.get("handbook-docs").spec.location == f"{host.url}#trunk:help"
    assert "six" in texts(console) and "five" not in texts(console)


@pytest.mark.long
def test_progress_shows_on_another_replica_and_work_outlives_a_restart(make_app, admin):
    site, started, go_on = HelpSite(), threading.Event(), threading.Event()
    site.files["/"] = page("Help", "Welcome to our help.", links=[f"/{n}" for n in range(30)])
    site.files |= {f"/{n}": page(f"Shop {n}", f"Shop {n} opens at nine.") for n in range(30)}

    def slowly(_):
        started.set()
        go_on.wait(0.5)

    site.http.fault = slowly
    settings = {"source_private_hosts": "127.0.0.1"}
    with closing(site.http):
        with served(make_app(http_port=0, **settings)) as first:
            first.sign_in("Lee", admin=True)
            path = path_of(first.press(first.open("/sources/new"), "Preview", location=site.url))
            started.wait()
            second = admin(**settings)
            while not re.search(r"\d read", text_of(second.open(path))):
                time.sleep(0.05)
        go_on.set()
        assert "31 documents would be added" in text_of(settled(second, second.open(path)))
