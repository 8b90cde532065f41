"""The club's people. Each has an id and a name, and over the years any number of keys.

Someone who plays only with real cards has no key. House bots have ids below zero.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Collection
from typing import Final, NamedTuple

from pitchnet.identity import fingerprint
from pitchnet.parsing.typed import nearest_name, shown
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name
from pitchnet_lobby.club.database import ClubError

_NEAR_MISS: Final = 0.75
"""How alike two names are when one is probably a slip for the other."""


class Member(NamedTuple):
    """A person whom the club knows. A `guest` has no right to enter a members-only lobby."""

    id: int
    name: str
    status: str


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


def by_id(db: sqlite3.Connection, person: int) -> Member | None:
    row = db.execute("SELECT id, name, status FROM players WHERE id = ?", (person,)).fetchone()
    return Member(*row) if row else None


def create(db: sqlite3.Connection, name: str, *, expected: bool = False) -> Member:
    """Add a person. One who is `expected` is the first new key to come under that name."""
    name = free_name(db, name)
    # Left to itself, SQLite would number on from a house bot.
    (person,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM players WHERE id > 0").fetchone()
    row = (person, name, folded(name), expected)
    db.execute("INSERT INTO players VALUES (?, ?, ?, 'guest', ?)", row)
    return Member(person, name, "guest")


def free_name(db: sqlite3.Connection, wanted: str) -> str:
    """Give the name itself, or with a number after it if it is taken."""
    name = wanted
    number = 1
    while named(db, name):
        number += 1
        name = f"{wanted[: MAX_NAME_CHARS - len(str(number)) - 1].rstrip()} {number}"
    return name


def enrol(db: sqlite3.Connection, key: bytes, name: str) -> Member:
    """Give the key's person, made if need be. A namesake is another person."""
    if player := holder_of(db, key):
        return player
    name = clean_name(name)
    query = "SELECT id, name, status FROM players WHERE folded_name = ? AND expected"
    expected = db.execute(query, (folded(name),)).fetchone()
    player = Member(*expected) if expected else create(db, name)
    db.execute("UPDATE players SET expected = 0 WHERE id = ?", (player.id,))
    db.execute("INSERT INTO keys VALUES (?, ?, 0)", (key, player.id))
    return player


def retired_keys(db: sqlite3.Connection) -> set[bytes]:
    return {key for (key,) in db.execute("SELECT key FROM keys WHERE retired")}


def keys_of(db: sqlite3.Connection, player: Member) -> list[bytes]:
    rows = db.execute("SELECT key FROM keys WHERE player = ? AND NOT retired", (player.id,))
    return [key for (key,) in rows]


def players(db: sqlite3.Connection) -> list[Member]:
    rows = db.execute("SELECT id, name, status FROM players WHERE id > 0 ORDER BY folded_name")
    return [Member(*row) for row in rows]


def as_key(who: str) -> bytes | None:
    return bytes.fromhex(who) if re.fullmatch(r"[0-9a-fA-F]{64}", who) else None


def find(db: sqlite3.Connection, who: str) -> Member:
    """Find a person by name, key or fingerprint."""
    who = _as_typed(who)
    keys = (key for (key,) in db.execute("SELECT key FROM keys").fetchall())
    key = as_key(who) or next((key for key in keys if fingerprint(key) == who.lower()), None)
    player = holder_of(db, key) if key else named(db, who)
    if player is None or player.id < 0:
        names = [known.name for known in players(db)]
        near = near_miss(who, names) or nearest_name(who, names)
        advice = f"Did you mean {near}?" if near else "See `pitchnet-lobby members list`."
        raise ClubError(f"The club knows nobody as {shown(who)}. {advice}")
    return player


def near_miss(typed: str, names: Collection[str]) -> str | None:
    """Find the name that was probably meant: one spelt almost alike, or a fuller or shorter one."""
    words = set(folded(typed).split())

    def overlaps(name: str) -> bool:
        others = set(folded(name).split())
        return bool(words) and (words <= others or others <= words)

    return nearest_name(typed, names, _NEAR_MISS) or next(filter(overlaps, names), None)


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


def rename(db: sqlite3.Connection, player: Member, typed: str) -> str:
    """Change a person's name, and give it as the club keeps it."""
    name = checked_name(typed)
    holder = named(db, name)
    if holder and holder.id != player.id:
        raise ClubError(
            f"The club already has {holder.name}. If the two are one person, merge them."
        )
    query = "UPDATE players SET name = ?, folded_name = ? WHERE id = ?"
    db.execute(query, (name, folded(name), player.id))
    return name
