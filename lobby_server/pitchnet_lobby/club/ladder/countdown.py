"""The time that a summoned seat has left. Only time in which the referee could hear it counts."""

from typing import Final

TICK_SECONDS: Final = 0.5
STALL_SECONDS: Final = 5.0
LAST_CALL: Final = 0.2
"""With this part of the time left all are asked again, in case the table has moved on."""


class Countdown:
    """Counts ticks rather than reading a clock, so that a frozen lobby uses up nobody's time."""

    def __init__(self, seconds: float, now: float) -> None:
        self.left = self._seconds = seconds
        self._ticked_at = now

    def tick(self, now: float, *, hearing: bool) -> bool:
        """Count one tick, and say whether the table is now due another summons.

        After a stall or a silence the time starts again. Nobody knows just when that began, and
        the seats need time to reconnect.
        """
        before, stalled = self.left, self._has_stalled(now)
        self._ticked_at = now
        self.left = self._seconds if stalled or not hearing else before - TICK_SECONDS
        return any(before > mark >= self.left for mark in (self._seconds * LAST_CALL, 0))

    def restart(self) -> None:
        self.left = self._seconds

    def is_up(self, now: float) -> bool:
        return self.left <= 0 and not self._has_stalled(now)

    def _has_stalled(self, now: float) -> bool:
        return now - self._ticked_at > STALL_SECONDS
