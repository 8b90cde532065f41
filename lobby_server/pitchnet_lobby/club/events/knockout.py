"""A knockout's bracket, and the drawing of its rounds.

The best seeds get the byes, and meet each other last. Teams are given by their numbers.
"""

from typing import NamedTuple

from pitchnet_lobby.club.events.model import Event, Fixture, Round, team_fixture


class BracketTie(NamedTuple):
    """One pairing in the bracket, whether it is played, still to come, or a bye."""

    teams: tuple[int | None, int | None]
    """A team is None until it is known. The second is None in a first-round bye."""
    fixture: Fixture | None
    """The game, once its round has been drawn."""
    winner: int | None
    """The team that goes through, once that is known."""


def seeds(event: Event) -> list[int]:
    """List the whole teams, the best seed first. They are seeded in the order of their entry."""
    if event.rounds:
        return event.seeds
    return [team for team, entries in event.teams().items() if len(entries) == event.team_size]


def round_count(event: Event) -> int:
    """Return how many rounds the teams need in order to leave one winner."""
    return max(0, len(seeds(event)) - 1).bit_length()


def bracket(event: Event) -> list[list[BracketTie]]:
    """Return each round's ties from top to bottom, including rounds still to be drawn."""
    remaining = _first_round_order(seeds(event))
    rounds = []
    for index in range(round_count(event)):
        tables = event.rounds[index].tables if index < len(event.rounds) else []
        fixture_of: dict[tuple[int | None, ...], Fixture] = {
            fixture.teams: fixture for fixture in tables
        }
        ties = []
        for teams in zip(remaining[::2], remaining[1::2], strict=True):
            fixture = fixture_of.get(teams)
            is_bye = index == 0 and teams[1] is None
            winner = teams[0] if is_bye else advancing_team(event, fixture)
            ties.append(BracketTie(teams, fixture, winner))
        rounds.append(ties)
        remaining = [tie.winner for tie in ties]
    return rounds


def _first_round_order(seeded: list[int]) -> list[int | None]:
    """Lay the teams out so that neighbours meet, with None opposite each team that has a bye."""
    # Each pass doubles the bracket, and puts the worst new seed beside the best old one.
    order = [0]
    while len(order) < len(seeded):
        last_seed = 2 * len(order) - 1
        order = [seed for better in order for seed in (better, last_seed - better)]
    return [seeded[seed] if seed < len(seeded) else None for seed in order]


def advancing_team(event: Event, fixture: Fixture | None) -> int | None:
    """Return the team that goes through from a fixture, or None if it has no result yet.

    If neither team won, the better seed goes through.
    """
    if fixture is None or fixture.result is None:
        return None
    if fixture.result.winner is not None:
        return fixture.teams[fixture.result.winner]
    return min(fixture.teams, key=event.seeds.index)


def next_round(event: Event) -> Round:
    """Draw the next round from the bracket, and return it. The first draw fixes `event.seeds`."""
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
    """Return how many rounds each team has come through, counting byes. Teams with 0 are absent."""
    if not event.rounds:
        return {}
    reached = {}
    for number, ties in enumerate(bracket(event), 1):
        for tie in ties:
            if tie.winner:
                reached[tie.winner] = number
    return reached
