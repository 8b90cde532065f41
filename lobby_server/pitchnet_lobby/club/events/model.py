"""An event as the database holds it: who has entered, and each round's fixtures and results."""

from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.wire.events import Format, State
from pitchnet_lobby.club.members import folded

MAX_ENTRIES: Final = 300
MAX_LEAGUE_TEAMS: Final = 64
MAX_ROUNDS: Final = 200


class EventError(PitchError):
    """Something that this event does not allow."""


class Entry(Struct, omit_defaults=True):
    """One person in an event, by their name in the club."""

    name: str
    team: int | None
    """Shared by partners. A mixer's players each have their own, and a substitute has none."""
    status: Literal["in", "away", "out"] = "in"
    """`away` missed a game, and is paired again once they come. `out` has dropped out."""
    confirmed: bool = True
    """False for someone whom a partner named, until they come themselves."""
    covers: str = ""
    """For a substitute who stands by for one team only, a player of that team."""
    real_cards: bool = False


class Result(Struct, frozen=True, omit_defaults=True):
    how: Literal["played", "forfeit", "set", "real-cards", "void"]
    """Only `played` comes from a verified record."""
    scores: tuple[int, ...] | None = None
    winner: int | None = None
    reason: str = ""
    game: int | None = None
    """The number under which the club keeps the record."""
    absent: tuple[str, ...] = ()


class Fixture(Struct, omit_defaults=True):
    players: list[str]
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
    """When time is called, in seconds since 1970. 0 is never."""
    time_up: bool = False
    replaced: tuple[tuple[str, str], ...] = ()
    """Each player who lost the seat, with who took it."""
    result: Result | None = None

    def call_off(self) -> None:
        self.code, self.keys, self.began = "", (), False
        self.attempt += 1

    def hand_seat(self, player: str, substitute: str) -> None:
        self.players[self.players.index(player)] = substitute
        self.replaced += ((player, substitute),)
        self.call_off()


class Round(Struct):
    tables: list[Fixture]
    sitting_out: list[str]
    unseen: list[str] = []
    """Those sitting out who have not yet come. Nobody scores for sitting out at home."""
    night: int = 0
    """When a league's round is due, in seconds since 1970. 0 is no fixed time."""

    @property
    def is_complete(self) -> bool:
        return all(fixture.result for fixture in self.tables)


class Event(Struct, kw_only=True):
    id: int = 0
    name: str
    format: Format
    rules: Rules
    round_count: int
    """0 for a league in which everyone meets everyone once."""
    at: int = 0
    """When it starts by itself, in seconds since 1970. With 0 it waits for the organiser."""
    break_seconds: int = 60
    round_seconds: int = 0
    grace_seconds: int = 0
    """0 leaves it to the lobby's `forfeit_seconds`."""
    every_days: int = 7
    state: State = "signing-up"
    paused_at: float = 0
    next_round_at: float = 0
    """Set during a break."""
    entries: list[Entry] = []
    rounds: list[Round] = []

    @property
    def team_size(self) -> int:
        return 1 if self.format == "mixer" else self.rules.players // self.rules.sides

    def entry(self, name: str) -> Entry | None:
        wanted = folded(name)
        return next((entry for entry in self.entries if folded(entry.name) == wanted), None)

    def teams(self) -> dict[int, list[Entry]]:
        """In the order in which they signed up."""
        teams: dict[int, list[Entry]] = {}
        for entry in self.entries:
            if entry.team is not None:
                teams.setdefault(entry.team, []).append(entry)
        return teams

    def fixtures(self) -> Iterator[tuple[int, int, Fixture]]:
        """Each with its round and table, counted from 1."""
        for round_number, round_ in enumerate(self.rounds, 1):
            for table, fixture in enumerate(round_.tables, 1):
                yield round_number, table, fixture

    def open_fixtures(self) -> list[tuple[int, int, Fixture]]:
        if self.state != "playing":
            return []
        return [found for found in self.fixtures() if found[2].result is None]

    def is_drawn(self, team: int | None) -> bool:
        """Whether a round has counted on this team, so that its players can no longer change."""
        names = {entry.name for entry in self.entries if entry.team == team}
        return any(names.intersection(round_.sitting_out) for round_ in self.rounds) or any(
            team in fixture.teams or names.intersection(fixture.players)
            for _, _, fixture in self.fixtures()
        )

    def sides_of(self, fixture: Fixture) -> list[list[str]]:
        return [fixture.players[side :: self.rules.sides] for side in range(self.rules.sides)]
