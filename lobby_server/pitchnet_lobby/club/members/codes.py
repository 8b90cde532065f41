"""Member codes, each of which lets one key in as one person."""

import re
import secrets
import sqlite3
import time
from typing import Final

from pitchnet.identity import digest
from pitchnet.wire.invite import derived_code
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.members.people import (
    Member,
    by_id,
    checked_name,
    create,
    find,
    keys_of,
    named,
)

CODE_DAYS: Final = 14


def invite(db: sqlite3.Connection, name: str, *, keep_earlier: bool = False) -> tuple[Member, str]:
    """Make a one-time code for a name. Unless told to keep them, its earlier ones stop working."""
    name = checked_name(name)
    with transaction(db):
        player = named(db, name) or create(db, name)
        if has_joined(db, player):
            raise ClubError(
                f"{player.name} is already a member. Use `members rekey` for a new computer, "
                "or another name for another person."
            )
        return player, _issue_code(db, player, keep_earlier=keep_earlier)


def has_joined(db: sqlite3.Connection, player: Member) -> bool:
    """Say whether someone has spent a code, even if their key has since been lost."""
    has_had_key = db.execute("SELECT 1 FROM keys WHERE player = ?", (player.id,)).fetchone()
    return player.status == "member" and bool(has_had_key)


def rekey(db: sqlite3.Connection, who: str) -> tuple[Member, str]:
    """Shut the player's keys out at once, and give a code that makes a new key theirs."""
    with transaction(db):
        player = find(db, who)
        db.execute("UPDATE keys SET retired = 1 WHERE player = ?", (player.id,))
        return player, _issue_code(db, player, keep_earlier=False)


def code_expiry(db: sqlite3.Connection, player: Member) -> int | None:
    query = "SELECT max(expires) FROM codes WHERE player = ?"
    expires: int | None = db.execute(query, (player.id,)).fetchone()[0]
    return expires


def invited_by(db: sqlite3.Connection, code: str) -> Member | None:
    """Give the person whom a code is for, if it still works."""
    query = "SELECT player FROM codes WHERE hash = ? AND expires > ?"
    row = db.execute(query, (_code_hash(code), time.time())).fetchone()
    return by_id(db, row[0]) if row else None


def spend_code(db: sqlite3.Connection, invited: Member, key: bytes, holder: Member | None) -> int:
    """Make the key a member's, and give that member's id. `holder` is whose key it was."""
    db.execute("DELETE FROM codes WHERE player = ?", (invited.id,))
    keys = keys_of(db, invited)
    if keys and key not in keys:
        # That name plays under another key, so this is a namesake. `rekey` is for a new computer.
        invited = holder or create(db, invited.name)
    db.execute("REPLACE INTO keys VALUES (?, ?, 0)", (key, invited.id))
    db.execute("UPDATE players SET status = 'member' WHERE id = ?", (invited.id,))
    return invited.id


def _code_hash(code: str) -> bytes:
    return digest("member-code", re.sub(r"[^a-z0-9]", "", code.lower()).encode())


def _issue_code(db: sqlite3.Connection, player: Member, *, keep_earlier: bool) -> str:
    if player.status == "banned":
        raise ClubError(f"{player.name} is banned. Lift that first, with `members unban`.")
    code = derived_code(secrets.token_bytes())
    now = int(time.time())
    query = "DELETE FROM codes WHERE player = ? AND (expires <= ? OR NOT ?)"
    db.execute(query, (player.id, now, keep_earlier))
    row = (player.id, _code_hash(code), now + CODE_DAYS * 86_400)
    db.execute("INSERT INTO codes VALUES (?, ?, ?)", row)
    db.execute("UPDATE players SET expected = 0 WHERE id = ?", (player.id,))
    return code
