"""The lobby's rooms. Each forwards messages between one table's clients, without reading them.

A room is named by the code in an invite, and exists for as long as anyone is in it. This module
also limits how fast an address can guess codes.
"""

from time import monotonic
from typing import Final

from pitchnet.wire.codec import Message
from pitchnet.wire.greeting import Hello, RefusalCode, RefusedError, refusal
from pitchnet.wire.room import MAX_ROOM_MEMBERS, Arrived, Delivery, Entered, Left, decode_to_room
from pitchnet_lobby.addresses import AddressUsage
from pitchnet_lobby.monitoring import LobbyStats
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.settings import LobbySettings

MAX_KNOWN_KEYS: Final = 2 * MAX_ROOM_MEMBERS
"""How many past members a room remembers."""
REAL_TABLE_SECONDS: Final = 300
"""A room that a returning player has held open for this long was not a guess at a code."""


def duplicate_refusal() -> RefusedError:
    """Return the refusal for a new connection whose key is already present on another."""
    return refusal(
        RefusalCode.DUPLICATE,
        "You are already here in another window: one key takes one seat. "
        "Several players on one account each need their own PITCHNET_HOME.",
    )


def replaced_refusal() -> RefusedError:
    """Return the refusal for an old connection whose key has come back on a new one."""
    return refusal(
        RefusalCode.REPLACED, "You came back on another connection, so this one is closed."
    )


class Room:
    """One table's room: its connected members by key, and the forwarding between them."""

    __slots__ = ("_code", "_opener", "_rooms", "counts_as_guess_until", "known_keys", "members")

    def __init__(self, rooms: "Rooms", code: str, opener: AddressUsage) -> None:
        self._rooms = rooms
        self._code = code
        self._opener = opener
        self.members: dict[bytes, Peer] = {}
        self.known_keys: list[bytes] = []
        """The keys that have ever entered, in order of first arrival."""
        self.counts_as_guess_until = 0.0
        """If the room closes before this time, its opener is charged for a guessed code."""
        opener.tables += 1

    def enter(self, peer: Peer) -> None:
        """Add a peer, in place of any older connection with its key, and tell the others."""
        stale = self.members.pop(peer.key, None)
        if stale is not None:
            stale.place = None  # Or its leaving could close the room.
            stale.refuse(replaced_refusal())
            self._broadcast(Left(peer.key))
        present = tuple(member.person for member in self.members.values())
        peer.send(Entered(present, self._rooms.owner))
        self._broadcast(Arrived(peer.key, peer.person.name))
        self.members[peer.key] = peer
        peer.enter(self)
        if peer.key not in self.known_keys and len(self.known_keys) < MAX_KNOWN_KEYS:
            self.known_keys.append(peer.key)

    def receive(self, peer: Peer, frame: bytes | str) -> None:
        """Forward a member's payload to each addressed key that is present."""
        message = decode_to_room(frame)
        delivery = wire_frame(Delivery(peer.key, message.payload))
        stats = self._rooms.stats
        for key in set(message.to):
            member = self.members.get(key)
            if member is not None:
                member.idle_seconds = 0
                member.send_frame(delivery)
                stats.frames += 1
                stats.payload_bytes += len(message.payload)

    def leave(self, peer: Peer) -> None:
        """Remove a member and tell the others. The room closes when its last member leaves."""
        del self.members[peer.key]
        self._broadcast(Left(peer.key))
        if not self.members:
            self._opener.tables -= 1
            if monotonic() < self.counts_as_guess_until:
                self._opener.guesses += 1
            del self._rooms.by_code[self._code]

    def _broadcast(self, message: Message) -> None:
        frame = wire_frame(message)
        for member in self.members.values():
            member.send_frame(frame)


class Rooms:
    """All of a lobby's rooms, and the rules for opening and entering one."""

    def __init__(self, settings: LobbySettings, stats: LobbyStats) -> None:
        self._settings = settings
        self.stats = stats
        self.by_code: dict[str, Room] = {}
        self.owner: bytes | None = None
        """The key of the player in whose client this lobby runs, if it runs in a client."""

    def enter(self, peer: Peer, hello: Hello, code: str) -> None:
        """Put a peer in the room `code`, opening it if the intent allows, or raise `RefusedError`.

        Any answer reveals whether a code is in use, so a code that names no room counts as a guess
        whatever the intent. But after a restart a whole club returns to rooms that are gone,
        perhaps from one address. So a `return` counts as a guess only later, if its room soon
        closes.
        """
        room = self.by_code.get(code)
        # Someone who has been here guesses nothing, and is not punished for a neighbour who does.
        if room is None or peer.key not in room.known_keys:
            peer.usage.check_guess_limit()
        may_open = peer.usage.tables < self._settings.tables_per_address
        if room is None and hello.intent == "return" and may_open:
            room = self._create(peer, hello, code)
            room.counts_as_guess_until = monotonic() + REAL_TABLE_SECONDS
        elif room is None:
            peer.usage.guesses += 1
            room = self._create(peer, hello, code)
        elif hello.intent == "open":
            raise refusal(RefusalCode.CODE_TAKEN, f"There is already a table {code} on this lobby.")
        elif peer.key in room.members:
            if hello.intent != "return":
                raise duplicate_refusal()
        elif len(room.members) >= MAX_ROOM_MEMBERS - self._reserved_places(room, peer):
            raise refusal(RefusalCode.ROOM_FULL, f"Table {code} has no room for anyone else.")
        room.enter(peer)

    @staticmethod
    def _reserved_places(room: Room, peer: Peer) -> int:
        """Count the places kept from this peer for absent members who were among the first to come.

        Those are the table's players, whom a crowd must not be able to shut out.
        """
        earliest = room.known_keys[: MAX_ROOM_MEMBERS // 4]
        if peer.key in earliest:
            return 0
        return sum(key not in room.members for key in earliest)

    def _create(self, peer: Peer, hello: Hello, code: str) -> Room:
        """Open a room, unless the peer only wanted to join one or its address has too many."""
        if hello.intent == "join":
            raise refusal(
                RefusalCode.NO_TABLE,
                f"No table {code} on {hello.host or 'this lobby'}. "
                "Check the invite, or ask the host to open it again.",
            )
        if peer.usage.tables >= self._settings.tables_per_address:
            raise refusal(
                RefusalCode.LIMIT, "Your address has as many tables as this lobby allows."
            )
        room = self.by_code[code] = Room(self, code, peer.usage)
        return room
