"""An event as the database holds it: who has entered, and each round's fixtures and results.

People are the ids of the club's rows, and house bots have ids below zero.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final, Literal, NamedTuple

from msgspec import Struct

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.wire.events import Format, State

MAX_ENTRIES: Final = 300
MAX_LEAGUE_TEAMS: Final = 64
MAX_ROUNDS: Final = 200
NIGHT_SECONDS: Final = 6 * 3600
"""How long a league's night lasts. After it, a fixture waits until both teams are there."""
HOUSE_BOTS: Final = (-1, -2, -3, -4, -5)
NEVER_CAME: Final = "did not come."
WITHDREW: Final = "withdrew."


class EventError(PitchError):
    """Something that this event does not allow."""


class DoubtError(EventError):
    """Something that looks like a slip, and is done only once the organiser confirms it."""


def is_house_bot(person: int) -> bool:
    return person < 0


def house_bot_name(person: int) -> str:
    return f"House bot {-person}"


class Participant(Struct, omit_defaults=True):
    """One person in an event."""

    person: int
    team: int | None
    """Shared by partners. A mixer's players each have their own, and a substitute has none."""
    status: Literal["in", "away", "replaced", "out"] = "in"
    """`away` missed a game, and is paired again once they come. `out` has dropped out.

    An organiser gave away the seat of one who is `replaced`. That their screen is still open does
    not mean that they have come back, so they count as `away` only once it has closed.
    """
    wants: tuple[int | str, ...] = ()
    """Partners who have yet to agree. One whom the club does not know yet is only a name."""
    covers: int = 0
    """For a substitute who stands by for one team only, a player of that team."""
    real_cards: bool = False


class FixtureResult(Struct, frozen=True, omit_defaults=True):
    """How a fixture ended. `scoring.py` says what that is worth."""

    how: Literal["played", "forfeit", "set", "real-cards", "void"]
    """Only `played` comes from a verified record."""
    scores: tuple[int, ...] | None = None
    winner: int | None = None
    reason: str = ""
    game: int | None = None
    """The number under which the club keeps the record."""
    absent: tuple[int, ...] = ()
    """Whoever walked out or never came."""
    deed: str = ""
    """What they did, in words that follow their names."""

    @property
    def is_played_out(self) -> bool:
        return self.scores is not None and not self.absent


class Fixture(Struct, omit_defaults=True):
    """One table of one round."""

    players: list[int]
    """By seat."""
    teams: tuple[int, ...] = ()
    """By side, where teams are fixed."""
    code: str = ""
    """The table's room, once everyone is there. Only a record with this code counts."""
    keys: tuple[bytes, ...] = ()
    attempt: int = 0
    """How often the table has been called off. Each attempt has another host."""
    began: bool = False
    ends_at: float = 0
    """When time is called, in seconds since 1970. 0 is never, or not yet known."""
    time_up: bool = False
    asked: tuple[int, ...] = ()
    """The teams that have asked to play a league's fixture before its night."""
    replaced: tuple[tuple[int, int], ...] = ()
    """Each player who lost the seat, with who took it."""
    result: FixtureResult | None = None

    @property
    def is_touched(self) -> bool:
        """Whether any of its game has been played."""
        return self.result.scores is not None if self.result else self.began

    def call_off(self) -> None:
        """Stop the table. A game that starts again gets a whole time limit of its own."""
        if self.began or self.result:
            self.ends_at = 0
        self.code = ""
        self.keys = ()
        self.began = self.time_up = False
        self.attempt += 1

    def hand_seat(self, player: int, substitute: int) -> None:
        self.players[self.players.index(player)] = substitute
        self.replaced += ((player, substitute),)
        self.call_off()


class Round(Struct):
    """The games that are drawn together, and who has none."""

    tables: list[Fixture]
    sitting_out: list[int]
    unseen: list[int] = []
    """Those sitting out who have not yet come. Nobody scores for sitting out at home."""
    night: int = 0
    """When a league's round is due, in seconds since 1970. 0 is no fixed time."""

    @property
    def is_complete(self) -> bool:
        return all(fixture.result for fixture in self.tables)

    def is_tonight(self, now: float) -> bool:
        return 0 < self.night <= now < self.night + NIGHT_SECONDS


class Numbered(NamedTuple):
    """A fixture with its round and table, counted from 1."""

    round: int
    table: int
    fixture: Fixture


