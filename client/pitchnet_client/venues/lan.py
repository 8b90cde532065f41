"""A party on a LAN. Each player's client runs a lobby, and everyone gathers in the leader's.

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
from pitchnet_client.net.addresses import is_loopback, lan_addresses, may_dial, one_address
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.neighbours import Neighbours
from pitchnet_client.venues.rooms import RoomName, RoomVenue
from pitchnet_client.venues.venue import Route, Venue


class LanVenue(RoomVenue):
    """`site.lobby` is this client's own lobby, and `site.entrance` the one that it came in by."""

    def __init__(self, site: PartyLocation, caller: Caller, *, listens: bool) -> None:
        super().__init__(site, caller)
        self._listens = listens
        self._own: LobbyAddress | None = None
        self._dialled: dict[RoomName, LobbyAddress] = {}
        self._first_announced: dict[bytes, Address] = {}
        self._neighbours = Neighbours(site.bind, self._me, self.notify)

    async def open(self, code: str, intent: Intent | None) -> Venue:
        """Open this client's own lobby. Only a new table insists on its port."""
        port = self.site.lobby.port if self.site.lobby else None
        if intent == "open":
            await self._listen(port)
        elif self._listens:
            for choice in (port, 0):
                with suppress(PitchError):
                    await self._listen(choice)
                    break
        return self

    async def open_from(self, name: RoomName, links: RoomLinks) -> Venue:
        """Open as a guest who is already in a room of someone's lobby."""
        self._enter(name, links)
        try:
            if self._listens:
                with suppress(PitchError):
                    await self._listen(self.site.port, links.local_host)
        except BaseException:
            await self.close()
            raise
        return self

    async def _listen(self, port: int | None, seen_at: str = "") -> None:
        from pitchnet_client.net.embedded import own_lobby

        bind = self.site.bind
        own = await self._stack.enter_async_context(own_lobby(bind, port, self._me))
        self._own = own
        self.site = replace(self.site, lobby=own)
        host = one_address(bind) or seen_at or next(iter(lan_addresses()), own.host)
        self.address = Address(host, own.port)

    def start(self, receiver: Receiver) -> None:
        super().start(receiver)
        if self.site.discovery:
            self.spawn(self._neighbours.announce_table())
            self.spawn(self._neighbours.announce_sign())
            self.spawn(self._neighbours.look_for_signs())

    def follow(self, route: Route) -> None:
        self._route = route
        wanted = self._rooms_for(route)
        for name, address in wanted.items():
            if self._dialled.setdefault(name, address) != address:
                self._leave(name)
            if name not in self._stays:
                self._dialled[name] = address
                self._enter(name, RoomLinks(address, name.code, self._caller))
        self._keep_to(wanted.keys())
        leads = route.leader == self._me
        port = self._own.port if self._own and leads else None
        self._neighbours.meet(route.table_secret, port, looking=leads or route.leader is None)

    def _rooms_for(self, route: Route) -> dict[RoomName, LobbyAddress]:
        leads = route.leader == self._me
        rooms = {}
        if self._own:
            codes = (route.home, *route.doors) if leads else (route.home,)
            rooms = {RoomName(self._me, code): self._own for code in codes}
        addresses = self._addresses()
        if route.leader in addresses and route.leader is not None:
            return rooms | {RoomName(route.leader, route.home): addresses[route.leader]}
        # A leader that cannot be dialled must dial everyone.
        for key in addresses.keys() - (self.carried if self._own else set()):
            rooms[RoomName(key, route.home)] = addresses[key]
        if route.table_secret:
            door = route.doors[-1] if route.doors else route.home
            for key, address in self._neighbours.leaders.items():
                if key not in route.barred:
                    rooms[RoomName(key, door)] = self._same_lobby(key, address, addresses)
        return rooms

    def _addresses(self) -> dict[bytes, LobbyAddress]:
        """Give where each other person's lobby is.

        The address that we came in by stands until its owner moves, since it may be a router's.
        """
        route = self._route
        entrance = self.site.entrance
        loopback = is_loopback(entrance.lobby.host if entrance else self.site.bind or "")
        found = {entrance.owner: entrance.lobby} if entrance else {}
        for person in route.roll.people if route.roll else ():
            address = person.address
            if address is None or not may_dial(address.host, loopback=loopback):
                continue
            has_moved = self._first_announced.setdefault(person.key, address) != address
            if has_moved or person.key not in found:
                found[person.key] = LobbyAddress(address.host, address.port)
        return {key: it for key, it in found.items() if key != self._me and key not in route.barred}

    @staticmethod
    def _same_lobby(
        key: bytes, announced: LobbyAddress, known: dict[bytes, LobbyAddress]
    ) -> LobbyAddress:
        """Prefer the roll's address for a lobby, unless its port shows that it has moved."""
        return known[key] if key in known and known[key].port == announced.port else announced

    def invite(self, code: str) -> Invite | None:
        """Name the leader's lobby, as this client reaches it."""
        leader = self._route.leader or (self._route.roll.host if self._route.roll else None)
        if address := self._addresses().get(leader or b""):
            return Invite(code, address)
        return (
            Invite(code, LobbyAddress(self.address.host, self.address.port))
            if self.address
            else None
        )

    def advertise(self, advert: Advert | None, host_name: str) -> None:
        invite = self.invite(advert.code) if advert and self._own else None
        self._neighbours.show_table(advert, invite, host_name)
