"""Which generator builds a folder, and with which settings."""

import os
import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from typing import Any

from sync.sources.files.fence import UNFENCED, Fence
from sync.sources.files.generators import (
    NOTION_ID,
    NUMBER_PREFIX,
    Docusaurus,
    Generator,
    GitBook,
    Hugo,
    Jekyll,
    Mintlify,
    MkDocs,
    Notion,
    Sphinx,
    VitePress,
)
from sync.sources.files.literals import python_values, script_values
from sync.sources.files.variables import settings_in, settings_text, text_in
from sync.sources.files.versioned_docs import release_paths

# The folder that was added may be a part of the project, such as content/en/docs.
LEVELS_ABOVE = 3
_KNOWN = (Docusaurus, MkDocs, VitePress, Mintlify, Hugo, Jekyll, Sphinx, GitBook)
_FOLDER_SETTINGS = ("docs_dir", "srcDir", "contentdir", "source")


def generator_of(root: Path, names: Collection[str], fence: Fence = UNFENCED) -> Generator:
    """By the settings file that is nearest to the folder."""
    for versioned in (*root.glob("versioned_docs"), *sorted(root.glob("*/versioned_docs"))):
        if fence.holds(versioned) and any(versioned.glob("version-*/")):
            return _set_up(Docusaurus, versioned, versioned.parent, root, fence)
    for folder in filter(fence.holds, (root, root / "docs", *root.parents[:LEVELS_ABOVE])):
        for kind in _KNOWN:
            found = (path for each in kind.markers for path in folder.glob(each))
            marker = next(filter(fence.holds, found), None)
            if marker and (folder == root or kind is not Mintlify or _has_mdx(names)):
                return _set_up(kind, marker, folder, root, fence)
    basenames = {PurePosixPath(name).stem for name in names}
    if any(map(NOTION_ID.search, basenames)):
        return Notion()
    if "_category_" in basenames:
        return Docusaurus(folder=root)
    if "_index" in basenames:
        return Hugo(folder=root)
    parts = {part for name in names for part in PurePosixPath(name).with_suffix("").parts}
    numbered = {part for part in parts if NUMBER_PREFIX.match(part)}
    # One page called "404-errors" is not a numbered series.
    is_series = any(re.match(r"0\d|1\D", part) for part in numbered)
    return Generator(numbered={part for part in numbered if is_series and not part[:3].isdigit()})


def _set_up(
    kind: type[Generator], marker: Path, folder: Path, root: Path, fence: Fence
) -> Generator:
    if kind is Docusaurus:
        return Docusaurus(folder=folder, releases=release_paths(folder, root))
    settings = _settings(kind, marker, folder)
    for name in _FOLDER_SETTINGS:
        # What is kept off the site would tell whether that folder exists.
        if not fence.holds(Path(os.path.normpath(folder / text_in(settings, name)))):
            del settings[name]
    own = text_in(settings, kind.content_setting)
    usual = {MkDocs: ["docs"], Hugo: ["content/en", "content"]}.get(kind, [""])
    named = (Path(os.path.normpath(folder / each)) for each in ([own] if own else usual))
    contents = [each for each in named if each.is_dir()]
    content = next((each for each in contents if root in each.parents), root)
    if content not in contents:
        # The base address is that of a part of the site, and these count from the whole.
        settings = {name: settings[name] for name in settings.keys() - {"permalinks", "rewrites"}}
    return kind(settings, content.relative_to(root).as_posix(), folder=folder)


def _settings(kind: type[Generator], marker: Path, folder: Path) -> dict[str, Any]:
    if kind is Sphinx:
        return python_values(settings_text(marker))
    if kind is VitePress:
        scripts = sorted([*marker.glob("config*.*s"), *marker.glob("config/*.*s")])
        text = "\n".join(map(settings_text, scripts))
        names = ("cleanUrls", "rewrites", "srcDir", "srcExclude")
        return {name: value for name in names for value in script_values(text, name)[:1]}
    if kind is Hugo:
        found: dict[str, Any] = {}
        for pattern in ("config.*", "hugo.*", "config/_default/*.*"):
            for path in sorted(folder.glob(pattern)):
                own = settings_in(path)
                found |= own if path.stem in ("hugo", "config") else {path.stem: own}
        return {name.lower(): value for name, value in found.items()}
    return settings_in(marker) if kind in (MkDocs, Jekyll) else {}


def _has_mdx(names: Collection[str]) -> bool:
    return any(name.endswith(".mdx") for name in names)
