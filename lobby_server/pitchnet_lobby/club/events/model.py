"""An event as the database holds it: who has entered, and each round's fixtures and results.

A person is the id of their row in the club's database, and a house bot has an id below zero. A team
is a number that is unique within its event. These structs are stored as they are (see `stored.py`),
so the names of their fields cannot change.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.wire.events import Format, State

MAX_ENTRIES: Final = 300
"""The most people that one event can have, counting substitutes."""
MAX_LEAGUE_TEAMS: Final = 64
MAX_ROUNDS: Final = 200
NIGHT_SECONDS: Final = 6 * 3600
"""How long a league's night lasts. After it, a fixture waits until both teams are there."""
HOUSE_BOTS: Final = (-1, -2, -3, -4, -5)
"""The ids of the club's own bots."""
NEVER_CAME: Final = "did not come."
"""The `FixtureResult.deed` of a forfeit by players who missed the grace time."""
WITHDREW: Final = "withdrew."
"""The `FixtureResult.deed` of a forfeit by players who dropped out. It is undone if they return."""


class EventError(PitchError):
    """A refusal of something that an event does not allow. Its message is for the user."""


class UnconfirmedError(EventError):
    """A refusal of an act that looks like a slip. The organiser can confirm it and try again."""


def is_house_bot(person: int) -> bool:
    return person < 0


def house_bot_name(person: int) -> str:
    return f"House bot {-person}"


class Participant(Struct, omit_defaults=True):
    """One person's entry in an event."""

    person: int
    team: int | None
    """Their team's number. Each player in a mixer has their own, and a substitute has None."""
    status: Literal["in", "away", "replaced", "out"] = "in"
    """Whether they are drawn in new rounds, which only those who are `in` are.

    `away` missed a game, and is drawn again once they come. `out` has dropped out. `replaced` had
    their seat given away by an organiser. A screen that they left open does not show that they are
    back, so they become `away` only once it has closed.
    """
    wants: tuple[int | str, ...] = ()
    """The partners whom they named and who have yet to agree: ids, or names new to the club."""
    covers: int = 0
    """For a substitute who stands by for one team only, a player of that team. Otherwise 0."""
    real_cards: bool = False
    """Whether they have no computer, so that their games are played with a real deck."""


class FixtureResult(Struct, frozen=True, omit_defaults=True):
    """How a fixture ended. `scoring.py` says what that is worth."""

    how: Literal["played", "forfeit", "set", "real-cards", "void"]
    """Where the result came from. Only `played` comes from a verified record.

    `set` and `real-cards` were entered by an organiser.
    """
    scores: tuple[int, ...] | None = None
    """The scores by side, or None after a forfeit or a void."""
    winner: int | None = None
    """The side that won, if one did."""
    reason: str = ""
    """Why the game ended early, or why an organiser set or voided it."""
    game: int | None = None
    """The number under which the club keeps the record."""
    absent: tuple[int, ...] = ()
    """The people who walked out or never came."""
    deed: str = ""
    """What the absent people did, as words to follow their names, like `NEVER_CAME`."""

    @property
    def is_played_out(self) -> bool:
        """Whether the game has scores, and everyone stayed to its end."""
        return self.scores is not None and not self.absent


