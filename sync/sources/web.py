"""What the types of source that live at a web address have in common."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import SplitResult, urlsplit

from retrieval.documents import Kind
from storage.errors import DeskhandError
from sync.source import Source, SourceContext, SourceType
from sync.sources.http import Http


class WebSourceType(SourceType):
    hosts: re.Pattern[str]
    """Those that it recognises, with or without https://."""

    def recognises(self, typed: str) -> bool:
        host = re.split(r"[/?#:]", re.sub(r"^\w+://", "", typed))[0]
        return bool(self.hosts.fullmatch(host.lower()))

    def locate(self, typed: str) -> str:
        text = typed.strip()
        url = web_url(text if "://" in text else f"https://{text}", "The location")
        return f"{url.scheme}://{url.netloc.lower()}{self.path_of(url)}"

    def path_of(self, url: SplitResult) -> str:
        """What is kept of an address after its host."""
        return ""

    def default_name(self, location: str, kind: Kind | None) -> str:
        if len(self.kinds) > 1:
            return f"{self.name}-{kind}s"
        return (urlsplit(location).hostname or "").removeprefix("www.")

    @contextmanager
    def open(self, context: SourceContext) -> Iterator[Source]:
        spec = context.spec
        with Http(spec.location, context.settings, context.stop, spec.confined) as http:
            yield self.reader(http, context)

    @abstractmethod
    def reader(self, http: Http, context: SourceContext) -> Source: ...


def web_url(text: str, what: str) -> SplitResult:
    # The text is never repeated in these errors: it may hold a password.
    malformed = DeskhandError(f"{what} is not a web address. Write it as https://help.example.com.")
    try:
        url = urlsplit(text)
        if "@" in url.netloc:
            raise DeskhandError(
                f"{what} holds a user name or password, which would be stored. Leave it out; "
                "credentials go in DESKHAND_ settings (see docs/sources.md)."
            )
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise malformed
        if re.search(r"\s", url.netloc) or not text.isprintable():
            raise malformed
        url.hostname.encode("idna")
    except ValueError:
        raise malformed from None
    return url
