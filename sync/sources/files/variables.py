"""The variables that a generator's settings give to every page."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from sync.cleaning.templates import NotIncluded

_HUGO = tuple(f"{name}.{kind}" for name in ("hugo", "config") for kind in ("toml", "yaml", "yml"))
_MOST_DATA_FILES = 100
_LONGEST_PARSED = 200_000


def site_variables(root: Path, read: Callable[[Path], str]) -> dict[str, Any]:
    def parsed(path: Path) -> Any:
        try:
            text = read(path) if path.is_file() else ""
            if not text or len(text) > _LONGEST_PARSED:
                return None
            if path.suffix == ".toml":
                return tomllib.loads(text)
            return json.loads(text) if path.suffix == ".json" else yaml.load(text, yaml.BaseLoader)
        except (NotIncluded, yaml.YAMLError, ValueError, RecursionError):
            return None

    def settings(*names: str) -> dict[str, Any]:
        return _table(next(filter(None, (parsed(root / name) for name in names)), None))

    files = sorted([*root.glob("_data/*.y*ml"), *root.glob("_data/*.json")])[:_MOST_DATA_FILES]
    data = {path.stem: parsed(path) for path in files}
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


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
