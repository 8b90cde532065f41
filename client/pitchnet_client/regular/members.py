"""Edits the members of a stored regular table, and words the notices about membership.

`pitchnet meet` and the menus make the edits. An edit changes only this player's copy of the
table's charter, and reaches the other members when they next meet.
"""

import time
from collections.abc import Iterable
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.parsing.typed import describe_value, find_name, suggestion
from pitchnet.table import Player
from pitchnet.table.charter import Charter
from pitchnet.wording.text import clean_name, clean_text, listed
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import MAX_NAME_CHARS, RegularTable, save_table

_OTHERS_LEARN_LATER: Final = "The others learn of it when you next meet."


def key_named(charter: Charter, typed: str) -> bytes:
    """Return the key of the member whose label, such as `Ben (2)`, the player has typed."""
    key_by_label = {label: key for key, label in charter.labels.items()}
    label = find_name(typed, key_by_label)
    if label is None:
        raise PitchError(
            f"{describe_value(typed)} is no player's name. {suggestion(typed, key_by_label)}"
        )
    return key_by_label[label]


def set_dropped(table: RegularTable, key: bytes, *, dropped: bool) -> str:
    """Drop a player or take them back, save the table, and return a sentence that says so."""
    charter = table.charter
    name = charter.names[key]
    if charter.first_key_of(key) == charter.first_key_of(load_identity().key):
        raise PitchError(f"{name} is you. To leave the table, forget it.")
    changed = charter.with_dropped(key, dropped, int(time.time()))
    save_table(replace(table, charter=changed))
    state = "dropped" if dropped else "back"
    return f"{name} is {state}. {_OTHERS_LEARN_LATER}"


def set_same_player(table: RegularTable, new_key: bytes, old_key: bytes) -> str:
    """Count two keys as one player, save the table, and return a sentence that says so.

    This is for a player who has moved to a new computer. Passing the same key twice undoes it.
    """
    charter = table.charter.with_linked_key(new_key, old_key, int(time.time()))
    save_table(replace(table, charter=charter))
    label = charter.labels[new_key]
    if new_key == old_key:
        return f"{label} has their own line in the tally. {_OTHERS_LEARN_LATER}"
    return f"{label} now counts as {charter.names[old_key]}. {_OTHERS_LEARN_LATER}"


def no_room_notice(table: RegularTable, players: Iterable[Player]) -> str:
    """Return a notice that names the `players` whom the table is too full to admit, or ""."""
    charter = table.charter
    names = [clean_name(player.name) for player in players if player.key not in charter.names]
    if not (names and charter.why_full):
        return ""
    return f"{listed(names)} can play tonight, but cannot join {table.name}. {charter.why_full}"


def left_out_notice(table_name: str) -> str:
    """Return the notice for a player whom a table is too full to admit.

    `table_name` comes from a peer, so it is cleaned first.
    """
    name = clean_text(table_name, MAX_NAME_CHARS) or "this regular table"
    return f"You can play tonight, but cannot join {name}. It has no room for another player."


def namesake_notice(table: RegularTable, key: bytes) -> str:
    """Return advice for a newcomer who has an earlier member's name, or "" for anyone else.

    The newcomer may be that member on a new computer, so the advice is how to link the two keys.
    """
    charter = table.charter
    own_name = next(clean_name(member.name) for member in charter.members if member.key == key)
    shown_name = charter.names[key]
    is_linked = charter.first_key_of(key) != key
    if shown_name == own_name or is_linked:
        return ""
    return (
        f"{table.name} counts you as {shown_name}. If you are {own_name} on a new computer, "
        "choose Tables and then Same player in the menu."
    )
