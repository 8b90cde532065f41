"""An event in memory, on a clock that the test moves."""

from zoneinfo import ZoneInfo

from pitchnet.rules import Rules
from pitchnet_lobby.club.events import entries, rounds
from pitchnet_lobby.club.events.model import Event, FixtureResult
from pitchnet_lobby.club.events.places import PlayerPlaces
from pitchnet_lobby.club.events.seating import Follower, SeatingCheck
from pitchnet_lobby.club.events.standings import standings
from pitchnet_lobby.club.members import Member
from tests.support.lobby import identity_of

NAMES = [
    "Ann",
    "Ben",
    "Cleo",
    "Dev",
    "Eve",
    "Flo",
    "Gus",
    "Hal",
    "Ida",
    "Jo",
    "Kit",
    "Lou",
    "Max",
    "Ned",
]
GRACE = 180
START = 1_800_000_000
DUEL = Rules(players=2, teams=False)
ZONE = ZoneInfo("America/Chicago")


def person(name):
    """The id that a name has in every event here."""
    return int.from_bytes(name.encode())


def member(name):
    return Member(person(name), name, "member")


class Night:
    """The first `count` names sign up, alone or in pairs, and all but the `absent` are there."""

    def __init__(self, format, count, rounds=3, absent=(), **options):
        options = {"rules": Rules(), "at": START, "break_seconds": 0, **options}
        self.event = Event(name="Tuesday", format=format, round_count=rounds, **options)
        self.now, self.present, self._since = START, {}, {}
        size = self.event.team_size
        for first in range(0, count, size):
            self.arrive(*NAMES[first : first + size])
        self.leave(*absent)

    def arrive(self, *names, real_cards=False):
        entries.enter_team(self.event, [*map(member, names)], real_cards=real_cards)
        if not real_cards:
            self.come(*names)

    def drop_out(self, *names):
        for name in names:
            entries.drop_out(self.event, member(name))

    def come(self, *names):
        self.present |= {person(name): Follower(name.encode()) for name in names}

    def leave(self, *names):
        for name in names:
            del self.present[person(name)]

    def names(self, people):
        return self.event.names_of(people)

    def resting(self, number=1):
        return self.names(self.event.rounds[number - 1].sitting_out)

    def _waited(self, reason):
        return self.now - self._since.setdefault(reason, self.now)

    def step(self, seconds=0):
        self.now += seconds
        rounds.advance(self.event, self.now, ZONE, self.present)
        SeatingCheck(self.event, self.present, self.now, self._waited, GRACE).run()
        return self

    @property
    def called(self):
        return [fixture for _, _, fixture in self.event.open_fixtures() if fixture.code]

    def sit(self):
        for fixture in self.called:
            for one in self.present.keys() & fixture.players:
                self.present[one] = self.present[one]._replace(at=fixture.code, began=True)
        return self.step()

    def play(self, *scores):
        """Finish the tables that have been called, with these scores or else 9 to 4."""
        for number, fixture in enumerate(self.called):
            score = scores[number] if scores else (9, 4)
            fixture.result = FixtureResult("played", score, score.index(max(score)))

    def row(self, name):
        return next(row for row in standings(self.event) if name in row.players)


def teams(night):
    return [row.players for row in standings(night.event)]


def told(night, name):
    """Return what the hall tells this player about their place."""
    places = PlayerPlaces(night.event, night.present, identity_of("Referee"), ZONE, night.now)
    return places.place_of(person(name), name, name.encode()).status
