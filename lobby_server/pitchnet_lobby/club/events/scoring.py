"""What a round is worth to each entrant. Nobody gains or loses by what they could not help.

A game that was played out is worth its scores. `_not_played_out` scores everything else.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Final, Literal, NamedTuple, TypeAlias

from pitchnet_lobby.club.events.model import Event, Fixture, FixtureResult, Round

Points: TypeAlias = Fraction | int
"""A mean need not be whole, and equal totals must compare as equal."""
Case: TypeAlias = Literal["sat out", "void", "cut short", "was left", "left"]
"""Why an entrant had no whole game. `left` is their own doing, and `was left` another's."""

_HALF: Final = Fraction(1, 2)


class RoundScore(NamedTuple):
    """What one round adds to an entrant's standing."""

    points: Points = 0
    against: Points = 0
    wins: Points = 0
    games: int = 0
    case: Case | None = None


def round_scores(event: Event, round_: Round) -> Iterator[tuple[int, RoundScore]]:
    """Give each entrant's score: a person's in a mixer, and otherwise a team's."""
    results = [fixture.result for fixture in round_.tables if fixture.result]
    finished = [result for result in results if result.is_played_out]
    is_cut_short = event.state == "finished" and not round_.is_complete
    if is_cut_short and (event.format == "swiss" or (event.format == "mixer" and not finished)):
        return
    is_mixer = event.format == "mixer"
    mean = _mean_score(finished) if is_mixer else _mean_win(finished)
    # A mixer's mean is known only once the round is over.
    is_due = not is_mixer or round_.is_complete or is_cut_short
    for fixture in round_.tables:
        result = fixture.result
        for side, entrant in _entrants(event, fixture):
            if result and result.is_played_out:
                yield entrant, _played_out(event, result, side)
            elif is_due and (result or is_cut_short):
                case = _case(event, fixture, side, entrant)
                yield entrant, _not_played_out(event, case, mean, _own_score(result, side))
    # A Swiss round in which every game was void gave nobody else a chance to win.
    if is_due and (is_mixer or any(result.how != "void" for result in results)):
        for entrant in _sitting_out(event, round_):
            yield entrant, _not_played_out(event, "sat out", mean, None)


def _not_played_out(
    event: Event, case: Case, mean: RoundScore, own: RoundScore | None
) -> RoundScore:
    """Score a game that was not played out. `own` is the score as it stood, if there was one."""
    nothing = RoundScore(case=case)
    if event.format == "mixer":
        if case == "left":
            score = own if own and own.points < 0 else nothing
        else:
            score = own if own and own.points > mean.points else mean
        return score._replace(case=case)
    match case:
        case "sat out" if event.format == "swiss":
            return mean._replace(wins=1, case=case)
        case "was left":  # A lead stands, so that walking out cannot spoil the winners' margin.
            score = own if own and own.points > own.against else nothing
            return score._replace(wins=1, games=1, case=case)
        case "left":
            score = own if own and own.points < own.against else nothing
            return score._replace(games=1, case=case)
    return nothing


def _played_out(event: Event, result: FixtureResult, side: int) -> RoundScore:
    own = _own_score(result, side)
    assert own is not None
    is_shared = result.winner is None and event.format != "mixer"
    return RoundScore(
        own.points, own.against, _HALF if is_shared else int(side == result.winner), 1
    )


def _own_score(result: FixtureResult | None, side: int) -> RoundScore | None:
    """With several other sides, the points against are the best one's."""
    if result is None or result.scores is None:
        return None
    scores = result.scores
    return RoundScore(scores[side], max(scores[:side] + scores[side + 1 :]))


def _case(event: Event, fixture: Fixture, side: int, entrant: int) -> Case:
    result = fixture.result
    if result is None:
        return "cut short"
    if result.how == "void":
        return "void"
    has_left = entrant in result.absent if event.format == "mixer" else side != result.winner
    return "left" if has_left else "was left"


def _entrants(event: Event, fixture: Fixture) -> list[tuple[int, int]]:
    """List who scores at a table, each after their side."""
    if event.format == "mixer":
        return [(event.rules.side_of(seat), person) for seat, person in enumerate(fixture.players)]
    return list(enumerate(fixture.teams))


def _sitting_out(event: Event, round_: Round) -> list[int]:
    if event.format == "mixer":
        return round_.sitting_out
    if event.format != "swiss":
        return []
    teams = event.teams().items()
    return [team for team, entries in teams if entries[0].person in round_.sitting_out]


def _mean_score(finished: Sequence[FixtureResult]) -> RoundScore:
    mean = _mean([score for result in finished for score in result.scores or ()])
    return RoundScore(mean, mean)


def _mean_win(finished: Sequence[FixtureResult]) -> RoundScore:
    won = (_own_score(it, it.winner) for it in finished if it.winner is not None)
    scores = [score for score in won if score]
    return RoundScore(_mean([it.points for it in scores]), _mean([it.against for it in scores]))


def _mean(values: Sequence[Points]) -> Fraction:
    return Fraction(sum(values), len(values) or 1)
