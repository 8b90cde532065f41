"""An event's entries: signing up, standing by as a substitute, dropping out, and forming teams.

These functions change an `Event` in memory, and raise `EventError` to refuse. A player who enters
alone starts in a team of one. Teams that are short of players are joined when their players name
each other, or else when a round is drawn.
"""

from collections.abc import Sequence

from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club.events.model import (
    MAX_ENTRIES,
    MAX_LEAGUE_TEAMS,
    Event,
    EventError,
    Participant,
)
from pitchnet_lobby.club.members import Member, name_for_comparison


def sign_up(event: Event, player: Member, partners: Sequence[Member | str] = ()) -> Participant:
    """Enter a player who asked to play, and return their entry.

    They and `partners` become a team once each has named the others. A partner whom the club
    does not know yet is given by name.
    """
    partner_names = [partner if isinstance(partner, str) else partner.name for partner in partners]
    _check_team(event, [player.name, *partner_names])
    entry = event.entry(player.id)
    if event.seeded_from and (entry is None or entry.team is None):
        raise EventError(f"{event.name} is for those who qualified. You can be a substitute.")
    entry = _enter_as_player(event, player)
    entry.real_cards = False
    for partner in partners:
        if isinstance(partner, Member):
            event.names[partner.id] = partner.name
    if partners and _folded_set(partner_names) != _folded_set(_teammate_names(event, entry)):
        if event.is_drawn(entry) or event.seeded_from:
            raise _already_in_team(event, entry)
        entry.team = _new_team(event)
        entry.wants = tuple(
            partner if isinstance(partner, str) else partner.id for partner in partners
        )
        _team_up_if_agreed(event, entry)
    return entry


def enter_team(event: Event, players: Sequence[Member], *, real_cards: bool = False) -> None:
    """Enter one player or one team for an organiser. The players need not name each other."""
    _check_team(event, [player.name for player in players])
    team = [_enter_as_player(event, player) for player in players]
    people = {player.id for player in players}
    if len({entry.team for entry in team}) > 1:
        for entry in team:
            if any(mate.person not in people for mate in event.teams()[entry.team or 0]):
                raise _already_in_team(event, entry)
        _join(team)
    for entry in team:
        entry.real_cards = real_cards


def wanted_names(event: Event, entry: Participant) -> list[str]:
    """List the names of the partners whom a player has named, and who have yet to agree."""
    return [wanted if isinstance(wanted, str) else event.name_of(wanted) for wanted in entry.wants]


def entries_wanting(among: Sequence[Participant], person: int, name: str) -> list[Participant]:
    """List the entries that have named this person as a partner, and wait for an answer."""

    def means_them(wanted: int | str) -> bool:
        return (
            name_for_comparison(wanted) == name_for_comparison(name)
            if isinstance(wanted, str)
            else wanted == person
        )

    return [entry for entry in among if any(map(means_them, entry.wants))]


def stand_by(event: Event, player: Member, covers: Member | None = None) -> None:
    """Enter a substitute, for any seat or only for the team of the player `covers`."""
    covered = event.entry(covers.id) if covers else None
    if covers and (covered is None or covered.team is None):
        raise EventError(f"{covers.name} is not in a team in {event.name}.")
    entry = find_or_add_entry(event, player)
    if entry.team is not None and event.is_drawn(entry):
        raise EventError(f"{player.name} already plays in {event.name}.")
    entry.team = None
    entry.status = "in"
    entry.wants = ()
    entry.covers = covers.id if covers else 0


def seat_as_substitute(event: Event, person: int) -> None:
    """Update the entry of someone who takes another's seat.

    In a mixer they play for their own score, so they get a team of their own.
    """
    if entry := event.entry(person):  # A house bot has none.
        entry.status = "in"
        if event.format == "mixer" and entry.team is None:
            entry.team = _new_team(event)


def drop_out(event: Event, player: Member) -> None:
    """Take someone out of the event.

    If they have been drawn, their entry stays with its results. Otherwise it is removed.
    """
    entry = event.entry(player.id)
    if entry is None:
        raise EventError(f"{player.name} has not signed up for {event.name}.")
    _check_unfinished(event)
    if event.is_drawn(entry):
        entry.status = "out"
    else:
        event.entries.remove(entry)


