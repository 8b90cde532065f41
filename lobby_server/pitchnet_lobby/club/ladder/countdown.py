"""The referee's timer for a seat that keeps a rated table waiting, and may be forfeited.

Only time in which the referee could have heard from that seat counts.
"""

from typing import Final

TICK_SECONDS: Final = 0.5
"""How often `Countdown.tick` is to be called."""
STALL_SECONDS: Final = 5.0
"""A longer gap between two ticks means that the lobby itself was frozen."""
LAST_CALL_FRACTION: Final = 0.2
"""With this part of the time left, all seats are summoned again, in case the table has moved on."""


class Countdown:
    """The time that a summoned seat has left.

    It counts ticks rather than reading a clock, so that a frozen lobby uses up nobody's time.
    """

    def __init__(self, seconds: float, now: float) -> None:
        self._seconds = seconds
        self.left = seconds
        """The seconds that remain. It goes below zero once the time is up."""
        self._ticked_at = now

    def tick(self, now: float, *, hearing: bool) -> bool:
        """Count one tick, and return whether the table is now due another summons.

        `hearing` says whether the lobby is in touch with the table's other seats. If it is not, or
        if it has stalled, the time starts again: nobody knows just when that began, and the seats
        need time to reconnect.
        """
        before = self.left
        if hearing and not self._has_stalled(now):
            self.left -= TICK_SECONDS
        else:
            self.restart()
        self._ticked_at = now
        summons_times = (self._seconds * LAST_CALL_FRACTION, 0)
        return any(before > time_left >= self.left for time_left in summons_times)

    def restart(self) -> None:
        """Give the seat its whole time again."""
        self.left = self._seconds

    def is_up(self, now: float) -> bool:
        """Return whether the time has run out, and the lobby has not just been frozen."""
        return self.left <= 0 and not self._has_stalled(now)

    def _has_stalled(self, now: float) -> bool:
        return now - self._ticked_at > STALL_SECONDS
