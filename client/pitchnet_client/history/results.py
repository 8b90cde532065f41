"""A finished game's result, which is the same whoever reads its record."""

from itertools import groupby

from msgspec import Struct

from pitchnet.table import Log
from pitchnet.table.entries import REFEREE
from pitchnet.table.opening import display_names
from pitchnet_client.history.games import last_seats


class GameResult(Struct, frozen=True):
    table: bytes
    time: int
    regular: bytes
    """The regular table that its opening names, if any."""
    sides: tuple[tuple[tuple[bytes, str], ...], ...]
    """Each side's players, as key and name. A bot's key is empty."""
    winner: int | None
    witnesses: tuple[bytes, ...]
    """The players who signed anything in it, whether or not they stayed to its end."""


def result_of(log: Log) -> GameResult | None:
    """Give a finished game's result. Where partners change with each hand, every seat is a side."""
    if (ending := log.state.ending) is None:
        return None
    holders = _last_holders(log)
    side_count = log.state.terms.rules.sides
    entries = (entry for entry in log.deciding_entries() if entry.seat != REFEREE)
    signers = {log.steps[entry.step].state.roster.players[entry.seat].key for entry in entries}
    return GameResult(
        table=log.table_id,
        time=log.opening.opened_at,
        regular=log.opening.regular,
        sides=tuple(tuple(holders[side::side_count]) for side in range(side_count)),
        winner=ending.winner,
        witnesses=tuple(sorted(signers)),
    )


def _last_holders(log: Log) -> list[tuple[bytes, str]]:
    """Give the last person in each seat, who takes its result even if a bot finished for them."""
    holders = [(b"", name) for name in log.state.names]
    seats = last_seats(log)
    for roster, _ in groupby(step.state.roster for step in log.steps):
        names = display_names(roster.players)
        for seat in roster.clients:
            key = roster.players[seat].key
            if seats[key] == seat:  # Nobody takes the results of two seats.
                holders[seat] = (key, names[seat])
    return holders
