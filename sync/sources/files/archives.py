"""Unpacks a zip into a folder that lasts as long as it is read."""

import io
import re
import shutil
import stat
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from retrieval.documents import DocumentKey
from storage.text import encoding_of
from storage.values import storable
from sync.cleaning.visibility import Visibility
from sync.source import Skipped
from sync.sources import limits
from sync.sources.files.generators import NOTION_ID
from sync.sources.files.pages import PAGE_SUFFIXES
from sync.sources.files.walking import LEFT_OUT
from sync.sources.limits import MB, Unreadable

# Notion names these anew in each export.
_EXPORT = re.compile(r"(?:[\da-f-]{36}_)?Export(?:Block)?-[\da-f-]{36}(?:-Part-\d++)?")
_PART = re.compile(r"Part-\d++\.zip$")
_NEVER_READ = {*LEFT_OUT, ".git", ".DS_Store", "Thumbs.db", "desktop.ini"}
_ASSETS = {
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".bmp", ".tif", ".tiff", ".psd"),
    *(".mp4", ".mov", ".webm", ".avi", ".mkv", ".mp3", ".m4a", ".wav", ".zip", ".dmg", ".exe"),
}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LONGEST_NAME = 255
_SPLIT = "Export a part at a time, or unpack it and add the folder."
_AGAIN = "Unpack it and add the folder."
_TOO_MANY = f"holds more than the limit of {limits.ZIP_ENTRIES:,} files. {_SPLIT}"


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


@contextmanager
def unpacked(path: Path) -> Iterator[tuple[Path, list[Skipped]]]:
    """The folder, and what could not be put into it."""
    limits.check_size(path, limits.ZIP_BYTES, _SPLIT)
    with TemporaryDirectory(prefix="deskhand-") as scratch:
        # A generator's settings are looked for up to three folders above.
        folder = Path(scratch, "a", "b", path.stem.strip(".") or "zip")
        folder.mkdir(parents=True)
        unpacker = _Unpacker(Path(scratch), folder, path.stat().st_size)
        try:
            unpacker.unpack(path, depth=1)
        except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
            raise Unreadable("damaged, or not a zip. Download or export it again.") from None
        root = _unwrapped(folder)
        yield root, [_skipped(each, root, reason) for each, reason in unpacker.left_out]


