"""Who belongs. A player has one name and one rating, and over the years perhaps several keys."""

import re
import secrets
import sqlite3
import time
import unicodedata
from typing import Final, NamedTuple

from pitchnet.identity import digest, fingerprint
from pitchnet.parsing.typed import nearest_name, shown
from pitchnet.wire.greeting import Reason, RefusedError, refusal
from pitchnet.wire.invite import derived_code
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.settings import Settings, read_member, stand_in_name

CODE_DAYS: Final = 14
_BANNED: Final = "is banned"
_REPLACED: Final = "played with a key that the club has since replaced"


class Member(NamedTuple):
    """A `guest` is known to the ladder, and has no right to enter a members-only lobby."""

    id: int
    name: str
    status: str


class Door:
    """The rule for who may come in, over a database if the club has one."""

    def __init__(self, settings: Settings) -> None:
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
            return refusal(Reason.BANNED, "You are banned from this lobby.")
        if bar == _REPLACED:
            return refusal(
                Reason.NOT_A_MEMBER,
                "This key was replaced. Use your new one, or ask the club for a member code.",
            )
        return refusal(
            Reason.NOT_A_MEMBER,
            "This lobby is for members only. Ask the club for a code and give it once with "
            f"--member-code, or have them list your key: {key.hex()}",
        )


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def named(db: sqlite3.Connection, name: str) -> Member | None:
    query = "SELECT id, name, status FROM players WHERE folded_name = ?"
    row = db.execute(query, (folded(name),)).fetchone()
    return Member(*row) if row else None


def holder_of(db: sqlite3.Connection, key: bytes) -> Member | None:
    query = "SELECT id, name, status FROM keys JOIN players ON id = player WHERE key = ?"
    row = db.execute(query, (key,)).fetchone()
    return Member(*row) if row else None


def _create(db: sqlite3.Connection, name: str) -> Member:
    row = db.execute("INSERT INTO players VALUES (NULL, ?, ?, 'guest')", (name, folded(name)))
    return Member(row.lastrowid or 0, name, "guest")


def enrol(db: sqlite3.Connection, key: bytes, name: str) -> Member:
    """The key's player, made if need be. A name that is taken gets a number, never its rating."""
    if player := holder_of(db, key):
        return player
    wanted = name = clean_name(name)
    number = 1
    while named(db, name):
        number += 1
        name = f"{wanted[: MAX_NAME_CHARS - len(str(number)) - 1].rstrip()} {number}"
    player = _create(db, name)
    db.execute("INSERT INTO keys VALUES (?, ?, 0)", (key, player.id))
    return player


def enrol_listed(db: sqlite3.Connection, door: Door) -> None:
    with transaction(db):
        for key, name in door.listed.items():
            enrol(db, key, name)


def keys_of(db: sqlite3.Connection, player: Member) -> list[bytes]:
    rows = db.execute("SELECT key FROM keys WHERE player = ? AND NOT retired", (player.id,))
    return [key for (key,) in rows]


def players(db: sqlite3.Connection) -> list[Member]:
    rows = db.execute("SELECT id, name, status FROM players ORDER BY folded_name")
    return [Member(*row) for row in rows]


def code_expiry(db: sqlite3.Connection, player: Member) -> int | None:
    row = db.execute("SELECT expires FROM codes WHERE player = ?", (player.id,)).fetchone()
    return int(row[0]) if row else None


def _as_key(who: str) -> bytes | None:
    return bytes.fromhex(who) if re.fullmatch(r"[0-9a-fA-F]{64}", who) else None


def find(db: sqlite3.Connection, who: str) -> Member:
    """By name, key or fingerprint."""
    who = _as_typed(who)
    keys = (key for (key,) in db.execute("SELECT key FROM keys").fetchall())
    key = _as_key(who) or next((key for key in keys if fingerprint(key) == who.lower()), None)
    player = holder_of(db, key) if key else named(db, who)
    if player is None:
        near = nearest_name(who, [known.name for known in players(db)])
        advice = f"Did you mean {near}?" if near else "See `pitchnet-lobby members list`."
        raise ClubError(f"The club knows nobody as {shown(who)}. {advice}")
    return player


