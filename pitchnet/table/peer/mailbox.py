"""A table's whole contact with the world: who is in reach, and what to write and to send."""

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
    to: tuple[bytes, ...]
    data: bytes


class PeerFault(Enum):
    """Something that a peer sent and the table dropped."""

    MALFORMED = "a message that is malformed or wrongly signed"
    UNKNOWN = "a message of a kind that this version lacks"
    IMPOSTURE = "a message in another player's name"
    FORGED_ENTRY = "an entry that is malformed or wrongly signed"
    ILLEGAL_ENTRY = "an entry that the rules forbid"


class Output(Struct):
    """Append any notes to the journal, sync all of it to disk if `durable`, and only then send."""

    notes: list[bytes] = []
    durable: bool = False
    sends: list[Send] = []
    faults: list[tuple[bytes, PeerFault]] = []
    """Each with the key of the peer that it came from."""

    def __repr__(self) -> str:
        return f"Output({len(self.notes)} notes, {len(self.sends)} sends)"


class Mailbox:
    def __init__(
        self,
        identity: Identity,
        code: str,
        clock: Callable[[], float],
        random: Callable[[int], bytes],
    ) -> None:
        self.identity = identity
        self.code = code
        self.clock = clock
        self.random = random
        self.connected: frozenset[bytes] = frozenset()
        self.present: frozenset[bytes] = frozenset()
        """Those who are connected and not barred."""
        self.party: frozenset[bytes] = frozenset()
        self.barred: frozenset[bytes] = frozenset()
        self.present_since = clock()
        self.online = False
        self._output = Output()

    def set_present(self, keys: frozenset[bytes], online: bool) -> None:
        self.connected = keys
        if keys - self.barred != self.present:
            self.present = keys - self.barred
            self.present_since = self.clock()
        self.online = online

    def note(self, note: Note, *, durable: bool = True) -> None:
        self._output.notes.append(encode(note))
        self._output.durable |= durable

    def report(self, peer: bytes, fault: PeerFault) -> None:
        self._output.faults.append((peer, fault))

    def require_sync(self) -> None:
        self._output.durable = True

    def send(self, to: Iterable[bytes], payload: Letter | Entries) -> None:
        if reachable := self.present.intersection(to):
            self._output.sends.append(Send(tuple(sorted(reachable)), encode(payload)))

    def write(self, to: Iterable[bytes], content: TableMessage) -> None:
        """Send in a signed letter."""
        if reachable := self.present.intersection(to):
            self.send(reachable, self._letter(content))

    def _letter(self, content: TableMessage) -> Letter:
        data = encode(content)
        signature = self.identity.sign("letter", self.code.encode(), data)
        return Letter(self.identity.key, data, signature)

    def refuse(self, player: Player, reason: RefusalReason) -> None:
        """Send a refusal, which is all that a barred key is ever sent."""
        if player.key in self.connected:
            letter = self._letter(Refusal(player.commitment, reason))
            self._output.sends.append(Send((player.key,), encode(letter)))

    def read(self, letter: Letter) -> TableMessage:
        if not is_signed(
            letter.key, letter.signature, "letter", self.code.encode(), letter.content
        ):
            raise WireError("The letter's signature is wrong.")
        return decode_content(letter.content)

    def drain(self) -> Output:
        output, self._output = self._output, Output()
        return output


class Allowance:
    """Bounds how often each peer may make this client work: a burst, then a steady rate."""

    _MAX_PEERS = 256

    def __init__(self, burst: int, per_second: float) -> None:
        self._interval = 1 / per_second
        self._credit = (burst - 1) * self._interval
        self._busy_until: dict[bytes, float] = {}

    def allows(self, peer: bytes, now: float) -> bool:
        busy_until = max(self._busy_until.pop(peer, now), now)
        allowed = busy_until - now <= self._credit
        self._busy_until[peer] = busy_until + self._interval * allowed
        if len(self._busy_until) > self._MAX_PEERS:
            del self._busy_until[next(iter(self._busy_until))]
        return allowed
