"""Links through a room of a lobby."""

from collections.abc import Iterable

from pitchnet.wire import room as wire
from pitchnet.wire.greeting import Intent
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.cipher import OFFER_PREFIX
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.lobby import LobbyConnection
from pitchnet_client.runtime.observable import Observable


class RoomLinks(Observable):
    """One client's place in one room, through which it reaches whoever else is there."""

    def __init__(self, lobby: LobbyAddress, code: str, caller: Caller) -> None:
        super().__init__()
        self.relayed = False
        """Whether this client is in the room."""
        self.in_room: frozenset[bytes] = frozenset()
        self.direct: frozenset[bytes] = frozenset()
        """The keys that it reaches without the lobby."""
        self._room = LobbyConnection(lobby, wire.room_path(code), caller, wire.decode_from_room)
        self._receiver: Receiver | None = None

    @property
    def present(self) -> frozenset[bytes]:
        return self.direct | self.in_room

    @property
    def local_host(self) -> str:
        """The address from which this client reaches the lobby, while it does."""
        return self._room.socket.local_host if self._room.socket else ""

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Learn who else has a seat, which is nobody for a client without one, and who hosts."""

    async def open(self, intent: Intent) -> bytes | None:
        """Enter now, or raise a `PitchError`. Give the key of the player whose lobby it is."""
        greeting = await self._room.open(intent)
        return greeting.owner if isinstance(greeting, wire.Entered) else None

    async def run(self, receiver: Receiver) -> None:
        """Pass on what arrives, and mend what breaks, until cancelled."""
        self._receiver = receiver
        await self._room.run(self.hear, self.lost)

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send without waiting. The payload is lost for a key that is out of reach."""
        if keys := tuple(to):
            self._room.send(wire.RoomSend(keys, payload))

    async def close(self) -> None:
        self._receiver = None
        await self._room.close()

    def hear(self, message: wire.FromRoom) -> None:
        match message:
            case wire.Delivery(sender, payload):
                self._pass_on(sender, payload)
            case wire.Entered(present):
                self.relayed, self.in_room = True, frozenset(person.key for person in present)
                self._changed(resync=True)
            case wire.Arrived(key) if len(self.in_room) < wire.MAX_ROOM_MEMBERS:
                self.in_room |= {key}
                self._changed(resync=False)
            case wire.Left(key):
                self.in_room -= {key}
                self._changed(resync=False)

    def lost(self) -> None:
        self.relayed, self.in_room = False, frozenset()
        self._changed(resync=False)

    def _pass_on(self, sender: bytes, payload: bytes) -> None:
        if self._receiver and not payload.startswith(OFFER_PREFIX):
            self._receiver.receive(sender, payload)

    def _changed(self, *, resync: bool) -> None:
        if self._receiver:
            self._receiver.links_changed(resync=resync)
        self.announce()
