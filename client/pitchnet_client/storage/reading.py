"""The one way in which the client reads a file, so that none can hang it or fill its memory."""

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
    """Read a file of the home folder. Raises `OSError` unless it is a plain one within `limit`."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnfitFileError(errno.EINVAL, "It is not an ordinary file", str(path))
    if status.st_size > limit or len(data := read_start(path, limit + 1)) > limit:
        raise UnfitFileError(
            errno.EFBIG, f"It is too large: the limit is {limit:,} bytes", str(path)
        )
    return data


def read_start(path: Path, size: int) -> bytes:
    """Read at most `size` bytes. A pipe is read if it has a writer, and is otherwise empty."""
    with open(path, "rb", opener=open_without_waiting) as file:
        # Asking for all at once would make Windows set aside that much memory for each file.
        start = file.read(min(size, _FIRST_READ_BYTES))
        return start + file.read(size - len(start)) if file.peek(1) else start


def open_without_waiting(path: str | Path, flags: int, mode: int = 0o600) -> int:
    """An `opener` for `open`, which by itself waits for ever for the other end of a pipe."""
    if sys.platform == "win32":
        return os.open(path, flags, mode)
    descriptor = os.open(path, flags | os.O_NONBLOCK, mode)
    os.set_blocking(descriptor, True)
    return descriptor
