"""Where a client keeps its files, and how it writes them."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def home_path() -> Path:
    """`PITCHNET_HOME` or the system's place for data. It need not exist, so it is for reading."""
    moved = os.environ.get("PITCHNET_HOME")
    return Path(moved).expanduser() if moved else platformdirs.user_data_path("pitchnet", False)


def home_folder(*parts: str) -> Path:
    """A folder in there, made if need be, and private to the user."""
    folder = home_path()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in parts:
            folder /= part
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        cure = "Set PITCHNET_HOME to a folder that you can write to"
        raise OSError(error.errno, f"Cannot keep files in {folder}: {cause}. {cure}") from None
    return folder


def journal_path(code: str) -> Path:
    return home_folder("journals") / f"{code}.journal"


def journal_paths() -> list[Path]:
    return list(home_folder("journals").glob("*.journal"))


def regular_table_paths() -> list[Path]:
    return list(home_path().glob("tables/*.table"))


def write_private(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, readable by the user alone. A link stays a link."""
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
    """Make what was written survive a power cut. On macOS, `fsync` stops at the drive's cache."""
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
