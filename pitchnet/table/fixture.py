"""The table that a club calls its players to, as both they and the club work it out."""

from pitchnet.table.log.opening import Terms
from pitchnet.wire.events import TableCall


def terms_of(call: TableCall) -> Terms:
    return Terms(
        call.rules,
        grace_seconds=call.grace_seconds,
        referee=call.referee,
        time_limit=call.time_limit,
    )
