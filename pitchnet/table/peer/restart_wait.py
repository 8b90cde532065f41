"""The wait after a restart, which makes an old copy of a journal safe to play on from.

A client cannot tell whether its journal is the newest. If it is not, the other seats hold entries
that it has signed and forgotten, and signing again for one of those steps would name it a cheat.
"""

from math import inf
from typing import Final

from pitchnet.table.log.log import Log
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Have

_ALONE_SECONDS: Final = 5.0
"""The longest wait of a player alone with bots, in case someone has sat down since the copy."""


class RestartWait:
    """Keeps a restarted client from signing until it has caught up with the other seats' logs.

    The wait ends sooner if the table's grace passes first.
    """

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync, *, restarted: bool) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self.active = restarted
        """Whether the client must still wait."""
        self.ends_at = inf
        """When the grace ends. It runs only while a link is up, as no log can come without one."""
        self._online_since = inf
        self._haves: dict[bytes, Have] = {}
        """By key, how far each peer last said that its log goes."""
        self._caught_up_with: set[bytes] = set()

    def receive_have(self, sender: bytes, have: Have) -> None:
        """Note how far a peer's log goes."""
        if self.active:
            self._haves[sender] = have

    def end(self) -> None:
        """Stop waiting."""
        self.active = False
        self.ends_at = inf
        self._haves.clear()

    def update(self) -> None:
        """End the wait if it has nothing more to wait for."""
        if not self.active:
            return
        self._caught_up_with |= {key for key, have in self._haves.items() if self._has_all_of(have)}
        self._haves = {
            key: have for key, have in self._haves.items() if key in self._mailbox.present
        }
        now = self._mailbox.clock()
        self._online_since = min(self._online_since, now) if self._mailbox.online else inf
        seconds: float = self._log.state.terms.grace_seconds
        if self._is_alone:
            seconds = min(seconds, _ALONE_SECONDS)
        self.ends_at = self._online_since + seconds
        if now >= self.ends_at or not self.awaited():
            self.end()

    @property
    def _is_alone(self) -> bool:
        roster = self._log.state.roster
        return roster.clients == (roster.seat_of(self._mailbox.identity.key),)

    def awaited(self) -> tuple[int, ...]:
        """Return the seats whose logs we still need.

        For a player alone with bots, these are the bots' seats, which people may have taken since.
        """
        if not self.active:
            return ()
        roster = self._log.state.roster
        excused = self._caught_up_with | self._mailbox.barred | {self._mailbox.identity.key}
        if self._is_alone:
            may_have_sat_down = (roster.ever_seated | self._mailbox.party) - excused
            return roster.bots if may_have_sat_down else ()
        # The host's log stands for those of the seats that only the host can reach.
        behind_host = self._sync.present_seats().difference(self._sync.reach.seats)
        return tuple(
            seat
            for seat in roster.clients
            if roster.players[seat].key not in excused and seat not in behind_host
        )

    def _has_all_of(self, have: Have) -> bool:
        head = have.marks[0]
        if not self._log.follows(head.step, head.after):
            return False
        return {entry.tag for entry in self._log.steps[head.step].entries}.issuperset(have.tags)
