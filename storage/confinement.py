"""Caps the process that calls it, before it reads something that a stranger made."""

import os
import sys
from contextlib import suppress


def confine(most_bytes: int, seconds: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    spent = round(sum(os.times()[:2]))
    caps = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: spent + seconds,
        resource.RLIMIT_DATA: most_bytes,
    }
    for kind, most in caps.items():
        with suppress(ValueError, OSError):  # the host's own limit is lower, or it has no such one
            resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))
