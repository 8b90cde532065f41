"""Venues: the ways in which the people of a party reach each other.

There are four: offline (`venue`), on a LAN (`lan`), at a lobby (`lobby`) and through transit relays
(`relay`). Each keeps the party's connections up, words its invite and advertises its table.
`open_venue` picks the right one. It imports the network's modules late, so that a practice game
starts without them.
"""

from pitchnet.wire.greeting import Intent
from pitchnet_client.net.links import Caller
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.venue import RoomName, Route, Venue

__all__ = ["RoomName", "Route", "Venue", "open_venue"]


async def open_venue(
    location: PartyLocation, caller: Caller, code: str, intent: Intent | None, *, listens: bool
) -> Venue:
    """Open the venue for a location.

    With an `intent`, reach the room of `code` now or raise. With none, connect in the background.
    `listens` says whether other players may dial this client, should it come to host.
    """
    venue = _venue_for(location, caller, listens)
    try:
        return await venue.open(code, intent)
    except BaseException:
        await venue.close()
        raise


def _venue_for(location: PartyLocation, caller: Caller, listens: bool) -> Venue:
    if location.relays:
        from pitchnet_client.venues.relay import RelayVenue

        return RelayVenue(location, caller)
    if location.embedded:
        from pitchnet_client.venues.lan import LanVenue

        return LanVenue(location, caller, listens=listens)
    if location.lobby:
        from pitchnet_client.venues.lobby import LobbyVenue

        return LobbyVenue(location, caller, listens=listens)
    return Venue(location)
