"""MyST's `csv-table`, where its rows lie in a file."""

import csv
import io
import re
from dataclasses import replace

from sync.cleaning.cleaned import Cleaned
from sync.cleaning.templates.filling import MOST_CHARACTERS
from sync.cleaning.templates.folder import NotIncluded
from sync.cleaning.templates.including import OPTION
from sync.cleaning.templates.restructured import FolderWithTables

_TABLE = re.compile(
    r"^( *+)(`{3,}+|:{3,}+)\{csv-table\}(.*+)\n((?: *+:\w.*+\n){1,20}+)\n?\1\2 *+$", re.MULTILINE
)


def with_tables(page: Cleaned, name: str, folder: FolderWithTables) -> Cleaned:
    unfilled, size = list(page.unfilled), 0

    def table(match: re.Match[str]) -> str:
        nonlocal size
        options = dict(OPTION.findall(match[4]))
        reference = (options.get("file") or options.get("url", "")).strip()
        try:
            if size > MOST_CHARACTERS:
                raise NotIncluded("the page includes too much")
            text = f"{options.get('header', '')}\n{folder.read(reference, name, True).text}"
            rows = list(filter(None, csv.reader(io.StringIO(text), skipinitialspace=True)))
        except (NotIncluded, csv.Error) as error:
            unfilled.append(f"{{csv-table}} {reference[:100]} ({error})")
            return ""
        size += len(text)
        cells = [[" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in rows]
        cells[1:1] = [["-"] * len(header) for header in cells[:1]]
        lines = (match[3].strip(), "", *(f"| {' | '.join(row)} |" for row in cells), "")
        return "".join(f"\n{match[1]}{line}" for line in lines)

    markdown = _TABLE.sub(table, page.markdown)
    return replace(page, markdown=markdown, unfilled=tuple(unfilled))
