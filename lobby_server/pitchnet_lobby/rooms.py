"""Rooms forward opaque payloads between the members of one table, and know nothing else."""

from time import monotonic
from typing import Final

from pitchnet.wire.codec import Message
from pitchnet.wire.greeting import Hello, RefusalCode, RefusedError, refusal
from pitchnet.wire.room import MAX_ROOM_MEMBERS, Arrived, Delivery, Entered, Left, decode_to_room
from pitchnet_lobby.addresses import Usage
from pitchnet_lobby.peer import Peer, wire_frame
from pitchnet_lobby.settings import LobbySettings
from pitchnet_lobby.tally import KeyedCounts

MAX_KNOWN_KEYS: Final = 2 * MAX_ROOM_MEMBERS
REAL_TABLE_SECONDS: Final = 300
"""A room that a returning player has held open for this long was no guess."""


def duplicate() -> RefusedError:
    return refusal(
        RefusalCode.DUPLICATE,
        "You are already here in another window: one key takes one seat. "
        "Several players on one account each need their own PITCHNET_HOME.",
    )


def replaced() -> RefusedError:
    return refusal(
        RefusalCode.REPLACED, "You came back on another connection, so this one is closed."
    )


class Room:
    __slots__ = ("_code", "_opener", "_rooms", "guess_until", "known", "members")

    def __init__(self, rooms: "Rooms", code: str, opener: Usage) -> None:
        self._rooms, self._code, self._opener = rooms, code, opener
        self.members: dict[bytes, Peer] = {}
        self.known: list[bytes] = []
        self.guess_until = 0.0
        """If it closes before then, its opener is charged for a wrong invite."""
        opener.tables += 1

    def enter(self, peer: Peer) -> None:
        stale = self.members.pop(peer.key, None)
        if stale is not None:
            stale.place = None
            stale.dismiss(replaced())
            self._announce(Left(peer.key))
        present = tuple(member.person for member in self.members.values())
        peer.tell(Entered(present, self._rooms.owner))
        self._announce(Arrived(peer.key, peer.person.name))
        self.members[peer.key] = peer
        peer.settle_in(self)
        if peer.key not in self.known and len(self.known) < MAX_KNOWN_KEYS:
            self.known.append(peer.key)

    def receive(self, peer: Peer, frame: bytes | str) -> None:
        message = decode_to_room(frame)
        delivery = wire_frame(Delivery(peer.key, message.payload))
        tally = self._rooms.tally
        for key in set(message.to):
            if (member := self.members.get(key)) is not None:
                member.idle_seconds = 0
                member.push(delivery)
                tally.frames += 1
                tally.payload_bytes += len(message.payload)

    def leave(self, peer: Peer) -> None:
        del self.members[peer.key]
        self._announce(Left(peer.key))
        if not self.members:
            self._opener.tables -= 1
            if monotonic() < self.guess_until:
                self._opener.guesses += 1
            del self._rooms.by_code[self._code]

    def _announce(self, message: Message) -> None:
        frame = wire_frame(message)
        for member in self.members.values():
            member.push(frame)


class Rooms:
    def __init__(self, settings: LobbySettings, tally: KeyedCounts) -> None:
        self._settings = settings
        self.tally = tally
        self.by_code: dict[str, Room] = {}
        self.owner: bytes | None = None
        """The key of the player in whose client this lobby runs."""

    def enter(self, peer: Peer, hello: Hello, code: str) -> None:
        """Any answer tells whether a code is in use, so every intent pays for a miss.

        After a restart a whole club returns to rooms that are gone, perhaps from one address. So a
        return pays later, and only if it soon gives up its room.
        """
        room = self.by_code.get(code)
        # Someone who has been here guesses nothing, and is not punished for a neighbour who does.
        if room is None or peer.key not in room.known:
            peer.usage.check_may_guess()
        may_open = peer.usage.tables < self._settings.tables_per_address
        if room is None and hello.intent == "return" and may_open:
            room = self._create(peer, hello, code)
            room.guess_until = monotonic() + REAL_TABLE_SECONDS
        elif room is None:
            peer.usage.guesses += 1
            room = self._create(peer, hello, code)
        elif hello.intent == "open":
            raise refusal(RefusalCode.CODE_TAKEN, f"There is already a table {code} on this lobby.")
        elif peer.key in room.members:
            if hello.intent != "return":
                raise duplicate()
        elif len(room.members) >= MAX_ROOM_MEMBERS - self._reserved(room, peer):
            raise refusal(RefusalCode.ROOM_FULL, f"Table {code} has no room for anyone else.")
        room.enter(peer)

    @staticmethod
    def _reserved(room: Room, peer: Peer) -> int:
        """Places kept for the earliest comers, so that a crowd cannot shut a player out."""
        earliest = room.known[: MAX_ROOM_MEMBERS // 4]
        return 0 if peer.key in earliest else sum(key not in room.members for key in earliest)

    def _create(self, peer: Peer, hello: Hello, code: str) -> Room:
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
