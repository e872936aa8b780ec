"""A generator's settings, and the variables that they give to every page."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from sync.sources.files.decoding import read_text
from sync.sources.limits import Unreadable

_HUGO = tuple(f"{name}.{kind}" for name in ("hugo", "config") for kind in ("toml", "yaml", "yml"))
_MOST_DATA_FILES = 100
_LARGEST_PARSED = 200_000


def settings_in(path: Path) -> dict[str, Any]:
    return _table(_parsed(path))


def site_variables(root: Path, may_read: Callable[[Path], bool]) -> dict[str, Any]:
    def settings(*names: str) -> dict[str, Any]:
        paths = filter(may_read, (root / name for name in names))
        return next(filter(None, map(settings_in, paths)), {})

    files = sorted([*root.glob("_data/*.y*ml"), *root.glob("_data/*.json")])[:_MOST_DATA_FILES]
    data = {path.stem: _parsed(path) for path in files if may_read(path)}
    mkdocs = settings("mkdocs.yml", "mkdocs.yaml")
    return {
        **_table(mkdocs.get("extra")),
        **_table(settings("docs.json").get("variables")),
        "config": mkdocs,
        # Links are made from the address that the source was given.
        "site": {**settings("_config.yml", "_config.yaml"), "data": data, "baseurl": "", "url": ""},
        "space": {"vars": settings(".gitbook/vars.yaml")},
        "params": _table(settings(*_HUGO).get("params")) or settings("config/_default/params.toml"),
    }


def _parsed(path: Path) -> Any:
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_PARSED:
            return None
        text = read_text(path)
        if path.suffix == ".toml":
            return tomllib.loads(text)
        return json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.BaseLoader)
    except (Unreadable, OSError, yaml.YAMLError, ValueError, RecursionError):
        return None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
