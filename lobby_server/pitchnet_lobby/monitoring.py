"""The lobby's logger, and the counters from which its metrics are read."""

import logging
from collections import Counter
from typing import Final

MAX_LINES_PER_SECOND: Final = 20
"""How many refusals are logged one by one in a second. The rest are summed up in one line."""

log: Final = logging.getLogger("pitchnet_lobby")
log.addHandler(logging.NullHandler())  # An embedded lobby must not write on the player's screen.


class LobbyStats:
    """Running totals for one lobby. It is given no names, codes or payloads, so it leaks none."""

    def __init__(self) -> None:
        self.frames = 0
        """The frames that rooms have delivered."""
        self.payload_bytes = 0
        """The bytes of payload in those frames."""
        self.refusals: Counter[str] = Counter()
        """The connections that were refused or dropped, by reason."""
        self.uploads: Counter[str] = Counter()
        """The records that were sent to the referee, by outcome."""
        self._refusals_this_second = 0

    def count_refusal(self, address: str, reason: str) -> None:
        """Count a connection that the lobby closed, and log it unless there is a flood of them."""
        self.refusals[reason] += 1
        self._refusals_this_second += 1
        if self._refusals_this_second <= MAX_LINES_PER_SECOND:
            log.info("Closed a connection from %s: %s", address, reason)

    def tick(self) -> None:
        """End a second, and log how many of its refusals were left out of the log."""
        unlogged = self._refusals_this_second - MAX_LINES_PER_SECOND
        if unlogged > 0:
            log.info("Closed %d more connections", unlogged)
        self._refusals_this_second = 0
