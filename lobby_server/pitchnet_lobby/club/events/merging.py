"""Making two of the club's people one: their keys, rights, games and entries in events.

An organiser can ask for a merge. One also happens when a guest redeems a member code that was made
for another name.
"""

import sqlite3
from contextlib import suppress
from typing import Final

from msgspec.structs import replace

from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import Event, EventError, Participant
from pitchnet_lobby.club.members import Member

_STATUS_PRECEDENCE: Final = ("banned", "member", "guest")
"""A merged person gets whichever of their two statuses comes first here."""


def merge(db: sqlite3.Connection, who: Member, into: Member) -> None:
    """Move all that `who` has to `into`, and remove `who`. Call this inside a transaction.

    Raises `EventError`, having changed nothing, if their games show that they are two people.
    """
    if who.id == into.id:
        raise EventError(f"Name two people: both of those are {into.name}.")
    events = stored.of_person(db, who.id)
    _check_never_together(db, who, into, events)
    for event in events:
        with stored.changing(db, event.id) as changed:
            _merge_in(changed, who.id, into.id)
    query = "SELECT DISTINCT season FROM seats JOIN games ON id = game WHERE player = ?"
    seasons = db.execute(query, (who.id,)).fetchall()
    for table in ("keys", "codes", "seats"):
        db.execute(f"UPDATE {table} SET player = ? WHERE player = ?", (into.id, who.id))
    if who.id in members.organisers(db):
        members.appoint(db, who, organiser=False)
        members.appoint(db, into, organiser=True)
    status = min(who.status, into.status, key=_STATUS_PRECEDENCE.index)
    db.execute("UPDATE players SET status = ?, expected = 0 WHERE id = ?", (status, into.id))
    db.execute("DELETE FROM ratings WHERE player = ?", (who.id,))
    db.execute("DELETE FROM players WHERE id = ?", (who.id,))
    for (season,) in seasons:
        ladder.rate_again(db, season)


def redeem(db: sqlite3.Connection, code: str, key: bytes) -> bool:
    """Use up a member code to make a key a member's, and return whether the code was accepted.

    A guest who does so is merged into the invited member, and so keeps all that they had. A
    member's or a banned player's key cannot take another person's code.
    """
    with transaction(db):
        invited = members.by_code(db, code)
        holder = members.by_key(db, key)
        if invited is None:
            return False
        if holder and holder.id != invited.id and holder.status != "guest":
            return False
        member_id = members.spend_code(db, invited, key, holder)
        member = members.by_id(db, member_id)
        if holder and member and holder.id != member.id:
            # If they are two people after all, the guest's past stays the guest's.
            with suppress(EventError):
                merge(db, holder, member)
        return True


def _check_never_together(
    db: sqlite3.Connection, who: Member, into: Member, events: list[Event]
) -> None:
    """Refuse to merge two people who shared a game, or whom an event needs as two."""
    both = f"{who.name} and {into.name}"
    query = (
        "SELECT game FROM seats one JOIN seats other USING (game)"
        " WHERE one.player = ? AND other.player = ?"
    )
    if shared := db.execute(query, (who.id, into.id)).fetchone():
        raise EventError(f"{both} both played in game {shared[0]}, so they are two people.")
    for event in events:
        if _are_drawn_as_two(event, who.id, into.id):
            raise EventError(
                f"{both} were both drawn in {event.name} (event-{event.id}), "
                "so they cannot be one person."
            )


def _are_drawn_as_two(event: Event, one: int, other: int) -> bool:
    """Return whether two people are both in fixed teams that were drawn, or both in one round."""
    entries = [event.entry(one), event.entry(other)]
    drawn = [entry for entry in entries if entry and event.is_drawn(entry)]
    if len(drawn) < 2:
        return False
    if event.format != "mixer" and all(entry.team is not None for entry in drawn):
        return True
    for round_ in event.rounds:
        people = set(round_.sitting_out)
        for fixture in round_.tables:
            people.update(fixture.players)
        if one in people and other in people:
            return True
    return False


def _merge_in(event: Event, who: int, into: int) -> None:
    """Replace the id `who` with `into` throughout an event."""

    def merged(person: int) -> int:
        return into if person == who else person

    _keep_one_entry(event, who, into)
    for entry in event.entries:
        entry.person = merged(entry.person)
        entry.covers = merged(entry.covers)
        wants = (wanted if isinstance(wanted, str) else merged(wanted) for wanted in entry.wants)
        entry.wants = tuple(wanted for wanted in dict.fromkeys(wants) if wanted != entry.person)
    for round_ in event.rounds:
        round_.sitting_out = [merged(person) for person in round_.sitting_out]
        round_.unseen = [merged(person) for person in round_.unseen]
        for fixture in round_.tables:
            fixture.players = [merged(person) for person in fixture.players]
            fixture.replaced = tuple((merged(old), merged(new)) for old, new in fixture.replaced)
            if result := fixture.result:
                fixture.result = replace(result, absent=tuple(map(merged, result.absent)))


def _keep_one_entry(event: Event, who: int, into: int) -> None:
    """Remove one of two people's entries, if both have entered the event."""
    old_entry = event.entry(who)
    new_entry = event.entry(into)
    if old_entry is None or new_entry is None:
        return

    def claim_to_stay(entry: Participant) -> tuple[bool, bool]:
        is_drawn_in_team = entry.team is not None and event.is_drawn(entry)
        return is_drawn_in_team, bool(entry.team)

    kept = max(new_entry, old_entry, key=claim_to_stay)
    dropped = old_entry if kept is new_entry else new_entry
    if dropped.status == "in":  # The person has come, though under the other name.
        kept.status = "in"
        kept.real_cards = kept.real_cards and dropped.real_cards
    event.entries.remove(dropped)
