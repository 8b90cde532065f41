"""The result of a finished game, which is the same whoever reads its record.

Tallies are made from these. A game can end in two ways if the network splits and one part votes, so
this module also says which ending counts.
"""

import math
from itertools import groupby

from msgspec import Struct

from pitchnet.table import Log
from pitchnet.table.log.entries import REFEREE, Ballot, Forfeit
from pitchnet.table.log.opening import display_names
from pitchnet_client.history.games import last_seats


class GameResult(Struct, frozen=True):
    """Who played a finished game, who won it, and how it came to end.

    It is stored in journals and in the history's index, so its field names must not change.
    """

    table: bytes
    """The table's id."""
    time: int
    """When the table opened, in seconds since 1970."""
    regular: bytes
    """The id of the regular table at which the game was played, or empty if there is none."""
    sides: tuple[tuple[tuple[bytes, str], ...], ...]
    """Each side's players, as key and name. A bot's key is empty."""
    winner: int | None
    """The winning side, or None if no side won."""
    witnesses: tuple[bytes, ...]
    """The keys of the players who signed anything in the game, even if they left before its end."""
    rulings: tuple[tuple[int, int], ...] = ()
    """The (step, seat) of each vote or forfeit that went against a seat."""
    has_cheat: bool = False
    """Whether the game ended with a proof of cheating."""

    @property
    def precedence(self) -> tuple[bool, tuple[tuple[float, ...], ...]]:
        """A sort key among the different endings of one game. The highest is the one that counts.

        That is a proof of cheating, or else the ending whose first ruling came latest. So no later
        vote can overturn a game that needed none.
        """
        return self.has_cheat, (*self.rulings, (math.inf,))

    def had_player(self, key: bytes) -> bool:
        """Check whether this key signed anything in the game, or was the last person in a seat."""
        last_holders = [holder for side in self.sides for holder, _ in side]
        return key in self.witnesses or key in last_holders

    def corrects(self, held: "GameResult") -> bool:
        """Check whether this ending, from another member, should replace the one already `held`.

        A cheat is never a correction, or a loser could spoil an old game by cheating in it now.
        """
        return not self.has_cheat and self.precedence > held.precedence


def result_of(log: Log) -> GameResult | None:
    """Return a game's result, or None if it is unfinished.

    Where partners change with each hand, every seat is a side.
    """
    ending = log.state.ending
    if ending is None:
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
    """Return each step that a vote or a forfeit decided, with the seat that it went against."""
    rulings = []
    for step in log.steps:
        body = step.decision.statements[0].body if step.decision else None
        if isinstance(body, Ballot) and body.motion:
            rulings.append((step.number, body.motion.against))
        elif isinstance(body, Forfeit):
            rulings.append((step.number, body.seat))
    return tuple(rulings)


def _last_holders(log: Log) -> list[tuple[bytes, str]]:
    """Return the key and name of the last person in each seat.

    That person takes the seat's result, even if a bot finished the game for them.
    """
    holders = [(b"", name) for name in log.state.names]
    seats = last_seats(log)
    for roster, _ in groupby(step.state.roster for step in log.steps):
        names = display_names(roster.players)
        for seat in roster.clients:
            key = roster.players[seat].key
            if seats[key] == seat:  # Nobody takes the results of two seats.
                holders[seat] = (key, names[seat])
    return holders
