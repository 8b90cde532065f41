"""The places at which a party can be: offline, on a LAN, at a lobby, or at transit relays.

Each gives the party its links, its invite and its advert. The network's modules are imported late,
so that a practice game starts without them.
"""

from pitchnet.wire.greeting import Intent
from pitchnet_client.net.links import Caller
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.venue import Route, Venue

__all__ = ["Route", "Venue", "open_venue"]


async def open_venue(
    site: PartyLocation, caller: Caller, code: str, intent: Intent | None, *, listens: bool
) -> Venue:
    """Go to a site. With an `intent`, reach `code` now or raise; otherwise do so in the background.

    `listens` is whether this client may let others dial it, should it come to host.
    """
    venue = _venue_at(site, caller, listens)
    try:
        return await venue.open(code, intent)
    except BaseException:
        await venue.close()
        raise


def _venue_at(site: PartyLocation, caller: Caller, listens: bool) -> Venue:
    if site.relays:
        from pitchnet_client.venues.relay import RelayVenue

        return RelayVenue(site, caller)
    if site.embedded:
        from pitchnet_client.venues.lan import LanVenue

        return LanVenue(site, caller, listens=listens)
    if site.lobby:
        from pitchnet_client.venues.lobby import LobbyVenue

        return LobbyVenue(site, caller, listens=listens)
    return Venue(site)
