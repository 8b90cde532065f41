"""The messages between a client and a lobby's room.

A room tells its members who is present, and forwards payloads between them without reading them. A
client sends only `RoomSend`, and `FromRoom` lists what it can receive.
"""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta

from pitchnet.wire.codec import Decoder, Key, Message, Name
from pitchnet.wire.greeting import Person, Refused

MAX_PAYLOAD_BYTES: Final = 48 * 1024
MAX_ROOM_MEMBERS: Final = 64

Payload: TypeAlias = Annotated[bytes, Meta(max_length=MAX_PAYLOAD_BYTES)]


def room_path(code: str) -> str:
    """Return the path, below the lobby's URL, of the room with this code."""
    return f"/table/{code}"


class RoomSend(Message, frozen=True, tag="send"):
    """A request to forward a payload once to each key in `to`. Absent keys are silently skipped."""

    to: Annotated[tuple[Key, ...], Meta(max_length=MAX_ROOM_MEMBERS)]
    payload: Payload


class Entered(Message, frozen=True):
    """The room's reply to a `Hello` that it accepts."""

    present: tuple[Person, ...]
    """The other members, in order of arrival."""
    owner: Key | None = None
    """If this lobby runs inside a player's client, that player's key."""


class Arrived(Message, frozen=True):
    """The room's notice that someone has entered it."""

    key: Key
    name: Name


class Left(Message, frozen=True):
    """The room's notice that someone has left it.

    A key that replaces its own stale connection is seen to leave and then to arrive.
    """

    key: Key


class Delivery(Message, frozen=True):
    """A payload that the room forwards from the member whose key is `sender`."""

    sender: Key
    payload: Payload


FromRoom: TypeAlias = Entered | Arrived | Left | Delivery | Refused

decode_to_room: Final = Decoder[RoomSend](RoomSend)
decode_from_room: Final = Decoder[FromRoom](FromRoom)
