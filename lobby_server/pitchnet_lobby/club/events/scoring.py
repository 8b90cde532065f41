"""What one round of an event adds to each entrant's standing.

A game that was played out is worth its scores. For everything else, such as sitting out or a
forfeit, the principle is that nobody gains or loses by what they could not help. That often means
the round's *mean*: in a mixer the mean score of its finished games, and with fixed teams the mean
scores of the games that were won.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Final, Literal, NamedTuple, TypeAlias

from pitchnet_lobby.club.events.model import Event, Fixture, FixtureResult, Round

Points: TypeAlias = Fraction | int
"""A score, or a number of wins. A mean need not be whole, and equal totals must compare equal."""
Circumstance: TypeAlias = Literal["sat out", "void", "cut short", "was left", "left"]
"""Why an entrant had no whole game.

With `left` they walked out or never came, and with `was left` another player did. With `cut short`
the event was ended first.
"""

_HALF: Final = Fraction(1, 2)


class RoundScore(NamedTuple):
    """What one round adds to an entrant's standing."""

    points: Points = 0
    against: Points = 0
    """The points that their opponents scored."""
    wins: Points = 0
    games: int = 0
    circumstance: Circumstance | None = None
    """Why they had no whole game, or None if they had one."""


def round_scores(event: Event, round_: Round) -> Iterator[tuple[int, RoundScore]]:
    """Yield each entrant with their score for a round, leaving out any whose score is not known.

    An entrant is a person's id in a mixer, and otherwise a team's number.
    """
    is_mixer = event.format == "mixer"
    results = [fixture.result for fixture in round_.tables if fixture.result]
    finished = [result for result in results if result.is_played_out]
    is_cut_short = event.state == "finished" and not round_.is_complete
    is_dropped_if_cut_short = event.format == "swiss" or (is_mixer and not finished)
    if is_cut_short and is_dropped_if_cut_short:
        return
    mean = _mean_score(finished) if is_mixer else _mean_win(finished)
    # A mixer's mean is known only once the round is over.
    can_use_mean = not is_mixer or round_.is_complete or is_cut_short
    for fixture in round_.tables:
        result = fixture.result
        for side, entrant in _entrants(event, fixture):
            if result and result.is_played_out:
                yield entrant, _played_out(event, result, side)
            elif can_use_mean and (result or is_cut_short):
                circumstance = _circumstance(event, fixture, side, entrant)
                yield entrant, _not_played_out(event, circumstance, mean, _own_score(result, side))
    # A Swiss round in which every game was void gave nobody else a chance to win.
    has_counted_game = any(result.how != "void" for result in results)
    if can_use_mean and (is_mixer or has_counted_game):
        for entrant in _sitting_out(event, round_):
            yield entrant, _not_played_out(event, "sat out", mean, None)


def _not_played_out(
    event: Event, circumstance: Circumstance, mean: RoundScore, own: RoundScore | None
) -> RoundScore:
    """Score a game that was not played out. `own` is the score as it stood, if there was one."""
    nothing = RoundScore(circumstance=circumstance)
    if event.format == "mixer":
        if circumstance == "left":
            score = own if own and own.points < 0 else nothing
        else:
            score = own if own and own.points > mean.points else mean
        return score._replace(circumstance=circumstance)
    match circumstance:
        case "sat out" if event.format == "swiss":
            return mean._replace(wins=1, circumstance=circumstance)
        case "was left":  # A lead stands, so that walking out cannot spoil the winners' margin.
            score = own if own and own.points > own.against else nothing
            return score._replace(wins=1, games=1, circumstance=circumstance)
        case "left":
            score = own if own and own.points < own.against else nothing
            return score._replace(games=1, circumstance=circumstance)
    return nothing


def _played_out(event: Event, result: FixtureResult, side: int) -> RoundScore:
    """Score a game that was played to its end. Fixed teams that end level get half a win each."""
    own = _own_score(result, side)
    assert own is not None
    wins: Points = 0
    if side == result.winner:
        wins = 1
    elif result.winner is None and event.format != "mixer":
        wins = _HALF
    return RoundScore(own.points, own.against, wins, games=1)


def _own_score(result: FixtureResult | None, side: int) -> RoundScore | None:
    """Return a side's points, and the best other side's as the points against, if there are any."""
    if result is None or result.scores is None:
        return None
    scores = result.scores
    return RoundScore(scores[side], max(scores[:side] + scores[side + 1 :]))


def _circumstance(event: Event, fixture: Fixture, side: int, entrant: int) -> Circumstance:
    result = fixture.result
    if result is None:
        return "cut short"
    if result.how == "void":
        return "void"
    has_left = entrant in result.absent if event.format == "mixer" else side != result.winner
    return "left" if has_left else "was left"


def _entrants(event: Event, fixture: Fixture) -> list[tuple[int, int]]:
    """List who scores at a table, as pairs of a side and an entrant."""
    if event.format == "mixer":
        return [(event.rules.side_of(seat), person) for seat, person in enumerate(fixture.players)]
    return list(enumerate(fixture.teams))


def _sitting_out(event: Event, round_: Round) -> list[int]:
    """List the entrants who score for sitting out, as they do only in a mixer or a Swiss."""
    if event.format == "mixer":
        return round_.sitting_out
    if event.format != "swiss":
        return []
    teams = event.teams().items()
    return [team for team, entries in teams if entries[0].person in round_.sitting_out]


def _mean_score(finished: Sequence[FixtureResult]) -> RoundScore:
    """Return the mean of all sides' scores, as both the points and the points against."""
    mean = _mean([score for result in finished for score in result.scores or ()])
    return RoundScore(mean, mean)


def _mean_win(finished: Sequence[FixtureResult]) -> RoundScore:
    """Return the winners' mean points and mean points against."""
    won = (_own_score(result, result.winner) for result in finished if result.winner is not None)
    scores = [score for score in won if score]
    return RoundScore(
        points=_mean([score.points for score in scores]),
        against=_mean([score.against for score in scores]),
    )


def _mean(values: Sequence[Points]) -> Fraction:
    return Fraction(sum(values), len(values) or 1)
