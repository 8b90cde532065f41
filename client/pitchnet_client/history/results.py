"""A finished game's result, which is the same whoever reads its record."""

import math
from itertools import groupby

from msgspec import Struct

from pitchnet.table import Log
from pitchnet.table.log.entries import REFEREE, Ballot, Forfeit
from pitchnet.table.log.opening import display_names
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
    rulings: tuple[tuple[int, int], ...] = ()
    """As `rulings_of` gives them."""
    has_cheat: bool = False

    @property
    def precedence(self) -> tuple[bool, tuple[tuple[float, ...], ...]]:
        """Rank this among the endings of one game, which a vote in a split network can part.

        The highest counts: a proof of cheating, or else the ending whose first ruling came latest.
        So no later vote can overturn a game that needed none.
        """
        return self.has_cheat, (*self.rulings, (math.inf,))

    def corrects(self, held: "GameResult") -> bool:
        """Say whether another member's ending of a game should count in place of the one held.

        A cheat is never a correction, or a loser could spoil an old game by cheating in it now.
        """
        return not self.has_cheat and self.precedence > held.precedence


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
        rulings=rulings_of(log),
        has_cheat=ending.kind == "cheated",
    )


def rulings_of(log: Log) -> tuple[tuple[int, int], ...]:
    """Give each step that a vote or a forfeit decided, with the seat that this went against."""
    rulings = []
    for step in log.steps:
        body = step.decision.statements[0].body if step.decision else None
        if isinstance(body, Ballot) and body.motion:
            rulings.append((step.number, body.motion.against))
        elif isinstance(body, Forfeit):
            rulings.append((step.number, body.seat))
    return tuple(rulings)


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
