"""Looks for a table to join: in a lobby's hall, by quick match, or on the LAN."""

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
    """Connect to a lobby's hall now, or raise, and stay connected until the block ends."""
    from pitchnet_client.net.hall import HallClient

    hall = HallClient(lobby, Caller(load_identity(), options.name, options.member_code))
    try:
        await hall.open()
        yield hall
    finally:
        await hall.close()


@asynccontextmanager
async def open_nearby(options: Options) -> AsyncIterator[Nearby]:
    """Yield a list of the LAN's tables that keeps itself up to date. Discovery off finds none."""
    if not options.discovery:
        yield Nearby()
        return
    from pitchnet_client.net.discovery import browse

    async with browse(options.bind) as nearby:
        yield nearby


def referee_of(welcome: Welcome, lobby: LobbyAddress) -> bytes:
    """Return the key of a lobby's referee, or raise a `PitchError` if it rates no games."""
    if welcome.referee is None:
        raise PitchError(f"The lobby at {lobby.url} keeps no ladder, so it cannot rate a game.")
    return welcome.referee


async def seek_match(hall: "HallClient", request: QuickMatch) -> Matched:
    """Ask for a quick match, and return it once the lobby has enough players for a table."""
    hall.keep_requesting(Seek(request.rules, request.rated))
    reported_pool = None
    while hall.match is None:
        if hall.error:
            raise hall.error
        if hall.pool and hall.pool != reported_pool:
            reported_pool = hall.pool
            request.on_waiting(hall.pool)
        await hall.changed()
    return hall.match
