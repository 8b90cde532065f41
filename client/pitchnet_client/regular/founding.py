"""Starting a regular table."""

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
    """A new regular table, which is yet to be saved."""
    if not (name := clean_text(name, MAX_NAME_CHARS)):
        raise UsageError("A regular table needs a name.")
    if table_named(name):
        raise PitchError(f"You already have a regular table called {name}. Choose another name.")
    terms = replace(terms, referee=None)
    charter = Charter(os.urandom(32), name, os.urandom(32), place is None, terms, (founder,))
    return new_table(charter, place)


def table_to_keep(
    name: str, founder: CharterMember, terms: Terms, place: MeetingPlace, *, keeps_rules: bool
) -> RegularTable:
    """Found a table, or open again one that this player founded. A peer's is never taken for it."""
    if (table := table_named(name)) is None:
        return found_table(name, founder, terms, place)
    if table.charter.members[0].key != founder.key:
        raise PitchError(
            f"You already have a regular table called {table.name}. "
            "Sit at it with pitchnet meet, or choose another name."
        )
    table = replace(table.at(place), charter=replace(table.charter, on_lan=place is None))
    return table if keeps_rules else table.with_rules(terms.rules)
