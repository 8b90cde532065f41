"""Who has taken hints. Each client tells of its own, so this is a courtesy and no proof."""

from pitchnet.errors import IllegalActionError
from pitchnet.table.log.log import Log
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Hinted
from pitchnet.table.peer.snapshot import HintsTaken


class Hints:
    """Keeps the latest word from each player who has taken a hint."""

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self._latest: dict[bytes, Hinted] = {}

    def announce(self) -> None:
        """Tell the table of a hint for the open step. A second for one turn counts as none."""
        if not self._log.state.terms.allows_hints:
            raise IllegalActionError("There are no hints at this table.")
        hinted = Hinted(self._log.table_id, self._log.head.number, count=1)
        if self.hear(self._mailbox.identity.key, hinted):
            self.repeat()

    def repeat(self) -> None:
        if hinted := self._latest.get(self._mailbox.identity.key):
            self._mailbox.write(self._sync.audience, hinted)

    def hear(self, author: bytes, hinted: Hinted) -> bool:
        """Take a player's word. False if it is not a player's, or is for another table."""
        if (
            hinted.table_id != self._log.table_id
            or author not in self._log.state.roster.ever_seated
        ):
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
        state = self._log.state
        moves = state.deal.moves if state.deal else ()
        found = []
        for key, hinted in self._latest.items():
            seat = state.roster.seat_of(key)
            if seat is not None:
                in_this_hand = bool(moves) and hinted.step >= moves[0].step
                found.append(HintsTaken(seat, hinted.count, in_this_hand))
        return tuple(found)
