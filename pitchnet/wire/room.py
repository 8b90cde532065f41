"""A room's messages: who is present, and opaque bytes from one member to others."""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta

from pitchnet.wire.codec import Decoder, Key, Message, Name
from pitchnet.wire.greeting import Person, Refused

MAX_PAYLOAD_BYTES: Final = 48 * 1024
MAX_ROOM_MEMBERS: Final = 64

Payload: TypeAlias = Annotated[bytes, Meta(max_length=MAX_PAYLOAD_BYTES)]


def room_path(code: str) -> str:
    return f"/table/{code}"


class RoomSend(Message, frozen=True, tag="send"):
    """Each key that is present gets the payload once. Absent keys are skipped in silence."""

    to: Annotated[tuple[Key, ...], Meta(max_length=MAX_ROOM_MEMBERS)]
    payload: Payload


class Entered(Message, frozen=True):
    """The answer to a hello: the others who are here, in the order in which they came."""

    present: tuple[Person, ...]
    owner: Key | None = None
    """The player in whose client this lobby runs, if it is a player's own."""


class Arrived(Message, frozen=True):
    key: Key
    name: Name


class Left(Message, frozen=True):
    """A key that replaces its own stale connection is seen to leave and then to arrive."""

    key: Key


class Delivery(Message, frozen=True):
    sender: Key
    payload: Payload


FromRoom: TypeAlias = Entered | Arrived | Left | Delivery | Refused

decode_to_room: Final = Decoder[RoomSend](RoomSend)
decode_from_room: Final = Decoder[FromRoom](FromRoom)
