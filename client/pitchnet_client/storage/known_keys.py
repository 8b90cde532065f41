"""Remembers the keys with which each name has played, so that a new key can be pointed out.

The file `known-keys.json` maps each name, in lower case, to key fingerprints, the latest last.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Final

import msgspec

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet_client.storage.home import home_folder, write_private
from pitchnet_client.storage.reading import read_stored

_VERSION: Final = 1
_MAX_NAMES: Final = 5000
_MAX_KEYS_PER_NAME: Final = 8
_MAX_BYTES: Final = 8 * 2**20


class _Versioned(msgspec.Struct):
    version: int


class _File(_Versioned):
    names: dict[str, list[str]]


class KnownKeys:
    """The names and keys of the people with whom this player has played.

    Making one reads the file. If it cannot be read, it is left as it is and `PitchError` is raised.
    """

    def __init__(self) -> None:
        self._path = home_folder() / "known-keys.json"
        self._names = self._read()

    def _read(self) -> dict[str, list[str]]:
        try:
            data = read_stored(self._path, _MAX_BYTES)
            if msgspec.json.decode(data, type=_Versioned).version <= _VERSION:
                return msgspec.json.decode(data, type=_File).names
            problem = "needs a newer pitchnet"
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, RecursionError, msgspec.DecodeError):
            problem = "cannot be read"
        raise PitchError(f"{self._path} {problem}, so players' keys are not being checked.")

    def warning(self, name: str, key: bytes) -> str | None:
        """Return a warning if `name` has played before but never with `key`, or else None."""
        known = self._names.get(name.casefold())
        key_fingerprint = fingerprint(key)
        if not known or key_fingerprint in known:
            return None
        return (
            f"{name} has a new key, {key_fingerprint}; last time it was {known[-1]}. "
            "This may be a new computer, or someone else. Settings says how to carry a key over."
        )

    def remember(self, players: Iterable[tuple[str, bytes]]) -> None:
        """Add these names and keys to the file, dropping the oldest if it is full."""
        with suppress(PitchError, OSError):  # No game stops for the sake of this file.
            self._names = self._read()  # Another window may have added to it.
            for shown_name, key in players:
                name = shown_name.casefold()
                key_fingerprint = fingerprint(key)
                others = [known for known in self._names.pop(name, []) if known != key_fingerprint]
                self._names[name] = [*others, key_fingerprint][-_MAX_KEYS_PER_NAME:]
            latest = dict(list(self._names.items())[-_MAX_NAMES:])
            text = json.dumps({"version": _VERSION, "names": latest}, indent=1)
            write_private(self._path, f"{text}\n".encode())
