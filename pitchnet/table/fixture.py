"""The terms of a game in a club's event.

The players build the table's terms from the club's call, and the club builds them in the same way
to check the game's record.
"""

from pitchnet.table.log.opening import Terms
from pitchnet.wire.events import TableCall


def terms_of(call: TableCall) -> Terms:
    """Return the terms of the table to which a club has called its players."""
    return Terms(
        call.rules,
        grace_seconds=call.grace_seconds,
        referee=call.referee,
        time_limit=call.time_limit,
    )
