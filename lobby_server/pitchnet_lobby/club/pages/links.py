"""The secret link by which a members-only club shows its page to its members."""

import secrets
import sqlite3
from typing import Final

from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events.organiser import COMMAND_LINE
from pitchnet_lobby.club.events.stored import log_act

_FOLDER: Final = "/members/"


def link_path(db: sqlite3.Connection) -> str | None:
    row = db.execute("SELECT secret FROM page_link").fetchone()
    return f"{_FOLDER}{row[0]}/" if row else None


def make_link(db: sqlite3.Connection) -> str:
    """The same path every time, until it is revoked."""
    with transaction(db):
        if link_path(db) is None:
            db.execute("INSERT INTO page_link VALUES (?)", (secrets.token_hex(16),))
            log_act(db, COMMAND_LINE, None, "Made a members' link to the page.")
        return link_path(db) or ""


def revoke_link(db: sqlite3.Connection) -> bool:
    with transaction(db):
        if revoked := bool(db.execute("DELETE FROM page_link").rowcount):
            log_act(db, COMMAND_LINE, None, "Revoked the members' link to the page.")
        return revoked


def below_link(db: sqlite3.Connection, path: str) -> str | None:
    """What a path asks for, if it begins with the link."""
    link = link_path(db)
    if link and secrets.compare_digest(path[: len(link)].encode("utf-8", "replace"), link.encode()):
        return path[len(link) - 1 :]
    return None
