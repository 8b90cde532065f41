"""Moving one event on as time passes and as its players come and go.

The hall keeps an `EventRunner` for each unfinished event, and calls `step` when it may have work.
"""

import math
import sqlite3
import time
from collections.abc import Hashable, Mapping
from typing import Final

from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events import planning, rounds, stored
from pitchnet_lobby.club.events.matching import load_networkx
from pitchnet_lobby.club.events.model import NIGHT_SECONDS, Event
from pitchnet_lobby.club.events.seating import Follower, SeatingCheck
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.settings import LobbySettings

_LONGEST_STEP_SECONDS: Final = 2.0
"""The most that one step adds to a wait. A frozen lobby's lost time counts against nobody."""


class EventRunner:
    """Runs one stored event, and knows when it next needs a step.

    It counts grace times in memory only, so after a restart everyone has a whole grace time again.
    """

    def __init__(self, settings: LobbySettings, event_id: int) -> None:
        self._event_id = event_id
        self._grace_seconds = settings.forfeit_seconds
        self._zone = zone_of(settings)
        self._stepped_at = time.monotonic()
        self._waits: dict[Hashable, float] = {}
        """The seconds counted so far for each wait that the last step asked about."""
        self.due_at = 0.0
        """When time alone may next change the event, in seconds since 1970."""

    @property
    def is_waiting(self) -> bool:
        """Whether a grace time or a break is being counted, so that steps must keep coming."""
        return bool(self._waits)

    def step(self, db: sqlite3.Connection, present: Mapping[int, Follower]) -> None:
        """Seat players, draw a round or finish the event, as is due, and store the changes.

        `present` has the people who follow the event, by id.
        """
        load_networkx()  # Loading it is slow, so that is done before any round is due.
        passed = min(time.monotonic() - self._stepped_at, _LONGEST_STEP_SECONDS)
        self._stepped_at = time.monotonic()
        earlier = self._waits
        self._waits = {}

        def waited(reason: Hashable) -> float:
            # A wait that a step does not ask about is forgotten, and starts again from 0.
            self._waits[reason] = earlier[reason] + passed if reason in earlier else 0
            return self._waits[reason]

        with transaction(db):
            if self._event_id not in stored.unfinished(db):
                return
            now = time.time()
            with stored.changing(db, self._event_id) as event:
                _call_off_lost_keys(event, members.retired_keys(db))
                SeatingCheck(event, present, now, waited, self._grace_seconds).run()
                drawn = len(event.rounds)
                rounds.advance(event, now, self._zone, present)
                if len(event.rounds) > drawn:  # Call the new round's tables at once.
                    SeatingCheck(event, present, now, waited, self._grace_seconds).run()
            if event.state == "finished":
                planning.create_next_week(db, event, self._zone)
        self.due_at = _next_moment(event, now)


def _call_off_lost_keys(event: Event, retired: set[bytes]) -> None:
    """Start a game again if a player's key was replaced, since its record could not count."""
    for _, _, fixture in event.open_fixtures():
        if not retired.isdisjoint(fixture.keys):
            fixture.call_off()


def _next_moment(event: Event, now: float) -> float:
    """Return the next time at which something is scheduled, or infinity if nothing is."""
    moments = [event.at, event.next_round_at]
    moments += [fixture.ends_at for _, _, fixture in event.open_fixtures()]
    for round_ in event.rounds:
        moments += [round_.night, round_.night + NIGHT_SECONDS]
    return min((moment for moment in moments if moment > now), default=math.inf)
