"""Who holds each seat, as seats change hands during a game.

A person or a program has a client of its own. A bot has none: it is *run* by another seat, whose
client signs for it.
"""

from functools import cached_property
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.table.log.opening import Player, bot_of

MAX_EVER_SEATED: Final = 16
"""The most keys that may sit in one game. Every step keeps its roster, so this bounds memory."""


class Roster(Struct, frozen=True, dict=True):
    """The players at one point of a game, and the rules for changing them."""

    players: tuple[Player, ...]
    """The player in each seat."""
    owed: tuple[bytes | None, ...]
    """For each seat that a bot took over, the key of the player who has first claim to it."""
    ever_seated: frozenset[bytes]
    """Every key that has held a seat in this game."""

    @classmethod
    def start(cls, players: tuple[Player, ...]) -> "Roster":
        """Return the roster with which a game begins."""
        return cls(players, (None,) * len(players), frozenset(player.key for player in players))

    @cached_property
    def clients(self) -> tuple[int, ...]:
        """The seats that have a client of their own."""
        return tuple(seat for seat, player in enumerate(self.players) if player.has_client)

    @property
    def humans(self) -> tuple[int, ...]:
        """The seats that people hold."""
        return tuple(seat for seat, player in enumerate(self.players) if player.kind == "human")

    @property
    def bots(self) -> tuple[int, ...]:
        """The seats that are run by another seat's client."""
        return tuple(seat for seat, player in enumerate(self.players) if not player.has_client)

    def seat_of(self, key: bytes) -> int | None:
        """Return this key's own seat, not that of a bot which it runs, or None."""
        return self._seats_by_key.get(key)

    def seats_run_by(self, player: Player) -> tuple[int, ...]:
        """Return the seats for which this player's client signs, including its own."""
        return tuple([seat for seat, other in enumerate(self.players) if player.runs(other)])

    @cached_property
    def _seats_by_key(self) -> dict[bytes, int]:
        return {self.players[seat].key: seat for seat in self.clients}

    def runner_of(self, seat: int) -> int:
        """Return the seat whose client signs for this one. For a client, that is its own seat."""
        return next(own for own in self.clients if self.players[own].runs(self.players[seat]))

    def voters(self, against: int) -> tuple[int, ...]:
        """Return the seats that vote on a motion against this seat: all the other people."""
        return tuple(seat for seat in self.humans if seat != against)

    def may_sit(self, newcomer: Player) -> bool:
        """Return whether this player has a client and no seat, and one more key may sit."""
        has_room = newcomer.key in self.ever_seated or len(self.ever_seated) < MAX_EVER_SEATED
        return has_room and newcomer.has_client and self.seat_of(newcomer.key) is None

    def may_hand_over(self, seat: int, to: Player) -> bool:
        """Return whether a seat may be handed to this player.

        A bot's seat may go to anyone who `may_sit`. A client's may go only to a bot that another
        client runs.
        """
        if not self.players[seat].has_client:
            return self.may_sit(to)
        return any(to == bot_of(self.players[own], seat) for own in self.clients if own != seat)

    def after_vote(self, seat: int, newcomer: Player | None) -> "Roster":
        """Return the roster with a seat given to `newcomer`, or to a bot of the lowest voter."""
        runner = self.players[self.voters(seat)[0]]
        return self.with_player(seat, newcomer or bot_of(runner, seat))

    def with_player(self, seat: int, player: Player) -> "Roster":
        """Return the roster with this player in the seat.

        The bots of the player who leaves pass to the new player's client.
        """
        leaver = self.players[seat]
        players = [
            replace(other, key=player.key, commitment=player.commitment)
            if leaver.has_client and leaver.runs(other)
            else other
            for other in self.players
        ]
        players[seat] = player
        owed = [None if player.has_client and key == player.key else key for key in self.owed]
        owed[seat] = None if player.has_client else leaver.key
        return Roster(tuple(players), tuple(owed), self.ever_seated | {player.key})
