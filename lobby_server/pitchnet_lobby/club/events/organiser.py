"""Performing an organiser's acts, which come from the lobby's commands or from a client.

`perform` is the one way in. The caller has already checked that the sender may organise. Acts on
settings go on to `planning.py`, and acts on one game to `results.py`.
"""

import sqlite3
import time
from typing import Final, NamedTuple

from pitchnet.wire import events as wire
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events import entries, merging, naming, planning, results, rounds, stored
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.times import zone_of
from pitchnet_lobby.settings import LobbySettings

COMMAND_LINE: Final = "command line"
"""The name logged for a command's acts. Whoever can run one can already write to the database."""


class ActReport(NamedTuple):
    """The report of an act that has been performed."""

    text: str
    """What was done, in a sentence that everyone may read."""
    event: int | None = None
    """The id of the event that it concerned, if any."""
    code: str = ""
    """A new member code, which only the organiser may see."""


def perform(
    db: sqlite3.Connection, settings: LobbySettings, act: wire.OrganiserAct, who: str
) -> ActReport:
    """Perform an act and log it under the name `who`, or change nothing and raise `PitchError`."""
    with transaction(db):
        if isinstance(act, wire.MemberAct):
            report = _perform_member_act(db, settings, act)
        elif isinstance(act, wire.StartSeason):
            report = _start_season(db, act)
        elif isinstance(act, wire.VoidGame):
            event_id, text = results.void_game(db, act)
            report = ActReport(text, event_id)
        elif isinstance(act, wire.Create):
            event_id, text = planning.create(db, settings, act)
            report = ActReport(text, event_id)
        elif isinstance(act, wire.Delete):
            event_id = stored.number_of(db, act.event)
            report = ActReport(planning.delete(db, event_id, zone_of(settings)))
        else:
            report = _perform_event_act(db, settings, act)
        stored.log_act(db, who, report.event, report.text)
    return report


def _start_season(db: sqlite3.Connection, act: wire.StartSeason) -> ActReport:
    name = ladder.start_season(db, act.season)
    earlier = " Earlier seasons keep their standings." if ladder.seasons(db)[1:] else ""
    return ActReport(f"{name} has begun.{earlier}")


def _perform_member_act(
    db: sqlite3.Connection, settings: LobbySettings, act: wire.MemberAct
) -> ActReport:
    match act:
        case wire.InviteMember():
            player, code = members.invite(db, act.name)
            return ActReport(f"Invited {player.name}.", code=code)
        case wire.Rekey():
            player, code = members.rekey(db, act.who)
            return ActReport(f"The old key of {player.name} is shut out.", code=code)
        case wire.Rename():
            player = members.find(db, act.who)
            new_name = members.rename(db, player, act.new_name)
            return ActReport(f"{player.name} is now called {new_name}.")
        case wire.Merge():
            player = members.find(db, act.who)
            into = members.find(db, act.into)
            merging.merge(db, player, into)
            return ActReport(f"{player.name} and {into.name} are now one person, {into.name}.")
        case wire.Appoint():
            player = members.find(db, act.who)
            members.appoint(db, player, organiser=not act.remove)
            return ActReport(
                f"{player.name} is {'no longer' if act.remove else 'now'} an organiser."
            )
        case wire.Bar(who, "remove"):
            player = members.remove(db, who, members.AccessPolicy(settings))
            return ActReport(f"{player.name} is no longer a member.")
        case wire.Bar(who, "ban"):
            player = members.ban(db, who)
            return ActReport(f"{player.name} is banned.")
    player = members.unban(db, act.who)
    return ActReport(f"{player.name} is no longer banned.")


def _perform_event_act(
    db: sqlite3.Connection, settings: LobbySettings, act: wire.Edit | wire.CourseAct | wire.TableAct
) -> ActReport:
    """Apply an act to an existing event, and then let the event move on as far as it can."""
    event_id = stored.number_of(db, act.event, finished=isinstance(act, wire.Reopen))
    zone = zone_of(settings)
    with stored.changing(db, event_id) as event:
        was_over = event.state == "finished"
        allowed_when_over = wire.Edit | wire.Reopen | wire.SetResult | wire.VoidResult
        if was_over and not isinstance(act, allowed_when_over):
            raise EventError(f"{event.name} has finished.")
        text = _change_event(db, settings, event, act)
        if event.state == "playing":
            rounds.advance(event, time.time(), zone)
    if event.state == "finished" and not was_over:
        text = f"{text.rstrip()} {planning.create_next_week(db, event, zone)}"
    return ActReport(text.rstrip(), event_id)


