"""Keeps a restore from letting back in whoever the club has shut out since the backup."""

import sqlite3
from typing import Final

from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import transaction

_STRICTNESS: Final = ("member", "guest", "banned")


def is_same_club(one: sqlite3.Connection, other: sqlite3.Connection) -> bool:
    """Compare the referee's keys, which a club makes once."""
    query = "SELECT referee_secret FROM club"
    return bool(one.execute(query).fetchone() == other.execute(query).fetchone())


def keep_doors_shut(present: sqlite3.Connection, restored: sqlite3.Connection) -> list[str]:
    """Carry today's bans, removals, keys, spent codes and link over. Gives a sentence for each."""
    with transaction(restored):
        changes = []
        for person in members.players(present):
            changes += _carry_person(present, restored, person)
        live_codes = set(present.execute("SELECT hash FROM codes"))
        spent_codes = set(restored.execute("SELECT hash FROM codes")) - live_codes
        restored.executemany("DELETE FROM codes WHERE hash = ?", spent_codes)
        query = "SELECT secret FROM page_link"
        link = present.execute(query).fetchall()
        if restored.execute(query).fetchall() not in (link, []):
            changes.append("The backup's link to the page stays revoked.")
        restored.execute("DELETE FROM page_link")
        restored.executemany("INSERT INTO page_link VALUES (?)", link)
    return changes


def withdraw_secrets(restored: sqlite3.Connection) -> None:
    """End the link and the codes, for when nothing says which of them were still good."""
    with transaction(restored):
        restored.execute("DELETE FROM page_link")
        restored.execute("DELETE FROM codes")


def _carry_person(
    present: sqlite3.Connection, restored: sqlite3.Connection, person: members.Member
) -> list[str]:
    query = "SELECT key, retired FROM keys WHERE player = ?"
    keys = present.execute(query, (person.id,)).fetchall()
    holders = {members.holder_of(restored, key) for key, _ in keys}
    earlier = sorted(holder for holder in holders if holder)  # Several, if they have been merged.
    namesake = members.named(restored, person.name)
    if not earlier and namesake and not members.keys_of(restored, namesake):
        earlier = [namesake]
        if (namesake.status, person.status) == ("guest", "member"):
            _set_status(restored, namesake, "member")  # They have spent their code since.
    if not earlier and keys and person.status == "banned":
        earlier = [members.enrol(restored, keys[0][0], person.name)]
    if not earlier:
        return []

    changes = []
    for key, retired in keys:
        restored.execute("INSERT OR IGNORE INTO keys VALUES (?, ?, 0)", (key, earlier[0].id))
        retire = "UPDATE keys SET retired = 1 WHERE key = ? AND NOT retired"
        if retired and restored.execute(retire, (key,)).rowcount:
            changes.append(f"{person.name}'s replaced key stays shut out.")
    is_organiser = present.execute("SELECT 1 FROM organisers WHERE player = ?", (person.id,))
    dismissed = is_organiser.fetchone() is None
    for before in earlier:
        if _STRICTNESS.index(person.status) > _STRICTNESS.index(before.status):
            _set_status(restored, before, person.status)
            state = "banned" if person.status == "banned" else "removed"
            changes.append(f"{person.name} stays {state}.")
        dismiss = "DELETE FROM organisers WHERE player = ?"
        if dismissed and restored.execute(dismiss, (before.id,)).rowcount:
            changes.append(f"{person.name} is still no longer an organiser.")
    return changes


def _set_status(db: sqlite3.Connection, person: members.Member, status: str) -> None:
    db.execute("UPDATE players SET status = ? WHERE id = ?", (status, person.id))
