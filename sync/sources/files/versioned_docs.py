"""Where Docusaurus publishes each release of its docs, their translations, its blog and pages."""

import re
from pathlib import Path

from retrieval.releases import currency
from sync.sources.files.literals import script_values
from sync.sources.files.variables import settings_text, table_of, texts_of

_QUOTED = re.compile(r'"([^"\n]++)"')


def release_paths(project: Path, root: Path) -> dict[str, str]:
    """By its folder below `root`, the path of each part. Both are empty or end in a slash."""
    config = "\n".join(map(settings_text, project.glob("docusaurus.config.*")))
    folders = {
        folder.name.removeprefix("version-"): folder
        for folder in sorted(project.glob("versioned_docs/version-*/"))
    }
    if not folders and not config:
        return {}
    listed = _QUOTED.findall(settings_text(project / "versions.json"))
    newest = max(folders, key=currency, default="current")
    chosen = (*texts_of(script_values(config, "lastVersion")), *listed, newest)
    folders["current"] = (project if (project / "docs").is_dir() else project.parent) / "docs"
    last = next(name for name in chosen if name in folders)
    # The base address is that of the folder which was added: of the site, or of its docs.
    is_site = root in (project, project.parent)
    blog = _route(config, "blog", "blog/")
    is_at_top = blog and "/" in script_values(config, "routeBasePath")
    route = _route(config, "docs", "" if is_at_top else "docs/") if is_site else ""
    paths, translated = {}, {"blog": blog, "pages": ""}
    for name, folder in folders.items():
        paths[folder] = route + (
            "" if name == last else "next/" if name == "current" else f"{name}/"
        )
        translated["docs/current" if name == "current" else f"docs/{folder.name}"] = paths[folder]
    paths |= {project / "blog": blog, project / "src/pages": ""}
    default = texts_of(script_values(config, "defaultLocale"))
    for locale in project.glob("i18n/*/"):
        prefix = "" if locale.name in default else f"{locale.name}/"
        for part, path in translated.items():
            paths[locale / f"docusaurus-plugin-content-{part}"] = prefix + path
    return {
        f"{folder.relative_to(root).as_posix()}/": path
        for folder, path in paths.items()
        if root in folder.parents
    }


def _route(config: str, plugin: str, usual: str) -> str:
    given = (table_of(each).get("routeBasePath") for each in script_values(config, plugin))
    return next((f"{each.strip('/')}/".lstrip("/") for each in texts_of(list(given))), usual)
