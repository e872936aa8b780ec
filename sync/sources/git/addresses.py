"""From what was typed or pasted to a place, and from a file to its page at the host."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from storage.errors import DeskhandError
from sync.sources.git.places import Place
from sync.sources.web import web_url

_OWNED = r"(?P<repository>/[^/]+/[^/]+?)(?:\.git)?"
_GITLAB = r"(?P<repository>(?:/(?!-/)[^/]+?){2,}?)(?:\.git)?"
_PATHS = {
    "github.com": rf"{_OWNED}(?:/(?:tree|blob)/(?P<page>.+))?",
    "gitlab.com": _GITLAB,
    "bitbucket.org": rf"{_OWNED}(?:/src/(?P<page>.+))?",
    "codeberg.org": _OWNED,
}
# GitLab and Forgejo are often self-hosted, and show by their paths.
_PATHS_ANYWHERE = (
    rf"{_GITLAB}/-/(?:tree|blob)/(?P<page>.+)",
    rf"{_OWNED}/src/(?:branch|tag|commit)/(?P<page>.+)",
)
_PAGES = {
    r"github\..+": "blob",
    r"gitlab\..+": "-/blob",
    r"bitbucket\.org": "src",
    r"codeberg\.org": "src",
}
_SSH = re.compile(
    r"ssh://(?:[\w.-]+@)?([^/:@]+)(?::\d+)?/(.+)|[\w.-]+@([^/:@]+):/?([^@]+)", re.ASCII
)
# Narrow, so that git and the check for private addresses cannot read it differently.
_HOST = re.compile(r"(?:[a-z\d_-]+(?:\.[a-z\d_-]+)*|\[[\da-f:]+\])(?::\d+)?", re.ASCII)
_PATH = re.compile(r"(?:/(?!\.\.?(?:/|$))(?:[\w.~+@=,-]|%20)+)*")
_EXAMPLE = "Write it as https://github.com/example/docs.git."


def is_repository(typed: str) -> bool:
    if _SSH.fullmatch(typed):
        return True
    found = re.match(r"(?:(?:https?|file)://([^/?#]*)|(\w[^/?#]*\.\w+))(/[^?#]*)", typed)
    if not found:
        return False
    host, path = (found[1] or found[2] or "").lower(), found[3].rstrip("/")
    return path.endswith(".git") or bool(_page(host.removeprefix("www."), path))


def place_at(typed: str, may_be_local: bool) -> Place:
    """Its errors never repeat what was typed, which may hold a token."""
    address, _, fragment = typed.strip().partition("#")
    if ssh := _SSH.fullmatch(address):
        address = "https://{}/{}".format(*filter(None, ssh.groups()))
    if may_be_local and (path := _local(address)):
        place = Place(path.as_uri())
    else:
        place = _on_the_web(address)
    is_anchor = place.branch or place.folder or "?" in address or fragment == "readme"
    branch, _, folder = ("" if is_anchor else fragment).partition(":")
    return place.choosing(branch, folder)


def pages_at(url: str, branch: str) -> str | None:
    """What a file's path is added to, if the host is known to show files."""
    host = urlsplit(url).hostname or ""
    way = next((way for known, way in _PAGES.items() if re.fullmatch(known, host)), None)
    return f"{url.removesuffix('.git')}/{way}/{quote(branch)}/" if way else None


def _local(address: str) -> Path | None:
    if address.startswith("file:///"):
        return Path(unquote(address.removeprefix("file://")))
    is_path = address.startswith(("/", ".", "~")) or os.path.lexists(address)
    return Path(address).expanduser().resolve() if is_path else None


def _on_the_web(address: str) -> Place:
    url = web_url(address if "://" in address else f"https://{address}", "The location")
    host, path, page = url.netloc.lower(), url.path.rstrip("/"), ""
    host = host.removesuffix(":443" if url.scheme == "https" else ":80")
    if host.removeprefix("www.") in _PATHS:
        host = host.removeprefix("www.")
    # With --type git, GitHub's paths also hold for a company's own GitHub.
    enterprise = None if path.endswith(".git") else _page("github.com", path)
    if found := _page(host, path) or (enterprise if enterprise and enterprise["page"] else None):
        path, page = f"{found['repository']}.git", unquote(found.groupdict().get("page") or "")
    if not (_HOST.fullmatch(host) and _PATH.fullmatch(path)):
        raise DeskhandError(f"The location is not the address of a repository. {_EXAMPLE}")
    branch, _, folder = page.removeprefix("refs/heads/").partition("/")
    scheme = "https" if host in _PATHS else url.scheme
    return Place(f"{scheme}://{host}{path}").choosing(branch, folder)


def _page(host: str, path: str) -> re.Match[str] | None:
    patterns = (*_PATHS_ANYWHERE, *([_PATHS[host]] if host in _PATHS else []))
    return next(filter(None, (re.fullmatch(pattern, path) for pattern in patterns)), None)
