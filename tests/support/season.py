"""Random seasons, run through the organiser's acts on a real database.

The season notes what befell each table as it happens, and `expected` scores those notes by the
table in docs/events.md. It shares no code with the club's own scoring.
"""

import sqlite3
import time
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

from pitchnet.wire import events as wire
from pitchnet_lobby.club import members
from pitchnet_lobby.club.events import organiser, rounds, stored
from pitchnet_lobby.club.events.model import EventError, FixtureResult
from pitchnet_lobby.club.events.seating import Follower, SeatingCheck, mark_away
from pitchnet_lobby.club.migrations import STEPS
from pitchnet_lobby.settings import LobbySettings

NAME = "Tuesday"


class Fate(NamedTuple):
    """What befell a table: `played`, `void`, or `left` by those who are `gone`."""

    kind: str
    scores: tuple | None = None
    gone: frozenset = frozenset()


def database():
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.execute("PRAGMA foreign_keys = ON")
    for step in STEPS:
        step(db)
    return db


class Season:
    """The same seed makes the same things happen. `online` only decides who has the screen open."""

    def __init__(self, kind, seed, online=None):
        self.kind, self.rng, self.online = kind, Random(seed), online
        self.db = database()
        self.number = self.act(wire.Create(NAME, kind, break_seconds=0, **self._options())).event
        self.fates, self.withdrawn = {}, []
        self._names = (f"P{number}" for number in range(1000))

    def _options(self):
        if self.kind == "mixer":
            return {"rounds": self.rng.randint(1, 4), "house_bots": self.rng.random() < 0.3}
        return {"rounds": self.rng.randint(1, 4)} if self.kind == "swiss" else {}

    @property
    def event(self):
        return stored.get(self.db, self.number)

    def act(self, act):
        return organiser.perform(self.db, LobbySettings(), act, "test")

    def play_night(self):
        """Run the next event of the series to its end, and give it."""
        self.number = stored.number_of(self.db, NAME)
        self.fates, self.withdrawn = {}, []
        size = self.event.team_size
        people = [player.name for player in members.all_people(self.db)]
        regulars = [people[first : first + size] for first in range(0, len(people), size)]
        for team in regulars[: 10 // size]:
            self.act(wire.Enter(NAME, tuple(team)))
        for _ in range(self.rng.randint(4 // size, 10 // size + 1) - len(regulars)):
            self._enter()
        self.act(wire.StartEvent(NAME))
        mishaps = [self._walk_out, self._never_come, self._void, self._correct, self._rename]
        mishaps += [self._enter, self._withdraw]
        while self.event.state == "playing":
            self._look_at_who_is_online()
            if self.rng.random() < 0.04 or not self.event.open_fixtures():
                self.act(wire.End(NAME))
            else:
                with suppress(EventError):
                    self.rng.choice(mishaps + [self._play] * 8)()
        with suppress(EventError):
            self._correct()
        return self.event

    def _look_at_who_is_online(self):
        if self.online:
            people = [it.person for it in self.event.entries if self.online.random() < 0.7]
            self._step(people, waited=0)

    def _step(self, people, waited):
        present = {person: Follower(bytes(32)) for person in people}
        with stored.changing(self.db, self.number) as event:
            SeatingCheck(event, present, time.time(), lambda _: waited, 1).run()
            rounds.advance(event, time.time(), None)

    def _pick(self, found):
        """Pick a table, and give the key under which its fate is noted."""
        if not found:
            raise EventError("There is no such table.")
        event = self.event
        picked = self.rng.choice(sorted(found, key=lambda it: key_of(event, *it)))
        return *picked, key_of(event, *picked)

    def _scores(self):
        return self.rng.randint(-4, 12), self.rng.randint(-4, 12)

    def _finish(self, number, table, result):
        with stored.changing(self.db, self.number) as event:
            event.rounds[number - 1].tables[table - 1].result = result
            for person in result.absent:
                mark_away(event.entry(person))
            rounds.advance(event, time.time(), None)

    def _play(self):
        number, table, _, key = self._pick(self.event.open_fixtures())
        scores = self._scores()
        self._finish(number, table, FixtureResult("played", scores, leader(scores)))
        self.fates[key] = Fate("played", scores)

    def _person_at(self, fixture):
        return self.rng.choice([person for person in fixture.players if person > 0])

    def _walk_out(self):
        number, table, fixture, key = self._pick(self.event.open_fixtures())
        leaver, scores = self._person_at(fixture), self._scores()
        winner = 1 - fixture.players.index(leaver) % 2
        self._finish(
            number, table, FixtureResult("played", scores, winner, absent=(leaver,), deed="left.")
        )
        self.fates[key] = Fate("left", scores, frozenset([leaver]))
        self._come_back(leaver)

    def _come_back(self, person):
        if self.event.state == "playing" and self.event.entry(person).status == "away":
            self.act(wire.Enter(NAME, (self.event.name_of(person),)))

    def _never_come(self):
        number, _, fixture, key = self._pick(self.event.open_fixtures())
        absent = self._person_at(fixture)
        if self.kind == "league":  # The act names a round, in which a team has one game.
            assert sum(absent in it.players for it in self.event.rounds[number - 1].tables) == 1
        self.act(wire.ForfeitGame(NAME, self.event.name_of(absent), number))
        self.fates[key] = Fate("left", None, frozenset([absent]))

    def _void(self):
        number, table, _, key = self._pick([*self.event.fixtures()])
        if self.kind != "knockout":
            self.act(wire.VoidResult(f"event-{self.number}", number, table, "A misdeal"))
            self.fates[key] = Fate("void")

    def _correct(self):
        finished = [found for found in self.event.fixtures() if found.fixture.result]
        number, table, _, key = self._pick(finished)
        scores = self._scores()
        self.act(wire.SetResult(f"event-{self.number}", number, table, scores, "A slip"))
        self.fates[key] = Fate("played", scores)
        drawn = {key_of(self.event, *found) for found in self.event.fixtures() if found[2].result}
        self.fates = {key: fate for key, fate in self.fates.items() if key in drawn}

    def _rename(self):
        person = self.rng.choice(self.event.entries).person
        self.act(wire.Rename(self.event.name_of(person), f"{self.event.name_of(person)[:15]}x"))

    def _enter(self):
        if len(self.event.entries) >= 14:
            raise EventError("That is enough for a quick test.")
        names = tuple(next(self._names) for _ in range(self.event.team_size))
        self.act(wire.Enter(NAME, names))

    def _withdraw(self):
        event = self.event
        entry = self.rng.choice([it for it in event.entries if it.status != "out"] or event.entries)
        team = [mate.person for mate in event.teams()[entry.team]]
        waiting = [it for it in event.open_fixtures() if entry.person in it.fixture.players]
        if self.kind == "mixer" and waiting:
            return  # Their seat would go to whoever is there to take it.
        for person in team:
            if self.event.state == "playing":
                self.act(wire.Withdraw(NAME, event.name_of(person)))
        self.withdrawn += team
        for found in waiting:
            self.fates[key_of(event, *found)] = Fate("left", None, frozenset(team))


def leader(scores):
    return None if scores[0] == scores[1] else scores.index(max(scores))


def key_of(event, number, table, fixture):
    """A league's fixtures move between rounds when a late team comes, but each pair meets once."""
    return fixture.teams if event.format == "league" else (number, table)


def fate_of(season, event, number, table, fixture):
    if fate := season.fates.get(key_of(event, number, table, fixture)):
        return fate
    gone = [person for person in season.withdrawn if person in fixture.players]
    if event.format != "mixer" and gone:  # It was drawn after the first of them had withdrawn.
        return Fate("left", None, frozenset(gone[:1]))
    return None


def mean(values):
    return Fraction(sum(values), len(values)) if values else 0


def expected(season, event):
    """Return each person's points and wins in a mixer, or else their team's wins and margin."""
    totals = defaultdict(lambda: [0, 0])
    for number, round_ in enumerate(event.rounds, 1):
        tables = [
            (fixture, fate_of(season, event, number, table, fixture))
            for table, fixture in enumerate(round_.tables, 1)
        ]
        score = _mixer_round if event.format == "mixer" else _team_round
        for person, first, second in score(event, tables, round_.sitting_out):
            totals[person][0] += first
            totals[person][1] += second
    return totals


def _mixer_round(_, tables, sitting_out):
    played = [fate.scores for _, fate in tables if fate and fate.kind == "played"]
    if not played and any(fate is None for _, fate in tables):
        return
    usual = mean([score for scores in played for score in scores])
    for person in sitting_out:
        yield person, usual, 0
    for fixture, fate in tables:
        for seat, person in enumerate(fixture.players):
            own = fate.scores[seat % 2] if fate and fate.scores else None
            if fate and fate.kind == "played":
                yield person, own, leader(fate.scores) == seat % 2
            elif fate and person in fate.gone:
                yield person, min(0, own or 0), 0
            else:
                yield person, usual if own is None else max(usual, own), 0


def _team_round(event, tables, sitting_out):
    fates = [fate for _, fate in tables]
    if event.format == "swiss" and None in fates:
        return
    if event.format == "swiss" and any(fate.kind != "void" for fate in fates):
        margins = [abs(it.scores[0] - it.scores[1]) for it in fates if it.kind == "played"]
        for person in sitting_out:
            yield person, 1, mean([margin for margin in margins if margin])
    for fixture, fate in tables:
        for seat, person in enumerate(fixture.players) if fate and fate.kind != "void" else ():
            side = seat % 2
            margin = fate.scores[side] - fate.scores[1 - side] if fate.scores else 0
            if fate.kind == "played":
                yield person, Fraction(1, 2) if not margin else margin > 0, margin
            elif fate.gone.intersection(fixture.players[side::2]):
                yield person, 0, min(0, margin)
            else:
                yield person, 1, max(0, margin)
