"""An event's standings, always worked out afresh from its results."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Final, TypeAlias, TypeVar

from msgspec import Struct

from pitchnet.wire.events import Format
from pitchnet.wording.standings import points_words
from pitchnet_lobby.club.events import knockout
from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.events.scoring import Points, RoundScore, round_scores

Merit: TypeAlias = tuple[Points, ...]
_CASE_WORDS: Final = {
    "sat out": "sat out",
    "void": "void game",
    "cut short": "cut short",
    "was left": "another player was missing",
    "left": "forfeited",
}


class Row(Struct):
    """One entrant's line: a person in a mixer, and otherwise a team."""

    team: int
    people: tuple[int, ...]
    players: tuple[str, ...]
    rank: int = 0
    games: int = 0
    wins: Points = 0
    points: Points = 0
    against: Points = 0
    took_part: bool = False
    """Whether they had any round that they did not forfeit."""
    notes: list[str] = []
    """What the games that they played do not explain."""

    def merit(self, kind: Format) -> Merit:
        """Give what standings of this format go by. More is better."""
        if kind == "mixer":
            return self.points, self.wins
        return self.wins, self.points - self.against


R = TypeVar("R", bound=Row)


def standings(event: Event) -> list[Row]:
    """List the best first. Equal standings share a rank."""
    rows = {}
    for team, entries in event.teams().items():
        people = tuple(entry.person for entry in entries)
        entrant = people[0] if event.format == "mixer" else team
        rows[entrant] = Row(team, people, tuple(event.names_of(people)))
    for number, round_ in enumerate(event.rounds, 1):
        for entrant, score in round_scores(event, round_):
            if entrant in rows:  # House bots are never ranked.
                _add(rows[entrant], score, number, event.format)
    if event.format == "knockout":
        reached = knockout.rounds_reached(event)
        return ranked(rows.values(), lambda row: (reached.get(row.team, 0),))
    if event.format == "mixer":
        return ranked(rows.values(), lambda row: row.merit("mixer"))
    among_equals = _own_games(event, rows.values())
    return ranked(rows.values(), lambda row: (*row.merit(event.format), *among_equals[row.team]))


def ranked(rows: Iterable[R], merit: Callable[[R], Merit]) -> list[R]:
    """Sort rows with the best first, and give each its rank."""
    ordered = sorted(rows, key=merit, reverse=True)
    first_place: dict[Merit, int] = {}
    for place, row in enumerate(ordered, 1):
        row.rank = first_place.setdefault(merit(row), place)
    return ordered


def _add(row: Row, score: RoundScore, number: int, kind: Format) -> None:
    row.games += score.games
    row.wins += score.wins
    row.points += score.points
    row.against += score.against
    row.took_part |= score.case != "left"
    if score.case and (kind == "mixer" or score.case != "cut short"):
        worth = "a win" if score.wins else "nothing"
        worth = points_words(float(score.points)) if kind == "mixer" else worth
        row.notes.append(f"Round {number}: {_CASE_WORDS[score.case]}, {worth}")


def _own_games(event: Event, rows: Iterable[Row]) -> dict[int, Merit]:
    """Give each team's wins and margin against the teams with which it is level."""
    ordered = sorted(rows, key=lambda row: row.merit(event.format))
    levels = [list(it) for _, it in groupby(ordered, lambda row: row.merit(event.format))]
    level_of = {row.team: number for number, level in enumerate(levels) for row in level}
    merits: dict[int, Merit] = dict.fromkeys(level_of, (0, 0))
    for round_ in event.rounds:
        meetings = (fixture.teams for fixture in round_.tables if fixture.result)
        teams = [team for it in meetings if level_of[it[0]] == level_of[it[1]] for team in it]
        scores = dict(round_scores(event, round_)) if teams else {}
        for team in teams:
            wins, margin = merits[team]
            score = scores.get(team, RoundScore())
            merits[team] = (wins + score.wins, margin + score.points - score.against)
    for level in levels:
        if len({merits[row.team] for row in level}) > 1:
            for row in level:
                row.notes.append("Level, and parted by their own games")
    return merits


def as_number(points: Points) -> int | float:
    return int(points) if points.denominator == 1 else float(points)
