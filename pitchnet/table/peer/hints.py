"""Telling the table who has taken hints from the coach.

Each client reports its own hints, so this is a courtesy and proves nothing.
"""

from pitchnet.errors import IllegalActionError
from pitchnet.table.log.log import Log
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Hinted
from pitchnet.table.peer.snapshot import HintsTaken


class Hints:
    """Announces this player's hints, and keeps the latest announcement from each player."""

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._latest: dict[bytes, Hinted] = {}

    def announce(self) -> None:
        """Tell the table of a hint for the open step. A second hint in one turn is not counted."""
        if not self._log.state.terms.allows_hints:
            raise IllegalActionError("There are no hints at this table.")
        hinted = Hinted(self._log.table_id, self._log.head.number, count=1)
        if self.receive(self._mailbox.identity.key, hinted):
            self.repeat()

    def repeat(self) -> None:
        """Send this player's latest announcement, if there is one."""
        if hinted := self._latest.get(self._mailbox.identity.key):
            self._mailbox.send_letter(self._sync.audience, hinted)

    def receive(self, author: bytes, hinted: Hinted) -> bool:
        """Record an announcement. Return False if it is not a player's, or is for another table."""
        is_player = author in self._log.state.roster.ever_seated
        if not is_player or hinted.table_id != self._log.table_id:
            return False
        earlier = self._latest.get(author)
        if earlier is None:
            self._latest[author] = hinted
        elif hinted.step > earlier.step:
            # A client that has restarted counts from 1 again.
            count = max(hinted.count, earlier.count + 1)
            self._latest[author] = Hinted(hinted.table_id, hinted.step, count)
        return True

    def taken(self) -> tuple[HintsTaken, ...]:
        """Return the count of hints for each seated player who has taken any."""
        state = self._log.state
        moves = state.deal.moves if state.deal else ()
        found = []
        for key, hinted in self._latest.items():
            seat = state.roster.seat_of(key)
            if seat is not None:
                in_this_hand = bool(moves) and hinted.step >= moves[0].step
                found.append(HintsTaken(seat, hinted.count, in_this_hand))
        return tuple(found)
