"""Signing up and dropping out, and how people are made into teams."""

from collections.abc import Sequence

from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club.events.model import (
    MAX_ENTRIES,
    MAX_LEAGUE_TEAMS,
    Event,
    EventError,
    Participant,
)
from pitchnet_lobby.club.members import Member, folded


def sign_up(event: Event, player: Member, partners: Sequence[Member | str] = ()) -> Participant:
    """Enter a player at their own wish. They get their partners once each has named the others.

    A partner whom the club does not know yet is given by name.
    """
    names = [player.name, *(it if isinstance(it, str) else it.name for it in partners)]
    _check_team(event, names)
    entry = event.entry(player.id)
    if event.seeded_from and (entry is None or entry.team is None):
        raise EventError(f"{event.name} is for those who qualified. You can be a substitute.")
    entry = _alone(event, player)
    entry.real_cards = False
    event.names |= {it.id: it.name for it in partners if isinstance(it, Member)}
    if partners and set(map(folded, names[1:])) != set(map(folded, _mates(event, entry))):
        if event.is_drawn(entry) or event.seeded_from:
            raise _taken(event, entry)
        entry.team = _new_team(event)
        entry.wants = tuple(it if isinstance(it, str) else it.id for it in partners)
        _team_up_if_agreed(event, entry)
    return entry


def enter_team(event: Event, players: Sequence[Member], *, real_cards: bool = False) -> None:
    """Enter one player or one team, on an organiser's word."""
    _check_team(event, [player.name for player in players])
    team = [_alone(event, player) for player in players]
    people = {player.id for player in players}
    if len({entry.team for entry in team}) > 1:
        for entry in team:
            if any(mate.person not in people for mate in event.teams()[entry.team or 0]):
                raise _taken(event, entry)
        _join(team)
    for entry in team:
        entry.real_cards = real_cards


def wanted_names(event: Event, entry: Participant) -> list[str]:
    return [it if isinstance(it, str) else event.name_of(it) for it in entry.wants]


def askers(among: Sequence[Participant], person: int, name: str) -> list[Participant]:
    """List those who have named this person as a partner, and wait for an answer."""

    def means_them(wanted: int | str) -> bool:
        return folded(wanted) == folded(name) if isinstance(wanted, str) else wanted == person

    return [entry for entry in among if any(map(means_them, entry.wants))]


def stand_by(event: Event, player: Member, covers: Member | None = None) -> None:
    """Enter a substitute, for any seat or only for the team of the player `covers`."""
    covered = event.entry(covers.id) if covers else None
    if covers and (covered is None or covered.team is None):
        raise EventError(f"{covers.name} is not in a team in {event.name}.")
    entry = entry_for(event, player)
    if entry.team is not None and event.is_drawn(entry):
        raise EventError(f"{player.name} already plays in {event.name}.")
    entry.team = None
    entry.status = "in"
    entry.wants = ()
    entry.covers = covers.id if covers else 0


def seat_as_substitute(event: Event, person: int) -> None:
    """Note that someone takes a seat. In a mixer they play for their own score."""
    if entry := event.entry(person):  # A house bot has none.
        entry.status = "in"
        if event.format == "mixer" and entry.team is None:
            entry.team = _new_team(event)


def drop_out(event: Event, player: Member) -> None:
    """Take someone out. Their results stay in the standings, and one with none leaves no trace."""
    entry = event.entry(player.id)
    if entry is None:
        raise EventError(f"{player.name} has not signed up for {event.name}.")
    _check_open(event)
    if event.is_drawn(entry):
        entry.status = "out"
    else:
        event.entries.remove(entry)


def without_partners(event: Event) -> list[Participant]:
    """List those who would be left over if the short teams were joined now."""
    groups = _short_teams_joined(event)
    placed = {entry.person for group in groups if len(group) == event.team_size for entry in group}
    short = (team for team in event.teams().values() if len(team) < event.team_size)
    return [entry for team in short for entry in team if entry.person not in placed]


def join_singles(event: Event) -> None:
    """Make whole teams of those who came alone, in the order in which they signed up."""
    for group in _short_teams_joined(event):
        if len(group) == event.team_size:
            _join(group)


def split_teams(event: Event) -> None:
    """Put everyone in a team of their own, after a change in the size of teams."""
    for number, entry in enumerate(event.entries, 1):
        entry.team = None if entry.team is None else number
        entry.wants = ()
        entry.covers = 0


def entry_for(event: Event, player: Member) -> Participant:
    """Give a person's entry. A new one has no team."""
    _check_open(event)
    event.names[player.id] = player.name
    if (entry := event.entry(player.id)) is None:
        if len(event.entries) >= MAX_ENTRIES:
            raise EventError(f"{event.name} is full: it has room for {MAX_ENTRIES} people.")
        entry = Participant(player.id, None)
        event.entries.append(entry)
    return entry


def _short_teams_joined(event: Event) -> list[list[Participant]]:
    """Group the short teams. Whoever waits for a partner who has not come goes on waiting."""
    entered = {folded(event.name_of(entry.person)) for entry in event.entries}
    groups: list[list[Participant]] = []
    for team in event.teams().values():
        wanted = {folded(name) for entry in team for name in wanted_names(event, entry)}
        if len(team) < event.team_size and wanted <= entered:
            fitting = (group for group in groups if len(group) + len(team) <= event.team_size)
            if group := next(fitting, None):
                group.extend(team)
            else:
                groups.append(team)
    return groups


def _alone(event: Event, player: Member) -> Participant:
    """Enter a player in a team of their own, unless they have one."""
    entry = entry_for(event, player)
    if entry.team is None:
        if event.format == "knockout" and event.rounds:
            raise EventError(f"{event.name} has been drawn, so only substitutes can join it.")
        playing = sum(other.team is not None for other in event.entries)
        if event.format == "league" and playing >= MAX_LEAGUE_TEAMS * event.team_size:
            raise EventError(f"A league has room for {MAX_LEAGUE_TEAMS} teams.")
        entry.team = _new_team(event)
        entry.covers = 0
    entry.status = "in"
    return entry


def _team_up_if_agreed(event: Event, entry: Participant) -> None:
    def line_up(one: Participant) -> set[str]:
        return {folded(name) for name in (event.name_of(one.person), *wanted_names(event, one))}

    agreed = [other for other in event.entries if other.wants and line_up(other) == line_up(entry)]
    if len(agreed) == len(entry.wants) + 1:
        _join(agreed)


def _join(team: Sequence[Participant]) -> None:
    for entry in team:
        entry.team = team[0].team
        entry.wants = ()


def _mates(event: Event, entry: Participant) -> list[str]:
    team = event.teams()[entry.team or 0]
    return event.names_of(mate.person for mate in team if mate is not entry)


def _taken(event: Event, entry: Participant) -> EventError:
    name = event.name_of(entry.person)
    return EventError(f"{name} already plays with {listed(_mates(event, entry))} in {event.name}.")


def _check_team(event: Event, names: Sequence[str]) -> None:
    if len(set(map(folded, names))) < len(names):
        raise EventError("A team cannot have the same player twice.")
    if len(names) > 1 and event.team_size == 1:
        raise EventError(f"In {event.name} everyone enters alone, so name no partner.")
    if len(names) > event.team_size:
        raise EventError(f"A team in {event.name} has {counted(event.team_size, 'player')}.")


def _check_open(event: Event) -> None:
    if event.state == "finished":
        raise EventError(f"{event.name} has finished.")


def _new_team(event: Event) -> int:
    return max(event.teams(), default=0) + 1
