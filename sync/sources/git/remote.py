"""Talks to a repository's host: with its token, at a checked address, and following no redirect."""

import math
import re
from base64 import b64encode
from functools import cached_property
from urllib.parse import urlsplit

import httpx

from sync.source import SourceFailed
from sync.sources.git.command import OLDEST, OLDEST_FOR_CONSOLE, Command, Refused
from sync.sources.git.refs import Refs
from sync.sources.helpdesk import is_meant_for, revealed
from sync.sources.private_network import checked_addresses, proxy_for

_LONGEST_CAUSE = 300
_DENIED = re.compile(r"could not read Username|Authentication failed|error: 40[13]")
_MISSING = re.compile(r"not found|not valid: is this a git|not appear to be a git")


class Remote:
    def __init__(self, git: Command, confined: bool) -> None:
        self._git, self._url, self._confined = git, git.url, confined
        self._token = revealed(git.settings.git_token)
        self._login = b64encode(f"{git.settings.git_username}:{self._token}".encode()).decode()
        self.has_token = bool(self._token) and _is_within(self._url, git.settings.git_url)
        if confined and not self._url.startswith(("https://", "http://")):
            raise SourceFailed("A source from the console may not read a repository on the server.")
        git.require(OLDEST_FOR_CONSOLE if confined else OLDEST)
        git.run("init", "--bare", "--quiet", "--template=")

    def refs(self, with_default: bool) -> Refs:
        # Only the full list names the default, and it holds every pull request too.
        which = ["--symref"] if with_default else ["--heads", "--tags"]
        return Refs(self._run("ls-remote", *which, "origin").decode(errors="replace"))

    def fetch(self, ref: str, *options: str) -> str:
        """Returns the id that `ref` had."""
        self._run("fetch", "-q", "--no-tags", "--no-recurse-submodules", *options, "origin", ref)
        return self._git.run("rev-parse", "FETCH_HEAD").decode().strip()

    def _run(self, *arguments: str) -> bytes:
        try:
            return self._git.run(*arguments, config=self._config)
        except Refused as refusal:
            raise SourceFailed(self._explained(str(refusal))) from None

    @cached_property
    def _config(self) -> dict[str, str]:
        config = {"remote.origin.url": self._url}
        if self._url.startswith("file:"):
            return config
        url, settings = httpx.URL(self._url), self._git.settings
        config |= {
            "http.followRedirects": "false",
            "http.proxy": proxy_for(url) or "",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(math.ceil(settings.sync_timeout_seconds)),
        }
        if self.has_token:
            config["http.extraHeader"] = f"Authorization: Basic {self._login}"
        try:
            checked = (
                checked_addresses(url, settings.source_private_hosts) if self._confined else []
            )
        except httpx.ConnectError as error:
            raise SourceFailed(self._explained(str(error))) from None
        if checked and ":" not in url.host:
            port = url.port or (443 if url.scheme == "https" else 80)
            addresses = ",".join(
                f"[{each}]" if each.version == 6 else str(each) for each in checked
            )
            config["http.curloptResolve"] = f"{url.raw_host.decode()}:{port}:{addresses}"
        return config

    def _explained(self, said: str) -> str:
        if re.search(r"error: 30\d", said):
            return (
                f"{self._url} redirects, which is not followed. Give the address that its host "
                "shows for cloning; if the repository was renamed, add that with --moved."
            )
        if _DENIED.search(said) or _MISSING.search(said):
            return f"{self._url} does not exist or may not be read. {self._how_to_get_in()}"
        lines = (line for line in said.splitlines() if not line.startswith(("remote:", "warning:")))
        cause = re.sub(r"^(?:fatal|error): (?:unable to access '.*?': )?", "", next(lines, ""))
        for secret in (self._login, self._token) if self._token else ():
            cause = cause.replace(secret, "[token]")
        return (
            f"{self._url} could not be read ({cause[:_LONGEST_CAUSE] or 'git broke off'}). Check "
            "the address and the network, or try again once the server has recovered."
        )

    def _how_to_get_in(self) -> str:
        url = urlsplit(self._url)
        if url.scheme == "file":
            return "Check the path."
        if self.has_token:
            return "Check the address, and that DESKHAND_GIT_TOKEN is valid and may read it."
        return (
            "Check the address. If it is private, set DESKHAND_GIT_TOKEN and "
            f"DESKHAND_GIT_URL={url.scheme}://{url.netloc}; SSH keys are not used."
        )


def _is_within(url: str, configured: str | None) -> bool:
    """A path, such as an organisation's, narrows the host down."""
    if not configured or not is_meant_for(url, configured):
        return False
    meant = httpx.URL(configured if "://" in configured else f"https://{configured}")
    own, allowed = (
        each.path.lower().rstrip("/").removesuffix(".git") + "/" for each in (httpx.URL(url), meant)
    )
    return own.startswith(allowed)
