"""Keeping a server's memory level. glibc gives threads heaps of their own, and holds on to what each has freed."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from malloc.h


def share_heaps() -> None:
    """Call it before the threads start."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def give_back_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
