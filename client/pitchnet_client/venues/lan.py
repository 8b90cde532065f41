"""The venue for a party on a LAN. Every client runs a lobby, and all gather in the leader's.

The roll gives each person's address. A client that has no leader, or is the leader, also dials
those who are missing, so that the parts of a split party find each other.
"""

from contextlib import suppress

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.party.messages import Address
from pitchnet.wire.greeting import Intent
from pitchnet.wire.hall import Advert
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet_client.net.addresses import bound_address, is_loopback, lan_addresses, may_dial
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.lan_discovery import LanDiscovery
from pitchnet_client.venues.rooms import RoomVenue
from pitchnet_client.venues.venue import RoomName, Route, Venue


class LanVenue(RoomVenue):
    """Runs this client's own lobby, and keeps the client in the leader's.

    `location.lobby` is the client's own lobby, and `location.entrance` the one that it came in by.
    """

    def __init__(self, location: PartyLocation, caller: Caller, *, listens: bool) -> None:
        """Prepare the venue. Unless it `listens`, a guest runs no lobby and only dials out."""
        super().__init__(location, caller)
        self._listens = listens
        self._own_lobby: LobbyAddress | None = None
        self._dialled_at: dict[RoomName, LobbyAddress] = {}
        self._first_addresses: dict[bytes, Address] = {}
        """By key, the first address that the roll gave for that person."""
        self._discovery = LanDiscovery(location.bind, self._own_key, self.notify)

    async def open(self, code: str, intent: Intent | None) -> Venue:
        """Start this client's own lobby. Only a new table insists on the port that it asks for."""
        port = self.location.lobby.port if self.location.lobby else None
        if intent == "open":
            await self._start_own_lobby(port)
        elif self._listens:
            for port_to_try in (port, 0):
                with suppress(PitchError):
                    await self._start_own_lobby(port_to_try)
                    break
        return self

    async def open_in_room(self, name: RoomName, links: RoomLinks) -> Venue:
        """Open the venue for a guest whose `links` are already in a room of a player's lobby."""
        self._enter(name, links)
        try:
            if self._listens:
                with suppress(PitchError):
                    await self._start_own_lobby(self.location.port, links.local_host)
        except BaseException:
            await self.close()
            raise
        return self

    async def _start_own_lobby(self, port: int | None, local_host: str = "") -> None:
        """Start listening. `local_host` is the address from which we reach the host, if known."""
        from pitchnet_client.net.embedded import own_lobby

        bind = self.location.bind
        lobby = await self._resources.enter_async_context(own_lobby(bind, port, self._own_key))
        self._own_lobby = lobby
        self.location = replace(self.location, lobby=lobby)
        host = bound_address(bind) or local_host or next(iter(lan_addresses()), lobby.host)
        self.address = Address(host, lobby.port)

    def start(self, receiver: Receiver) -> None:
        """Start the rooms and, unless discovery is off, announcing and looking on the LAN."""
        super().start(receiver)
        if self.location.discovery:
            self.spawn(self._discovery.announce_table())
            self.spawn(self._discovery.announce_sign())
            self.spawn(self._discovery.look_for_signs())

    def follow(self, route: Route) -> None:
        """Dial the rooms that the route calls for, anew if one has moved, and leave the others."""
        self._route = route
        wanted = self._rooms_for(route)
        for name, address in wanted.items():
            if self._dialled_at.setdefault(name, address) != address:
                self._leave(name)
            if name not in self._rooms:
                self._dialled_at[name] = address
                self._enter(name, RoomLinks(address, name.code, self._caller))
        self._keep_only(wanted.keys())
        is_leader = route.leader == self._own_key
        port = self._own_lobby.port if self._own_lobby and is_leader else None
        is_looking = is_leader or route.leader is None
        self._discovery.set_meeting(route.table_secret, port, looking=is_looking)

    def _rooms_for(self, route: Route) -> dict[RoomName, LobbyAddress]:
        """Return each room to be in, with the address of its lobby."""
        rooms = self._own_rooms(route)
        addresses = self._addresses_of_others()
        if route.leader is not None and route.leader in addresses:
            rooms[RoomName(route.leader, route.home)] = addresses[route.leader]
            return rooms
        # A leader that cannot be dialled must dial everyone.
        already_here = self.carried if self._own_lobby else frozenset()
        for key in addresses.keys() - already_here:
            rooms[RoomName(key, route.home)] = addresses[key]
        if route.table_secret:
            rooms |= self._other_leaders_rooms(route, addresses)
        return rooms

    def _own_rooms(self, route: Route) -> dict[RoomName, LobbyAddress]:
        if self._own_lobby is None:
            return {}
        codes = [route.home]
        if route.leader == self._own_key:
            codes += route.entry_codes
        return {RoomName(self._own_key, code): self._own_lobby for code in codes}

    def _other_leaders_rooms(
        self, route: Route, addresses: dict[bytes, LobbyAddress]
    ) -> dict[RoomName, LobbyAddress]:
        """Return the rooms of the regular table's members whose signs on the LAN say they lead."""
        meeting_code = route.entry_codes[-1] if route.entry_codes else route.home
        rooms = {}
        for key, announced in self._discovery.leaders.items():
            if key in route.barred:
                continue
            # Prefer the roll's address for the lobby, unless its port shows that it has moved.
            known = addresses.get(key)
            address = known if known and known.port == announced.port else announced
            rooms[RoomName(key, meeting_code)] = address
            rooms |= {home: address for home in route.rival_homes if home.owner == key}
        return rooms

    def _addresses_of_others(self) -> dict[bytes, LobbyAddress]:
        """Return where each other person's lobby is, by key.

        The address that we came in by stands until its owner moves, since it may be a router's.
        """
        route = self._route
        entrance = self.location.entrance
        loopback = is_loopback(entrance.lobby.host if entrance else self.location.bind or "")
        addresses = {entrance.owner: entrance.lobby} if entrance else {}
        people = route.roll.people if route.roll else ()
        for person in people:
            address = person.address
            if address is None or not may_dial(address.host, loopback=loopback):
                continue
            has_moved = self._first_addresses.setdefault(person.key, address) != address
            if has_moved or person.key not in addresses:
                addresses[person.key] = LobbyAddress(address.host, address.port)
        for key in (self._own_key, *route.barred):
            addresses.pop(key, None)
        return addresses

    def invite(self, code: str) -> Invite | None:
        """Return an invite to the leader's lobby as this client reaches it, or else to its own."""
        route = self._route
        leader = route.leader or (route.roll.host if route.roll else b"")
        if address := self._addresses_of_others().get(leader):
            return Invite(code, address)
        if self.address is None:
            return None
        return Invite(code, LobbyAddress(self.address.host, self.address.port))

    def advertise(self, advert: Advert | None, host_name: str) -> None:
        invite = self.invite(advert.code) if advert and self._own_lobby else None
        self._discovery.set_table(advert, invite, host_name)
