"""Makes, revokes and checks the secret link by which a private club's members see its site.

The link is a path, `/members/SECRET/`, and every page can be reached below it.
"""

import secrets
import sqlite3
from typing import Final

from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events.organiser import COMMAND_LINE
from pitchnet_lobby.club.events.stored import log_act

_LINK_START: Final = "/members/"


def link_path(db: sqlite3.Connection) -> str | None:
    """Return the link's path, or None if the club has no link."""
    row = db.execute("SELECT secret FROM page_link").fetchone()
    return f"{_LINK_START}{row[0]}/" if row else None


def make_link(db: sqlite3.Connection) -> str:
    """Return the link's path, first making a link if there is none."""
    with transaction(db):
        if link_path(db) is None:
            db.execute("INSERT INTO page_link VALUES (?)", (secrets.token_hex(16),))
            log_act(db, COMMAND_LINE, None, "Made a members' link to the page.")
        return link_path(db) or ""


def revoke_link(db: sqlite3.Connection) -> bool:
    """Delete the link, and return whether there was one."""
    with transaction(db):
        revoked = db.execute("DELETE FROM page_link").rowcount > 0
        if revoked:
            log_act(db, COMMAND_LINE, None, "Revoked the members' link to the page.")
        return revoked


def link_prefix(db: sqlite3.Connection, path: str) -> str:
    """Return `/members/SECRET` if `path` lies below the club's link, or else ""."""
    link = link_path(db)
    if link is None:
        return ""
    start = f"{path}/"[: len(link)].encode("utf-8", "replace")
    return link.removesuffix("/") if secrets.compare_digest(start, link.encode()) else ""