def without_partners(event: Event) -> list[Participant]:
    """List the players who would still lack a whole team if the short teams were joined now."""
    placed: set[int] = set()
    for group in _group_short_teams(event):
        if len(group) == event.team_size:
            placed.update(entry.person for entry in group)
    short_teams = (team for team in event.teams().values() if len(team) < event.team_size)
    return [entry for team in short_teams for entry in team if entry.person not in placed]


def join_singles(event: Event) -> None:
    """Join the short teams into whole ones, in the order in which they signed up."""
    for group in _group_short_teams(event):
        if len(group) == event.team_size:
            _join(group)


def split_teams(event: Event) -> None:
    """Put every player in a team of their own, after a change in the size of teams."""
    for number, entry in enumerate(event.entries, 1):
        entry.team = None if entry.team is None else number
        entry.wants = ()
        entry.covers = 0


def find_or_add_entry(event: Event, player: Member) -> Participant:
    """Return a person's entry, adding one with no team if they have none."""
    _check_unfinished(event)
    event.names[player.id] = player.name
    entry = event.entry(player.id)
    if entry is None:
        if len(event.entries) >= MAX_ENTRIES:
            raise EventError(f"{event.name} is full: it has room for {MAX_ENTRIES} people.")
        entry = Participant(player.id, None)
        event.entries.append(entry)
    return entry


def _group_short_teams(event: Event) -> list[list[Participant]]:
    """Group the short teams into whole ones as far as possible, without changing the event.

    Whoever waits for a partner who has not entered is left out, and goes on waiting.
    """
    entered = {name_for_comparison(event.name_of(entry.person)) for entry in event.entries}
    groups: list[list[Participant]] = []
    for team in event.teams().values():
        wanted = {
            name_for_comparison(name) for entry in team for name in wanted_names(event, entry)
        }
        if len(team) < event.team_size and wanted <= entered:
            fitting = (group for group in groups if len(group) + len(team) <= event.team_size)
            if group := next(fitting, None):
                group.extend(team)
            else:
                groups.append(team)
    return groups


def _enter_as_player(event: Event, player: Member) -> Participant:
    """Enter a person as a player, in a team of their own unless they have a team."""
    entry = find_or_add_entry(event, player)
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
    """Form the team that `entry` wants, if each of its other players has named the same team."""

    def wanted_team(player: Participant) -> set[str]:
        return _folded_set([event.name_of(player.person), *wanted_names(event, player)])

    team = wanted_team(entry)
    agreed = [other for other in event.entries if other.wants and wanted_team(other) == team]
    if len(agreed) == len(entry.wants) + 1:
        _join(agreed)


def _folded_set(names: Sequence[str]) -> set[str]:
    return {name_for_comparison(name) for name in names}


def _join(team: Sequence[Participant]) -> None:
    """Put these entries in the first one's team."""
    for entry in team:
        entry.team = team[0].team
        entry.wants = ()


def _teammate_names(event: Event, entry: Participant) -> list[str]:
    team = event.teams()[entry.team or 0]
    return event.names_of(mate.person for mate in team if mate is not entry)


def _already_in_team(event: Event, entry: Participant) -> EventError:
    name = event.name_of(entry.person)
    return EventError(
        f"{name} already plays with {listed(_teammate_names(event, entry))} in {event.name}."
    )


def _check_team(event: Event, names: Sequence[str]) -> None:
    if len(_folded_set(names)) < len(names):
        raise EventError("A team cannot have the same player twice.")
    if len(names) > 1 and event.team_size == 1:
        raise EventError(f"In {event.name} everyone enters alone, so name no partner.")
    if len(names) > event.team_size:
        raise EventError(f"A team in {event.name} has {counted(event.team_size, 'player')}.")


def _check_unfinished(event: Event) -> None:
    if event.state == "finished":
        raise EventError(f"{event.name} has finished.")


def _new_team(event: Event) -> int:
    """Return a team number that is not in use."""
    return max(event.teams(), default=0) + 1
