"""Runs a reader in a process of its own, under limits, so that no input can take the bot down.

Sizes cannot tell in advance what a parser will make of a file: 2 kB of PDF can unpack to gigabytes.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

from storage.confinement import confine
from sync.sources import limits
from sync.sources.limits import MB, Unreadable

T = TypeVar("T")

_FIX = "Split it into smaller parts, or save it in a simpler form."


def confined(read: Callable[..., Iterator[T]], path: Path, *more: object) -> Iterator[T]:
    """What `read(path, *more)` yields or raises."""
    return _in_a_process(read, (path, *more), path.stat().st_size)


def converted(convert: Callable[..., T], text: str, *more: object) -> T:
    """`convert(text, *more)`, confined if the text is large enough to be worth a process."""
    if len(text) <= limits.UNCONFINED_CHARACTERS:
        return convert(text, *more)
    # Counting takes a moment, and running into the memory limit a minute.
    if text.count("<") - text.count("</") > limits.HTML_TAGS:
        raise Unreadable(f"holds more than {limits.HTML_TAGS:,} tags. {_FIX}")
    [result] = _in_a_process(_result_of, (convert, text, *more), len(text))
    return cast(T, result)


def _result_of(call: Callable[..., object], *arguments: object) -> Iterator[object]:
    yield call(*arguments)


def _in_a_process(
    read: Callable[..., Iterator[T]], arguments: tuple[object, ...], size: int
) -> Iterator[T]:
    seconds = limits.READER_SECONDS + limits.READER_SECONDS_PER_MB * (size // MB)
    with subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                pickle.dump((read, arguments, limits.READER_BYTES, seconds), child.stdin)
            while not isinstance(item := pickle.load(child.stdout), Exception):
                yield item
        except (EOFError, pickle.UnpicklingError):
            too_slow = sys.platform != "win32" and child.wait() == -signal.SIGXCPU
            item = Unreadable(f"takes over {seconds} s to read. {_FIX}") if too_slow else None
        finally:
            child.kill()
    if item is None or isinstance(item, MemoryError):
        most = limits.READER_BYTES // MB
        raise Unreadable(f"needs over {most:,} MB of memory, or crashes its reader. {_FIX}")
    if not isinstance(item, StopIteration):
        raise item


def _serve() -> None:
    read, arguments, most_bytes, seconds = pickle.load(sys.stdin.buffer)
    out, sys.stdout = sys.stdout.buffer, sys.stderr
    confine(most_bytes, seconds)
    ending: Any = StopIteration()
    try:
        for item in read(*arguments):
            out.write(pickle.dumps(item))
    except Exception as error:
        # Readers report whatever their parser raises as damage.
        ending = MemoryError() if isinstance(error.__cause__, MemoryError) else error
    out.write(pickle.dumps(ending))
    out.flush()
