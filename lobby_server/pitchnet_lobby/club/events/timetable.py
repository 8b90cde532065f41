"""Fitting games into nights, so that no team has two in one. It knows nothing of events.

This is colouring the edges of a graph. Where two teams have no free night in common, a chain of
games swaps between two nights. If no such swap helps, a game is pushed out and placed in its turn.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Final, TypeAlias

Matchup: TypeAlias = tuple[int, ...]
"""The two teams of a game."""

_PUSHES_PER_GAME: Final = 200
_CHAINS_TRIED: Final = 30


def fit_in(
    games: Sequence[Matchup],
    nights: Mapping[int, int],
    pinned: Collection[int],
    usable: Sequence[int],
    first_added: int,
) -> dict[int, int]:
    """Give each game's night, by its index, adding as few nights from `first_added` on as will do.

    `nights` has those of the games already placed, of which the `pinned` cannot move.
    """
    busiest = max(Counter(team for game in games for team in game).values())
    per_night = len({team for game in games for team in game}) // 2
    added = max(0, max(busiest, -(-len(games) // per_night)) - len(usable))
    while True:
        table = _Timetable(games, [*usable, *range(first_added, first_added + added)], pinned)
        for game, night in nights.items():
            table.put(game, night)
        if all(table.place(game) for game in range(len(games)) if game not in nights):
            return table.night_of
        added += 1


class _Timetable:
    def __init__(
        self, games: Sequence[Matchup], nights: list[int], pinned: Collection[int]
    ) -> None:
        self.night_of: dict[int, int] = {}
        self._games = games
        self._nights = nights
        self._pinned = pinned
        self._game_at: dict[tuple[int, int], int] = {}
        """By team and night."""
        self._rng = Random(len(games))

    def put(self, game: int, night: int) -> None:
        self.night_of[game] = night
        for team in self._games[game]:
            self._game_at[team, night] = game

    def _take(self, game: int) -> int:
        night = self.night_of.pop(game)
        for team in self._games[game]:
            del self._game_at[team, night]
        return night

    def _free(self, team: int) -> list[int]:
        return [night for night in self._nights if (team, night) not in self._game_at]

    def place(self, game: int) -> bool:
        for _ in range(_PUSHES_PER_GAME):
            one, other = self._rng.sample(self._games[game], 2)
            ours = self._free(one)
            theirs = self._free(other)
            if not (ours and theirs):
                return False
            if common := set(ours).intersection(theirs):
                self.put(game, min(common))
                return True
            for _ in range(min(_CHAINS_TRIED, len(ours) * len(theirs))):
                night = self._rng.choice(ours)
                if self._swap_chain(other, night, self._rng.choice(theirs), one):
                    self.put(game, night)
                    return True
            night = self._rng.choice(ours)
            in_the_way = self._game_at[other, night]
            if in_the_way not in self._pinned:
                self._take(in_the_way)
                self.put(game, night)
                game = in_the_way
        return False

    def _swap_chain(self, team: int, busy: int, free: int, avoiding: int) -> bool:
        """Free a team on a busy night, unless that moves a pinned game or a game of `avoiding`."""
        other_night = {busy: free, free: busy}
        chain = []
        night = busy
        while (game := self._game_at.get((team, night))) is not None:
            if game in self._pinned or avoiding in self._games[game]:
                return False
            chain.append(game)
            team = next(rival for rival in self._games[game] if rival != team)
            night = other_night[night]
        for game, night in [(game, self._take(game)) for game in chain]:
            self.put(game, other_night[night])
        return True
