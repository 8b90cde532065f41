"""The notes that a client writes to its journal, so that it can return to its seat after a crash.

A `Table` that is given its earlier notes replays them in order. A note that holds a secret hides it
from `repr`.
"""

from typing import Final, TypeAlias

from pitchnet.table.log.entries import Entry, Step
from pitchnet.table.log.opening import Terms
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Signature


class NonceNote(Message, frozen=True, tag="begun"):
    """The client's nonce for this table, which it commits to and then publishes at step 0."""

    nonce: Bytes32

    def __repr__(self) -> str:
        return "NonceNote(...)"


class TermsNote(Message, frozen=True, tag="shown"):
    """The terms that a guest saw in the waiting room. It signs no others."""

    terms: Terms
    host: Key
    """The key of the table's creator."""
    accepted: bool = False
    """Whether the guest agreed to open hands."""
    names: tuple[str, ...] = ()
    """The guest's last few names in the waiting room, any of which the opening may have."""


class OpeningNote(Message, frozen=True, tag="opened"):
    """The game has started with this encoded opening, which its creator signed."""

    opening: bytes
    signature: Signature


class SecretNote(Message, frozen=True, tag="secret"):
    """The secret from which all this client's seeds at this table follow. It is never sent."""

    secret: Bytes32

    def __repr__(self) -> str:
        return "SecretNote(...)"


class SeedNote(Message, frozen=True, tag="seed"):
    """One deal's seed, as journals of formats 1 and 2 hold it. None is written any more."""

    commitment: Bytes32
    seed: Bytes32

    def __repr__(self) -> str:
        return "SeedNote(...)"


class EntryNote(Message, frozen=True, tag="logged"):
    """An entry that was added to the log, whether this client's or another's."""

    entry: Entry


class UndoNote(Message, frozen=True, tag="undone"):
    """The player undid a move in a practice game, and the log went back to this step."""

    step: Step


GameNote: TypeAlias = SeedNote | EntryNote | UndoNote
"""The notes that come only after the opening."""
Note: TypeAlias = NonceNote | SecretNote | TermsNote | OpeningNote | GameNote
decode_note: Final = Decoder[Note](Note)
