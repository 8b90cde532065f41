"""The base class of a `Table`'s three states: `Guest`, `WaitingRoom` and `Sitting`.

`Table` holds one state at a time and passes each input on to it. By default a state ignores an
input, so each subclass overrides only what concerns it.
"""

from pitchnet.errors import IllegalActionError
from pitchnet.table.log.opening import Player
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Entries, Knock, Letter, RelayedMessage, TableMessage
from pitchnet.table.peer.seat_request import SeatRequest
from pitchnet.table.peer.snapshot import Snapshot


class PeerState:
    """One client's behaviour at one stage of a table's life. A `sender` is a peer's key."""

    def __init__(self, mailbox: Mailbox, request: SeatRequest) -> None:
        self._mailbox = mailbox
        self._request = request
        self.busy = False
        """Whether the last `advance` may have left work for the next."""

    def snapshot(self) -> Snapshot:
        """Return the table as this client now knows it."""
        raise NotImplementedError

    def knock(self) -> None:
        """Knock, if this client needs to be let in, and schedule the next knock."""
        raise NotImplementedError

    @property
    def wake_at(self) -> float:
        """When, by the table's clock, `wake` has something to do."""
        return self._request.knock_at

    def wake(self) -> None:
        """Do whatever has fallen due."""
        if self._mailbox.clock() >= self._request.knock_at:
            self.knock()

    def advance(self) -> None:
        """Do the work that follows from the inputs so far."""

    def repeat(self) -> None:
        """Send again whatever a lost frame may have kept from the others."""

    def update_presence(self, was_present: frozenset[bytes]) -> None:
        """React to peers coming and going. The mailbox already has those who are present now."""

    def receive_knock(self, knock: Knock) -> None:
        """Answer a peer who asks for a seat or to watch."""

    def receive_entries(self, sender: bytes, entries: Entries) -> None:
        """Handle entries of the log."""

    def receive_relayed(self, sender: bytes, letter: Letter, message: RelayedMessage) -> None:
        """Handle the message in a letter that the host may have passed on for its author."""

    def receive_message(self, sender: bytes, message: TableMessage) -> None:
        """Handle any other message, which the sender is known to have written."""

    def rename(self, me: Player) -> None:
        """Take this client's new name, or raise `IllegalActionError`."""
        raise IllegalActionError("A name can be changed only in the waiting room.")

    def ask_for_seat(self) -> None:
        """Ask for a seat from now on, even if only a bot's is to be had."""
        self._request.wants_seat = True
        self._request.sitting_down = True
        self.knock()
