"""Moves the club's events on as time passes and players come and go."""

import sqlite3
import time
from collections.abc import Hashable, Mapping
from typing import Final

from pitchnet_lobby.club.events import rounds, stored
from pitchnet_lobby.club.events.matching import matcher
from pitchnet_lobby.club.events.seating import Attendee, Seating
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.settings import Settings

_LONGEST_STEP_SECONDS: Final = 2.0


class Runner:
    """It keeps only its waits in memory, so after a kill everyone has a whole grace time again."""

    def __init__(self, settings: Settings) -> None:
        self._grace_seconds, self._zone = settings.forfeit_seconds, zone_of(settings)
        self._stepped_at = time.monotonic()
        self._waits: dict[Hashable, float] = {}

    def step(self, db: sqlite3.Connection, present: Mapping[int, Mapping[str, Attendee]]) -> None:
        """`present` has, for each event, those who follow it, by name."""
        before, self._stepped_at = self._stepped_at, time.monotonic()
        # A lobby that was frozen heard nobody, so that time counts against nobody.
        passed = min(self._stepped_at - before, _LONGEST_STEP_SECONDS)
        earlier, self._waits = self._waits, {}
        for number in stored.unfinished(db):
            matcher()  # Loading it is slow, so that is done before any round is due.

            def waited(reason: Hashable, event: int = number) -> float:
                wait = (event, reason)
                self._waits[wait] = earlier[wait] + passed if wait in earlier else 0
                return self._waits[wait]

            with stored.changing(db, number) as event:
                here, now = present.get(number, {}), time.time()
                Seating(event, here, now, waited, self._grace_seconds).run()
                drawn = len(event.rounds)
                rounds.advance(event, now, self._zone, here)
                if len(event.rounds) > drawn:
                    Seating(event, here, now, waited, self._grace_seconds).run()
