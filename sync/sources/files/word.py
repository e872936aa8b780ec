"""A Word document as Markdown. Comments, tracked deletions and hidden text are left out."""

import io
import re
import zipfile
from pathlib import Path
from typing import IO

import mammoth  # type: ignore[import-untyped]
from lxml import etree

from sync.cleaning import clean_html
from sync.cleaning.marks import Mark, marks_in
from sync.sources.files.margin_marks import margin_marks
from sync.sources.files.word_numbering import Item, list_items
from sync.sources.files.word_xml import (
    OFF,
    Element,
    Styles,
    add,
    attribute,
    inherited,
    value,
    whole_number,
)
from sync.sources.limits import DOCX_XML_BYTES, Unreadable, check_archive

_STYLES = "p[style-name='Title'] => h1:fresh"
_TOO_DEEP = "nested too deeply. Save it again without nested tables."
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")
# Mammoth counts no items, so their numbers pass through it as text between these noncharacters.
_NUMBER = re.compile("(<li>)?\ufdd0([0-9]+)\ufdd1([^\ufdd0-\ufdd2]*)\ufdd2")
_HEADING = re.compile("<h([1-6])>")


def read_docx(path: Path, url: str | None) -> str:
    check_archive(path, DOCX_XML_BYTES)
    with path.open("rb") as file:
        try:
            result = mammoth.convert_to_html(
                _as_shown(file),
                style_map=_STYLES,
                include_embedded_style_map=False,
                convert_image=lambda image: [],
            )
        except RecursionError:
            raise Unreadable(_TOO_DEEP) from None
        except Exception as error:
            if isinstance(error, etree.XMLSyntaxError) and "depth" in error.msg:
                raise Unreadable(_TOO_DEEP) from None
            # A damaged archive surfaces as whatever the ZIP or XML parser happens to raise.
            raise Unreadable("damaged, or not a Word document. Save it again.") from error
    html = _NUMBER.sub(_numbered, result.value).replace("\xad", "")
    # No link leads to a heading inside a Word file.
    return clean_html(_HEADING.sub(r'<h\1 id="">', html), url)


def _numbered(match: re.Match[str]) -> str:
    is_item, number, label = match.groups()
    return f'<li value="{number}">' if is_item else label


def docx_marks(path: Path) -> tuple[Mark, ...]:
    """From its headers, footers and properties, among which Office keeps a sensitivity label."""
    lines: list[str] = []
    fields: list[tuple[str, str]] = []
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    with zipfile.ZipFile(path) as archive:
        for part in {"docProps/core.xml", "docProps/custom.xml"} & set(archive.namelist()):
            root = etree.fromstring(archive.read(part) or b"<a/>", parser)
            for each in () if root is None else root.iter("{*}contentStatus", "{*}property"):
                name, text = each.get("name", "status"), each.xpath("string()")
                if name.startswith("MSIP_Label_"):
                    name = "sensitivity" if name.endswith("_Name") else ""
                fields += [(name, str(text))] if text else []
        for part in filter(_MARGIN_PART.fullmatch, archive.namelist()):
            root = etree.fromstring(archive.read(part) or b"<a/>", parser)
            lines += () if root is None else _margin_lines(root)
    return *marks_in(sorted(fields)), *margin_marks(lines)


def _margin_lines(part: Element) -> list[str]:
    watermarks = [each.get("string", "") for each in part.iter("{*}textpath")]
    return watermarks + [
        "".join(each.text or "\t" for each in paragraph.iter("{*}t", "{*}tab", "{*}ptab", "{*}br"))
        for paragraph in part.iter("{*}p")
    ]


def _as_shown(file: IO[bytes]) -> IO[bytes]:
    """The file, with what Mammoth would miss spelled out."""
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if "/media/" not in name}
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    roots = {
        name: etree.fromstring(part, parser)
        for name, part in parts.items()
        if name.endswith(".xml") and b"wordprocessingml" in part
    }
    styles = {
        attribute(style, "styleId"): style
        for root in roots.values()
        for style in root.iterfind("{*}style")
    }
    numberings = [root for root in roots.values() if etree.QName(root).localname == "numbering"]
    for name, root in roots.items():
        # Authors leave notes to themselves in hidden text.
        for run in root.findall(".//{*}r"):
            if _is_hidden(run, styles):
                run.clear(keep_tail=True)
        for row in root.findall(".//{*}tr"):
            if skipped := whole_number(value(row, "{*}trPr/{*}gridBefore")):
                add(add(add(row, "tc"), "tcPr"), "gridSpan", skipped)
        for numbering in numberings:
            for item in list_items(root, numbering, styles):
                _write_number(item)
        parts[name] = etree.tostring(root)
    with zipfile.ZipFile(shown := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return shown


def _write_number(item: Item) -> None:
    paragraph, pattern = (
        item.paragraph,
        item.pattern.replace(f"%{item.depth + 1}", str(item.number)),
    )
    is_empty = paragraph.find(".//{*}t") is None
    is_cell = is_empty and etree.QName(next(paragraph.iterancestors())).localname == "tc"
    # Mammoth takes the first, and misses a list that only a style asks for.
    properties = add(next(paragraph.iterfind("{*}pPr")), "numPr")
    add(properties, "ilvl", item.depth)
    add(properties, "numId", 0 if is_cell else item.list_id)
    if item.number is not None and (is_cell or not is_empty):
        # A heading keeps a label such as "Step 2", and a cell may hold nothing but its number.
        has_label = "%" not in pattern and (is_cell or any(map(str.isalpha, pattern)))
        label = f"{pattern} " if has_label else ""
        add(add(paragraph, "r"), "t").text = f"\ufdd0{item.number}\ufdd1{label}\ufdd2"


def _is_hidden(run: Element, styles: Styles) -> bool:
    """The run's own format decides, then its style, then its paragraph's style."""
    paragraph = next(run.iterancestors("{*}p"), run)
    own, shared = run.find("{*}rPr/{*}rStyle"), paragraph.find("{*}pPr/{*}pStyle")
    for each in (run, *inherited(own, styles), *inherited(shared, styles)):
        if (vanish := each.find("{*}rPr/{*}vanish")) is not None:
            return attribute(vanish, "val") not in OFF
    return False
