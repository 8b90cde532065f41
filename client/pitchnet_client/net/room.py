"""Reaches the other clients at a table through a room of a lobby, which forwards messages.

This is the basic kind of link. Subclasses add direct links, or reach the room through a tunnel.
"""

from collections.abc import Iterable

from pitchnet.wire import room as wire
from pitchnet.wire.greeting import Intent
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.cipher import OFFER_PREFIX
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.lobby import LobbyConnection
from pitchnet_client.runtime.observable import Observable


class RoomLinks(Observable):
    """One client's connection to the room named `code`, and its view of who else is there.

    Call `open` to enter at once, and then `run` to receive. `run` alone enters when it can.
    """

    def __init__(self, lobby: LobbyAddress, code: str, caller: Caller) -> None:
        super().__init__()
        self.relayed = False
        """Whether this client is in the room."""
        self.in_room: frozenset[bytes] = frozenset()
        """The keys of the other clients in the room."""
        self.direct: frozenset[bytes] = frozenset()
        """The keys that can be reached without the lobby. Only `DirectLinks` has any."""
        self._room = LobbyConnection(lobby, wire.room_path(code), caller, wire.decode_from_room)
        self._receiver: Receiver | None = None

    @property
    def present(self) -> frozenset[bytes]:
        """The keys that can be reached now, by any route."""
        return self.direct | self.in_room

    @property
    def local_host(self) -> str:
        """The local address of the connection to the lobby, or "" while there is none."""
        return self._room.socket.local_host if self._room.socket else ""

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Set the keys of the other seats, and the host's key. Only `DirectLinks` uses them.

        `members` is empty if this client has no seat itself.
        """

    async def open(self, intent: Intent) -> bytes | None:
        """Enter the room now, or raise a `PitchError`.

        If the lobby runs inside a player's client, return that player's key.
        """
        greeting = await self._room.open(intent)
        return greeting.owner if isinstance(greeting, wire.Entered) else None

    async def run(self, receiver: Receiver) -> None:
        """Pass what arrives to `receiver`, and reconnect after each break, until cancelled."""
        self._receiver = receiver
        await self._room.run(self.hear, self.lost)

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send a payload to these keys without waiting. An unreachable key misses it."""
        if keys := tuple(to):
            self._room.send(wire.RoomSend(keys, payload))

    async def close(self) -> None:
        self._receiver = None
        await self._room.close()

    def hear(self, message: wire.FromRoom) -> None:
        """Handle one message from the room: a delivery, or news of who is there."""
        match message:
            case wire.Delivery(sender, payload):
                self._pass_on(sender, payload)
            case wire.Entered(present):
                self.relayed = True
                self.in_room = frozenset(person.key for person in present)
                self._report_change(resync=True)
            case wire.Arrived(key) if len(self.in_room) < wire.MAX_ROOM_MEMBERS:
                self.in_room |= {key}
                self._report_change(resync=False)
            case wire.Left(key):
                self.in_room -= {key}
                self._report_change(resync=False)

    def lost(self) -> None:
        """Note that the connection to the room has ended."""
        self.relayed = False
        self.in_room = frozenset()
        self._report_change(resync=False)

    def _pass_on(self, sender: bytes, payload: bytes) -> None:
        """Give a payload to the receiver, unless it is an offer of a direct link."""
        if self._receiver and not payload.startswith(OFFER_PREFIX):
            self._receiver.receive(sender, payload)

    def _report_change(self, *, resync: bool) -> None:
        if self._receiver:
            self._receiver.links_changed(resync=resync)
        self.announce()
