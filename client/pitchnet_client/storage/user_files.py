"""Reads files whose faults are to be reported to the user, such as those named in a command.

Every failure becomes a `DecodeError` with a sentence that can be shown.
"""

import glob
import os
import sys
from pathlib import Path

from pitchnet.parsing.decoding import MAX_FILE_BYTES, DecodeError
from pitchnet_client.storage.reading import read_start, read_stored


def matching_paths(pattern: str) -> list[str]:
    """Expand `*` and `?` in a path, which Windows's shells do not do.

    A pattern that matches nothing is returned as it is.
    """
    if os.path.lexists(pattern) or not {"*", "?"} & set(pattern):
        return [pattern]
    literal_brackets = os.path.expanduser(pattern).replace("[", "[[]")  # noqa: PTH111
    return sorted(glob.glob(literal_brackets)) or [pattern]  # noqa: PTH207


def read_user_file(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read a file that the user named, which may be a pipe.

    At most `limit` + 1 bytes are read, which is enough for a decoder to refuse the file as too
    large.
    """
    try:
        file = Path(path).expanduser()
        data = read_start(file, limit + 1)
        if not data and file.is_fifo():
            raise DecodeError("The file cannot be read: it is a pipe, and nothing came through it.")
    except OSError as error:
        raise _unreadable(error) from None
    except (ValueError, RuntimeError):
        raise DecodeError("The file cannot be read: that is not a path.") from None
    return data


def read_own_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read a file of the home folder, which must be an ordinary file of at most `limit` bytes."""
    try:
        return read_stored(path, limit)
    except OSError as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError) -> DecodeError:
    return DecodeError(f"The file cannot be read: {error.strerror or error}.")


def read_argument(path: str, limit: int) -> bytes:
    """Read a file named on the command line, as `read_user_file` does. `-` is standard input."""
    if path != "-":
        return read_user_file(path, limit)
    if sys.stdin is None:
        raise DecodeError("The file cannot be read: standard input is closed.")
    return sys.stdin.buffer.read(limit + 1)
