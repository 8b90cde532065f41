"""Stores which people are organisers, who may run events and manage members from their client."""

import sqlite3

from pitchnet_lobby.club.members.people import Member


def organisers_keys(db: sqlite3.Connection) -> set[bytes]:
    """Return the keys that organisers use now, without their retired ones."""
    query = "SELECT key FROM organisers JOIN keys USING (player) WHERE NOT retired"
    return {key for (key,) in db.execute(query)}


def organisers(db: sqlite3.Connection) -> set[int]:
    """Return the ids of all organisers."""
    return {player for (player,) in db.execute("SELECT player FROM organisers")}


def appoint(db: sqlite3.Connection, player: Member, *, organiser: bool) -> None:
    """Make a person an organiser, or take that right away.

    A new key can no longer become an organiser just by using their name: it needs a member code.
    """
    db.execute("DELETE FROM organisers WHERE player = ?", (player.id,))
    if organiser:
        db.execute("INSERT INTO organisers VALUES (?)", (player.id,))
        db.execute("UPDATE players SET expected = 0 WHERE id = ?", (player.id,))
