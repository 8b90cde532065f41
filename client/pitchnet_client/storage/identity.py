"""Stores this player's secret key, in `identity.key` in the home folder."""

import os
import re
from typing import Final

from filelock import FileLock

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet_client.storage.home import home_folder, write_private
from pitchnet_client.storage.reading import UnfitFileError, read_stored

_VERSION: Final = 1
_MAX_BYTES: Final = 2**16


def load_identity() -> Identity:
    """Return the player's identity, creating a key on first use.

    Raises `PitchError` if the file is damaged or too new. Such a file is never replaced.
    """
    path = home_folder() / "identity.key"
    if not path.exists():
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            if not path.exists():
                secret = os.urandom(32).hex().encode()
                write_private(path, b"pitchnet identity %d\n%s\n" % (_VERSION, secret))
    try:
        data = read_stored(path, _MAX_BYTES)
    except UnfitFileError:
        data = b""
    found = re.match(rb"pitchnet identity (\d{1,6})\s+([0-9a-f]{64}\s*\Z)?", data)
    if found and int(found[1]) > _VERSION:
        raise PitchError(f"{path} has format {int(found[1])}, and needs a newer pitchnet.")
    if not (found and found[2]):
        raise PitchError(
            f"Your key in {path} is damaged. Put back a copy of it, or move it away to get a new "
            "key, with which you are a new player to others."
        )
    return Identity(bytes.fromhex(found[2].decode()))
