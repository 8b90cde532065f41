"""A league's fixtures and nights: the draw, teams that come late, and nights that are moved.

All of a league's rounds are drawn at its start. If it has a start time, each round is due on a
night of its own. A night is a time in seconds since 1970, and `zone` is the club's time zone.
"""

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


def update_draw(event: Event, now: float, zone: tzinfo | None) -> None:
    """Draw every round if the league has none yet, and fit in any team that has entered since."""
    teams = event.teams()
    whole_teams = [team for team, entries in teams.items() if len(entries) == event.team_size]
    if not event.rounds:
        if event.redraws:
            Random(event.redraws).shuffle(whole_teams)
        for draw in league_rounds(whole_teams, event.round_count):
            tables = [team_fixture((one, other), teams) for (one,), (other,) in draw.tables]
            event.rounds.append(Round(tables, []))
        _finish_draw(event, whole_teams, zone)
    drawn = _drawn_teams(event)
    for late in [team for team in whole_teams if team not in drawn]:
        _add_team(event, late, drawn, now)
        drawn.append(late)
        _finish_draw(event, drawn, zone)


def planned_rounds(event: Event, zone: tzinfo | None) -> list[Round]:
    """Return a league's rounds. Before the start, they are what those signed up would get."""
    if event.rounds or len(event.teams()) < 2:
        return event.rounds
    preview = deepcopy(event)
    join_singles(preview)
    if sum(len(team) == preview.team_size for team in preview.teams().values()) >= 2:
        update_draw(preview, 0, zone)
    return preview.rounds


def planned_nights(event: Event, zone: tzinfo | None) -> list[int]:
    """Return the night of each planned round, or [] unless this is a league with fixed nights."""
    if event.format != "league" or not event.at:
        return []
    return _nights(event, len(planned_rounds(event, zone)), zone)


def move_night(event: Event, number: int, when: int, zone: tzinfo | None) -> int:
    """Move the night of round `number` to `when`, and return how many later nights moved too.

    The later nights move only if `when` reaches the next night's day, and then by as many days.
    """
    if not event.at:
        raise EventError(f"{event.name} has no nights. Give it a first one, with --at alone.")
    if not 1 <= number <= (len(event.rounds) or MAX_ROUNDS):
        raise EventError(f"{event.name} has no round {number}.")
    # Before the draw, the next night is needed too, to see whether the move reaches it.
    night_count = len(event.rounds) or max(number + 1, len(event.nights))
    nights = _nights(event, night_count, zone)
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
    """Work out the future nights afresh, after a change of the start or of the days between."""
    past = [round_.night for round_ in event.rounds if 0 < round_.night <= now]
    event.nights = past
    for round_ in event.rounds[len(past) :]:
        round_.night = 0
    _assign_nights(event, zone)


def _nights(event: Event, count: int, zone: tzinfo | None) -> list[int]:
    """Return at least `count` nights: those already fixed, and then more at the usual interval."""
    drawn_nights = [round_.night for round_ in event.rounds if round_.night]
    nights = drawn_nights or list(event.nights) or [event.at]
    while len(nights) < count:
        nights.append(days_after(nights[-1], event.every_days, zone))
    return nights


def _assign_nights(event: Event, zone: tzinfo | None) -> None:
    if event.at:
        nights = _nights(event, len(event.rounds), zone)
        for round_, night in zip(event.rounds, nights, strict=False):
            round_.night = night


def _finish_draw(event: Event, drawn: list[int], zone: tzinfo | None) -> None:
    """Set each round's night, and list who sits out of each round that is not yet complete."""
    _assign_nights(event, zone)
    teams = event.teams()
    for round_ in event.rounds:
        if not round_.is_complete:
            busy = {team for fixture in round_.tables for team in fixture.teams}
            idle = (team for team in drawn if team not in busy)
            round_.sitting_out = [entry.person for team in idle for entry in teams[team]]


def _drawn_teams(event: Event) -> list[int]:
    """List the teams that the rounds already include, playing or sitting out."""
    playing = {team for _, _, fixture in event.fixtures() for team in fixture.teams}
    resting = {person for round_ in event.rounds for person in round_.sitting_out}
    teams = event.teams().items()
    return [team for team, entries in teams if team in playing or entries[0].person in resting]


def _can_move(round_: Round, fixture: Fixture, now: float) -> bool:
    """Return whether a fixture may go to another night, as nothing has yet depended on it."""
    is_settled = fixture.result is not None and fixture.result.deed != WITHDREW
    night_has_come = 0 < round_.night <= now
    return not (is_settled or fixture.code or fixture.replaced or night_has_come)


def _can_take_games(round_: Round, now: float) -> bool:
    is_played = bool(round_.tables) and round_.is_complete
    night_is_over = 0 < round_.night <= now - NIGHT_SECONDS
    return not (is_played or night_is_over)


def _add_team(event: Event, late: int, rivals: list[int], now: float) -> None:
    """Add a late team's games, moving games that have not begun so as to add the fewest nights."""
    teams = event.teams()
    added = [team_fixture((late, rival), teams) for rival in _rivals_for(event, rivals, now)]
    usable = [index for index, round_ in enumerate(event.rounds) if _can_take_games(round_, now)]

    # The timetable knows a game by its index in `fixtures`, and a night by its round's index.
    fixtures: list[Fixture] = []
    placed: dict[int, int] = {}
    pinned: set[int] = set()
    for index in usable:
        round_ = event.rounds[index]
        for fixture in round_.tables:
            game = len(fixtures)
            fixtures.append(fixture)
            placed[game] = index
            if not _can_move(round_, fixture, now):
                pinned.add(game)
    fixtures += added
    matchups = [fixture.teams for fixture in fixtures]
    night_of = fit_in(matchups, placed, pinned, usable, first_added=len(event.rounds))

    for index in usable:
        event.rounds[index].tables = []
    while len(event.rounds) <= max(night_of.values()):
        event.rounds.append(Round([], []))
    for game, fixture in enumerate(fixtures):
        event.rounds[night_of[game]].tables.append(fixture)


def _rivals_for(event: Event, rivals: list[int], now: float) -> list[int]:
    """List whom a late team must meet in order to have as many games as the others.

    It meets every rival once for each full cycle in which they all meet. For the games of a part
    of a cycle, it steps into fixtures still to come, which this removes from the event: A v B
    becomes A v the late team and B v the late team.
    """
    games = Counter(team for _, _, fixture in event.fixtures() for team in fixture.teams)
    most_games = max(games.values())
    full_cycles, extra_count = divmod(most_games, len(rivals) - 1)
    extra = [team for team in rivals if games[team] < most_games][:extra_count]
    for round_ in reversed(event.rounds):
        for fixture in list(round_.tables):
            is_wanted = len(extra) + 2 <= extra_count and set(extra).isdisjoint(fixture.teams)
            if is_wanted and _can_move(round_, fixture, now):
                round_.tables.remove(fixture)
                extra.extend(fixture.teams)
    unused = [team for team in rivals if team not in extra]
    extra += unused[: extra_count - len(extra)]
    return rivals * full_cycles + extra
