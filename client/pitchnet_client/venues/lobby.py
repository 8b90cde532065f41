"""The venue for a party at a lobby that runs as a server, where the room outlasts any player."""

from msgspec.structs import replace

from pitchnet.wire.greeting import Intent
from pitchnet.wire.hall import Advert, Advertise
from pitchnet.wire.invite import Invite
from pitchnet_client.net.direct import DirectLinks
from pitchnet_client.net.hall import HallClient
from pitchnet_client.net.links import Caller
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.session.plan import Entrance, PartyLocation
from pitchnet_client.venues.rooms import RoomVenue
from pitchnet_client.venues.venue import RoomName, Route, Venue


class LobbyVenue(RoomVenue):
    """Keeps a client in the party's home room, and a leader in the room of each entry code too."""

    has_hall = True

    def __init__(self, location: PartyLocation, caller: Caller, *, listens: bool) -> None:
        """Prepare the venue. `listens` matters only if the lobby turns out to be a player's own."""
        super().__init__(location, caller)
        assert location.lobby is not None
        self._lobby = location.lobby
        self._listens = listens
        self._hall: HallClient | None = None
        """The connection that lists a public table. It is made when it is first needed."""
        self._listed_advert: Advert | None = None

    @property
    def _home_links(self) -> RoomLinks | None:
        room = self._rooms.get(_room_named(self._route.home))
        return room.links if room else None

    @property
    def direct(self) -> frozenset[bytes]:
        return self._home_links.direct if self._home_links else frozenset()

    async def open(self, code: str, intent: Intent | None) -> Venue:
        """Enter the room of `code`. Return a `LanVenue` if the lobby is in a player's client.

        An invite does not say which kind of lobby it names, but the lobby's greeting does.
        """
        if intent is None:
            return self
        links = self._new_links(code, opened=intent == "open")
        owner = await links.open(intent)
        if owner is None or intent != "join":
            self._enter(_room_named(code), links)
            return self
        from pitchnet_client.venues.lan import LanVenue

        entrance = Entrance(owner, self._lobby)
        location = replace(self.location, embedded=True, lobby=None, entrance=entrance)
        lan_venue = LanVenue(location, self._caller, listens=self._listens)
        return await lan_venue.open_in_room(RoomName(owner, code), links)

    def _new_links(self, code: str, *, opened: bool) -> RoomLinks:
        """Make the links for a room. `opened` says that this client founded the party."""
        location = self.location
        if location.direct:
            return DirectLinks(
                self._lobby, code, self._caller, location.bind, location.port, opened
            )
        return RoomLinks(self._lobby, code, self._caller)

    def follow(self, route: Route) -> None:
        """Enter the rooms that the route calls for, and leave the others."""
        self._route = route
        codes = [route.home]
        if route.leader == self._own_key:
            codes += route.entry_codes
            codes += [rival.code for rival in route.rival_homes]
        wanted = [_room_named(code) for code in codes]
        is_founder = route.roll is not None and route.roll.people[0].key == self._own_key
        for name in wanted:
            if name not in self._rooms:
                self._enter(name, self._new_links(name.code, opened=is_founder))
        self._keep_only(wanted)

    def _is_refusal_final(self, name: RoomName, reason: str) -> bool:
        """Check whether a refusal ends the visit, as any from the home room does."""
        return name.code == self._route.home or super()._is_refusal_final(name, reason)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        if self._home_links:
            self._home_links.seat(members, host)

    def invite(self, code: str) -> Invite:
        return Invite(code, self._lobby)

    def advertise(self, advert: Advert | None, host_name: str) -> None:
        """List a public table in the hall, except between its games."""
        roll = self._route.roll
        if roll is None or not roll.public or roll.game.stage == "over":
            advert = None
        if advert == self._listed_advert:
            return
        if self._hall is None:
            self._hall = HallClient(self._lobby, self._caller)
            self._hall.connect_in_background()
            self._resources.push_async_callback(self._hall.close)
            self.spawn(self._report_if_unlisted(self._hall))
        self._listed_advert = advert
        self._hall.keep_requesting(Advertise(advert))

    async def _report_if_unlisted(self, hall: HallClient) -> None:
        await hall.until(lambda: hall.error)
        self.notify(f"{hall.error} The table is not listed, so guests need the invite.")


def _room_named(code: str) -> RoomName:
    """Name a room of this lobby, which no player owns."""
    return RoomName(b"", code)
