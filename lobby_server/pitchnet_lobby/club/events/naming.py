"""Finding the person whom a typed name means, with a suggestion for a slip."""

import sqlite3

from pitchnet.parsing.typed import nearest_name, shown
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.events.model import DoubtError, Event, EventError, is_house_bot
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.settings import LobbySettings


def entrant(event: Event, typed: str) -> Member:
    """Find someone who is in this event."""
    names = {entry.person: event.name_of(entry.person) for entry in event.entries}
    for person, name in names.items():
        if members.folded(name) == members.folded(" ".join(typed.split())):
            return Member(person, name, "guest")
    near = members.near_miss(typed, names.values()) or nearest_name(typed, names.values())
    raise EventError(f"{shown(typed)} is not in {event.name}.{_advice(near)}")


def seat_holder(event: Event, typed: str) -> Member:
    """Find someone who is in this event, or a house bot that it has seated."""
    seated = {person for _, _, fixture in event.open_fixtures() for person in fixture.players}
    for bot in filter(is_house_bot, seated):
        if members.folded(event.name_of(bot)) == members.folded(" ".join(typed.split())):
            return Member(bot, event.name_of(bot), "member")
    return entrant(event, typed)


def partner(db: sqlite3.Connection, settings: LobbySettings, typed: str) -> Member | str:
    """Find whom a player names. At an open club it may be the name of someone yet to come."""
    name = _checked(db, typed)
    if player := _named(db, name):
        return player
    if settings.membership != "open":
        raise _no_member(db, name)
    return name


def suggestion(db: sqlite3.Connection, name: str) -> str:
    """Ask whether a name that the club does not know was meant as one that it does."""
    return "" if members.named(db, name) else _advice(members.near_miss(name, _names(db)))


def person_to_enter(
    db: sqlite3.Connection,
    settings: LobbySettings,
    typed: str,
    *,
    real_cards: bool = False,
    confirm: bool = False,
) -> tuple[Member, str]:
    """Find or add whom an organiser names. Also gives a warning, if a new name is like another."""
    name = _checked(db, typed)
    if player := _named(db, name):
        return player, ""
    near = members.near_miss(name, _names(db))
    if settings.membership != "open":
        if not real_cards:
            advice = "Invite them first, or sign them up with real cards."
            raise EventError(f"{_no_member(db, name)} {advice}")
        if near and not confirm:
            raise DoubtError(f"The club has no member {shown(name)}. Did you mean {near}?")
    warning = f" {name} is new to the club, and is not {near}." if near else ""
    return members.create(db, name, expected=not real_cards), warning


def _checked(db: sqlite3.Connection, typed: str) -> str:
    """A name is never cut to fit, since two long ones would then be one."""
    try:
        return members.checked_name(typed)
    except ClubError as error:
        raise EventError(f"{error}{_advice(members.near_miss(typed, _names(db)))}") from None


def _named(db: sqlite3.Connection, name: str) -> Member | None:
    player = members.named(db, name)
    if player and is_house_bot(player.id):
        raise EventError(f"{player.name} is one of the club's bots, which the club seats itself.")
    return player


def _names(db: sqlite3.Connection) -> list[str]:
    return [player.name for player in members.players(db)]


def _no_member(db: sqlite3.Connection, name: str) -> EventError:
    near = members.near_miss(name, _names(db)) or nearest_name(name, _names(db))
    return EventError(f"The club has no member {shown(name)}.{_advice(near)}")


def _advice(near: str | None) -> str:
    return f" Did you mean {near}?" if near else ""
