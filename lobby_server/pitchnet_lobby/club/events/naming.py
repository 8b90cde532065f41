"""Finding the person whom a typed name means, for the acts and requests about events.

Case does not matter. A name that matches nobody raises an `EventError`, which suggests the nearest
name if there is one.
"""

import sqlite3

from pitchnet.parsing.typed import describe_value, nearest_name
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.events.model import Event, EventError, UnconfirmedError, is_house_bot
from pitchnet_lobby.club.members import Member
from pitchnet_lobby.settings import LobbySettings


def entrant(event: Event, typed: str) -> Member:
    """Find the person of this name among the event's entries.

    Only the id and the name of the result are real. Its status is always "guest".
    """
    names = {entry.person: event.name_of(entry.person) for entry in event.entries}
    for person, name in names.items():
        if _is_same_name(name, typed):
            return Member(person, name, "guest")
    near = members.likely_name(typed, names.values()) or nearest_name(typed, names.values())
    raise EventError(f"{describe_value(typed)} is not in {event.name}.{_did_you_mean(near)}")


def seat_holder(event: Event, typed: str) -> Member:
    """Find the house bot of this name that has a game to play, or else the entrant."""
    seated = {person for _, _, fixture in event.open_fixtures() for person in fixture.players}
    for bot in filter(is_house_bot, seated):
        if _is_same_name(event.name_of(bot), typed):
            return Member(bot, event.name_of(bot), "member")
    return entrant(event, typed)


def partner(db: sqlite3.Connection, settings: LobbySettings, typed: str) -> Member | str:
    """Find the person whom a player names as their partner.

    At an open club that may be someone who has yet to come, and then just the name is returned.
    """
    name = _valid_name(db, typed)
    if player := _find_person(db, name):
        return player
    if settings.membership != "open":
        raise _no_member(db, name)
    return name


def suggestion(db: sqlite3.Connection, name: str) -> str:
    """Return ` Did you mean X?` if the club lacks this name but has one like it."""
    if members.by_name(db, name):
        return ""
    return _did_you_mean(members.likely_name(name, _all_names(db)))


def person_to_enter(
    db: sqlite3.Connection,
    settings: LobbySettings,
    typed: str,
    *,
    real_cards: bool = False,
    confirm: bool = False,
) -> tuple[Member, str]:
    """Find the person whom an organiser names, adding them to the club if they are new.

    Returns the person and a warning, which is empty unless a new name is like a known one. A club
    that is not open adds only players with `real_cards`, and needs `confirm` for such a name.
    """
    name = _valid_name(db, typed)
    if player := _find_person(db, name):
        return player, ""
    near = members.likely_name(name, _all_names(db))
    if settings.membership != "open":
        if not real_cards:
            advice = "Invite them first, or sign them up with real cards."
            raise EventError(f"{_no_member(db, name)} {advice}")
        if near and not confirm:
            raise UnconfirmedError(
                f"The club has no member {describe_value(name)}. Did you mean {near}?"
            )
    warning = f" {name} is new to the club, and is not {near}." if near else ""
    return members.create(db, name, expected=not real_cards), warning


def _is_same_name(name: str, typed: str) -> bool:
    return members.name_for_comparison(name) == members.name_for_comparison(" ".join(typed.split()))


def _valid_name(db: sqlite3.Connection, typed: str) -> str:
    """Return a valid name, or raise. A long name is not cut, since two could then become one."""
    try:
        return members.checked_name(typed)
    except ClubError as error:
        raise EventError(
            f"{error}{_did_you_mean(members.likely_name(typed, _all_names(db)))}"
        ) from None


def _find_person(db: sqlite3.Connection, name: str) -> Member | None:
    """Find one of the club's people by name. A house bot's name is refused."""
    player = members.by_name(db, name)
    if player and is_house_bot(player.id):
        raise EventError(f"{player.name} is one of the club's bots, which the club seats itself.")
    return player


def _all_names(db: sqlite3.Connection) -> list[str]:
    return [player.name for player in members.all_people(db)]


def _no_member(db: sqlite3.Connection, name: str) -> EventError:
    near = members.likely_name(name, _all_names(db)) or nearest_name(name, _all_names(db))
    return EventError(f"The club has no member {describe_value(name)}.{_did_you_mean(near)}")


def _did_you_mean(near: str | None) -> str:
    return f" Did you mean {near}?" if near else ""
