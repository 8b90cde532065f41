"""Making two people one: their keys, their rights, their games and their places in events."""

import sqlite3
from contextlib import suppress

from msgspec.structs import replace

from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.members import Member


def merge(db: sqlite3.Connection, who: Member, into: Member) -> None:
    """Give `into` all that `who` has, and remove `who`. Nothing changes if this raises."""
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
    status = min(who.status, into.status, key=("banned", "member", "guest").index)
    db.execute("UPDATE players SET status = ?, expected = 0 WHERE id = ?", (status, into.id))
    db.execute("DELETE FROM ratings WHERE player = ?", (who.id,))
    db.execute("DELETE FROM players WHERE id = ?", (who.id,))
    for (season,) in seasons:
        ladder.rate_again(db, season)


def redeem(db: sqlite3.Connection, code: str, key: bytes) -> bool:
    """Spend a code on a key. A guest who does so brings along all that they had.

    A member's or a banned player's key cannot take another's code.
    """
    with transaction(db):
        invited = members.invited_by(db, code)
        holder = members.holder_of(db, key)
        if invited is None or (holder and holder.id != invited.id and holder.status != "guest"):
            return False
        member = members.by_id(db, members.spend_code(db, invited, key, holder))
        if holder and member and holder.id != member.id:
            # If they are two people after all, the guest's past stays the guest's.
            with suppress(EventError):
                merge(db, holder, member)
        return True


def _check_never_together(
    db: sqlite3.Connection, who: Member, into: Member, events: list[Event]
) -> None:
    both = f"{who.name} and {into.name}"
    query = (
        "SELECT game FROM seats one JOIN seats other USING (game)"
        " WHERE one.player = ? AND other.player = ?"
    )
    if shared := db.execute(query, (who.id, into.id)).fetchone():
        raise EventError(f"{both} both played in game {shared[0]}, so they are two people.")
    for event in events:
        drawn = [it for it in map(event.entry, (who.id, into.id)) if it and event.is_drawn(it)]
        in_teams = event.format != "mixer" and all(entry.team is not None for entry in drawn)
        rounds = (
            {*round_.sitting_out, *(person for it in round_.tables for person in it.players)}
            for round_ in event.rounds
        )
        if len(drawn) == 2 and (in_teams or any({who.id, into.id} <= it for it in rounds)):
            raise EventError(
                f"{both} were both drawn in {event.name} (event-{event.id}), "
                "so they cannot be one person."
            )


def _merge_in(event: Event, who: int, into: int) -> None:
    def one(person: int) -> int:
        return into if person == who else person

    if (own := event.entry(who)) and (other := event.entry(into)):
        # The entry that has a team, and then a game, is the one that stays.
        kept = max(
            other, own, key=lambda it: (it.team is not None and event.is_drawn(it), bool(it.team))
        )
        dropped = own if kept is other else other
        if dropped.status == "in":  # It is as this one that they have come.
            kept.status = "in"
            kept.real_cards &= dropped.real_cards
        event.entries.remove(dropped)
    for entry in event.entries:
        entry.person = one(entry.person)
        entry.covers = one(entry.covers)
        wanted = (it if isinstance(it, str) else one(it) for it in entry.wants)
        entry.wants = tuple(it for it in dict.fromkeys(wanted) if it != entry.person)
    for round_ in event.rounds:
        round_.sitting_out = [*map(one, round_.sitting_out)]
        round_.unseen = [*map(one, round_.unseen)]
        for fixture in round_.tables:
            fixture.players = [*map(one, fixture.players)]
            fixture.replaced = tuple((one(old), one(new)) for old, new in fixture.replaced)
            if result := fixture.result:
                fixture.result = replace(result, absent=tuple(map(one, result.absent)))
