"""This player's regular tables, in a file each."""

import time
from itertools import count
from pathlib import Path
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.errors import PitchError, WireError
from pitchnet.parsing.typed import shown, suggestion
from pitchnet.rules import Rules, rules_title
from pitchnet.table.charter import Charter
from pitchnet.table.log.opening import likeness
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
    """The charter is shared. The rest is this player's own, so no peer can change it."""

    version: int = _VERSION
    name: str
    """Safe to show, and unlike that of any other of this player's tables."""
    charter: Charter
    lobby: LobbyAddress | None = None
    relays: tuple[str, ...] = ()
    used_at: float = 0.0

    @property
    def place(self) -> MeetingPlace:
        return Relays(self.relays) if self.relays else self.lobby

    @property
    def place_words(self) -> str:
        if self.lobby:
            return f"at the lobby {self.lobby}"
        return "over the internet" if self.relays else "on this network"

    @property
    def summary(self) -> str:
        names = list(self.charter.people.values())
        return f"{listed(names)}. {rules_title(self.charter.terms.rules)}, {self.place_words}."

    def with_rules(self, rules: Rules | None) -> "RegularTable":
        terms = self.charter.terms
        if rules is None or rules == terms.rules:
            return self
        charter = self.charter.with_terms(replace(terms, rules=rules), int(time.time()))
        return replace(self, charter=charter)

    def at(self, place: MeetingPlace) -> "RegularTable":
        lobby = place if isinstance(place, LobbyAddress) else None
        relays = place.urls if isinstance(place, Relays) else ()
        return replace(self, lobby=lobby, relays=relays)


_decode_version: Final = Decoder[_Versioned](_Versioned)
_decode_table: Final = Decoder[RegularTable](RegularTable)


def _path(table_id: bytes) -> Path:
    return home_folder("tables") / f"{table_id.hex()}.table"


def read_tables() -> tuple[list[RegularTable], list[str]]:
    """The one used last comes first. Also gives a message for each file that cannot be read."""
    tables, faults = [], []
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
    return next((table for table in read_tables()[0] if table.charter.id == table_id), None)


def table_named(name: str) -> RegularTable | None:
    wanted = likeness(" ".join(name.split()))
    return next((table for table in read_tables()[0] if likeness(table.name) == wanted), None)


def pick_table(name: str | None) -> RegularTable:
    """The table of that name, or with None the one used last."""
    tables, faults = read_tables()
    if table := next(iter(tables), None) if name is None else table_named(name):
        return table
    if name is not None and tables:
        advice = suggestion(name, [table.name for table in tables])
        raise PitchError(" ".join([f"You have no regular table {shown(name)}.", advice, *faults]))
    advice = "You have no regular table yet. Start one with: pitchnet host --keep NAME"
    raise PitchError(" ".join(faults) or advice)


def new_table(charter: Charter, place: MeetingPlace) -> RegularTable:
    """A table that is yet to be saved, under the charter's name or as near to it as is free."""
    if len(regular_table_paths()) >= MAX_TABLES:
        raise PitchError(f"You have {MAX_TABLES} regular tables. Forget one to keep another.")
    if _path(charter.id).exists():
        raise PitchError(f"{_path(charter.id)} is damaged, or needs a newer pitchnet.")
    name = wanted = clean_text(charter.name, MAX_NAME_CHARS) or "Our table"
    numbers = count(2)
    while table_named(name):
        name = f"{wanted} ({next(numbers)})"
    return RegularTable(name=name, charter=charter).at(place)


def save_table(table: RegularTable) -> None:
    write_private(_path(table.charter.id), encode(replace(table, version=_VERSION)))


def forget_table(table: RegularTable) -> None:
    """Its records stay in the history."""
    _path(table.charter.id).unlink(missing_ok=True)
