"""What the files of a Notion, Confluence or GitBook export are to each other."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from lxml.html import HtmlElement

from retrieval.documents import Kind
from sync.cleaning import Cleaned, clean_page, html_tree
from sync.cleaning.marks import marks_in, sense_of, stamps_on
from sync.cleaning.visibility import Visibility, plain
from sync.cleaning.wikis import breadcrumbs_in, is_for_readers, properties_in
from sync.sources.files import people
from sync.sources.files.columns import Columns
from sync.sources.files.decoding import open_text, read_text
from sync.sources.files.delimited import read_delimited
from sync.sources.files.generators import NOTION_ID
from sync.sources.files.tables import Record
from sync.sources.files.walking import File
from sync.sources.limits import JSON_BYTES, Unreadable, check_size

_HEAD_CHARACTERS = 100_000
_CONTENTS = {
    "index.html": re.compile(r"<title>Export(?:Block)?-[\da-f-]{36}|<body class=\"theme-default"),
    "SUMMARY.md": re.compile(r"\A\s*+(?:#.*+\s*+)*+[*-] \["),
}
_ROW = (
    "a row of a database about tickets or people, which is not published. "
    "If it is meant for everyone, add --kind articles"
)
_ATTACHMENT = "an attachment in a Confluence export. To publish it, add it as a source of its own"


@dataclass(frozen=True)
class _Database:
    header: Sequence[str]
    long_cells: Sequence[str]
    """Only they tell a property's second paragraph from the page's first."""

    def split(self, text: str) -> tuple[str, dict[str, str], str]:
        """A Markdown page's title, its properties and the rest."""
        for cell in self.long_cells:
            text = text.replace(f": {cell}", ": " + re.sub(r"\n++", "\n", cell), 1)
        title, _, rest = text.partition("\n\n")
        block, _, body = rest.partition("\n\n")
        columns = {plain(name): name for name in self.header}
        properties: dict[str, str] = {}
        last = None
        for line in block.split("\n"):
            name, colon, value = line.partition(": ")
            if colon and (plain(name) in columns or sense_of(name) or not columns):
                properties[last := columns.get(plain(name), name)] = value
            elif last is None:
                return title, {}, rest
            else:
                properties[last] += f"\n{line}"
        return title, properties, body


