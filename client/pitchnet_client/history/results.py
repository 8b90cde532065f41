"""A finished game's result, which is the same whoever reads its record."""

from msgspec import Struct

from pitchnet.table import Log
from pitchnet.table.opening import display_names


class GameResult(Struct, frozen=True):
    table: bytes
    time: int
    regular: bytes
    """The regular table that its opening names, if any."""
    sides: tuple[tuple[tuple[bytes, str], ...], ...]
    """Each side's players, as key and name. A bot's key is empty."""
    winner: int | None
    witnesses: tuple[bytes, ...]
    """The players who signed it and were still there at its end."""


def result_of(log: Log) -> GameResult | None:
    """Where partners change with each hand, every seat is a side."""
    state, roster, rules = log.state, log.state.roster, log.state.terms.rules
    if (ending := state.ending) is None:
        return None
    # The last person in each seat takes its result, even if a bot finished for them.
    holders = [(b"", name) for name in state.names]
    for earlier in (*(past.roster for past in state.past), roster):
        names = display_names(earlier.players)
        for seat in earlier.clients:
            holders[seat] = (earlier.players[seat].key, names[seat])
    signers = {step.state.key_of(entry.seat) for step in log.steps for entry in step.entries}
    absentee = ending.seat if ending.kind == "voted" else None
    stayers = {roster.players[seat].key for seat in roster.clients if seat != absentee}
    return GameResult(
        table=log.table_id,
        time=log.opening.opened_at,
        regular=log.opening.regular,
        sides=tuple(tuple(holders[side :: rules.sides]) for side in range(rules.sides)),
        winner=ending.winner,
        witnesses=tuple(sorted(key for key in stayers if key in signers)),
    )
