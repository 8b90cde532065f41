"""Changing who belongs to a regular table, and what its players are told about that."""

import time
from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import find_name, shown, suggestion
from pitchnet.table import Player
from pitchnet.table.charter import Charter
from pitchnet.wording.text import clean_name, clean_text, listed
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import MAX_NAME_CHARS, RegularTable, save_table

SHARED: Final = "The others learn of it when you next meet."


def key_named(charter: Charter, typed: str) -> bytes:
    """Find a member's key by its label, such as `Ben (2)`."""
    keys = {label: key for key, label in charter.labels.items()}
    if (label := find_name(typed, keys)) is None:
        raise PitchError(f"{shown(typed)} is no player's name. {suggestion(typed, keys)}")
    return keys[label]


def set_dropped(table: RegularTable, key: bytes, *, dropped: bool) -> str:
    """Drop a player, or take them back. Gives a sentence that says so."""
    charter = table.charter
    if charter.person(key) == charter.person(load_identity().key):
        raise PitchError(f"{charter.names[key]} is you. To leave the table, forget it.")
    save_table(replace(table, charter=charter.with_dropped(key, dropped, int(time.time()))))
    return f"{charter.names[key]} is {'dropped' if dropped else 'back'}. {SHARED}"


def set_same(table: RegularTable, new: bytes, old: bytes) -> str:
    """Count two keys as one player or, given one key twice, as its own player again."""
    charter = table.charter.with_same(new, old, int(time.time()))
    save_table(replace(table, charter=charter))
    if new == old:
        return f"{charter.labels[new]} has their own line in the tally. {SHARED}"
    return f"{charter.labels[new]} now counts as {charter.names[old]}. {SHARED}"


def no_room_notice(table: RegularTable, players: Iterable[Player]) -> str:
    """Name those of a game's players whom the table could not take in, if there are any."""
    charter = table.charter
    names = [clean_name(player.name) for player in players if player.key not in charter.names]
    if not (names and charter.why_full):
        return ""
    return f"{listed(names)} can play tonight, but cannot join {table.name}. {charter.why_full}"


def left_out_notice(table_name: str) -> str:
    """Tell a player that a table, whose name a peer has sent, could not take them in."""
    name = clean_text(table_name, MAX_NAME_CHARS) or "this regular table"
    return f"You can play tonight, but cannot join {name}. It has no room for another player."


def namesake_notice(table: RegularTable, key: bytes) -> str:
    """Tell a newcomer who has an earlier member's name what to do, if they are that member."""
    charter = table.charter
    name = next(clean_name(member.name) for member in charter.members if member.key == key)
    if charter.names[key] == name or charter.person(key) != key:
        return ""
    return (
        f"{table.name} counts you as {charter.names[key]}. If you are {name} on a new computer, "
        "choose Tables and then Same player in the menu."
    )
