"""Where MkDocs's snippets lie, and which of them it appends to every page."""

from pathlib import Path

from sync.sources.files.generators import Fields, Generator
from sync.sources.files.variables import list_of, table_of, text_in, texts_of


def snippet_folders(generator: Generator) -> list[Path]:
    if (folder := generator.folder) is None:
        return []
    docs = text_in(generator.settings, "docs_dir") or "docs"
    names = texts_of(_options(generator).get("base_path"))
    return [folder / name.replace("$config_dir", ".").replace("$docs_dir", docs) for name in names]


def appended_snippets(generator: Generator) -> list[str]:
    return texts_of(_options(generator).get("auto_append"))


def _options(generator: Generator) -> Fields:
    extensions = map(table_of, list_of(generator.settings.get("markdown_extensions")))
    return next(filter(None, (table_of(each.get("pymdownx.snippets")) for each in extensions)), {})
