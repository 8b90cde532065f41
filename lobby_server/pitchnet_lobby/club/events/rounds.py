"""An event's course from round to round: its start, each draw, the breaks, withdrawals and its end.

`advance` does whatever is due, and is called after every change and as time passes. These functions
change an `Event` in memory. Calling players to the tables of a drawn round is the job of
`seating.py`.
"""

from collections.abc import Collection
from datetime import tzinfo
from random import Random

from pitchnet_lobby.club.events import knockout, league
from pitchnet_lobby.club.events.entries import join_singles, without_partners
from pitchnet_lobby.club.events.model import (
    HOUSE_BOTS,
    WITHDREW,
    Event,
    Fixture,
    Round,
    fixture_for_sides,
    team_fixture,
)
from pitchnet_lobby.club.events.pairing import Draw, mixer_round, swiss_round
from pitchnet_lobby.club.events.standings import standings


def advance(event: Event, now: float, zone: tzinfo | None, present: Collection[int] = ()) -> None:
    """Start the event, begin a break, draw a round or finish the event, whichever is due.

    `present` has the people whose clients follow the event, and `zone` is the club's time zone.
    """
    is_due_to_start = event.state == "signing-up" and 0 < event.at <= now and not event.paused_at
    if is_due_to_start and has_enough_players(event):
        start(event, now)
    if event.state != "playing":
        return
    _settle_withdrawals(event)
    if event.paused_at:
        return
    if event.format == "league":
        _advance_league(event, now, zone)
    elif event.open_fixtures():
        event.next_round_at = 0
    elif event.rounds and len(event.rounds) >= round_count(event):
        finish(event, now)
    else:
        if event.rounds and not event.next_round_at:
            event.next_round_at = now + event.break_seconds
        if now >= event.next_round_at and has_enough_players(event):
            _draw_round(event, now, present)
            if not event.open_fixtures():  # Withdrawals have settled the whole round.
                advance(event, now, zone, present)


def _advance_league(event: Event, now: float, zone: tzinfo | None) -> None:
    """Draw the league or fit in its late teams, and finish it once every fixture has a result."""
    if not (event.rounds or has_enough_players(event)):
        return
    join_singles(event)
    league.update_draw(event, now, zone)
    _settle_withdrawals(event)
    if not event.open_fixtures():
        finish(event, now)


def start(event: Event, now: float) -> None:
    """Mark the event as being played. `advance` then draws its first round."""
    event.state = "playing"
    event.paused_at = 0
    event.dated = int(now)


def finish(event: Event, now: float) -> None:
    """End the event, and call off its open tables."""
    for _, _, fixture in event.open_fixtures():
        if fixture.code:
            fixture.call_off()
    event.state = "finished"
    event.finished_at = int(now)
    event.paused_at = 0
    event.next_round_at = 0


def round_count(event: Event) -> int:
    """Return the event's number of rounds, or 0 for an undrawn league with no set number."""
    if event.format == "knockout":
        return knockout.round_count(event)
    return len(event.rounds) if event.format == "league" and event.rounds else event.round_count


def has_enough_players(event: Event) -> bool:
    """Return whether one table can be filled, once those who came alone are given partners."""
    if event.format == "knockout" and event.rounds:
        return True
    in_short_teams = sum(
        len(team) for team in event.teams().values() if len(team) < event.team_size
    )
    new_teams = (in_short_teams - len(without_partners(event))) // event.team_size
    return _can_fill_a_table(event, _available_teams(event, ("in", "away")), new_teams)


def _can_fill_a_table(event: Event, teams: Collection[int], new_teams: int = 0) -> bool:
    """Return whether these teams and some new ones fill a table, alone or with house bots."""
    has_computer = any(entry.team in teams and not entry.real_cards for entry in event.entries)
    is_full = (len(teams) + new_teams) * event.team_size >= event.rules.players
    return is_full or (event.house_bots and has_computer)


def _available_teams(event: Event, statuses: Collection[str]) -> list[int]:
    """List the whole teams that can field a side from players who have one of these statuses.

    While a substitute stands by, one such player is enough.
    """
    has_substitutes = any(entry.team is None and entry.status == "in" for entry in event.entries)
    teams = []
    for team, entries in event.teams().items():
        available = [entry.status in statuses for entry in entries]
        can_field_a_side = any(available) if has_substitutes else all(available)
        if len(entries) == event.team_size and can_field_a_side:
            teams.append(team)
    return teams


def _settle_withdrawals(event: Event) -> None:
    """Forfeit the games of a team that has withdrawn, and give them back if it returns in time."""
    if event.format == "mixer":
        return
    _restore_forfeited_games(event)
    dropped_out = {entry.person for entry in event.entries if entry.status == "out"}
    if not dropped_out:
        return
    for _, _, fixture in event.open_fixtures():
        leavers = [person for person in fixture.players if person in dropped_out]
        if not leavers or fixture.began:
            continue
        if withdrawn := _withdrawn(event, fixture, leavers):
            event.forfeit(fixture, withdrawn, WITHDREW)


