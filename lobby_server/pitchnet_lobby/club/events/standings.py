"""An event's standings, always worked out afresh from its results."""

from fractions import Fraction

from msgspec import Struct

from pitchnet_lobby.club.events.model import Event, Fixture, Round


class Row(Struct):
    team: int
    players: tuple[str, ...]
    rank: int = 0
    games: int = 0
    wins: int = 0
    points: Fraction = Fraction()
    """A mixer's round mean need not be whole, and equal totals must compare as equal."""
    against: Fraction = Fraction()


def standings(event: Event) -> list[Row]:
    """The best first. Equal standings share a rank."""
    rows = {
        team: Row(team, tuple(entry.name for entry in entries))
        for team, entries in event.teams().items()
    }
    by_name = {name: row for row in rows.values() for name in row.players}
    for round_ in event.rounds:
        for fixture in round_.tables:
            if event.format == "mixer":
                sides = [[by_name[name] for name in side] for side in event.sides_of(fixture)]
            else:
                sides = [[rows[team]] for team in fixture.teams]
            _count(event, fixture, sides)
        if event.format == "swiss" and round_.sitting_out:
            by_name[round_.sitting_out[0]].wins += 1
        elif event.format == "mixer" and (round_.is_complete or event.state == "finished"):
            mean = _mean(round_)
            for name in _without_a_game(round_):
                by_name[name].points += mean
                by_name[name].against += mean

    def merit(row: Row) -> tuple[Fraction | int, ...]:
        if event.format == "mixer":
            return row.points, row.wins
        return row.wins, row.points - row.against

    ranked = sorted(rows.values(), key=merit, reverse=True)
    first_place: dict[tuple[Fraction | int, ...], int] = {}
    for place, row in enumerate(ranked, 1):
        row.rank = first_place.setdefault(merit(row), place)
    return ranked


def _count(event: Event, fixture: Fixture, sides: list[list[Row]]) -> None:
    result = fixture.result
    if result is None or result.how == "void":
        return
    if result.how == "forfeit" and event.format == "mixer":
        return
    scores = result.scores or (0,) * len(sides)
    for side, rows in enumerate(sides):
        for row in rows:
            row.games += 1
            row.wins += side == result.winner
            row.points += scores[side]
            row.against += max(scores[:side] + scores[side + 1 :])


def _mean(round_: Round) -> Fraction:
    results = (fixture.result for fixture in round_.tables if fixture.result)
    scores = [score for result in results for score in result.scores or ()]
    return Fraction(sum(scores), len(scores) or 1)


def _without_a_game(round_: Round) -> list[str]:
    """Those who sat out, and those who came to a table where someone else did not."""
    names = list(round_.sitting_out)
    for fixture in round_.tables:
        if (result := fixture.result) and result.how == "forfeit":
            names += [name for name in fixture.players if name not in result.absent]
    return names


def as_number(points: Fraction) -> int | float:
    return int(points) if points.denominator == 1 else float(points)