class Fixture(Struct, omit_defaults=True):
    """One game of one round: who sits where, the state of its table, and its result."""

    players: list[int]
    """The people, by seat."""
    teams: tuple[int, ...] = ()
    """The teams, by side. It is empty in a mixer."""
    code: str = ""
    """The table's room code, once everyone is there. Only a record with this code counts."""
    keys: tuple[bytes, ...] = ()
    """The keys with which the players were called to the table, by seat."""
    attempt: int = 0
    """How often the table has been called off. Each attempt has another host."""
    began: bool = False
    """Whether most of the players have reported that the game has begun."""
    ends_at: float = 0
    """When time is called, in seconds since 1970. 0 is never, or not yet known."""
    time_up: bool = False
    """Whether time has been called, which makes the hand in play the last."""
    asked: tuple[int, ...] = ()
    """The teams that have asked to play a league's fixture before its night."""
    replaced: tuple[tuple[int, int], ...] = ()
    """A pair for each substitution: who lost the seat, and who took it."""
    result: FixtureResult | None = None

    @property
    def has_been_played(self) -> bool:
        """Whether any part of the game has been played. A forfeit or a void has not."""
        return self.result.scores is not None if self.result else self.began

    def call_off(self) -> None:
        """Close the table, so that no record from it counts. It can then be opened afresh.

        A game that had begun gets a whole time limit of its own when it starts again.
        """
        if self.began or self.result:
            self.ends_at = 0
        self.code = ""
        self.keys = ()
        self.began = False
        self.time_up = False
        self.attempt += 1

    def give_seat(self, player: int, substitute: int) -> None:
        """Put a substitute in a player's seat, and call off the table."""
        self.players[self.players.index(player)] = substitute
        self.replaced += ((player, substitute),)
        self.call_off()


class Round(Struct):
    """The fixtures that are drawn together, and the people who have no game among them."""

    tables: list[Fixture]
    sitting_out: list[int]
    unseen: list[int] = []
    """The people sitting out who have not yet come. Nobody scores for sitting out at home."""
    night: int = 0
    """When a league's round is due, in seconds since 1970. 0 is no fixed time."""

    @property
    def is_complete(self) -> bool:
        """Whether every fixture has a result."""
        return all(fixture.result for fixture in self.tables)

    def is_tonight(self, now: float) -> bool:
        """Return whether this league round's night has begun, and is not yet over."""
        return 0 < self.night <= now < self.night + NIGHT_SECONDS


class NumberedFixture(NamedTuple):
    """A fixture with the numbers of its round and its table, which count from 1."""

    round: int
    table: int
    fixture: Fixture


