"""Looking for a table: in a lobby's hall, or on the LAN."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from pitchnet.errors import PitchError
from pitchnet.wire.hall import Matched, Seek, Welcome
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.links import Caller
from pitchnet_client.net.nearby import Nearby
from pitchnet_client.party.requests import QuickMatch
from pitchnet_client.session import Options
from pitchnet_client.storage.identity import load_identity

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient


@asynccontextmanager
async def open_hall(lobby: LobbyAddress, options: Options) -> AsyncIterator["HallClient"]:
    """Enter a lobby's hall now, or raise, and stay there until the block ends."""
    from pitchnet_client.net.hall import HallClient

    hall = HallClient(lobby, Caller(load_identity(), options.name, options.member_code))
    try:
        await hall.open()
        yield hall
    finally:
        await hall.close()


@asynccontextmanager
async def open_nearby(options: Options) -> AsyncIterator[Nearby]:
    """Gather the tables on the LAN. With discovery off it finds nothing."""
    if not options.discovery:
        yield Nearby()
        return
    from pitchnet_client.net.discovery import browse

    async with browse(options.bind) as nearby:
        yield nearby


def referee_of(welcome: Welcome, lobby: LobbyAddress) -> bytes:
    if welcome.referee is None:
        raise PitchError(f"The lobby at {lobby.url} keeps no ladder, so it cannot rate a game.")
    return welcome.referee


async def seek_match(hall: "HallClient", request: QuickMatch) -> Matched:
    """Wait until the lobby has enough players for a table."""
    hall.wish(Seek(request.rules, request.rated))
    told = None
    while hall.match is None:
        if hall.error:
            raise hall.error
        if hall.pool and hall.pool != told:
            told = hall.pool
            request.on_waiting(told)
        await hall.changed()
    return hall.match
