"""Who may come in, who is banned, and who may organise."""

import sqlite3
from typing import Final

from pitchnet.wire.greeting import RefusalCode, RefusedError, refusal
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.members.people import Member, as_key, enrol, find, keys_of
from pitchnet_lobby.settings import LobbySettings, read_member, stand_in_name

_BANNED: Final = "is banned"
_REPLACED: Final = "played with a key that the club has since replaced"


class Door:
    """The rule for who may come in, over a database if the club has one."""

    def __init__(self, settings: LobbySettings) -> None:
        self.listed = dict(map(read_member, settings.members))
        self._open = settings.membership == "open"

    def bar(self, db: sqlite3.Connection | None, key: bytes) -> str:
        """What keeps a key out, in words that follow its player's name. Empty if nothing does."""
        query = "SELECT status, retired FROM keys JOIN players ON id = player WHERE key = ?"
        status, retired = (db and db.execute(query, (key,)).fetchone()) or ("guest", False)
        if status == "banned":
            return _BANNED
        if retired:
            return _REPLACED
        return "" if self._open or status == "member" or key in self.listed else "is not a member"

    def objection(self, db: sqlite3.Connection | None, key: bytes) -> RefusedError | None:
        if not (bar := self.bar(db, key)):
            return None
        if bar == _BANNED:
            return refusal(RefusalCode.BANNED, "You are banned from this lobby.")
        if bar == _REPLACED:
            return refusal(
                RefusalCode.NOT_A_MEMBER,
                "This key was replaced. Use your new one, or ask the club for a member code.",
            )
        return refusal(
            RefusalCode.NOT_A_MEMBER,
            "This lobby is for members only. Ask the club for a code and give it once with "
            f"--member-code, or have them list your key: {key.hex()}",
        )


def enrol_listed(db: sqlite3.Connection, door: Door) -> None:
    with transaction(db):
        for key, name in door.listed.items():
            enrol(db, key, name)


def _set_status(db: sqlite3.Connection, player: Member, status: str) -> Member:
    db.execute("DELETE FROM codes WHERE player = ?", (player.id,))
    db.execute("UPDATE players SET status = ?, expected = 0 WHERE id = ?", (status, player.id))
    return player


def remove(db: sqlite3.Connection, who: str, door: Door) -> Member:
    with transaction(db):
        player = find(db, who)
        if door.listed.keys() & keys_of(db, player):
            raise ClubError(
                f"{player.name} is listed under members in the settings. Delete the line there "
                "and restart the lobby, or use `members ban`, which works at once."
            )
        db.execute("DELETE FROM organisers WHERE player = ?", (player.id,))
        return _set_status(db, player, "banned" if player.status == "banned" else "guest")


def ban(db: sqlite3.Connection, who: str) -> Member:
    """A key can be banned though the club has never rated or invited it."""
    with transaction(db):
        key = as_key(who.strip())
        player = enrol(db, key, stand_in_name(key)) if key else find(db, who)
        return _set_status(db, player, "banned")


def unban(db: sqlite3.Connection, who: str) -> Member:
    with transaction(db):
        player = find(db, who)
        if player.status != "banned":
            raise ClubError(f"{player.name} is not banned.")
        return _set_status(db, player, "guest")


def organisers_keys(db: sqlite3.Connection) -> set[bytes]:
    query = "SELECT key FROM organisers JOIN keys USING (player) WHERE NOT retired"
    return {key for (key,) in db.execute(query)}


def organisers(db: sqlite3.Connection) -> set[int]:
    return {player for (player,) in db.execute("SELECT player FROM organisers")}


def appoint(db: sqlite3.Connection, player: Member, *, organiser: bool) -> None:
    """Give or take the right to organise. Only a code then lets a new key be that person."""
    db.execute("DELETE FROM organisers WHERE player = ?", (player.id,))
    if organiser:
        db.execute("INSERT INTO organisers VALUES (?)", (player.id,))
        db.execute("UPDATE players SET expected = 0 WHERE id = ?", (player.id,))
