"""What a client must write to its journal to come back as the same seat."""

from typing import Final, TypeAlias

from pitchnet.table.log.entries import Entry, Step
from pitchnet.table.log.opening import Terms
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Signature


class Begun(Message, frozen=True):
    nonce: Bytes32

    def __repr__(self) -> str:
        return "Begun(...)"


class Shown(Message, frozen=True):
    """The terms that a guest saw in the waiting room. It signs no others."""

    terms: Terms
    host: Key
    accepted: bool = False
    """Whether it agreed to open hands."""
    names: tuple[str, ...] = ()
    """The last few names that it took in the waiting room, any of which the opening may have."""


class Opened(Message, frozen=True):
    opening: bytes
    signature: Signature


class Secret(Message, frozen=True):
    """What this client's seeds at this table follow from. Unlike the nonce, nobody sees it."""

    secret: Bytes32

    def __repr__(self) -> str:
        return "Secret(...)"


class Seed(Message, frozen=True):
    """One deal's seed, as journals of formats 1 and 2 hold it. None is written any more."""

    commitment: Bytes32
    seed: Bytes32

    def __repr__(self) -> str:
        return "Seed(...)"


class Logged(Message, frozen=True):
    entry: Entry


class Undone(Message, frozen=True):
    step: Step


Note: TypeAlias = Begun | Shown | Opened | Secret | Seed | Logged | Undone
decode_note: Final = Decoder[Note](Note)
