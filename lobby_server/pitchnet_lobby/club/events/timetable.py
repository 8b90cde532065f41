"""Fitting games into nights, so that no team has two in one night. It knows nothing of events.

A league uses this to add a late team's games. It is the problem of colouring a graph's edges. Where
two teams have no free night in common, a chain of games swaps between two nights. If no such swap
helps, a game is pushed out and placed in its turn.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Final, TypeAlias

Matchup: TypeAlias = tuple[int, ...]
"""The two teams of a game."""

_PUSHES_PER_GAME: Final = 200
"""How many games may be pushed out to place one, before another night is added."""
_CHAINS_TRIED: Final = 30
"""How many swaps are tried before each push."""


def fit_in(
    games: Sequence[Matchup],
    placed: Mapping[int, int],
    pinned: Collection[int],
    usable: Sequence[int],
    first_added: int,
) -> dict[int, int]:
    """Return a night for every game, adding as few nights as the search can manage with.

    A game is known by its index in `games`, and a night by a number. `placed` has the nights of
    the games that already have one, and the `pinned` among those cannot move. `usable` lists the
    existing nights. Added nights are numbered from `first_added`.
    """
    games_of_team = Counter(team for game in games for team in game)
    games_per_night = len(games_of_team) // 2
    fewest_nights = max(max(games_of_team.values()), math.ceil(len(games) / games_per_night))
    unplaced = [game for game in range(len(games)) if game not in placed]
    added = max(0, fewest_nights - len(usable))
    while True:
        nights = [*usable, *range(first_added, first_added + added)]
        timetable = _Timetable(games, nights, pinned)
        for game, night in placed.items():
            timetable.put(game, night)
        if all(timetable.place(game) for game in unplaced):
            return timetable.night_of
        added += 1


class _Timetable:
    """One attempt to fit the games into a fixed set of nights."""

    def __init__(
        self, games: Sequence[Matchup], nights: list[int], pinned: Collection[int]
    ) -> None:
        self.night_of: dict[int, int] = {}
        self._games = games
        self._nights = nights
        self._pinned = pinned
        self._game_at: dict[tuple[int, int], int] = {}
        """The game that a team has on a night, by team and night."""
        self._rng = Random(len(games))

    def put(self, game: int, night: int) -> None:
        """Put a game on a night on which both of its teams are free."""
        self.night_of[game] = night
        for team in self._games[game]:
            self._game_at[team, night] = game

    def _take(self, game: int) -> int:
        """Take a game off its night, and return that night."""
        night = self.night_of.pop(game)
        for team in self._games[game]:
            del self._game_at[team, night]
        return night

    def _free_nights(self, team: int) -> list[int]:
        return [night for night in self._nights if (team, night) not in self._game_at]

    def place(self, game: int) -> bool:
        """Find a night for a game, moving other games if need be. Return whether that worked."""
        for _ in range(_PUSHES_PER_GAME):
            one, other = self._rng.sample(self._games[game], 2)
            free_for_one = self._free_nights(one)
            free_for_other = self._free_nights(other)
            if not (free_for_one and free_for_other):
                return False
            if common := set(free_for_one).intersection(free_for_other):
                self.put(game, min(common))
                return True
            for _ in range(min(_CHAINS_TRIED, len(free_for_one) * len(free_for_other))):
                night = self._rng.choice(free_for_one)
                if self._swap_chain(other, night, self._rng.choice(free_for_other), one):
                    self.put(game, night)
                    return True
            night = self._rng.choice(free_for_one)
            in_the_way = self._game_at[other, night]
            if in_the_way not in self._pinned:
                self._take(in_the_way)
                self.put(game, night)
                game = in_the_way
        return False

    def _swap_chain(self, team: int, busy: int, free: int, avoiding: int) -> bool:
        """Free a team on its `busy` night, by swapping a chain of games with its `free` night.

        Returns False, and changes nothing, if that would move a pinned game or a game of the team
        `avoiding`.
        """
        other_night = {busy: free, free: busy}
        chain = []
        night = busy
        while (game := self._game_at.get((team, night))) is not None:
            if game in self._pinned or avoiding in self._games[game]:
                return False
            chain.append(game)
            team = next(rival for rival in self._games[game] if rival != team)
            night = other_night[night]
        old_nights = [self._take(game) for game in chain]
        for game, night in zip(chain, old_nights, strict=True):
            self.put(game, other_night[night])
        return True
