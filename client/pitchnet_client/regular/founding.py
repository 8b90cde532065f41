"""Creates a regular table, for `pitchnet host --keep NAME` or for a host who keeps a party."""

import os

from msgspec.structs import replace

from pitchnet.errors import PitchError, UsageError
from pitchnet.table import Terms
from pitchnet.table.charter import Charter, CharterMember
from pitchnet.wire.invite import MeetingPlace
from pitchnet.wording.text import clean_text
from pitchnet_client.storage.regular_tables import (
    MAX_NAME_CHARS,
    RegularTable,
    new_table,
    table_named,
)


def found_table(
    name: str, founder: CharterMember, terms: Terms, place: MeetingPlace
) -> RegularTable:
    """Create a regular table whose only member is `founder`. The caller saves it.

    A `place` of None means the LAN. Raise `PitchError` if the name is empty or already taken.
    """
    name = clean_text(name, MAX_NAME_CHARS)
    if not name:
        raise UsageError("A regular table needs a name.")
    if table_named(name):
        raise PitchError(f"You already have a regular table called {name}. Choose another name.")
    charter = Charter(
        id=os.urandom(32),
        name=name,
        secret=os.urandom(32),
        on_lan=place is None,
        terms=replace(terms, referee=None),
        members=(founder,),
    )
    return new_table(charter, place)


def table_to_keep(
    name: str, founder: CharterMember, terms: Terms, place: MeetingPlace, *, keeps_rules: bool
) -> RegularTable:
    """Return the table for `host --keep NAME`, creating it if need be. The caller saves it.

    A table of that name which `founder` created earlier is reused. It moves to `place`, and takes
    the rules of `terms` unless `keeps_rules` is set. One that somebody else created is refused.
    """
    table = table_named(name)
    if table is None:
        return found_table(name, founder, terms, place)
    if table.charter.members[0].key != founder.key:
        raise PitchError(
            f"You already have a regular table called {table.name}. "
            "Sit at it with pitchnet meet, or choose another name."
        )
    charter = replace(table.charter, on_lan=place is None)
    table = replace(table.at(place), charter=charter)
    return table if keeps_rules else table.with_rules(terms.rules)
