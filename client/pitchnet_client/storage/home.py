"""The client's home folder: where its files are, and how to write one safely."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def home_path() -> Path:
    """Return the home folder's path: `PITCHNET_HOME`, or else the system's place for data.

    The folder may not exist yet. To write in it, use `home_folder`.
    """
    chosen = os.environ.get("PITCHNET_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("pitchnet", False)


def home_folder(*parts: str) -> Path:
    """Return the home folder, or a folder inside it. A missing one is made, private to the user."""
    folder = home_path()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in parts:
            folder /= part
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        advice = "Set PITCHNET_HOME to a folder that you can write to"
        raise OSError(error.errno, f"Cannot keep files in {folder}: {cause}. {advice}") from None
    return folder


def journal_path(code: str) -> Path:
    """Return the path for the journal of the game with this code."""
    return home_folder("journals") / f"{code}.journal"


def journal_paths() -> list[Path]:
    """Return the paths of all the journals that exist."""
    return list(home_folder("journals").glob("*.journal"))


def regular_table_paths() -> list[Path]:
    """Return the paths of all the regular tables' files."""
    return list(home_path().glob("tables/*.table"))


def write_private(path: Path, data: bytes) -> None:
    """Write a file atomically and durably, readable by the user alone.

    If `path` is a symbolic link, the link stays and its target is replaced.
    """
    if path.is_symlink() and (path.is_file() or not path.exists()):
        path = Path(os.path.realpath(path))
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            sync_to_drive(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_to_drive(descriptor: int) -> None:
    """Flush an open file to the drive, so that it survives a power cut.

    On macOS `fsync` is not enough, because it stops at the drive's cache.
    """
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Network and FAT volumes refuse it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file's name survive a power cut. Windows has no such call, and needs none."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_to_drive(descriptor)
        finally:
            os.close(descriptor)