class Wiki:
    def __init__(
        self,
        files: Sequence[File],
        columns: Columns,
        visibility: Visibility,
        why_marked: Callable[[Path, Cleaned], str | None],
    ) -> None:
        self._columns = columns
        self._visibility = visibility
        self._why_marked = why_marked
        self._paths = {file.path for file in files}
        self._folders = {folder for path in self._paths for folder in path.parents}
        self._pages: dict[Path, list[Path]] = {}
        """Of Notion's, by the folder that holds what is below them."""
        self._tables: dict[Path, Path] = {}
        for path in sorted(self._paths):
            for folder in _folders_of(path):
                if path.suffix == ".csv":
                    self._tables[folder] = path
                else:
                    self._pages.setdefault(folder, []).append(path)
        self._spaces = {path.parent for path in self._paths if _is_space_index(path)}
        self._crumbs = {
            path: {path.parent / name: title for name, title in breadcrumbs_in(_tree(path)).items()}
            for path in self._paths
            if path.suffix == ".html" and path.parent in self._spaces
        }
        self._parents = {each for crumbs in self._crumbs.values() for each in crumbs}
        self._database = cache(partial(_database_in, columns=columns))
        self._why_parent_is_withheld = cache(self._why_page_is_withheld)

    def repeats(self, path: Path) -> bool:
        """Notion writes a database as a view, as a whole, and as a page for each row."""
        if path.suffix != ".csv" or not (folders := _folders_of(path)):
            return False
        if self._tables[folders[0]] != path:
            return True
        has_pages = not self._folders.isdisjoint(folders)
        return has_pages and not self._holds_tickets(self._database(path).header)

    def why_withheld(self, path: Path) -> str | None:
        """As in the wiki itself, what is kept from readers keeps all below it from them."""
        if path.name in _CONTENTS and _CONTENTS[path.name].search(_head(path)):
            return "the export's list of its pages"
        if any(each.name == "attachments" and each.parent in self._spaces for each in path.parents):
            return _ATTACHMENT
        # A page may have been exported without those above it.
        for title in self._crumbs.get(path, {}).values():
            if reason := self._why_title_withholds(title):
                return f'below "{title}": {reason}'
        for parent in self._above(path):
            if reason := self._why_parent_is_withheld(parent):
                return reason if parent == path else f'below "{parent.name}": {reason}'
        return self._why_name_withholds(path) or self._why_row_is_withheld(path)

    def text_of(self, path: Path) -> str:
        """Without the properties that are not for readers."""
        text = read_text(path)
        if (table := self._tables.get(path.parent)) is None:
            return text
        title, properties, rest = self._database(table).split(text)
        shown = (f"{name}: {value}" for name, value in properties.items() if is_for_readers(name))
        return "\n\n".join([title, *shown, rest])

    def _above(self, path: Path) -> Iterator[Path]:
        """The page itself too, if it has pages below it."""
        for folder in path.parents:
            yield from self._pages.get(folder, ())
        yield from (each for each in self._crumbs.get(path, ()) if each in self._paths)
        is_parent = path.suffix != ".csv" and not self._folders.isdisjoint(_folders_of(path))
        if is_parent or path in self._parents:
            yield path

    def _why_page_is_withheld(self, path: Path) -> str | None:
        head = _head(path)
        page = clean_page(head) if path.suffix == ".html" else Cleaned(None, head.lstrip("# "))
        title = page.title or NOTION_ID.sub("", path.stem)
        return (
            self._why_title_withholds(title)
            or self._why_marked(path, page)
            or self._why_row_is_withheld(path)
        )

    def _why_name_withholds(self, path: Path) -> str | None:
        """A page is a folder in a wiki, even before anything lies below it."""
        title = NOTION_ID.sub("", path.stem)
        if path in self._crumbs:
            title = path.stem.rpartition("_")[0].replace("-", " ")
        is_page = title != path.stem and path.suffix in (".md", ".html") and len(self._paths) > 1
        if is_page and self._visibility.why_folder_is_withheld(title):
            return self._why_title_withholds(title)
        return None

    def _why_title_withholds(self, title: str) -> str | None:
        rules = self._visibility
        if rules.why_folder_is_withheld(title):
            return f'the pages of "{title}" are not public. To use them, export them on their own'
        return rules.why_withheld(stamps_on(title))

    def _why_row_is_withheld(self, path: Path) -> str | None:
        if not NOTION_ID.search(path.stem) or path.suffix not in (".md", ".html"):
            return None
        table = self._tables.get(path.parent)
        header = self._database(table).header if table else ()
        if path.suffix == ".html":
            given = properties_in(_tree(path))
        else:
            given = self._database(table).split(_head(path))[1] if table else {}
        # A blank property is not written, and the first column is the title.
        values = dict.fromkeys(header[1:], "") | given
        if values and not self._columns.kind:
            fields = self._columns.layout(Kind.ARTICLE, tuple(values)).fields
            is_personal = people.personal_column(values, fields)
            if is_personal or self._holds_tickets(header or list(values)):
                return _ROW
        stamps = stamps_on(*values.values(), table and NOTION_ID.sub("", table.stem))
        return self._visibility.why_withheld([*marks_in(values.items()), *stamps])

    def _holds_tickets(self, header: Sequence[str]) -> bool:
        return self._columns.kind_of(tuple(header), False, False) is Kind.TICKET


def _folders_of(path: Path) -> list[Path]:
    """Notion names the folder below a page with its whole id, with none, or with its two ends."""
    stem = path.stem.removesuffix("_all")
    if not (found := NOTION_ID.search(stem)):
        return []
    title, short = stem[: found.start()], f"{found[0][:5]}-{found[0][-4:]}"
    return [path.parent / name for name in (stem, title, title + short) if name.strip(".")]


def _is_space_index(path: Path) -> bool:
    return path.name == "index.html" and "aui-theme-default" in _head(path)


def _database_in(path: Path, columns: Columns) -> _Database:
    header: Sequence[str] = ()
    cells: set[str] = set()
    with suppress(Unreadable, OSError, UnicodeError):
        check_size(path, JSON_BYTES)
        for table in read_delimited(path, columns):
            header = table.header or ()
            for record in (each for each in table.records if isinstance(each, Record)):
                texts = (str(cell).strip() for cell in record.values.values())
                cells.update(text for text in texts if "\n\n" in text)
    return _Database(header, sorted(cells, key=len, reverse=True))


def _tree(path: Path) -> HtmlElement:
    return html_tree.parse(_head(path))


def _head(path: Path) -> str:
    """A file that cannot be read is reported when its own turn comes."""
    with suppress(Unreadable, OSError, UnicodeError), open_text(path) as file:
        return file.read(_HEAD_CHARACTERS)
    return ""
