"""How much a file, page or record may hold, and the error for one that cannot be used."""

import zipfile
from pathlib import Path

MB = 1_000_000
PAGE_BYTES = 5 * MB
DOCUMENT_BYTES = 100 * MB
JSON_BYTES = 50 * MB
TABLE_BYTES = 2000 * MB
RECORD_CHARACTERS = 2_000_000
DOCX_XML_BYTES = 20 * MB
XLSX_XML_BYTES = 1000 * MB
PDF_STREAM_BYTES = 200 * MB
PDF_PAGES = 2000
COMPRESSION_RATIO = 200
ZIP_BYTES = 2000 * MB
ZIP_UNPACKED_BYTES = 1000 * MB
ZIP_ENTRIES = 50_000
ZIP_LIST_BYTES = 20 * MB
ZIP_DEPTH = 3
REPOSITORY_FILES = 200_000
FOLDER_DEPTH = 40
BROKEN_ROWS = 100
JSON_CONTAINERS = 2_000_000
HTML_TAGS = 250_000
COLUMNS = 2000
# Every PDF and Word file, and a text or workbook past its size here, is read under these limits.
UNCONFINED_CHARACTERS = 500_000
UNCONFINED_XLSX_BYTES = 2 * MB
READER_BYTES = 1000 * MB
READER_SECONDS = 20
READER_SECONDS_PER_MB = 20

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


class Unreadable(Exception):
    """The message gives the cause and the fix; whoever catches it says where it is."""


def check_size(path: Path, most: int, fix: str = "Split it into smaller files.") -> None:
    if path.stat().st_size > most:
        raise Unreadable(f"larger than the limit of {most // MB} MB. {fix}")


def check_archive(path: Path, most_unpacked: int) -> int:
    """The unpacked size of a Word or Excel file. Unpacking stops at the sizes checked here."""
    check_size(path, DOCUMENT_BYTES)
    with path.open("rb") as file:
        if file.read(4) == _OLE_SIGNATURE:
            raise Unreadable(
                "protected by a password, or in an old Office format. "
                f"Save it as {path.suffix} without a password."
            )
        try:
            members = zipfile.ZipFile(file).infolist()
        except zipfile.BadZipFile:
            raise Unreadable(f"damaged, or not a {path.suffix} file. Save it again.") from None
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(10 * MB, COMPRESSION_RATIO * path.stat().st_size):
        raise Unreadable(
            f"unpacks to more than {COMPRESSION_RATIO} times its size, which no ordinary "
            "document does. Save it again, or export it in another format."
        )
    if sum(m.file_size for m in members if "/media/" not in m.filename) > most_unpacked:
        raise Unreadable(
            f"unpacks to more than the limit of {most_unpacked // MB} MB. "
            "Split it into smaller files."
        )
    return unpacked
