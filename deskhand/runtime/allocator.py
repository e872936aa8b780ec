"""Keeps the memory of a long-running process flat on Linux."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each grows to the most that it ever held."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
