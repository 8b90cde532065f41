"""Reads files with limits, so that no file can hang the client or fill its memory.

Every file that the client reads goes through this module.
"""

import errno
import os
import stat
import sys
from pathlib import Path
from typing import Final

_FIRST_READ_BYTES: Final = 2**20


class UnfitFileError(OSError):
    """A file that is too large, or that is a pipe or a device."""


def read_stored(path: Path, limit: int) -> bytes:
    """Read a whole file of the home folder.

    Raises `UnfitFileError` unless it is an ordinary file of at most `limit` bytes.
    """
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnfitFileError(errno.EINVAL, "It is not an ordinary file", str(path))
    if status.st_size <= limit:
        data = read_start(path, limit + 1)
        if len(data) <= limit:  # The file may have grown since it was measured.
            return data
    raise UnfitFileError(errno.EFBIG, f"It is too large: the limit is {limit:,} bytes", str(path))


def read_start(path: Path, size: int) -> bytes:
    """Read up to `size` bytes from the start of a file. A pipe with no writer reads as empty."""
    with open(path, "rb", opener=open_without_waiting) as file:
        # Asking for all at once would make Windows set aside that much memory for each file.
        start = file.read(min(size, _FIRST_READ_BYTES))
        return start + file.read(size - len(start)) if file.peek(1) else start


def open_without_waiting(path: str | Path, flags: int, mode: int = 0o600) -> int:
    """Open a file descriptor without waiting for the other end of a named pipe.

    Pass this as the `opener` of `open`, which by itself would wait for ever.
    """
    if sys.platform == "win32":
        return os.open(path, flags, mode)
    descriptor = os.open(path, flags | os.O_NONBLOCK, mode)
    os.set_blocking(descriptor, True)
    return descriptor
