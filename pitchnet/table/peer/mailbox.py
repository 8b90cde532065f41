"""A table's contact with the world: who is in reach, and what is waiting to be stored and sent.

A table does no I/O. Its parts share one `Mailbox`, and put their notes and messages there.
`Table.drain` hands them to the caller as an `Output`.
"""

from collections.abc import Callable, Iterable
from enum import Enum

from msgspec import Struct

from pitchnet.errors import WireError
from pitchnet.identity import Identity, is_signed
from pitchnet.table.log.opening import Player
from pitchnet.table.peer.messages import (
    Entries,
    Letter,
    Refusal,
    RefusalReason,
    TableMessage,
    decode_content,
)
from pitchnet.table.peer.notes import Note
from pitchnet.wire.codec import encode


class Send(Struct, frozen=True):
    """A payload to send to each of the keys in `to`."""

    to: tuple[bytes, ...]
    data: bytes


class PeerFault(Enum):
    """Why something that a peer sent was dropped. The value is a phrase for the diagnostic log."""

    MALFORMED = "a message that is malformed or wrongly signed"
    UNKNOWN = "a message of a kind that this version lacks"
    IMPOSTURE = "a message in another player's name"
    FORGED_ENTRY = "an entry that is malformed or wrongly signed"
    ILLEGAL_ENTRY = "an entry that the rules forbid"


class Output(Struct):
    """What the caller must do after an input to a table.

    Append the `notes` to the journal, sync the journal to disk if `durable`, and only then send the
    `sends`.
    """

    notes: list[bytes] = []
    durable: bool = False
    sends: list[Send] = []
    faults: list[tuple[bytes, PeerFault]] = []
    """What was dropped, each with the key of the peer that sent it."""

    def __repr__(self) -> str:
        return f"Output({len(self.notes)} notes, {len(self.sends)} sends)"


class Mailbox:
    """Knows who is in reach, signs and opens letters, and gathers the next `Output`."""

    def __init__(self, identity: Identity, code: str, clock: Callable[[], float]) -> None:
        self.identity = identity
        self.code = code
        """The table's invite code, which every letter's signature covers."""
        self.clock = clock
        self.connected: frozenset[bytes] = frozenset()
        """The keys that some link can reach."""
        self.present: frozenset[bytes] = frozenset()
        """The keys that are connected and not barred."""
        self.party: frozenset[bytes] = frozenset()
        """The keys of the party to which this table belongs."""
        self.barred: frozenset[bytes] = frozenset()
        """The keys that have been sent away."""
        self.present_since = clock()
        """When `present` last changed."""
        self.online = False
        """Whether any link is up."""
        self._output = Output()

    def set_present(self, keys: frozenset[bytes], online: bool) -> None:
        """Set who is connected, and work out who is present."""
        self.connected = keys
        if keys - self.barred != self.present:
            self.present = keys - self.barred
            self.present_since = self.clock()
        self.online = online

    def note(self, note: Note, *, durable: bool = True) -> None:
        """Add a note to the journal. If `durable`, it is on disk before anything is sent."""
        self._output.notes.append(encode(note))
        self._output.durable |= durable

    def report(self, peer: bytes, fault: PeerFault) -> None:
        """Report that something from this peer was dropped."""
        self._output.faults.append((peer, fault))

    def require_sync(self) -> None:
        """Have the journal synced to disk before anything is sent, even with no new note."""
        self._output.durable = True

    def send(self, to: Iterable[bytes], payload: Letter | Entries) -> None:
        """Send a payload to those of the keys that are present."""
        if reachable := self.present.intersection(to):
            self._output.sends.append(Send(tuple(sorted(reachable)), encode(payload)))

    def send_letter(self, to: Iterable[bytes], content: TableMessage) -> None:
        """Sign a message, and send it to those of the keys that are present."""
        if reachable := self.present.intersection(to):
            self.send(reachable, self._signed_letter(content))

    def _signed_letter(self, content: TableMessage) -> Letter:
        data = encode(content)
        signature = self.identity.sign("letter", self.code.encode(), data)
        return Letter(self.identity.key, data, signature)

    def refuse(self, player: Player, reason: RefusalReason) -> None:
        """Send a refusal, which is all that a barred key is ever sent."""
        if player.key in self.connected:
            letter = self._signed_letter(Refusal(player.commitment, reason))
            self._output.sends.append(Send((player.key,), encode(letter)))

    def open_letter(self, letter: Letter) -> TableMessage:
        """Check a letter's signature and return its message, or raise `WireError`."""
        code = self.code.encode()
        if not is_signed(letter.key, letter.signature, "letter", code, letter.content):
            raise WireError("The letter's signature is wrong.")
        return decode_content(letter.content)

    def drain(self) -> Output:
        """Return the output so far, and start a new one."""
        output = self._output
        self._output = Output()
        return output
