"""Issues and spends member codes. A code works once, and makes one key a member's.

The database stores only each code's hash.
"""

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
    by_name,
    checked_name,
    create,
    find,
    keys_of,
)

CODE_DAYS: Final = 14
"""How long a code works."""


def invite(db: sqlite3.Connection, name: str, *, keep_earlier: bool = False) -> tuple[Member, str]:
    """Issue a code for a name, adding that person if need be. Return the person and the code.

    Their earlier codes stop working, unless `keep_earlier` is set.
    """
    name = checked_name(name)
    with transaction(db):
        player = by_name(db, name) or create(db, name)
        if has_joined(db, player):
            raise ClubError(
                f"{player.name} is already a member. Use `members rekey` for a new computer, "
                "or another name for another person."
            )
        return player, _issue_code(db, player, keep_earlier=keep_earlier)


def has_joined(db: sqlite3.Connection, player: Member) -> bool:
    """Return whether a person is a member who has had a key, even one that is now retired."""
    has_had_key = db.execute("SELECT 1 FROM keys WHERE player = ?", (player.id,)).fetchone()
    return player.status == "member" and bool(has_had_key)


def rekey(db: sqlite3.Connection, who: str) -> tuple[Member, str]:
    """Retire a person's keys at once. Return the person, and a code for their new key."""
    with transaction(db):
        player = find(db, who)
        db.execute("UPDATE keys SET retired = 1 WHERE player = ?", (player.id,))
        return player, _issue_code(db, player, keep_earlier=False)


def code_expiry(db: sqlite3.Connection, player: Member) -> int | None:
    """Return when the person's newest unspent code expires, or None if they have none."""
    query = "SELECT max(expires) FROM codes WHERE player = ?"
    expires: int | None = db.execute(query, (player.id,)).fetchone()[0]
    return expires


def by_code(db: sqlite3.Connection, code: str) -> Member | None:
    """Return the person whom a code invites, or None if it is wrong, spent or expired."""
    query = "SELECT player FROM codes WHERE hash = ? AND expires > ?"
    row = db.execute(query, (_code_hash(code), time.time())).fetchone()
    return by_id(db, row[0]) if row else None


def spend_code(db: sqlite3.Connection, invited: Member, key: bytes, holder: Member | None) -> int:
    """Use up the invited person's codes to make `key` a member's, and return that member's id.

    `holder` is the person who had this key until now, if anyone.
    """
    db.execute("DELETE FROM codes WHERE player = ?", (invited.id,))
    keys = keys_of(db, invited)
    if keys and key not in keys:
        # That name plays under another key, so this is a namesake. `rekey` is for a new computer.
        invited = holder or create(db, invited.name)
    db.execute("REPLACE INTO keys VALUES (?, ?, 0)", (key, invited.id))
    db.execute("UPDATE players SET status = 'member' WHERE id = ?", (invited.id,))
    return invited.id


def _code_hash(code: str) -> bytes:
    """Hash a code, ignoring its case, spaces and punctuation."""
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
