"""Totals over past games."""

from collections.abc import Iterable, Sequence
from typing import Final, TypeVar

from msgspec import Struct

from pitchnet.actions import bid_name
from pitchnet.rules import POINTS
from pitchnet_client.history.games import PastGame

FORM_GAMES: Final = 30
FORM_WINDOW: Final = 5
_T = TypeVar("_T")


class CountOutOf(Struct, frozen=True):
    count: int
    of: int

    @property
    def share(self) -> float:
        return self.count / self.of if self.of else 0.0


class PartnerTally(Struct, frozen=True):
    name: str
    bot: bool
    won: CountOutOf


class Statistics(Struct, frozen=True):
    won: CountOutOf
    """Of the finished games in which this player had a seat."""
    bids: dict[str, CountOutOf]
    """Made, by the size of the bid."""
    points: dict[str, CountOutOf]
    """Taken by this player's side, of the hands in which the point went to anyone."""
    partners: list[PartnerTally]
    form: list[float]
    """For each of the latest games, oldest first: the share won of it and the few before it."""


def statistics(games: Sequence[PastGame]) -> Statistics:
    """`games` are newest first."""
    finished = [game for game in games if game.outcome in ("won", "lost", "drawn")]
    wins = [game.outcome == "won" for game in reversed(finished)]
    bids = _totals((bid, made, 1) for game in games for bid, made in game.bids)
    points = _totals((name, *taken) for game in games for name, taken in game.points.items())
    windows = (wins[max(0, end - FORM_WINDOW) : end] for end in range(1, len(wins) + 1))
    return Statistics(
        won=CountOutOf(sum(wins), len(wins)),
        bids={bid_name(bid): bids[bid] for bid in sorted(bids)},
        points={name: points[name] for name in POINTS if name in points and points[name].of},
        partners=_by_partner(finished),
        form=[round(sum(window) / len(window), 2) for window in windows][-FORM_GAMES:],
    )


def _by_partner(finished: Sequence[PastGame]) -> list[PartnerTally]:
    """A person is known by key, and shown under the name that they used last."""
    seated = [(partner, game.outcome == "won") for game in finished for partner in game.partners]
    latest = {partner.key or partner.name: partner for partner, _ in reversed(seated)}
    totals = _totals((partner.key or partner.name, won, 1) for partner, won in seated)
    tallies = [PartnerTally(latest[who].name, not latest[who].key, totals[who]) for who in totals]
    return sorted(tallies, key=lambda tally: -tally.won.of)


def _totals(rows: Iterable[tuple[_T, int, int]]) -> dict[_T, CountOutOf]:
    totals: dict[_T, CountOutOf] = {}
    for what, count, of in rows:
        before = totals.get(what, CountOutOf(0, 0))
        totals[what] = CountOutOf(before.count + count, before.of + of)
    return totals
