"""The lobby that runs inside a player's client. Nothing else in the client imports the lobby."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import one_address
from pitchnet_lobby.server import embedded_lobby


@asynccontextmanager
async def own_lobby(
    bind: str | None, port: int | None, owner: bytes | None = None
) -> AsyncIterator[LobbyAddress]:
    """Gives the address at which this machine reaches it. No `port` means the usual one."""
    async with embedded_lobby(bind, port, owner) as bound:
        yield LobbyAddress(one_address(bind) or "127.0.0.1", bound)
