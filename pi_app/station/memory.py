"""Keeping a server's memory level through a day of games."""

import ctypes
import platform


def give_back_memory() -> None:
    """glibc keeps what each of the server's many threads has freed, which otherwise mounts by megabytes a game."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