class _ZipReader(io.BufferedReader):
    """`ZipFile` reads the list of files in one go, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > limits.ZIP_LIST_BYTES:
            raise Unreadable(_TOO_MANY)
        return super().read(size)


class _Unpacker:
    def __init__(self, scratch: Path, folder: Path, size: int) -> None:
        self.left_out: list[tuple[Path, str]] = []
        self._scratch = scratch
        self._folder = folder
        self._most = max(10 * MB, limits.COMPRESSION_RATIO * size)
        self._entries = self._bytes = self._bytes_of_parts = 0

    def unpack(self, path: Path, depth: int) -> None:
        if depth > limits.ZIP_DEPTH:
            raise Unreadable(f"holds zips more than {limits.ZIP_DEPTH} deep. {_AGAIN}")
        with _ZipReader(io.FileIO(path)) as file, ZipFile(file) as archive:
            self._entries += len(archive.infolist())
            if self._entries > limits.ZIP_ENTRIES:
                raise Unreadable(_TOO_MANY)
            named = ((each, _name_of(each)) for each in archive.infolist())
            files = {each: name for each, name in named if name}
            parts = _parts_among(files)
            self._check_sizes(files, parts)
            for member, name in files.items():
                if member in parts:
                    _copy(archive, member, inner := self._scratch / f"{depth}.zip")
                    self.unpack(inner, depth + 1)
                else:
                    self._put(archive, member, name)

    def _check_sizes(self, files: dict[ZipInfo, PurePosixPath], parts: set[ZipInfo]) -> None:
        """No more is ever unpacked of a file than the size that it states."""
        self._bytes += sum(each.file_size for each, name in files.items() if not _is_asset(name))
        self._bytes_of_parts += sum(each.file_size for each in parts)
        if self._bytes > limits.ZIP_UNPACKED_BYTES or self._bytes_of_parts > limits.ZIP_BYTES:
            most = limits.ZIP_UNPACKED_BYTES // MB
            raise Unreadable(f"unpacks to more than the limit of {most} MB. {_SPLIT}")
        if self._bytes + self._bytes_of_parts > self._most:
            raise Unreadable(
                f"unpacks to more than {limits.COMPRESSION_RATIO} times its size, which no "
                f"ordinary export does. If you trust it: {_AGAIN.lower()}"
            )

    def _put(self, archive: ZipFile, member: ZipInfo, name: PurePosixPath) -> None:
        folders = [part for part in name.parts[:-1] if not _EXPORT.fullmatch(part)]
        target = self._folder.joinpath(*folders, name.name)
        longest = max(len(part.encode()) for part in name.parts)
        if stat.S_ISLNK(member.external_attr >> 16):
            self.left_out.append((target, "a link, which is not followed in a zip. Zip the file."))
        elif len(folders) > limits.FOLDER_DEPTH or longest > _LONGEST_NAME:
            self.left_out.append((target, "its path is too long. Shorten it, and export again."))
        else:
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if _is_asset(name):
                    target.touch()
                else:
                    _copy(archive, member, target)
            except OSError as error:
                raise Unreadable(
                    f"{name} cannot be unpacked ({error.strerror}). Check the zip, and that "
                    f"{self._scratch.parent} has room."
                ) from None


def _name_of(member: ZipInfo) -> PurePosixPath | None:
    """None for a folder, and for what an operating system has added."""
    name = member.filename
    if not (name.isascii() or member.flag_bits & _UTF8_NAME) and name == member.orig_filename:
        # macOS writes UTF-8 without saying so.
        name = (raw := name.encode("cp437")).decode(encoding_of(raw, "cp850"))
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    path = PurePosixPath(name)
    if name.endswith("/") or not path.parts:
        return None
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", name):
        raise Unreadable(f'the name "{name[:200]}" leads out of the zip. Zip the folder again.')
    return path if _NEVER_READ.isdisjoint(path.parts) else None


def _parts_among(files: dict[ZipInfo, PurePosixPath]) -> set[ZipInfo]:
    """The zips that the export itself was put into. Any other is a page's attachment."""
    zips = {each for each, name in files.items() if name.suffix.lower() == ".zip"}
    at_top = {each for each in zips if len(files[each].parts) == 1}
    if len(files) == 1 and at_top:
        return at_top
    is_all = len(zips) == len(files)
    return {each for each in (zips if is_all else at_top) if _PART.search(files[each].name)}


def _is_asset(name: PurePosixPath) -> bool:
    """Most of an export's size, and never read."""
    return name.suffix.lower() in _ASSETS


def _copy(archive: ZipFile, member: ZipInfo, target: Path) -> None:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(f"protected by a password. {_AGAIN}")
    # The other methods cannot be stopped at a size.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unreadable(f"compressed with a method other than Deflate. {_AGAIN}")
    with archive.open(member) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)


def _unwrapped(folder: Path) -> Path:
    """One folder around everything is often named for the day. A name that withholds stays."""
    inside = list(folder.iterdir())
    is_wrapper = len(inside) == 1 and inside[0].is_dir() and not inside[0].name.startswith(".")
    if is_wrapper and not Visibility().why_folder_is_withheld(NOTION_ID.sub("", inside[0].name)):
        return inside[0]
    return folder


def _skipped(path: Path, root: Path, reason: str) -> Skipped:
    name = storable(path.relative_to(root).as_posix() if root in path.parents else path.name)
    is_page = path.suffix.lower() in PAGE_SUFFIXES
    return Skipped(name, reason, DocumentKey(name), hides_documents=not is_page)
