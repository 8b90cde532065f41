"""Decides which keys may enter a club's lobby, and removes, bans and unbans people.

An argument `who` is a name, a key in hex or a fingerprint, as an organiser typed it.
"""

import sqlite3
from typing import Final

from pitchnet.wire.greeting import RefusalCode, RefusedError, refusal
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.members.people import Member, enrol, find, keys_of, parse_key
from pitchnet_lobby.settings import LobbySettings, placeholder_name, read_member

_BANNED: Final = "is banned"
_REPLACED: Final = "played with a key that the club has since replaced"


class AccessPolicy:
    """The rule for which keys may enter, from the settings and the database.

    Its methods take None for `db` at a club that has no database.
    """

    def __init__(self, settings: LobbySettings) -> None:
        self.listed = dict(map(read_member, settings.members))
        """The members whom the settings list, as names by key."""
        self._is_open = settings.membership == "open"

    def exclusion(self, db: sqlite3.Connection | None, key: bytes) -> str:
        """Return why a key may not enter, in words that follow a name, or "" if it may."""
        query = "SELECT status, retired FROM keys JOIN players ON id = player WHERE key = ?"
        row = db.execute(query, (key,)).fetchone() if db else None
        status, retired = row or ("guest", False)
        if status == "banned":
            return _BANNED
        if retired:
            return _REPLACED
        if self._is_open or status == "member" or key in self.listed:
            return ""
        return "is not a member"

    def refusal_for(self, db: sqlite3.Connection | None, key: bytes) -> RefusedError | None:
        """Return the refusal to send a key that may not enter, or None if it may."""
        exclusion = self.exclusion(db, key)
        if not exclusion:
            return None
        if exclusion == _BANNED:
            return refusal(RefusalCode.BANNED, "You are banned from this lobby.")
        if exclusion == _REPLACED:
            return refusal(
                RefusalCode.NOT_A_MEMBER,
                "This key was replaced. Use your new one, or ask the club for a member code.",
            )
        return refusal(
            RefusalCode.NOT_A_MEMBER,
            "This lobby is for members only. Ask the club for a code and give it once with "
            f"--member-code, or have them list your key: {key.hex()}",
        )


def enrol_listed(db: sqlite3.Connection, access: AccessPolicy) -> None:
    """Add to the database each member whom the settings list, unless their key is there."""
    with transaction(db):
        for key, name in access.listed.items():
            enrol(db, key, name)


def _set_status(db: sqlite3.Connection, player: Member, status: str) -> Member:
    """Change a person's status and cancel their codes. Return the person as they were."""
    db.execute("DELETE FROM codes WHERE player = ?", (player.id,))
    db.execute("UPDATE players SET status = ?, expected = 0 WHERE id = ?", (status, player.id))
    return player


def remove(db: sqlite3.Connection, who: str, access: AccessPolicy) -> Member:
    """End a person's membership and any right to organise, and return them. A ban stays."""
    with transaction(db):
        player = find(db, who)
        if access.listed.keys() & keys_of(db, player):
            raise ClubError(
                f"{player.name} is listed under members in the settings. Delete the line there "
                "and restart the lobby, or use `members ban`, which works at once."
            )
        db.execute("DELETE FROM organisers WHERE player = ?", (player.id,))
        return _set_status(db, player, "banned" if player.status == "banned" else "guest")


def ban(db: sqlite3.Connection, who: str) -> Member:
    """Ban a person and return them. A key can be banned though the club has never seen it."""
    with transaction(db):
        key = parse_key(who.strip())
        player = enrol(db, key, placeholder_name(key)) if key else find(db, who)
        return _set_status(db, player, "banned")


def unban(db: sqlite3.Connection, who: str) -> Member:
    """Lift a person's ban and return them. They are then a guest, and not a member."""
    with transaction(db):
        player = find(db, who)
        if player.status != "banned":
            raise ClubError(f"{player.name} is not banned.")
        return _set_status(db, player, "guest")
