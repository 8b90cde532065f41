"""A club with a made-up season, written straight to its database, for looking at its page."""

import os
import random
import time
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from pitchnet.rules import Rules, rules_title
from pitchnet.wire.greeting import Person
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import open_database, transaction
from pitchnet_lobby.club.events import entries, rounds, stored
from pitchnet_lobby.club.events.model import Event, FixtureResult
from pitchnet_lobby.club.ladder import transcripts
from pitchnet_lobby.club.ladder.verifier import verify_record
from tests.support.lobby import identity_of

DAY = 86_400
_FIRST = ("Margaret", "Christopher", "Zoë", "Abdullah", "Josephine", "Bartholomew")
_LAST = ("Okafor", "Whitlock", "Ito", "Lindgren", "Martínez")
NAMES = [f"{first} {last}" for last in _LAST for first in _FIRST]
"""Thirty full names, of up to 20 characters."""


@contextmanager
def sample_club(folder):
    """Yield a `SampleClub`, whose changes are stored when the block ends."""
    with closing(open_database(Path(folder))) as db, transaction(db):
        yield SampleClub(db)


class SampleClub:
    def __init__(self, db):
        self.db = db
        self.now = int(time.time())
        self._rng = random.Random(0)

    def event(self, name, kind="mixer", names=NAMES, *, days=0, rounds=3, **options):
        """Create an event that starts so many days from now, and sign these people up."""
        options = {"rules": Rules(), "break_seconds": 0, **options}
        at = self.now + int(days * DAY)
        event = Event(name=name, format=kind, round_count=rounds, at=at, **options)
        people = [members.enrol(self.db, identity_of(name).key, name) for name in names]
        for first in range(0, len(people), event.team_size):
            entries.enter_team(event, people[first : first + event.team_size])
        stored.add(self.db, event)
        return event.id

    def play(self, number, games=None, skip=()):
        """Play so many of an event's games, or all, but for the (round, table)s to skip."""
        with stored.changing(self.db, number) as event:
            clock = event.at
            rounds.advance(event, clock, None)
            while games != 0:
                left = [it for it in event.open_fixtures() if it[:2] not in skip]
                if not left:
                    break
                clock = max(clock + 120, event.rounds[left[0].round - 1].night)
                self._finish(event, left[0].fixture, clock)
                rounds.advance(event, clock, None)
                games = games and games - 1

    def _finish(self, event, fixture, when):
        winner = self._rng.randrange(2)
        scores = [self._rng.randint(-4, 11), self._rng.randint(12, 15)][:: 1 if winner else -1]
        game = self.rate(event.names_of(fixture.players), scores, when)
        fixture.result = FixtureResult("played", tuple(scores), winner, game=game)

    def rate(self, names, scores, when=None):
        """Put a game that has no real record on the ladder."""
        people = tuple(Person(identity_of(name).key, name) for name in names)
        sides = tuple(seat % 2 for seat in range(len(names)))
        ranks = tuple(int(score < max(scores)) for score in scores)
        table = os.urandom(32)
        result = ladder.RatedResult(
            table, rules_title(Rules()), people, sides, (*scores,), ranks, "won"
        )
        game = ladder.add_game(self.db, result, b"record")
        transcripts.save_transcript(
            self.db, game, transcripts.GameTranscript(Rules(), [], "won", None)
        )
        self.db.execute("UPDATE games SET time = ? WHERE id = ?", (when or self.now, game))
        return game

    def keep(self, tables, names=NAMES):
        """Store a game that was really played, as these people's. Gives its number."""
        verified = verify_record(tables[0].record)
        people = tuple(Person(identity_of(name).key, name) for name in names)
        result = replace(verified.result, people=people[: len(verified.people)])
        game = ladder.add_game(self.db, result, verified.record)
        transcripts.save_transcript(self.db, game, verified.transcript)
        return game