class Event(Struct, kw_only=True):
    """A club night, a league or a knockout."""

    id: int = 0
    name: str
    format: Format
    rules: Rules
    round_count: int
    """0 for a knockout, and for a league in which everyone meets everyone once."""
    at: int = 0
    """When it starts by itself, in seconds since 1970. With 0 it waits for the organiser."""
    break_seconds: int = 60
    round_seconds: int = 0
    grace_seconds: int = 0
    """0 leaves it to the lobby's `forfeit_seconds`."""
    every_days: int = 7
    weekly: bool = False
    house_bots: bool = False
    seeded_from: str = ""
    """The standings from which a knockout's teams qualified, in words."""
    nights: list[int] = []
    """A league's first nights, where one was moved before the draw."""
    state: State = "signing-up"
    dated: int = 0
    """When it started, or until then the day for which it was created."""
    finished_at: int = 0
    paused_at: float = 0
    next_round_at: float = 0
    """Set during a break."""
    redraws: int = 0
    seeds: list[int] = []
    """A knockout's teams, the best first, once it is drawn."""
    entries: list[Participant] = []
    rounds: list[Round] = []
    season: int = 0
    names: dict[int, str] = {}
    """What its people are called today. Like `season`, it is filled in as the event is read."""

    @property
    def when(self) -> int:
        """A moment on the event's date."""
        return self.at or self.dated

    @property
    def team_size(self) -> int:
        return 1 if self.format == "mixer" else self.rules.players // self.rules.sides

    def name_of(self, person: int) -> str:
        return house_bot_name(person) if is_house_bot(person) else self.names[person]

    def names_of(self, people: Iterable[int]) -> list[str]:
        return [self.name_of(person) for person in people]

    def entry(self, person: int) -> Participant | None:
        return next((entry for entry in self.entries if entry.person == person), None)

    def teams(self) -> dict[int, list[Participant]]:
        """Give each team's entries, in the order in which they signed up."""
        teams: dict[int, list[Participant]] = {}
        for entry in self.entries:
            if entry.team is not None:
                teams.setdefault(entry.team, []).append(entry)
        return teams

    def people(self) -> set[int]:
        """Give everyone whom the event mentions, but for house bots."""
        people = {entry.person for entry in self.entries}
        for entry in self.entries:
            people.update(wanted for wanted in entry.wants if isinstance(wanted, int))
        for round_ in self.rounds:
            people.update(round_.sitting_out)
            for fixture in round_.tables:
                people.update(fixture.players, *fixture.replaced)
        return people.difference(HOUSE_BOTS)

    def fixtures(self) -> Iterator[Numbered]:
        for round_number, round_ in enumerate(self.rounds, 1):
            for table, fixture in enumerate(round_.tables, 1):
                yield Numbered(round_number, table, fixture)

    def open_fixtures(self) -> list[Numbered]:
        if self.state != "playing":
            return []
        return [found for found in self.fixtures() if found.fixture.result is None]

    def is_drawn(self, entry: Participant) -> bool:
        """Say whether a round has counted on this person or their team, which then stay."""
        team = self.teams()[entry.team] if entry.team is not None else [entry]
        people = {mate.person for mate in team}
        return any(people.intersection(round_.sitting_out) for round_ in self.rounds) or any(
            entry.team in fixture.teams or people.intersection(fixture.players)
            for _, _, fixture in self.fixtures()
        )

    def sides_of(self, fixture: Fixture) -> list[list[int]]:
        return [fixture.players[side :: self.rules.sides] for side in range(self.rules.sides)]

    def without_computers(self) -> set[int]:
        return {entry.person for entry in self.entries if entry.real_cards}

    def needs_real_cards(self, fixture: Fixture) -> bool:
        return not self.without_computers().isdisjoint(fixture.players)

    def forfeit(
        self, fixture: Fixture, absent: Sequence[int], deed: str, unfilled: Sequence[int] = ()
    ) -> None:
        """Give a game up. If only one side could have played, it wins.

        `unfilled` are those of the `absent` for whom there was no substitute, if there were any.
        """
        sides = enumerate(self.sides_of(fixture))
        whole = [number for number, side in sides if set(side).isdisjoint(unfilled or absent)]
        winner = whole[0] if len(whole) == 1 else None
        fixture.call_off()
        fixture.result = FixtureResult("forfeit", None, winner, absent=tuple(absent), deed=deed)


def seated(sides: Iterable[Iterable[int]], teams: Iterable[int] = ()) -> Fixture:
    """Make a fixture in which the sides' people sit in turn round the table."""
    by_seat = [person for across in zip(*sides, strict=True) for person in across]
    return Fixture(by_seat, tuple(teams))


def team_fixture(meeting: Iterable[int], teams: Mapping[int, list[Participant]]) -> Fixture:
    """Make the fixture in which these fixed teams meet."""
    sides = tuple(meeting)
    return seated(([entry.person for entry in teams[team]] for team in sides), sides)