class Event(Struct, kw_only=True):
    """A club night, a league or a knockout: its settings, its entries and its rounds so far."""

    id: int = 0
    name: str
    format: Format
    rules: Rules
    round_count: int
    """The rounds planned: 0 for a knockout, and for a league where all meet once."""
    at: int = 0
    """When it starts by itself, in seconds since 1970. With 0 it waits for the organiser."""
    break_seconds: int = 60
    """The break between rounds."""
    round_seconds: int = 0
    """The time limit of a round, or 0 for none."""
    grace_seconds: int = 0
    """How long a missing player's seat is kept. 0 means the lobby's `forfeit_seconds`."""
    every_days: int = 7
    """The days between a league's nights."""
    weekly: bool = False
    """Whether next week's event is created when this one finishes."""
    house_bots: bool = False
    """Whether the club's bots fill a mixer's last table."""
    seeded_from: str = ""
    """The standings from which a knockout's teams qualified, in words."""
    nights: list[int] = []
    """The times of a league's first nights, kept here when one is moved before the draw."""
    state: State = "signing-up"
    dated: int = 0
    """When it started, or until then the day for which it was created."""
    finished_at: int = 0
    paused_at: float = 0
    """When an organiser paused it, or 0 if it is not paused."""
    next_round_at: float = 0
    """When the break ends, or 0 outside a break."""
    redraws: int = 0
    """How often a round has been drawn again. It seeds the draw, so that a new one differs."""
    seeds: list[int] = []
    """A knockout's teams, the best first, once it is drawn."""
    entries: list[Participant] = []
    rounds: list[Round] = []
    season: int = 0
    """The id of its season. It is filled in as the event is read, and not stored with it."""
    names: dict[int, str] = {}
    """Its people's present names, by id. Like `season`, it is filled in as the event is read."""

    @property
    def when(self) -> int:
        """A time on the event's date, in seconds since 1970."""
        return self.at or self.dated

    @property
    def team_size(self) -> int:
        """How many players enter together: 1 in a mixer, and otherwise a whole side."""
        return 1 if self.format == "mixer" else self.rules.players // self.rules.sides

    def name_of(self, person: int) -> str:
        return house_bot_name(person) if is_house_bot(person) else self.names[person]

    def names_of(self, people: Iterable[int]) -> list[str]:
        return [self.name_of(person) for person in people]

    def entry(self, person: int) -> Participant | None:
        """Return a person's entry, or None if they have not entered."""
        return next((entry for entry in self.entries if entry.person == person), None)

    def teams(self) -> dict[int, list[Participant]]:
        """Return each team's entries by its number, in the order in which they signed up."""
        teams: dict[int, list[Participant]] = {}
        for entry in self.entries:
            if entry.team is not None:
                teams.setdefault(entry.team, []).append(entry)
        return teams

    def people(self) -> set[int]:
        """Return everyone whom the event mentions, except house bots."""
        people = {entry.person for entry in self.entries}
        for entry in self.entries:
            people.update(wanted for wanted in entry.wants if isinstance(wanted, int))
        for round_ in self.rounds:
            people.update(round_.sitting_out)
            for fixture in round_.tables:
                people.update(fixture.players, *fixture.replaced)
        return people.difference(HOUSE_BOTS)

    def fixtures(self) -> Iterator[NumberedFixture]:
        """Yield every fixture that has been drawn, in order of round and table."""
        for round_number, round_ in enumerate(self.rounds, 1):
            for table, fixture in enumerate(round_.tables, 1):
                yield NumberedFixture(round_number, table, fixture)

    def open_fixtures(self) -> list[NumberedFixture]:
        """List the fixtures that have no result, or none unless the event is being played."""
        if self.state != "playing":
            return []
        return [numbered for numbered in self.fixtures() if numbered.fixture.result is None]

    def is_drawn(self, entry: Participant) -> bool:
        """Return whether this person or their team is in any round, playing or sitting out.

        Such an entry can no longer be removed, or change its team.
        """
        team = self.teams()[entry.team] if entry.team is not None else [entry]
        people = {mate.person for mate in team}
        if any(people.intersection(round_.sitting_out) for round_ in self.rounds):
            return True
        return any(
            entry.team in fixture.teams or people.intersection(fixture.players)
            for _, _, fixture in self.fixtures()
        )

    def sides_of(self, fixture: Fixture) -> list[list[int]]:
        """List the people of each side of a fixture."""
        return [fixture.players[side :: self.rules.sides] for side in range(self.rules.sides)]

    def side_of(self, fixture: Fixture, person: int) -> int:
        """Return the side on which a person plays in a fixture."""
        return self.rules.side_of(fixture.players.index(person))

    def real_card_players(self) -> set[int]:
        """Return the people who have no computer."""
        return {entry.person for entry in self.entries if entry.real_cards}

    def needs_real_cards(self, fixture: Fixture) -> bool:
        """Return whether a fixture is played with a real deck, since a player has no computer."""
        return not self.real_card_players().isdisjoint(fixture.players)

    def forfeit(
        self, fixture: Fixture, absent: Sequence[int], deed: str, unfilled: Sequence[int] = ()
    ) -> None:
        """End a fixture as a forfeit by the `absent`. If only one side could have played, it wins.

        `deed` says what they did. If substitutes were found for some of them, `unfilled` lists
        the rest, and only those count against their sides.
        """
        empty_seats = unfilled or absent
        whole_sides = [
            side
            for side, people in enumerate(self.sides_of(fixture))
            if set(people).isdisjoint(empty_seats)
        ]
        winner = whole_sides[0] if len(whole_sides) == 1 else None
        fixture.call_off()
        fixture.result = FixtureResult("forfeit", None, winner, absent=tuple(absent), deed=deed)


def fixture_for_sides(sides: Iterable[Iterable[int]], teams: Iterable[int] = ()) -> Fixture:
    """Make a fixture from each side's people, with the sides alternating round the table."""
    by_seat = [person for across in zip(*sides, strict=True) for person in across]
    return Fixture(by_seat, tuple(teams))


def team_fixture(meeting: Iterable[int], teams: Mapping[int, list[Participant]]) -> Fixture:
    """Make the fixture in which the teams in `meeting` play. `teams` is `Event.teams()`."""
    sides = tuple(meeting)
    return fixture_for_sides(([entry.person for entry in teams[team]] for team in sides), sides)
