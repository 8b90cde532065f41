"""Adds, finds and renames the people in the club's database, whose SQL table is `all_people`.

Each person has an id and a unique name, and over the years any number of keys. A key that has been
replaced is kept as *retired*. Someone who plays only with real cards has no key. House bots have
ids below zero.
"""

import re
import sqlite3
import unicodedata
from collections.abc import Collection
from typing import Final, NamedTuple

from pitchnet.identity import fingerprint
from pitchnet.parsing.typed import describe_value, nearest_name
from pitchnet.wording.text import MAX_NAME_CHARS, clean_name
from pitchnet_lobby.club.database import ClubError

_NEAR_MISS_SIMILARITY: Final = 0.75
"""How alike two names are when one is probably a slip for the other."""


class Member(NamedTuple):
    """A person whom the club knows, whether or not they are a member now."""

    id: int
    name: str
    status: str
    """`member`, `banned`, or `guest`: known, but with no right to enter a members-only lobby."""


def name_for_comparison(name: str) -> str:
    """Return the form in which names are compared, which ignores case and Unicode variants."""
    return unicodedata.normalize("NFKC", name).casefold()


def by_name(db: sqlite3.Connection, name: str) -> Member | None:
    """Return the person with this name, in any case, or None."""
    query = "SELECT id, name, status FROM players WHERE folded_name = ?"
    row = db.execute(query, (name_for_comparison(name),)).fetchone()
    return Member(*row) if row else None


def by_key(db: sqlite3.Connection, key: bytes) -> Member | None:
    """Return the person who has this key, even if it is retired, or None."""
    query = "SELECT id, name, status FROM keys JOIN players ON id = player WHERE key = ?"
    row = db.execute(query, (key,)).fetchone()
    return Member(*row) if row else None


def by_id(db: sqlite3.Connection, person: int) -> Member | None:
    """Return the person with this id, or None."""
    row = db.execute("SELECT id, name, status FROM players WHERE id = ?", (person,)).fetchone()
    return Member(*row) if row else None


def create(db: sqlite3.Connection, name: str, *, expected: bool = False) -> Member:
    """Add a guest who has no key, with a number after the name if it is taken.

    If they are `expected`, the first new key that comes under their name becomes theirs.
    """
    name = unused_name(db, name)
    # Left to itself, SQLite would number on from a house bot.
    (person,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM players WHERE id > 0").fetchone()
    row = (person, name, name_for_comparison(name), expected)
    db.execute("INSERT INTO players VALUES (?, ?, ?, 'guest', ?)", row)
    return Member(person, name, "guest")


def unused_name(db: sqlite3.Connection, wanted: str) -> str:
    """Return the name itself, or with a number after it if it is taken."""
    name = wanted
    number = 1
    while by_name(db, name):
        number += 1
        suffix = f" {number}"
        name = wanted[: MAX_NAME_CHARS - len(suffix)].rstrip() + suffix
    return name


def enrol(db: sqlite3.Connection, key: bytes, name: str) -> Member:
    """Return the person who has this key, first adding them if the key is new.

    A new key with a name that is taken is another person, unless that name's owner is expected.
    """
    if player := by_key(db, key):
        return player
    name = clean_name(name)
    query = "SELECT id, name, status FROM players WHERE folded_name = ? AND expected"
    expected = db.execute(query, (name_for_comparison(name),)).fetchone()
    player = Member(*expected) if expected else create(db, name)
    db.execute("UPDATE players SET expected = 0 WHERE id = ?", (player.id,))
    db.execute("INSERT INTO keys VALUES (?, ?, 0)", (key, player.id))
    return player


def retired_keys(db: sqlite3.Connection) -> set[bytes]:
    """Return every key that has been replaced."""
    return {key for (key,) in db.execute("SELECT key FROM keys WHERE retired")}


def keys_of(db: sqlite3.Connection, player: Member) -> list[bytes]:
    """Return the keys that a person uses now, without their retired ones."""
    rows = db.execute("SELECT key FROM keys WHERE player = ? AND NOT retired", (player.id,))
    return [key for (key,) in rows]


def all_people(db: sqlite3.Connection) -> list[Member]:
    """List everyone whom the club knows by name, guests and banned people too, but no house bot."""
    rows = db.execute("SELECT id, name, status FROM players WHERE id > 0 ORDER BY folded_name")
    return [Member(*row) for row in rows]


def parse_key(who: str) -> bytes | None:
    """Return the key that the text spells in hex, or None if it is something else."""
    return bytes.fromhex(who) if re.fullmatch(r"[0-9a-fA-F]{64}", who) else None


def find(db: sqlite3.Connection, who: str) -> Member:
    """Find a person by name, key or fingerprint, or raise `ClubError` with a suggestion."""
    who = _tidy_name(who)
    key = parse_key(who) or _key_with_fingerprint(db, who.lower())
    player = by_key(db, key) if key else by_name(db, who)
    if player is None or player.id < 0:
        names = [known.name for known in all_people(db)]
        near = likely_name(who, names) or nearest_name(who, names)
        advice = f"Did you mean {near}?" if near else "See `pitchnet-lobby members list`."
        raise ClubError(f"The club knows nobody as {describe_value(who)}. {advice}")
    return player


def _key_with_fingerprint(db: sqlite3.Connection, wanted: str) -> bytes | None:
    keys: list[bytes] = [key for (key,) in db.execute("SELECT key FROM keys")]
    return next((key for key in keys if fingerprint(key) == wanted), None)


def likely_name(typed: str, names: Collection[str]) -> str | None:
    """Find the name that was probably meant: one spelt almost alike, or a fuller or shorter one."""
    words = set(name_for_comparison(typed).split())

    def overlaps(name: str) -> bool:
        others = set(name_for_comparison(name).split())
        return bool(words) and (words <= others or others <= words)

    return nearest_name(typed, names, _NEAR_MISS_SIMILARITY) or next(filter(overlaps, names), None)


def checked_name(typed: str) -> str:
    """Return a typed name as the club keeps it, or raise `ClubError` if it cannot be a name."""
    name = _tidy_name(typed)
    if len(name) > MAX_NAME_CHARS:
        raise ClubError(
            f"{describe_value(name)} cannot be a name: shorten it to {MAX_NAME_CHARS} characters."
        )
    if clean_name(name) != name:
        fault = (
            "it has a colon, a bracket or a character that cannot be shown"
            if name
            else "it is empty"
        )
        raise ClubError(f"{describe_value(name)} cannot be a name: {fault}.")
    return name


def _tidy_name(name: str) -> str:
    """Normalise a typed name's spaces and Unicode, and remove its invisible characters.

    Persian, Indic and emoji text holds invisible joiners, which no name in pitchnet keeps.
    """
    if re.search("[\ud800-\udfff]", name):
        raise ClubError("That name is not UTF-8. Set your terminal to UTF-8, and type it again.")
    visible = re.sub("[\u200b-\u200f\u061c\u2060\ufe0e\ufe0f\ufeff]", "", name)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def rename(db: sqlite3.Connection, player: Member, typed: str) -> str:
    """Change a person's name, and return the new name as the club keeps it."""
    name = checked_name(typed)
    holder = by_name(db, name)
    if holder and holder.id != player.id:
        raise ClubError(
            f"The club already has {holder.name}. If the two are one person, merge them."
        )
    query = "UPDATE players SET name = ?, folded_name = ? WHERE id = ?"
    db.execute(query, (name, name_for_comparison(name), player.id))
    return name
