"""Reading the files that a user names."""

import glob
import os
import sys
from pathlib import Path

from pitchnet.parsing.decoding import MAX_FILE_BYTES, DecodeError
from pitchnet_client.storage.reading import read_start, read_stored


def matching_paths(pattern: str) -> list[str]:
    """Expand `*` and `?`, as Windows's shells do not. A pattern that fits nothing is kept."""
    if os.path.lexists(pattern) or not {"*", "?"} & set(pattern):
        return [pattern]
    literal_brackets = os.path.expanduser(pattern).replace("[", "[[]")  # noqa: PTH111
    return sorted(glob.glob(literal_brackets)) or [pattern]  # noqa: PTH207


def read_user_file(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Read at most one byte over the limit: enough for the decoder to refuse it as too large."""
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
    """As `read_user_file`, for a file that was found in the home folder, which may be no pipe."""
    try:
        return read_stored(path, limit)
    except OSError as error:
        raise _unreadable(error) from None


def _unreadable(error: OSError) -> DecodeError:
    return DecodeError(f"The file cannot be read: {error.strerror or error}.")


def read_argument(path: str, limit: int) -> bytes:
    """As `read_user_file`, for a command line, where `-` is standard input."""
    if path != "-":
        return read_user_file(path, limit)
    if sys.stdin is None:
        raise DecodeError("The file cannot be read: standard input is closed.")
    return sys.stdin.buffer.read(limit + 1)
