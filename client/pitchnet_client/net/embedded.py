"""Runs a lobby inside a player's client, for play on a LAN or through relays.

No other module of the client imports the lobby's server.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import bound_address
from pitchnet_lobby.server import embedded_lobby


@asynccontextmanager
async def own_lobby(
    bind: str | None, port: int | None, owner: bytes | None = None
) -> AsyncIterator[LobbyAddress]:
    """Run a lobby within the block, and yield the address at which this machine reaches it.

    A `port` of None means the usual one. `owner` is the player's key, which the lobby tells to
    those who enter.
    """
    async with embedded_lobby(bind, port, owner) as bound:
        yield LobbyAddress(bound_address(bind) or "127.0.0.1", bound)
