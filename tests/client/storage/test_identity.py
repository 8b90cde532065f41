"""The file that holds the player's key."""

import pytest

from pitchnet.errors import PitchError
from pitchnet_client.storage.identity import load_identity


@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "is damaged"),
        (b"pitchnet identity 1\nabc", "is damaged"),
        (b"pitchnet identity 2\n", "newer"),
    ],
)
def test_a_key_is_made_once_and_never_replaced(home, content, sentence):
    assert load_identity().key == load_identity().key
    (home / "identity.key").write_bytes(content)
    with pytest.raises(PitchError, match=sentence):
        load_identity()
    assert (home / "identity.key").read_bytes() == content