def _code_hash(code: str) -> bytes:
    return digest("member-code", re.sub(r"[^a-z0-9]", "", code.lower()).encode())


def _issue_code(db: sqlite3.Connection, player: Member) -> str:
    if player.status == "banned":
        raise ClubError(f"{player.name} is banned. Lift that first, with `members unban`.")
    code, expires = derived_code(secrets.token_bytes()), int(time.time()) + CODE_DAYS * 86_400
    db.execute("REPLACE INTO codes VALUES (?, ?, ?)", (player.id, _code_hash(code), expires))
    return code


def checked_name(typed: str) -> str:
    """The name as the club keeps it, or the reason why it cannot be one."""
    name = _as_typed(typed)
    if len(name) > MAX_NAME_CHARS:
        raise ClubError(
            f"{shown(name)} cannot be a name: shorten it to {MAX_NAME_CHARS} characters."
        )
    if clean_name(name) != name:
        fault = (
            "it has a colon, a bracket or a character that cannot be shown"
            if name
            else "it is empty"
        )
        raise ClubError(f"{shown(name)} cannot be a name: {fault}.")
    return name


def _as_typed(name: str) -> str:
    """Persian, Indic and emoji text holds invisible joiners. Like every name, it loses them."""
    if re.search("[\ud800-\udfff]", name):
        raise ClubError("That name is not UTF-8. Set your terminal to UTF-8, and type it again.")
    visible = re.sub("[\u200b-\u200f\u061c\u2060\ufe0e\ufe0f\ufeff]", "", name)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def invite(db: sqlite3.Connection, name: str) -> tuple[Member, str]:
    """A one-time code, in place of any earlier one for that name."""
    name = checked_name(name)
    with transaction(db):
        player = named(db, name) or _create(db, name)
        if player.status == "member" and keys_of(db, player):
            raise ClubError(
                f"{player.name} is already a member. Use `members rekey` for a new computer, "
                "or another name for another person."
            )
        return player, _issue_code(db, player)


def rekey(db: sqlite3.Connection, who: str) -> tuple[Member, str]:
    """Shut the player's keys out at once, and give a code that carries the rating to a new one."""
    with transaction(db):
        player = find(db, who)
        db.execute("UPDATE keys SET retired = 1 WHERE player = ?", (player.id,))
        return player, _issue_code(db, player)


def is_live_code(db: sqlite3.Connection, code: str) -> bool:
    return _invited(db, code) is not None


def _invited(db: sqlite3.Connection, code: str) -> int | None:
    query = "SELECT player FROM codes WHERE hash = ? AND expires > ?"
    row = db.execute(query, (_code_hash(code), time.time())).fetchone()
    return int(row[0]) if row else None


def redeem(db: sqlite3.Connection, code: str, key: bytes) -> bool:
    """Spend a code on a key. A member's or a banned player's key cannot take another's code."""
    with transaction(db):
        player, holder = _invited(db, code), holder_of(db, key)
        if player is None or (holder and holder.id != player and holder.status != "guest"):
            return False
        db.execute("DELETE FROM codes WHERE player = ?", (player,))
        db.execute("UPDATE keys SET retired = 1 WHERE player = ?", (player,))
        db.execute("REPLACE INTO keys VALUES (?, ?, 0)", (key, player))
        db.execute("UPDATE players SET status = 'member' WHERE id = ?", (player,))
        return True


def _set_status(db: sqlite3.Connection, player: Member, status: str) -> Member:
    db.execute("DELETE FROM codes WHERE player = ?", (player.id,))
    db.execute("UPDATE players SET status = ? WHERE id = ?", (status, player.id))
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
        key = _as_key(who.strip())
        player = enrol(db, key, stand_in_name(key)) if key else find(db, who)
        return _set_status(db, player, "banned")


def unban(db: sqlite3.Connection, who: str) -> Member:
    with transaction(db):
        player = find(db, who)
        if player.status != "banned":
            raise ClubError(f"{player.name} is not banned.")
        return _set_status(db, player, "guest")
