"""A party at a lobby that somebody runs. Its room outlasts any one player."""

from msgspec.structs import replace

from pitchnet.wire.greeting import Intent
from pitchnet.wire.hall import Advert, Advertise
from pitchnet.wire.invite import Invite
from pitchnet_client.net.direct import DirectLinks
from pitchnet_client.net.hall import HallClient
from pitchnet_client.net.links import Caller
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.session.plan import Entrance, PartyLocation
from pitchnet_client.venues.rooms import RoomName, RoomVenue
from pitchnet_client.venues.venue import Route, Venue


class LobbyVenue(RoomVenue):
    """Stays in the party's room, and for its leader also in the room of each door."""

    has_hall = True

    def __init__(self, site: PartyLocation, caller: Caller, *, listens: bool) -> None:
        super().__init__(site, caller)
        assert site.lobby is not None
        self._lobby = site.lobby
        self._listens = listens
        self._hall: HallClient | None = None
        self._listed: Advert | None = None

    @property
    def _home(self) -> RoomLinks | None:
        stay = self._stays.get(RoomName(b"", self._route.home))
        return stay.links if stay else None

    @property
    def direct(self) -> frozenset[bytes]:
        return self._home.direct if self._home else frozenset()

    async def open(self, code: str, intent: Intent | None) -> Venue:
        """An invite does not say whether its lobby is a player's own, but the lobby does."""
        if intent is None:
            return self
        links = self._links(code, opened=intent == "open")
        owner = await links.open(intent)
        if owner is None or intent != "join":
            self._enter(RoomName(b"", code), links)
            return self
        from pitchnet_client.venues.lan import LanVenue

        site = replace(self.site, embedded=True, lobby=None, entrance=Entrance(owner, self._lobby))
        lan = LanVenue(site, self._caller, listens=self._listens)
        return await lan.open_from(RoomName(owner, code), links)

    def _links(self, code: str, *, opened: bool) -> RoomLinks:
        site = self.site
        if site.direct:
            return DirectLinks(self._lobby, code, self._caller, site.bind, site.port, opened)
        return RoomLinks(self._lobby, code, self._caller)

    def follow(self, route: Route) -> None:
        self._route = route
        doors = route.doors if route.leader == self._me else ()
        wanted = [RoomName(b"", code) for code in (route.home, *doors)]
        is_founder = route.roll is not None and route.roll.people[0].key == self._me
        for name in wanted:
            if name not in self._stays:
                self._enter(name, self._links(name.code, opened=is_founder))
        self._keep_to(wanted)

    def _is_final(self, name: RoomName, reason: str) -> bool:
        return name.code == self._route.home or super()._is_final(name, reason)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        if self._home:
            self._home.seat(members, host)

    def invite(self, code: str) -> Invite:
        return Invite(code, self._lobby)

    def advertise(self, advert: Advert | None, host_name: str) -> None:
        """List a public table in the hall, except between its games."""
        roll = self._route.roll
        if roll is None or not roll.public or roll.game.stage == "over":
            advert = None
        if advert == self._listed:
            return
        if self._hall is None:
            self._hall = HallClient(self._lobby, self._caller)
            self._hall.stay()
            self._stack.push_async_callback(self._hall.close)
            self.spawn(self._report_unlisted(self._hall))
        self._listed = advert
        self._hall.wish(Advertise(advert))

    async def _report_unlisted(self, hall: HallClient) -> None:
        await hall.until(lambda: hall.error)
        self.notify(f"{hall.error} The table is not listed, so guests need the invite.")
