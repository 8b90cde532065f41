"""The file of the keys with which each name has played."""

import json

import pytest

from pitchnet.errors import PitchError
from pitchnet_client.storage.known_keys import KnownKeys


def test_known_keys_of_a_newer_version_are_left_alone(home):
    known = KnownKeys()
    known.remember([("Ben", bytes(32))])
    assert KnownKeys().warning("BEN", bytes(32)) is None
    assert "has a new key" in KnownKeys().warning("BEN", b"\1" * 32)
    (home / "known-keys.json").write_text(newer := json.dumps({"version": 2}))
    known.remember([("Cleo", bytes(32))])
    with pytest.raises(PitchError, match="needs a newer pitchnet"):
        KnownKeys()
    assert (home / "known-keys.json").read_text() == newer
