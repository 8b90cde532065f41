"""An event's course: its start, the draw of each round, the breaks and its end."""

from collections.abc import Collection, Sequence
from datetime import tzinfo
from random import Random

from pitchnet_lobby.club.events.entries import join_singles
from pitchnet_lobby.club.events.model import Entry, Event, Fixture, Round
from pitchnet_lobby.club.events.pairing import Draw, league_rounds, mixer_round, swiss_round
from pitchnet_lobby.club.events.standings import standings
from pitchnet_lobby.club.times import days_after


def advance(event: Event, now: float, zone: tzinfo | None, present: Collection[str] = ()) -> None:
    """Do whatever is due. `present` names those whose clients are following the event."""
    if event.state == "finished" or event.paused_at:
        return
    if event.state == "signing-up":
        if not (0 < event.at <= now and has_enough(event)):
            return
        event.state = "playing"
    join_singles(event)
    if event.format == "league":
        _extend_league(event, zone)
        if event.rounds and not event.open_fixtures():
            event.state = "finished"
    elif event.open_fixtures():
        event.next_round_at = 0
    elif len(event.rounds) >= event.round_count or not has_enough(event):
        event.state = "finished"
    else:
        if event.rounds and not event.next_round_at:
            event.next_round_at = now + event.break_seconds
        if now >= event.next_round_at:
            event.rounds.append(_next_round(event, now, present))
            event.next_round_at = 0


def has_enough(event: Event) -> bool:
    """Whether one table can be filled, once those who came alone are given partners."""
    teams = event.teams().values()
    alone = sum(len(team) for team in teams if len(team) < event.team_size)
    return len(_entrants(event, ("in", "away"))) + alone // event.team_size >= _per_table(event)


def _per_table(event: Event) -> int:
    return event.rules.players // event.team_size


def _entrants(event: Event, statuses: Collection[str]) -> list[int]:
    """The teams that can field a side, by themselves or with the substitutes who stand by."""
    has_substitutes = any(entry.team is None and entry.status == "in" for entry in event.entries)
    enough = any if has_substitutes else all
    return [
        team
        for team, members in event.teams().items()
        if len(members) == event.team_size and enough(one.status in statuses for one in members)
    ]


def _next_round(event: Event, now: float, present: Collection[str]) -> Round:
    entrants, teams = _entrants(event, ("in",)), event.teams()
    if len(entrants) < _per_table(event):  # Those who are away get another grace time to come.
        entrants = _entrants(event, ("in", "away"))
    earlier, later_rounds = _draws(event), event.round_count - len(event.rounds) - 1
    rng = Random(f"{event.id} {event.name} {len(event.rounds)}")
    if event.format == "mixer":
        draw = mixer_round(
            entrants,
            earlier,
            rng,
            seats=event.rules.players,
            sides=event.rules.sides,
            later_rounds=later_rounds,
            absent={team for team in entrants if teams[team][0].name not in present},
        )
    else:
        rows = [row for row in standings(event) if row.team in entrants]
        rng.shuffle(rows)
        rows.sort(key=lambda row: row.rank)
        wins = {row.team: row.wins for row in rows}
        draw = swiss_round(list(wins), wins, earlier, later_rounds)
    round_ = _round(event, draw, teams)
    resting = (entry for team in draw.sitting_out for entry in teams[team])
    round_.unseen = [entry.name for entry in resting if not entry.real_cards]
    for fixture in round_.tables if event.round_seconds else ():
        fixture.ends_at = now + event.round_seconds
    return round_


def _draws(event: Event) -> list[Draw]:
    """The earlier rounds as pairing knows them."""
    team_of = {entry.name: entry.team for entry in event.entries if entry.team is not None}

    def sides(fixture: Fixture) -> tuple[tuple[int, ...], ...]:
        if fixture.teams:
            return tuple((team,) for team in fixture.teams)
        return tuple(tuple(team_of[name] for name in side) for side in event.sides_of(fixture))

    return [
        Draw([*map(sides, round_.tables)], [*{team_of[name] for name in round_.sitting_out}])
        for round_ in event.rounds
    ]


def _round(event: Event, draw: Draw, teams: dict[int, list[Entry]]) -> Round:
    tables = [_fixture(event, sides, teams) for sides in draw.tables]
    return Round(tables, [entry.name for team in draw.sitting_out for entry in teams[team]])


def _fixture(
    event: Event, sides: Sequence[Sequence[int]], teams: dict[int, list[Entry]]
) -> Fixture:
    names = [[entry.name for team in side for entry in teams[team]] for side in sides]
    by_seat = [name for across in zip(*names, strict=True) for name in across]
    return Fixture(by_seat, () if event.format == "mixer" else tuple(side[0] for side in sides))


def _extend_league(event: Event, zone: tzinfo | None) -> None:
    """Draw the whole season at the start, and fit in any team that comes later."""
    entrants, teams = _entrants(event, ("in", "away")), event.teams()
    if not event.rounds:
        draws = league_rounds(entrants, event.round_count)
        event.rounds = [_round(event, draw, teams) for draw in draws]
    drawn = {team for _, _, fixture in event.fixtures() for team in fixture.teams}
    resting = {name for round_ in event.rounds for name in round_.sitting_out}
    drawn |= {team for team in entrants if teams[team][0].name in resting}
    for late in [team for team in entrants if team not in drawn]:
        for rival in [team for team in entrants if team in drawn]:
            _fit_in(event, _fixture(event, [[late], [rival]], teams))
        drawn.add(late)
    for number, round_ in enumerate(event.rounds if event.at else ()):
        round_.night = round_.night or days_after(event.at, number * event.every_days, zone)


def _fit_in(event: Event, fixture: Fixture) -> None:
    """Into the first round still to be played in which both teams are free, or a new one."""
    for round_ in event.rounds:
        busy = {team for other in round_.tables for team in other.teams}
        if not round_.is_complete and busy.isdisjoint(fixture.teams):
            round_.tables.append(fixture)
            round_.sitting_out = [it for it in round_.sitting_out if it not in fixture.players]
            return
    event.rounds.append(Round([fixture], []))
