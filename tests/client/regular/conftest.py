"""Fixtures for meetings of regular tables."""

import pytest

from pitchnet_client.net.transit import tunnel
from pitchnet_client.party import arrival


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    """Two who then miss each other both host, until one gives way."""
    monkeypatch.setattr(arrival, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(tunnel, "_HASH_BYTES", 2**13)


@pytest.fixture(params=["lobby", "relay"])
def place(request, lobby, relay):
    return lobby if request.param == "lobby" else relay.place
