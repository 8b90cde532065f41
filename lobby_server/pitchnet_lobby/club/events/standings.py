"""An event's standings: each entrant's round scores added up, and then ranked.

They are always worked out afresh from the results. `scoring.py` says what each round is worth.
"""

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
"""The key by which rows are ranked. A greater one ranks higher."""
_CIRCUMSTANCE_WORDS: Final = {
    "sat out": "sat out",
    "void": "void game",
    "cut short": "cut short",
    "was left": "another player was missing",
    "left": "forfeited",
}


class StandingsRow(Struct):
    """One entrant's row in the standings: a person's in a mixer, and otherwise a team's."""

    team: int
    """The team's number in the event."""
    people: tuple[int, ...]
    """The players' ids."""
    players: tuple[str, ...]
    """The players' names, in the same order."""
    rank: int = 0
    games: int = 0
    wins: Points = 0
    points: Points = 0
    against: Points = 0
    """The points that their opponents scored."""
    took_part: bool = False
    """Whether they had any round that they did not forfeit."""
    notes: list[str] = []
    """Sentences on what their games alone do not explain, such as a round sat out."""

    def merit(self, kind: Format) -> Merit:
        """Return the row's ranking key in this format: points then wins, or wins then margin."""
        if kind == "mixer":
            return self.points, self.wins
        return self.wins, self.points - self.against


R = TypeVar("R", bound=StandingsRow)


def standings(event: Event) -> list[StandingsRow]:
    """Return an event's standings, with the best first. Equal entrants share a rank."""
    rows = {}
    for team, entries in event.teams().items():
        people = tuple(entry.person for entry in entries)
        entrant = people[0] if event.format == "mixer" else team
        rows[entrant] = StandingsRow(team, people, tuple(event.names_of(people)))
    for number, round_ in enumerate(event.rounds, 1):
        for entrant, score in round_scores(event, round_):
            if entrant in rows:  # House bots are never ranked.
                _add_round(rows[entrant], score, number, event.format)
    if event.format == "knockout":
        reached = knockout.rounds_reached(event)
        return ranked(rows.values(), lambda row: (reached.get(row.team, 0),))
    if event.format == "mixer":
        return ranked(rows.values(), lambda row: row.merit("mixer"))
    tie_breaks = _head_to_head(event, rows.values())
    return ranked(rows.values(), lambda row: (*row.merit(event.format), *tie_breaks[row.team]))


def ranked(rows: Iterable[R], merit: Callable[[R], Merit]) -> list[R]:
    """Sort rows with the greatest merit first, and set each one's rank. Equal rows share a rank."""
    ordered = sorted(rows, key=merit, reverse=True)
    first_place: dict[Merit, int] = {}
    for place, row in enumerate(ordered, 1):
        row.rank = first_place.setdefault(merit(row), place)
    return ordered


def _add_round(row: StandingsRow, score: RoundScore, number: int, kind: Format) -> None:
    """Add the score of round `number` to a row, with a note if its game was not played out."""
    row.games += score.games
    row.wins += score.wins
    row.points += score.points
    row.against += score.against
    if score.circumstance != "left":
        row.took_part = True
    if score.circumstance is None:
        return
    if kind == "mixer":
        worth = points_words(float(score.points))
    elif score.circumstance == "cut short":
        return
    else:
        worth = "a win" if score.wins else "nothing"
    row.notes.append(f"Round {number}: {_CIRCUMSTANCE_WORDS[score.circumstance]}, {worth}")


def _head_to_head(event: Event, rows: Iterable[StandingsRow]) -> dict[int, Merit]:
    """Return each team's wins and margin against the teams with which it is level.

    A note is added to the rows of level teams that this tie-break separates.
    """

    def merit(row: StandingsRow) -> Merit:
        return row.merit(event.format)

    tied_groups = [list(group) for _, group in groupby(sorted(rows, key=merit), merit)]
    group_of = {row.team: index for index, group in enumerate(tied_groups) for row in group}
    tie_breaks: dict[int, Merit] = dict.fromkeys(group_of, (0, 0))
    for round_ in event.rounds:
        met_an_equal: list[int] = []
        for fixture in round_.tables:
            if fixture.result and group_of[fixture.teams[0]] == group_of[fixture.teams[1]]:
                met_an_equal.extend(fixture.teams)
        if not met_an_equal:
            continue
        scores = dict(round_scores(event, round_))
        for team in met_an_equal:
            wins, margin = tie_breaks[team]
            score = scores.get(team, RoundScore())
            tie_breaks[team] = (wins + score.wins, margin + score.points - score.against)
    for group in tied_groups:
        if len({tie_breaks[row.team] for row in group}) > 1:
            for row in group:
                row.notes.append("Level, and parted by their own games")
    return tie_breaks


def as_number(points: Points) -> int | float:
    """Convert points for JSON or CSV: to an int if they are whole, and otherwise to a float."""
    return int(points) if points.denominator == 1 else float(points)
