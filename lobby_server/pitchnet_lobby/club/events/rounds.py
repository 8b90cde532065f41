"""An event's course: its start, the draw of each round, withdrawals, the breaks and its end."""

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
    seated,
    team_fixture,
)
from pitchnet_lobby.club.events.pairing import Draw, mixer_round, swiss_round
from pitchnet_lobby.club.events.standings import standings


def advance(event: Event, now: float, zone: tzinfo | None, present: Collection[int] = ()) -> None:
    """Do whatever is due. `present` are those whose clients are following the event."""
    is_due = event.state == "signing-up" and 0 < event.at <= now and not event.paused_at
    if is_due and has_enough(event):
        start(event, now)
    if event.state != "playing":
        return
    _settle_withdrawals(event)
    if event.paused_at:
        return
    if event.format == "league":
        if event.rounds or has_enough(event):
            join_singles(event)
            league.extend(event, now, zone)
            _settle_withdrawals(event)
            if not event.open_fixtures():
                finish(event, now)
    elif event.open_fixtures():
        event.next_round_at = 0
    elif event.rounds and len(event.rounds) >= round_count(event):
        finish(event, now)
    else:
        if event.rounds and not event.next_round_at:
            event.next_round_at = now + event.break_seconds
        if now >= event.next_round_at and has_enough(event):
            _draw_round(event, now, present)
            if not event.open_fixtures():  # Withdrawals have settled all of it.
                advance(event, now, zone, present)


def start(event: Event, now: float) -> None:
    event.state = "playing"
    event.paused_at = 0
    event.dated = int(now)


def finish(event: Event, now: float) -> None:
    """End the event. Games in play stop."""
    for _, _, fixture in event.open_fixtures():
        if fixture.code:
            fixture.call_off()
    event.state = "finished"
    event.finished_at = int(now)
    event.paused_at = event.next_round_at = 0


def round_count(event: Event) -> int:
    """Give the number of rounds, or 0 for a league that has yet to be drawn and has no number."""
    if event.format == "knockout":
        return knockout.round_count(event)
    return len(event.rounds) if event.format == "league" and event.rounds else event.round_count


def has_enough(event: Event) -> bool:
    """Say whether one table can be filled, once those who came alone are given partners."""
    if event.format == "knockout" and event.rounds:
        return True
    alone = sum(len(team) for team in event.teams().values() if len(team) < event.team_size)
    joined = (alone - len(without_partners(event))) // event.team_size
    return _can_fill_a_table(event, _entrants(event, ("in", "away")), joined)


def _can_fill_a_table(event: Event, teams: Collection[int], more: int = 0) -> bool:
    has_laptop = any(entry.team in teams and not entry.real_cards for entry in event.entries)
    is_full = (len(teams) + more) * event.team_size >= event.rules.players
    return is_full or (event.house_bots and has_laptop)


def _entrants(event: Event, statuses: Collection[str]) -> list[int]:
    """List the teams that can field a side, by themselves or with the substitutes who stand by."""
    has_substitutes = any(entry.team is None and entry.status == "in" for entry in event.entries)
    enough = any if has_substitutes else all
    return [
        team
        for team, members in event.teams().items()
        if len(members) == event.team_size and enough(one.status in statuses for one in members)
    ]


def _settle_withdrawals(event: Event) -> None:
    """Forfeit the games of a team that has withdrawn, and give them back if it returns in time."""
    if event.format == "mixer":
        return
    for round_ in event.rounds if event.format == "league" else event.rounds[-1:]:
        is_over = event.format != "league" and round_.is_complete
        for fixture in () if is_over else round_.tables:
            result = fixture.result
            if result and result.deed == WITHDREW and not _withdrawn(event, fixture, result.absent):
                fixture.result = None
    out = {entry.person for entry in event.entries if entry.status == "out"}
    for _, _, fixture in event.open_fixtures() if out else ():
        leavers = [person for person in fixture.players if person in out]
        if leavers and not fixture.began and (gone := _withdrawn(event, fixture, leavers)):
            event.forfeit(fixture, gone, WITHDREW)


def _withdrawn(event: Event, fixture: Fixture, among: Collection[int]) -> list[int]:
    """List those who have dropped out of a side that its substitutes cannot make whole."""
    out = {entry.person for entry in event.entries if entry.status == "out"}
    standing_by = [it for it in event.entries if it.team is None and it.status != "out"]
    gone = []
    for side in event.sides_of(fixture):
        lacking = [person for person in side if person in out]
        spare = sum(
            (not entry.covers or entry.covers in side) and entry.person not in fixture.players
            for entry in standing_by
        )
        is_asked_about = not set(side).isdisjoint(among)
        if is_asked_about and (len(lacking) == len(side) or len(lacking) > spare):
            gone += lacking
    return gone


def _draw_round(event: Event, now: float, present: Collection[int]) -> None:
    if event.format == "knockout":
        if not event.rounds:
            join_singles(event)
        round_ = knockout.next_round(event)
    else:
        join_singles(event)
        round_ = _paired_round(event, present)
    for fixture in round_.tables if event.round_seconds else ():
        fixture.ends_at = now + event.round_seconds
    event.rounds.append(round_)
    event.next_round_at = 0
    _settle_withdrawals(event)


def _paired_round(event: Event, present: Collection[int]) -> Round:
    """Draw a mixer's round, whose entrants are people, or a Swiss round, whose are teams."""
    entrants = _entrants(event, ("in",))
    if not _can_fill_a_table(event, entrants):  # Those who are away get another grace time.
        entrants = _entrants(event, ("in", "away"))
    teams = event.teams()
    real_cards = event.without_computers()
    later_rounds = event.round_count - len(event.rounds) - 1
    rng = Random(f"{event.id} {event.name} {len(event.rounds)} {event.redraws}")
    if event.format == "mixer":
        people = [teams[team][0].person for team in entrants]
        draw = mixer_round(
            people,
            _draws(event),
            rng,
            seats=event.rules.players,
            sides=event.rules.sides,
            later_rounds=later_rounds,
            absent=set(people).difference(present, real_cards),
            real_cards=real_cards,
            bots=HOUSE_BOTS if event.house_bots else (),
        )
        round_ = Round([seated(sides) for sides in draw.tables], draw.sitting_out)
    else:
        rows = [row for row in standings(event) if row.team in entrants]
        rng.shuffle(rows)
        rows.sort(key=lambda row: row.rank)
        wins = {row.team: float(row.wins) for row in rows}
        real_teams = {row.team for row in rows if real_cards.intersection(row.people)}
        draw = swiss_round(list(wins), wins, _draws(event), later_rounds, real_teams)
        round_ = Round(
            [team_fixture((one, other), teams) for (one,), (other,) in draw.tables],
            [entry.person for team in draw.sitting_out for entry in teams[team]],
        )
    is_watched = event.format == "mixer" or real_cards.isdisjoint(round_.sitting_out)
    round_.unseen = [it for it in round_.sitting_out if is_watched and it not in real_cards]
    return round_


def _draws(event: Event) -> list[Draw]:
    """Give the earlier rounds as pairing knows them."""
    if event.format == "mixer":
        return [
            Draw(
                [tuple(map(tuple, event.sides_of(it))) for it in round_.tables], round_.sitting_out
            )
            for round_ in event.rounds
        ]
    team_of = {entry.person: entry.team or 0 for entry in event.entries}
    return [
        Draw(
            [tuple((team,) for team in fixture.teams) for fixture in round_.tables],
            [*{team_of[person] for person in round_.sitting_out}],
        )
        for round_ in event.rounds
    ]
