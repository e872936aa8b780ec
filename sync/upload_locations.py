"""How a source names an uploaded file. Every command loads this, so it imports no SQL."""

SCHEME = "upload://"


def is_upload(location: str) -> bool:
    return location.startswith(SCHEME)


def file_name(location: str) -> str:
    return location.rpartition("/")[2]
