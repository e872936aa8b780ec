"""Where Docusaurus publishes each release of its docs."""

import re
from contextlib import suppress
from pathlib import Path

from retrieval.releases import currency
from sync.sources.files.decoding import read_text
from sync.sources.limits import PAGE_BYTES, Unreadable, check_size

_LAST_VERSION = re.compile(r"""^[ \t]*+lastVersion: *+["']([^"'\n]++)["']""", re.MULTILINE)
_ROUTE = re.compile(r"""^[ \t]*+routeBasePath: *+["']/?["']""", re.MULTILINE)
_QUOTED = re.compile(r'"([^"\n]++)"')


def release_paths(project: Path, root: Path) -> dict[str, str]:
    """By its folder below `root`, the path of each release. Both are empty or end in a slash."""
    folders = {
        folder.name.removeprefix("version-"): folder
        for folder in sorted(project.glob("versioned_docs/version-*/"))
    }
    if not folders:
        return {}
    config = "\n".join(map(_text_of, project.glob("docusaurus.config.*")))
    listed = _QUOTED.findall(_text_of(project / "versions.json"))
    chosen = (*_LAST_VERSION.findall(config), *listed, max(folders, key=currency))
    folders["current"] = (project if (project / "docs").is_dir() else project.parent) / "docs"
    last = next(name for name in chosen if name in folders)
    # The base address is that of the folder which was added: of the site, or of its docs.
    route = "docs/" if root in (project, project.parent) and not _ROUTE.search(config) else ""
    return {
        f"{folder.relative_to(root).as_posix()}/": route
        + ("" if name == last else "next/" if name == "current" else f"{name}/")
        for name, folder in folders.items()
        if root in folder.parents
    }


def _text_of(path: Path) -> str:
    with suppress(Unreadable, OSError, UnicodeError):
        check_size(path, PAGE_BYTES)
        return read_text(path)
    return ""