def _restore_forfeited_games(event: Event) -> None:
    """Reopen the games of a team that is whole again: any in a league, or else this round's."""
    if event.format == "league":
        rounds = event.rounds
    else:
        rounds = [round_ for round_ in event.rounds[-1:] if not round_.is_complete]
    for round_ in rounds:
        for fixture in round_.tables:
            result = fixture.result
            if result and result.deed == WITHDREW and not _withdrawn(event, fixture, result.absent):
                fixture.result = None


def _withdrawn(event: Event, fixture: Fixture, among: Collection[int]) -> list[int]:
    """List the players who have dropped out of a side that substitutes cannot make whole.

    Only the sides that have a player in `among` are considered.
    """
    dropped_out = {entry.person for entry in event.entries if entry.status == "out"}
    standing_by = [entry for entry in event.entries if entry.team is None and entry.status != "out"]
    withdrawn = []
    for side in event.sides_of(fixture):
        lacking = [person for person in side if person in dropped_out]
        substitute_count = sum(
            (not entry.covers or entry.covers in side) and entry.person not in fixture.players
            for entry in standing_by
        )
        is_asked_about = not set(side).isdisjoint(among)
        if is_asked_about and (len(lacking) == len(side) or len(lacking) > substitute_count):
            withdrawn += lacking
    return withdrawn


def _draw_round(event: Event, now: float, present: Collection[int]) -> None:
    """Add the next round of a mixer, a Swiss or a knockout to the event."""
    if event.format == "knockout":
        if not event.rounds:
            join_singles(event)
        round_ = knockout.next_round(event)
    else:
        join_singles(event)
        round_ = _paired_round(event, present)
    if event.round_seconds:
        for fixture in round_.tables:
            fixture.ends_at = now + event.round_seconds
    event.rounds.append(round_)
    event.next_round_at = 0
    _settle_withdrawals(event)


def _paired_round(event: Event, present: Collection[int]) -> Round:
    """Draw the next round of a mixer or a Swiss."""
    entrants = _available_teams(event, ("in",))
    if not _can_fill_a_table(event, entrants):  # Those who are away get another grace time.
        entrants = _available_teams(event, ("in", "away"))
    later_rounds = event.round_count - len(event.rounds) - 1
    rng = Random(f"{event.id} {event.name} {len(event.rounds)} {event.redraws}")
    if event.format == "mixer":
        round_ = _mixer_round(event, entrants, rng, later_rounds, present)
    else:
        round_ = _swiss_round(event, entrants, rng, later_rounds)
    # The club cannot see a player with real cards, so it takes them and their team to be there.
    real_cards = event.real_card_players()
    if event.format == "mixer" or real_cards.isdisjoint(round_.sitting_out):
        round_.unseen = [person for person in round_.sitting_out if person not in real_cards]
    return round_


def _mixer_round(
    event: Event, entrants: list[int], rng: Random, later_rounds: int, present: Collection[int]
) -> Round:
    teams = event.teams()
    people = [teams[team][0].person for team in entrants]
    real_cards = event.real_card_players()
    draw = mixer_round(
        people,
        _earlier_draws(event),
        rng,
        seats=event.rules.players,
        sides=event.rules.sides,
        later_rounds=later_rounds,
        absent=set(people).difference(present, real_cards),
        real_cards=real_cards,
        bots=HOUSE_BOTS if event.house_bots else (),
    )
    return Round([fixture_for_sides(sides) for sides in draw.tables], draw.sitting_out)


def _swiss_round(event: Event, entrants: list[int], rng: Random, later_rounds: int) -> Round:
    rows = [row for row in standings(event) if row.team in entrants]
    rng.shuffle(rows)  # The sort is stable, so this decides the order of level teams.
    rows.sort(key=lambda row: row.rank)
    wins = {row.team: float(row.wins) for row in rows}
    real_cards = event.real_card_players()
    real_card_teams = {row.team for row in rows if real_cards.intersection(row.people)}
    draw = swiss_round(list(wins), wins, _earlier_draws(event), later_rounds, real_card_teams)
    teams = event.teams()
    return Round(
        tables=[team_fixture((one, other), teams) for (one,), (other,) in draw.tables],
        sitting_out=[entry.person for team in draw.sitting_out for entry in teams[team]],
    )


def _earlier_draws(event: Event) -> list[Draw]:
    """Return the rounds so far as `pairing.py` takes them: of people in a mixer, or of teams."""
    team_of = {entry.person: entry.team or 0 for entry in event.entries}
    draws = []
    for round_ in event.rounds:
        if event.format == "mixer":
            tables = [tuple(map(tuple, event.sides_of(fixture))) for fixture in round_.tables]
            sitting_out = round_.sitting_out
        else:
            tables = [tuple((team,) for team in fixture.teams) for fixture in round_.tables]
            sitting_out = list({team_of[person] for person in round_.sitting_out})
        draws.append(Draw(tables, sitting_out))
    return draws
