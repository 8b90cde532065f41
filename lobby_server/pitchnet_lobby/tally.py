"""What the lobby counts and logs. It is given no names, codes or payloads, so it leaks none."""

import logging
from collections import Counter
from typing import Final

MAX_LINES_PER_SECOND: Final = 20

log: Final = logging.getLogger("pitchnet_lobby")
log.addHandler(logging.NullHandler())  # An embedded lobby must not write on the player's screen.


class KeyedCounts:
    def __init__(self) -> None:
        self.frames = 0
        self.payload_bytes = 0
        self.refusals: Counter[str] = Counter()
        self.uploads: Counter[str] = Counter()
        self._lines = 0

    def refused(self, address: str, reason: str) -> None:
        self.refusals[reason] += 1
        self._lines += 1
        if self._lines <= MAX_LINES_PER_SECOND:
            log.info("Closed a connection from %s: %s", address, reason)

    def tick(self) -> None:
        if self._lines > MAX_LINES_PER_SECOND:
            log.info("Closed %d more connections", self._lines - MAX_LINES_PER_SECOND)
        self._lines = 0
