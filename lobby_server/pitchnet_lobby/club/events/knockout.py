"""A knockout's bracket. The best seeds get the byes, and meet each other last."""

from typing import NamedTuple

from pitchnet_lobby.club.events.model import Event, Fixture, Round, team_fixture


class BracketTie(NamedTuple):
    """One place in the bracket. A team is None until it is known, and in a first round's bye."""

    teams: tuple[int | None, int | None]
    fixture: Fixture | None
    winner: int | None


def seeds(event: Event) -> list[int]:
    """List the teams, the best first. Without standings to go by, that is the first to sign up."""
    if event.rounds:
        return event.seeds
    return [team for team, entries in event.teams().items() if len(entries) == event.team_size]


def round_count(event: Event) -> int:
    return max(0, len(seeds(event)) - 1).bit_length()


def bracket(event: Event) -> list[list[BracketTie]]:
    """Give every round's ties from top to bottom, with those still to be drawn."""
    seeded = seeds(event)
    places = [0]
    while len(places) < len(seeded):
        places = [it for place in places for it in (place, 2 * len(places) - 1 - place)]
    through = [seeded[place] if place < len(seeded) else None for place in places]
    rounds = []
    for number in range(round_count(event)):
        tables = event.rounds[number].tables if number < len(event.rounds) else []
        fixtures: dict[tuple[int | None, ...], Fixture] = {it.teams: it for it in tables}
        ties = []
        for teams in zip(through[::2], through[1::2], strict=True):
            fixture = fixtures.get(teams)
            is_bye = number == 0 and teams[1] is None
            ties.append(
                BracketTie(teams, fixture, teams[0] if is_bye else goes_through(event, fixture))
            )
        rounds.append(ties)
        through = [tie.winner for tie in ties]
    return rounds


def goes_through(event: Event, fixture: Fixture | None) -> int | None:
    """Give the team that won. If neither did, it is the better seed."""
    if fixture is None or fixture.result is None:
        return None
    if fixture.result.winner is not None:
        return fixture.teams[fixture.result.winner]
    return min(fixture.teams, key=event.seeds.index)


def next_round(event: Event) -> Round:
    event.seeds = seeds(event)
    teams = event.teams()
    round_ = Round([], [])
    for tie in bracket(event)[len(event.rounds)]:
        meeting = [team for team in tie.teams if team is not None]
        if len(meeting) == 2:
            round_.tables.append(team_fixture(meeting, teams))
        else:
            round_.sitting_out.extend(entry.person for entry in teams[meeting[0]])
    return round_


def rounds_reached(event: Event) -> dict[int, int]:
    """Give the number of rounds that each team has come through, byes and all."""
    rounds = bracket(event) if event.rounds else []
    numbered = enumerate(rounds, 1)
    return {tie.winner: number for number, ties in numbered for tie in ties if tie.winner}
