"""Finds the people whom a sentence names, so that the club's site can link each to their page."""

import re
import sqlite3
from collections.abc import Iterable

from pitchnet_lobby.club.web.matches import NamedPerson


def mentions(text: str, people: Iterable[NamedPerson]) -> list[str | NamedPerson]:
    """Split a sentence into plain text and the people whom it names.

    The name of someone who has no page stays text.
    """
    by_name = {person.name: person for person in people if person.name in text}
    if not by_name:
        return [text]
    # The longest come first, so that Ann is not found in Ann Lee.
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({names})(?!\w)", text)
    linked = {name: person for name, person in by_name.items() if person.id > 0}
    return [linked.get(piece, piece) for piece in pieces]


def everyone(db: sqlite3.Connection) -> list[NamedPerson]:
    """List the club's people. Someone who has never taken part has no page, and gets the id 0."""
    rows = db.execute(
        "SELECT id, name, EXISTS (SELECT 1 FROM event_people WHERE person = players.id)"
        " OR EXISTS (SELECT 1 FROM seats WHERE player = players.id) FROM players"
    )
    return [NamedPerson(person if has_page else 0, name) for person, name, has_page in rows]
