"""Practice games with the same deals in every run. As a script, this is `pitchnet` with them.

A deal follows from the players' random bytes and from the table's id, which covers the time at
which the table opened. So both are fixed. Set TEST_SEED to try the tests on other deals.
"""

import os
import random
import secrets
import sys
from types import SimpleNamespace

from pitchnet_client.__main__ import main
from pitchnet_client.party import games

SEEDED = ["-P", __file__]
"""Arguments for `python`, in place of `-m pitchnet_client`."""
_OPENED_AT = 1_750_000_000


def seed_deals(patch):
    """Fix the deals and the bots' choices. `patch` is `setattr`, or `monkeypatch.setattr`."""
    seed = os.environ.get("TEST_SEED", "0")
    patch(os, "urandom", random.Random(f"deals {seed}").randbytes)
    patch(secrets, "randbits", random.Random(f"bots {seed}").getrandbits)
    patch(games, "time", SimpleNamespace(time=lambda: _OPENED_AT))


if __name__ == "__main__":
    seed_deals(setattr)
    sys.exit(main())
