"""Whom a game is waiting for, since when, and when the others may vote on that player's seat.

Only this client's own clock measures a wait. Nothing about it is in the log.
"""

from typing import Final

from pitchnet.table.log.log import Log
from pitchnet.table.peer.log_sync import LogSync
from pitchnet.table.peer.mailbox import Mailbox
from pitchnet.table.peer.messages import Leaving
from pitchnet.table.peer.snapshot import Wait

_THINKING_GRACES: Final = 3
"""A player who is here and choosing a move gets this many times the grace."""


class Absences:
    """Times the open step and each player who is away, for a game that has started."""

    def __init__(self, mailbox: Mailbox, log: Log, sync: LogSync) -> None:
        self._mailbox = mailbox
        self._log = log
        self._sync = sync
        self.away_since: dict[bytes, float] = {}
        """By key, when each seated player who is out of reach was first missed."""
        self.leaving: dict[bytes, Leaving] = {}
        """By key, the announcement of each player who is leaving for good."""
        self._step_opened_at = mailbox.clock()

    @property
    def is_anyone_away(self) -> bool:
        return bool(self.away_since)

    def start_step(self) -> None:
        """Note that a new step of the log has just opened."""
        self._step_opened_at = self._mailbox.clock()

    def update(self) -> None:
        """Bring `away_since` up to date with who is in reach."""
        roster = self._log.state.roster
        if self._sync.reach.seats == roster.clients:
            self.away_since = {}
            return
        now = self._mailbox.clock()
        away_seats = set(roster.clients) - self._sync.present_seats()
        away_keys = [roster.players[seat].key for seat in away_seats]
        self.away_since = {key: self.away_since.get(key, now) for key in away_keys}

    def waits(self, own_seat: int | None, earliest_vote: float) -> tuple[Wait, ...]:
        """Return a `Wait` for each other client whose entry is missing from the open step.

        `earliest_vote` is a time before which this client may not vote, however long the wait.
        """
        state = self._log.state
        roster = state.roster
        may_vote = own_seat in roster.humans and self._mailbox.online and not state.terms.rated
        awaited_clients = {roster.runner_of(seat) for seat in self._log.head.awaited}
        waits = []
        for seat in sorted(awaited_clients - {own_seat}):
            since = self.away_since.get(roster.players[seat].key, self._step_opened_at)
            overdue_at = since + self._grace_seconds(seat)
            vote_at = max(overdue_at, earliest_vote) if may_vote else None
            waits.append(Wait(seat, since, vote_at, overdue_at))
        return tuple(waits)

    def _grace_seconds(self, seat: int) -> int:
        """Return how long the table must wait for this seat before anyone may vote on it."""
        state = self._log.state
        grace = state.terms.grace_seconds
        if state.roster.players[seat].key in self.away_since:
            return 0 if self._is_gone_for_good(seat) else grace
        is_choosing = state.deal is not None and state.deal.stage == "act"
        return _THINKING_GRACES * grace if is_choosing else grace

    def _is_gone_for_good(self, seat: int) -> bool:
        key = self._log.state.roster.players[seat].key
        has_gone = key in self.leaving or key in self._mailbox.barred
        return has_gone or seat in self._sync.reach.orphans

    def leaving_seats(self) -> dict[int, Leaving]:
        """Return the announcements of those who still have seats, by seat."""
        roster = self._log.state.roster
        keys = {seat: roster.players[seat].key for seat in roster.clients}
        return {seat: self.leaving[key] for seat, key in keys.items() if key in self.leaving}
