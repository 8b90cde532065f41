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
    """Give the link's path, which is the same every time until it is revoked."""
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


def link_folder(db: sqlite3.Connection, path: str) -> str:
    """Give the link without its last slash if the path is below it, and otherwise nothing."""
    link = link_path(db)
    start = f"{path}/"[: len(link or "")].encode("utf-8", "replace")
    return link.removesuffix("/") if link and secrets.compare_digest(start, link.encode()) else ""
