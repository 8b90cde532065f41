"""Reading the files that a user names."""

from pathlib import Path

from pitchnet.decoding import MAX_FILE_BYTES, DecodeError


def read_user_file(path: str | Path) -> bytes:
    """The file's bytes, or a `DecodeError`. It never reads far past the size limit."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise DecodeError(f"The file cannot be read: {error.strerror or error}.") from None
    except (ValueError, RuntimeError):
        raise DecodeError("The file cannot be read: that is not a path.") from None
    if len(data) > MAX_FILE_BYTES:
        raise DecodeError(f"The file is too large: the limit is {MAX_FILE_BYTES // 10**6} MB.")
    return data
