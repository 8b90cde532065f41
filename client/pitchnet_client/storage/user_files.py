"""Reading the files that a user names."""

import glob
import os
import sys
from pathlib import Path
from typing import Final

from pitchnet.parsing.decoding import MAX_FILE_BYTES, DecodeError

_SMALL_FILE_BYTES: Final = 2**20


def matching_paths(pattern: str) -> list[str]:
    """Expand `*` and `?`, as Windows's shells do not. A pattern that fits nothing is kept."""
    if os.path.lexists(pattern) or not {"*", "?"} & set(pattern):
        return [pattern]
    literal_brackets = os.path.expanduser(pattern).replace("[", "[[]")  # noqa: PTH111
    return sorted(glob.glob(literal_brackets)) or [pattern]  # noqa: PTH207


def read_user_file(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """At most one byte over the limit: enough for the decoder to refuse the file as too large."""
    try:
        with Path(path).expanduser().open("rb") as file:
            # Asking for all at once would make Windows set aside that much memory for each file.
            start = file.read(min(limit, _SMALL_FILE_BYTES))
            return start + file.read(limit + 1 - len(start)) if file.peek(1) else start
    except OSError as error:
        raise DecodeError(f"The file cannot be read: {error.strerror or error}.") from None
    except (ValueError, RuntimeError):
        raise DecodeError("The file cannot be read: that is not a path.") from None


def read_argument(path: str, limit: int) -> bytes:
    """As `read_user_file`, for a command line, where `-` is standard input."""
    if path != "-":
        return read_user_file(path, limit)
    if sys.stdin is None:
        raise DecodeError("The file cannot be read: standard input is closed.")
    return sys.stdin.buffer.read(limit + 1)
