"""Settings of glibc's allocator, which otherwise keeps much of the memory that is freed."""

import ctypes
import platform

GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
# M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD: one heap, with large arrays kept out of it.
# NumPy asks for huge pages for an array of over 4 MB, and the heap could not give those back.
OPTIONS = (-8, 1), (-3, 4_000_000), (-1, 8_000_000)


def use_one_heap() -> None:
    """Every run has a new thread, and each would leave a half-empty heap of its own."""
    if GLIBC:
        for option, value in OPTIONS:
            GLIBC.mallopt(option, value)


def return_unused() -> None:
    """Give the system back the free pages of the heap, and those of Arrow's own allocator."""
    import pyarrow  # here, so that the server starts without it

    pyarrow.default_memory_pool().release_unused()
    if GLIBC:
        GLIBC.malloc_trim(0)
