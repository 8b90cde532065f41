"""Adjusts a backup before it is restored, so that it lets nobody back in who is now shut out.

`backup.py` calls this with `present`, the database in use, and `restored`, a copy of the backup
that is about to replace it. Only `restored` is changed.
"""

import sqlite3
from typing import Final

from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.members import Member

_STRICTNESS: Final = ("member", "guest", "banned")
"""A person's statuses, from the most rights to the fewest."""


def is_same_club(one: sqlite3.Connection, other: sqlite3.Connection) -> bool:
    """Return whether two databases have the same referee's key, which a club makes only once."""
    query = "SELECT referee_secret FROM club"
    return bool(one.execute(query).fetchone() == other.execute(query).fetchone())


def carry_over_exclusions(present: sqlite3.Connection, restored: sqlite3.Connection) -> list[str]:
    """Copy the present bans, removals, keys, spent codes and members' link into the backup.

    Return sentences that tell the user what was kept.
    """
    with transaction(restored):
        remarks = []
        for person in members.all_people(present):
            remarks += _carry_person(present, restored, person)
        live_codes = set(present.execute("SELECT hash FROM codes"))
        spent_codes = set(restored.execute("SELECT hash FROM codes")) - live_codes
        restored.executemany("DELETE FROM codes WHERE hash = ?", spent_codes)
        remarks += _carry_link(present, restored)
    return remarks


def withdraw_secrets(restored: sqlite3.Connection) -> None:
    """Delete the members' link and all member codes.

    This is for when the present database is too damaged to say which of them are still good.
    """
    with transaction(restored):
        restored.execute("DELETE FROM page_link")
        restored.execute("DELETE FROM codes")


def _carry_link(present: sqlite3.Connection, restored: sqlite3.Connection) -> list[str]:
    query = "SELECT secret FROM page_link"
    present_link = present.execute(query).fetchall()
    backup_link = restored.execute(query).fetchall()
    restored.execute("DELETE FROM page_link")
    restored.executemany("INSERT INTO page_link VALUES (?)", present_link)
    if backup_link and backup_link != present_link:
        return ["The backup's link to the page stays revoked."]
    return []


def _carry_person(
    present: sqlite3.Connection, restored: sqlite3.Connection, person: Member
) -> list[str]:
    """Copy one person's keys, and any loss of rights, to the same person in the backup."""
    query = "SELECT key, retired FROM keys WHERE player = ?"
    keys = present.execute(query, (person.id,)).fetchall()
    counterparts = _counterparts(restored, person, [key for key, _ in keys])
    if not counterparts:
        return []

    remarks = []
    for key, retired in keys:
        restored.execute("INSERT OR IGNORE INTO keys VALUES (?, ?, 0)", (key, counterparts[0].id))
        retire = "UPDATE keys SET retired = 1 WHERE key = ? AND NOT retired"
        if retired and restored.execute(retire, (key,)).rowcount:
            remarks.append(f"{person.name}'s replaced key stays shut out.")
    is_organiser = person.id in members.organisers(present)
    for counterpart in counterparts:
        if _STRICTNESS.index(person.status) > _STRICTNESS.index(counterpart.status):
            _set_status(restored, counterpart, person.status)
            state = "banned" if person.status == "banned" else "removed"
            remarks.append(f"{person.name} stays {state}.")
        dismiss = "DELETE FROM organisers WHERE player = ?"
        if not is_organiser and restored.execute(dismiss, (counterpart.id,)).rowcount:
            remarks.append(f"{person.name} is still no longer an organiser.")
    return remarks


def _counterparts(restored: sqlite3.Connection, person: Member, keys: list[bytes]) -> list[Member]:
    """Find a person in the backup, by key or else by name. Add a banned one who is not there.

    There are several if they have been merged since the backup.
    """
    holders = {members.by_key(restored, key) for key in keys}
    by_key = sorted(holder for holder in holders if holder)
    if by_key:
        return by_key
    namesake = members.by_name(restored, person.name)
    if namesake and not members.keys_of(restored, namesake):
        if (namesake.status, person.status) == ("guest", "member"):
            _set_status(restored, namesake, "member")  # They have spent their code since.
        return [namesake]
    if keys and person.status == "banned":
        return [members.enrol(restored, keys[0], person.name)]
    return []


def _set_status(db: sqlite3.Connection, person: Member, status: str) -> None:
    db.execute("UPDATE players SET status = ? WHERE id = ?", (status, person.id))
