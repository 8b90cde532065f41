"""A table: one game as a signed, public log, and each client's part in keeping that log.

Nothing here does I/O. The names in `__all__` stay the same from one release to the next.

log/      the log, the state that follows from it, and records
peer/     `Table`, with which one client joins a game, signs its moves and syncs its log
charter   what the members of a regular table hold in common
fixture   the terms of a game that a club has called

To play, make a `Table` from a `Setup`, which for the creator includes its `Hosting` settings.
After each input, take its `Output`: notes to store, and each `Send` to send. Draw its `Snapshot`,
which has a `SeatInfo` for each seat, the `Turn` that the player owes, and a `Wait` for each other
client that is awaited.

A `Log` begins with the `Terms` and a `Player` for each seat. It takes each signed `Entry`, and says
as `Added` what became of it. Its `TableState` has each `PastHand`, and at last the `Ending`. A seat
that stays away meets the others' `Motion`, or a `Forfeit` signed by the seat number `REFEREE`.

`write_record` turns a log into a file's bytes. `read_record` verifies up to `MAX_RECORD_BYTES` of
them and returns the log, or raises `RecordError`. `is_record` only looks at how they begin.
"""

from pitchnet.table.log.entries import REFEREE, Entry, Forfeit, Motion
from pitchnet.table.log.log import Added, Log
from pitchnet.table.log.opening import Player, Terms
from pitchnet.table.log.record import (
    MAX_RECORD_BYTES,
    RecordError,
    is_record,
    read_record,
    write_record,
)
from pitchnet.table.log.state import Ending, PastHand, TableState
from pitchnet.table.peer.mailbox import Output, Send
from pitchnet.table.peer.setup import Hosting, Setup
from pitchnet.table.peer.snapshot import SeatInfo, Snapshot, Turn, Wait
from pitchnet.table.peer.table import Table

__all__ = [
    "MAX_RECORD_BYTES",
    "REFEREE",
    "Added",
    "Ending",
    "Entry",
    "Forfeit",
    "Hosting",
    "Log",
    "Motion",
    "Output",
    "PastHand",
    "Player",
    "RecordError",
    "SeatInfo",
    "Send",
    "Setup",
    "Snapshot",
    "Table",
    "TableState",
    "Terms",
    "Turn",
    "Wait",
    "is_record",
    "read_record",
    "write_record",
]
