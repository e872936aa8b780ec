"""A generator's settings, and the variables that they give to every page."""

import json
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from sync.sources.files.decoding import read_text
from sync.sources.limits import PAGE_BYTES, Unreadable, check_size

_HUGO = tuple(f"{name}.{kind}" for name in ("hugo", "config") for kind in ("toml", "yaml", "yml"))
_MOST_DATA_FILES = 100
_LARGEST_PARSED = 200_000


def settings_in(path: Path) -> dict[str, Any]:
    return table_of(_parsed(path))


def settings_text(path: Path) -> str:
    """Empty if the file is missing or cannot be read."""
    with suppress(Unreadable, OSError, UnicodeError):
        if path.is_file():
            check_size(path, PAGE_BYTES)
            return read_text(path).replace("\r\n", "\n")
    return ""


def sphinx_variables(settings: Mapping[str, Any]) -> dict[str, Any]:
    names = ("project", "version", "release", "rst_prolog", "rst_epilog")
    config = {name: text for name in names if (text := text_in(settings, name))}
    return {**table_of(settings.get("myst_substitutions")), "env": {"config": config}}


def site_variables(root: Path, may_read: Callable[[Path], bool]) -> dict[str, Any]:
    def settings(*names: str) -> dict[str, Any]:
        paths = filter(may_read, (root / name for name in names))
        return next(filter(None, map(settings_in, paths)), {})

    files = sorted([*root.glob("_data/*.y*ml"), *root.glob("_data/*.json")])[:_MOST_DATA_FILES]
    data = {path.stem: _parsed(path) for path in files if may_read(path)}
    mkdocs = settings("mkdocs.yml", "mkdocs.yaml")
    return {
        **table_of(mkdocs.get("extra")),
        **table_of(settings("docs.json").get("variables")),
        "config": mkdocs,
        # Links are made from the address that the source was given.
        "site": {**settings("_config.yml", "_config.yaml"), "data": data, "baseurl": "", "url": ""},
        "space": {"vars": settings(".gitbook/vars.yaml")},
        "params": table_of(settings(*_HUGO).get("params"))
        or settings("config/_default/params.toml"),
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


def table_of(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def list_of(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def texts_of(value: object) -> list[str]:
    return [each for each in list_of(value) if isinstance(each, str)]


def text_in(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    return value.strip() if isinstance(value, str) else ""
