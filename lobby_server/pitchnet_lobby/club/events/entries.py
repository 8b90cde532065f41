"""Signing up and dropping out, and how people who came alone are made into teams."""

from collections.abc import Sequence

from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club.events.model import (
    MAX_ENTRIES,
    MAX_LEAGUE_TEAMS,
    Entry,
    Event,
    EventError,
)
from pitchnet_lobby.club.members import folded


def sign_up(event: Event, name: str, partners: Sequence[str] = ()) -> list[Entry]:
    """Enter a player with any partners, and give their team. A second time changes nothing."""
    names = [name, *partners]
    if len(set(map(folded, names))) < len(names):
        raise EventError("A team cannot have the same player twice.")
    if partners and event.team_size == 1:
        raise EventError(f"In {event.name} everyone enters alone, so name no partner.")
    if len(names) > event.team_size:
        raise EventError(f"A team in {event.name} has {counted(event.team_size, 'player')}.")
    entry = _entry_for(event, name)
    others = [_entry_for(event, partner, confirmed=False) for partner in partners]
    if entry.team is None or any(other.team != entry.team for other in others):
        team = _new_team(event)
        for member in (entry, *others):
            _check_free(event, member, names, asked=member is entry)
        for member in (entry, *others):
            member.team, member.covers = team, ""
    entry.status, entry.confirmed = "in", True
    _forget_unclaimed(event)
    if event.format == "league" and len(event.entries) > MAX_LEAGUE_TEAMS * event.team_size:
        raise EventError(f"A league has room for {MAX_LEAGUE_TEAMS} teams.")
    return event.teams()[entry.team or 0]


def stand_by(event: Event, name: str, covers: str = "") -> None:
    """Enter a substitute, for any seat or only for the team of the player `covers`."""
    covered = event.entry(covers)
    if covers and (covered is None or covered.team is None):
        raise EventError(f"{covers} is not in a team in {event.name}.")
    entry = _entry_for(event, name)
    if entry.team is not None and event.is_drawn(entry.team):
        raise EventError(f"{entry.name} already plays in {event.name}.")
    entry.team, entry.status, entry.confirmed = None, "in", True
    entry.covers = covered.name if covered else ""
    _forget_unclaimed(event)


def seat_as_substitute(event: Event, name: str) -> Entry:
    """In a mixer a substitute plays for their own score, and so joins the standings."""
    entry = _entry_for(event, name)
    entry.status = "in"
    if event.format == "mixer" and entry.team is None:
        entry.team = _new_team(event)
    return entry


def drop_out(event: Event, name: str) -> None:
    """Results so far stay in the standings. Someone who has none leaves no trace."""
    entry = event.entry(name)
    if entry is None:
        raise EventError(f"{name} has not signed up for {event.name}.")
    _check_open(event)
    if event.is_drawn(entry.team):
        entry.status = "out"
        return
    event.entries.remove(entry)
    _forget_unclaimed(event)


def _forget_unclaimed(event: Event) -> None:
    """Someone who was only named as a partner goes when whoever named them does."""
    for team, members in event.teams().items():
        if not (any(member.confirmed for member in members) or event.is_drawn(team)):
            event.entries = [entry for entry in event.entries if entry.team != team]


def join_singles(event: Event) -> None:
    """Fill teams that are short with others that are, in the order in which they signed up."""
    short: list[list[Entry]] = []
    for members in event.teams().values():
        if len(members) < event.team_size:
            fitting = (team for team in short if len(team) + len(members) <= event.team_size)
            if team := next(fitting, None):
                for member in members:
                    member.team = team[0].team
                team.extend(members)
            else:
                short.append(members)


def _check_open(event: Event) -> None:
    if event.state == "finished":
        raise EventError(f"{event.name} has finished.")


def _entry_for(event: Event, name: str, *, confirmed: bool = True) -> Entry:
    _check_open(event)
    if (entry := event.entry(name)) is None:
        if len(event.entries) >= MAX_ENTRIES:
            raise EventError(f"{event.name} is full: it has room for {MAX_ENTRIES} people.")
        event.entries.append(entry := Entry(name, None, confirmed=confirmed))
    return entry


def _new_team(event: Event) -> int:
    return max(event.teams(), default=0) + 1


def _check_free(event: Event, entry: Entry, names: Sequence[str], *, asked: bool) -> None:
    """Nobody is taken from a partner. Until the draw, anyone may choose another for themselves."""
    if entry.team is None:
        return
    joining = set(map(folded, names))
    mates = [mate.name for mate in event.teams()[entry.team] if folded(mate.name) not in joining]
    if mates and (not asked or event.is_drawn(entry.team)):
        raise EventError(f"{entry.name} already plays with {listed(mates)} in {event.name}.")
