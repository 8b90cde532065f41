"""Stores this player's regular tables, one to a file, and finds them by name or id.

A regular table is a group of people who play together again and again, with no new invite.
"""

import time
from itertools import count
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.errors import PitchError, WireError
from pitchnet.parsing.typed import describe_value, suggestion
from pitchnet.rules import Rules, rules_title
from pitchnet.table.charter import Charter
from pitchnet.table.log.opening import comparable_name
from pitchnet.wire.codec import MAX_FRAME_BYTES, Decoder, encode
from pitchnet.wire.invite import LobbyAddress, MeetingPlace, Relays
from pitchnet.wording.text import clean_text, listed
from pitchnet_client.storage.home import home_folder, regular_table_paths, write_private
from pitchnet_client.storage.reading import read_stored

MAX_NAME_CHARS: Final = 30
MAX_TABLES: Final = 50
_VERSION: Final = 2
"""Version 1 lacks only `Member.same_as`, and so reads as it is."""


class _Versioned(Struct, frozen=True):
    version: int


class RegularTable(Struct, frozen=True, kw_only=True):
    """One player's copy of a regular table.

    Only the charter is shared with the other members. No peer can change the other fields.
    """

    version: int = _VERSION
    name: str
    """This player's name for the table. It is safe to show, and unique among their tables."""
    charter: Charter
    """The members and the terms, on which all the members' copies come to agree."""
    lobby: LobbyAddress | None = None
    relays: tuple[str, ...] = ()
    """The URLs of its transit relays. With neither these nor a `lobby`, it meets on a LAN."""
    used_at: float = 0.0
    """When the player last used it, in seconds since 1970."""

    @property
    def place(self) -> MeetingPlace:
        """Where the table meets: at relays, at a lobby, or on the LAN if None."""
        return Relays(self.relays) if self.relays else self.lobby

    @property
    def place_words(self) -> str:
        """Where the table meets, as a phrase such as "over the internet"."""
        if self.lobby:
            return f"at the lobby {self.lobby}"
        return "over the internet" if self.relays else "on this network"

    @property
    def summary(self) -> str:
        """A line for menus, with the members, the rules and the place."""
        names = list(self.charter.people.values())
        return f"{listed(names)}. {rules_title(self.charter.terms.rules)}, {self.place_words}."

    def with_rules(self, rules: Rules | None) -> "RegularTable":
        """Return a copy whose charter has these rules as of now. None changes nothing."""
        terms = self.charter.terms
        if rules is None or rules == terms.rules:
            return self
        charter = self.charter.with_terms(replace(terms, rules=rules), int(time.time()))
        return replace(self, charter=charter)

    def at(self, place: MeetingPlace) -> "RegularTable":
        """Return a copy that meets at `place`."""
        lobby = place if isinstance(place, LobbyAddress) else None
        relays = place.urls if isinstance(place, Relays) else ()
        return replace(self, lobby=lobby, relays=relays)


_decode_version: Final = Decoder[_Versioned](_Versioned)
_decode_table: Final = Decoder[RegularTable](RegularTable)


def _path(table_id: bytes) -> Path:
    return home_folder("tables") / f"{table_id.hex()}.table"


def read_tables() -> tuple[list[RegularTable], list[str]]:
    """Return the saved tables, the last used first, and a message for each unreadable file."""
    tables = []
    faults = []
    for path in regular_table_paths():
        try:
            data = read_stored(path, MAX_FRAME_BYTES)
            if _decode_version(data).version > _VERSION:
                faults.append(f"{path} needs a newer pitchnet.")
            else:
                tables.append(_decode_table(data))
        except OSError as error:
            faults.append(f"{path} cannot be read. {error.strerror or error}.")
        except WireError:
            faults.append(f"{path} is damaged, or needs a newer pitchnet.")
    return sorted(tables, key=lambda table: -table.used_at), faults


def table_with_id(table_id: bytes) -> RegularTable | None:
    """Return the saved table whose charter has this id, if there is one."""
    tables, _ = read_tables()
    return next((table for table in tables if table.charter.id == table_id), None)


def table_named(name: str) -> RegularTable | None:
    """Return the saved table whose name looks like this one, if there is one."""
    wanted = comparable_name(" ".join(name.split()))
    tables, _ = read_tables()
    return next((table for table in tables if comparable_name(table.name) == wanted), None)


def pick_table(name: str | None) -> RegularTable:
    """Return the table of this name, or the one used last if `name` is None.

    Raises a `PitchError` with advice if there is no such table.
    """
    tables, faults = read_tables()
    picked = next(iter(tables), None) if name is None else table_named(name)
    if picked:
        return picked
    if name is not None and tables:
        advice = suggestion(name, [table.name for table in tables])
        raise PitchError(
            " ".join([f"You have no regular table {describe_value(name)}.", advice, *faults])
        )
    advice = "You have no regular table yet. Start one with: pitchnet host --keep NAME"
    raise PitchError(" ".join(faults) or advice)


def new_table(charter: Charter, place: MeetingPlace) -> RegularTable:
    """Make a table from a charter, without saving it. A name that is taken gets a number.

    Raises `PitchError` if the player has too many tables, or if a file already has the charter's
    id.
    """
    if len(regular_table_paths()) >= MAX_TABLES:
        raise PitchError(f"You have {MAX_TABLES} regular tables. Forget one to keep another.")
    if _path(charter.id).exists():
        raise PitchError(f"{_path(charter.id)} is damaged, or needs a newer pitchnet.")
    wanted = clean_text(charter.name, MAX_NAME_CHARS) or "Our table"
    name = wanted
    numbers = count(2)
    while table_named(name):
        name = f"{wanted} ({next(numbers)})"
    return RegularTable(name=name, charter=charter).at(place)


def save_table(table: RegularTable) -> None:
    """Write a table's file, in the newest format."""
    write_private(_path(table.charter.id), encode(replace(table, version=_VERSION)))


def forget_table(table: RegularTable) -> None:
    """Delete a table's file. The records of its games stay in the history."""
    _path(table.charter.id).unlink(missing_ok=True)
