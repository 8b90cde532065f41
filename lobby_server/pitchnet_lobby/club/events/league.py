"""A league's fixtures and nights: the draw, teams that come late, and nights that are moved."""

from collections import Counter
from copy import deepcopy
from datetime import tzinfo
from random import Random

from pitchnet_lobby.club.events.entries import join_singles
from pitchnet_lobby.club.events.model import (
    MAX_ROUNDS,
    NIGHT_SECONDS,
    WITHDREW,
    Event,
    EventError,
    Fixture,
    Round,
    team_fixture,
)
from pitchnet_lobby.club.events.pairing import league_rounds
from pitchnet_lobby.club.events.timetable import fit_in
from pitchnet_lobby.club.times import date_of, day_and_time, days_after


def extend(event: Event, now: float, zone: tzinfo | None) -> None:
    """Draw the whole season at the start, and fit in any team that comes later."""
    teams = event.teams()
    whole = [team for team, entries in teams.items() if len(entries) == event.team_size]
    if not event.rounds:
        if event.redraws:
            Random(event.redraws).shuffle(whole)
        for draw in league_rounds(whole, event.round_count):
            tables = [team_fixture((one, other), teams) for (one,), (other,) in draw.tables]
            event.rounds.append(Round(tables, []))
        _finish_draw(event, whole, zone)
    drawn = _drawn_teams(event)
    for late in [team for team in whole if team not in drawn]:
        _add_team(event, late, drawn, now)
        drawn.append(late)
        _finish_draw(event, drawn, zone)


def planned_rounds(event: Event, zone: tzinfo | None) -> list[Round]:
    """Give a league's rounds. Before the start, they are what those signed up so far would get."""
    if event.rounds or len(event.teams()) < 2:
        return event.rounds
    trial = deepcopy(event)
    join_singles(trial)
    if sum(len(team) == trial.team_size for team in trial.teams().values()) >= 2:
        extend(trial, 0, zone)
    return trial.rounds


def planned_nights(event: Event, zone: tzinfo | None) -> list[int]:
    """Give the night of each planned round, or none unless it is a league with fixed nights."""
    if event.format != "league" or not event.at:
        return []
    return _nights(event, len(planned_rounds(event, zone)), zone)


def move_night(event: Event, number: int, when: int, zone: tzinfo | None) -> int:
    """Move a round's night, and the later ones by as many days if it reaches the next.

    Gives how many later nights were moved.
    """
    if not event.at:
        raise EventError(f"{event.name} has no nights. Give it a first one, with --at alone.")
    if not 1 <= number <= (len(event.rounds) or MAX_ROUNDS):
        raise EventError(f"{event.name} has no round {number}.")
    nights = _nights(event, len(event.rounds) or max(number + 1, len(event.nights)), zone)
    if number > 1 and when <= nights[number - 2]:
        before = day_and_time(nights[number - 2], zone)
        raise EventError(f"Round {number} must come after round {number - 1}, on {before}.")
    later = nights[number:]
    is_pushed = bool(later) and date_of(when, zone) >= date_of(later[0], zone)
    if is_pushed:
        days = (date_of(when, zone) - date_of(nights[number - 1], zone)).days
        later = [days_after(night, days, zone) for night in later]
    event.nights = [*nights[: number - 1], when, *later]
    event.at = event.nights[0]
    for round_, night in zip(event.rounds, event.nights, strict=False):
        round_.night = night
    return len(later) if is_pushed else 0


def space_nights(event: Event, now: float, zone: tzinfo | None) -> None:
    """Work out the nights still to come afresh, after a change of the start or the days between."""
    past = [round_.night for round_ in event.rounds if 0 < round_.night <= now]
    event.nights = past
    for round_ in event.rounds[len(past) :]:
        round_.night = 0
    _give_nights(event, zone)


def _nights(event: Event, count: int, zone: tzinfo | None) -> list[int]:
    nights = [round_.night for round_ in event.rounds if round_.night] or [*event.nights]
    nights = nights or [event.at]
    while len(nights) < count:
        nights.append(days_after(nights[-1], event.every_days, zone))
    return nights


def _give_nights(event: Event, zone: tzinfo | None) -> None:
    if event.at:
        nights = _nights(event, len(event.rounds), zone)
        for round_, night in zip(event.rounds, nights, strict=False):
            round_.night = night


def _finish_draw(event: Event, drawn: list[int], zone: tzinfo | None) -> None:
    """Give each round its night, and say who has no game in it."""
    _give_nights(event, zone)
    teams = event.teams()
    for round_ in event.rounds:
        if not round_.is_complete:
            busy = {team for fixture in round_.tables for team in fixture.teams}
            idle = (team for team in drawn if team not in busy)
            round_.sitting_out = [entry.person for team in idle for entry in teams[team]]


def _drawn_teams(event: Event) -> list[int]:
    playing = {team for _, _, fixture in event.fixtures() for team in fixture.teams}
    resting = {person for round_ in event.rounds for person in round_.sitting_out}
    teams = event.teams().items()
    return [team for team, entries in teams if team in playing or entries[0].person in resting]


def _can_move(round_: Round, fixture: Fixture, now: float) -> bool:
    is_settled = fixture.result is not None and fixture.result.deed != WITHDREW
    return not (is_settled or fixture.code or fixture.replaced or 0 < round_.night <= now)


def _add_team(event: Event, late: int, rivals: list[int], now: float) -> None:
    """Give a late team its games, moving games that have not begun so as to add fewest nights."""
    teams = event.teams()
    added = [team_fixture((late, rival), teams) for rival in _rivals_for(event, rivals, now)]
    usable = [
        index
        for index, round_ in enumerate(event.rounds)
        if not (round_.tables and round_.is_complete)
        and not 0 < round_.night <= now - NIGHT_SECONDS
    ]
    placed = [(index, fixture) for index in usable for fixture in event.rounds[index].tables]
    fixtures = [fixture for _, fixture in placed] + added
    nights = fit_in(
        [fixture.teams for fixture in fixtures],
        {game: index for game, (index, _) in enumerate(placed)},
        {game for game, (at, it) in enumerate(placed) if not _can_move(event.rounds[at], it, now)},
        usable,
        len(event.rounds),
    )
    for index in usable:
        event.rounds[index].tables = []
    while len(event.rounds) <= max(nights.values()):
        event.rounds.append(Round([], []))
    for game, fixture in enumerate(fixtures):
        event.rounds[nights[game]].tables.append(fixture)


def _rivals_for(event: Event, rivals: list[int], now: float) -> list[int]:
    """List whom a late team must meet in order to have as many games as the others.

    It meets everyone once for each time that they all meet. For the games of a part of such a
    turn, it steps into fixtures still to come, which this takes out: A v B becomes A v it and
    B v it.
    """
    games = Counter(team for _, _, fixture in event.fixtures() for team in fixture.teams)
    turns, lacking = divmod(max(games.values()), len(rivals) - 1)
    extra = [team for team in rivals if games[team] < max(games.values())][:lacking]
    for round_ in reversed(event.rounds):
        for fixture in list(round_.tables):
            is_wanted = len(extra) + 2 <= lacking and set(extra).isdisjoint(fixture.teams)
            if is_wanted and _can_move(round_, fixture, now):
                round_.tables.remove(fixture)
                extra.extend(fixture.teams)
    extra += [team for team in rivals if team not in extra][: lacking - len(extra)]
    return rivals * turns + extra