def _change_event(
    db: sqlite3.Connection,
    settings: LobbySettings,
    event: Event,
    act: wire.Edit | wire.CourseAct | wire.TableAct,
) -> str:
    """Change an event as the act says, and return a sentence about what was done."""
    now = time.time()
    match act:
        case wire.Edit():
            return planning.edit(db, event, act, zone_of(settings))
        case wire.StartEvent():
            return _start(event, now)
        case wire.Pause():
            event.paused_at = event.paused_at or now
            return f"{event.name} is paused. Games in play go on, and no others begin."
        case wire.End():
            return _end(event, now)
        case wire.Reopen():
            planning.check_event_limit(db)
            return _reopen(event, now)
        case wire.Redraw():
            return _redraw(event, now)
        case wire.Enter():
            return _enter(db, settings, event, act)
        case wire.Withdraw():
            player = naming.entrant(event, act.player)
            entries.drop_out(event, player)
            return f"{player.name} is withdrawn from {event.name}."
        case wire.Substitute():
            return results.substitute(db, settings, event, act)
        case wire.ForfeitGame():
            return results.forfeit(event, act)
        case wire.SetResult():
            return results.set_result(db, event, act)
        case wire.VoidResult():
            return results.void_result(db, event, act)


def _start(event: Event, now: float) -> str:
    """Start an event, end its pause, or cut its break short, whichever applies."""
    if event.state == "signing-up":
        _check_enough(event)
        rounds.start(event, now)
        return f"{event.name} has started.{_partnerless(event)}"
    if event.paused_at:
        for _, _, fixture in event.open_fixtures():
            if fixture.ends_at:  # The pause does not count against the time limit.
                fixture.ends_at += now - event.paused_at
        event.paused_at = 0
        event.next_round_at = min(event.next_round_at, now)
        return f"{event.name} goes on."
    if event.open_fixtures():
        raise EventError(f"{event.name} has started, and has games still to play.")
    _check_enough(event)
    event.next_round_at = now
    return f"The break is over, and round {len(event.rounds) + 1} of {event.name} begins."


def _check_enough(event: Event) -> None:
    if not rounds.has_enough_players(event):
        entered = sum(entry.team is not None and entry.status != "out" for entry in event.entries)
        needs = counted(event.rules.players, "player")
        raise EventError(f"{event.name} needs {needs}, and has {entered}.{_partnerless(event)}")


def _partnerless(event: Event) -> str:
    """Name the players who have no partner, in a sentence to append, if there are any."""
    names = event.names_of(entry.person for entry in entries.without_partners(event))
    return f" No partner, and so no game yet: {listed(names[:8])}." if names else ""


def _end(event: Event, now: float) -> str:
    """Finish an event early, and say what becomes of its unfinished games."""
    unfinished = event.open_fixtures()
    has_finished_game = bool(unfinished) and any(
        fixture.result and fixture.result.is_played_out for fixture in event.rounds[-1].tables
    )
    if not unfinished:
        consequence = ""
    elif event.format in ("league", "knockout"):
        consequence = "Games without a result do not count."
    elif event.format == "mixer" and has_finished_game:
        consequence = f"Whoever had no finished game in round {len(event.rounds)} gets its mean."
    else:
        consequence = f"Round {len(event.rounds)} was cut short, and does not count."
    rounds.finish(event, now)
    return f"{event.name} is ended. {consequence}"


def _reopen(event: Event, now: float) -> str:
    if event.state != "finished":
        raise EventError(f"{event.name} has not finished.")
    event.finished_at = 0
    event.state = "playing" if event.rounds else "signing-up"
    for _, _, fixture in event.open_fixtures():
        fixture.call_off()
        fixture.ends_at = 0
    has_rounds_left = event.format != "league" and len(event.rounds) < rounds.round_count(event)
    if not event.rounds or event.open_fixtures() or has_rounds_left:
        return f"{event.name} is open again."
    event.paused_at = now  # It would otherwise finish again at once.
    return (
        f"{event.name} is open again, and paused, since it has nothing left to play. "
        "Add rounds or have a game played again, and then start it."
    )


def _redraw(event: Event, now: float) -> str:
    """Drop the latest round, or a league's whole draw, so that it is drawn afresh."""
    if not event.rounds:
        raise EventError(f"{event.name} has not been drawn yet.")
    kept = 0 if event.format == "league" else len(event.rounds) - 1
    subject = "The league" if event.format == "league" else f"Round {len(event.rounds)}"
    if any(fixture.has_been_played for round_ in event.rounds[kept:] for fixture in round_.tables):
        raise EventError(f"{subject} cannot be drawn again: one of its games has begun.")
    event.nights = [round_.night for round_ in event.rounds if round_.night]
    del event.rounds[kept:]
    event.redraws += 1
    event.next_round_at = now
    return f"{subject} is drawn again{' once the pause is over' if event.paused_at else ''}."


def _enter(db: sqlite3.Connection, settings: LobbySettings, event: Event, act: wire.Enter) -> str:
    if not act.players:
        raise EventError("Name the player to sign up.")
    players = []
    warnings = ""
    for name in act.players:
        player, warning = naming.person_to_enter(
            db, settings, name, real_cards=act.real_cards, confirm=act.confirm
        )
        players.append(player)
        warnings += warning
    entries.enter_team(event, players, real_cards=act.real_cards)
    names = listed([player.name for player in players])
    how = ", playing with real cards" if act.real_cards else ""
    return f"Signed up {names} for {event.name}{how}.{warnings}"
