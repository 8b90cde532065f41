"""Works out a player's statistics over their past games."""

from collections.abc import Iterable, Sequence
from typing import Final, TypeVar

from msgspec import Struct

from pitchnet.actions import bid_name
from pitchnet.rules import POINTS
from pitchnet_client.history.games import Partner, PastGame

FORM_GAMES: Final = 30
"""How many of the latest games `Statistics.form` covers."""
FORM_WINDOW: Final = 5
"""How many games each figure of `Statistics.form` is averaged over."""
_T = TypeVar("_T")


class CountOutOf(Struct, frozen=True):
    """A number of successes out of a number of chances, such as 3 of 5."""

    count: int
    of: int

    @property
    def share(self) -> float:
        """The fraction of successes, from 0 to 1. It is 0 if there were no chances."""
        return self.count / self.of if self.of else 0.0


class PartnerTally(Struct, frozen=True):
    """The games won with one partner, out of those finished together."""

    name: str
    bot: bool
    won: CountOutOf


class Statistics(Struct, frozen=True):
    """How one player has done over a list of games."""

    won: CountOutOf
    """Games won, out of the finished games in which this player had a seat."""
    bids: dict[str, CountOutOf]
    """Bids made, out of auctions won, by the size of the bid."""
    points: dict[str, CountOutOf]
    """For each kind of point, the hands in which this player's side took it, out of those in which
    anyone did."""
    partners: list[PartnerTally]
    """The player's partners, the most frequent first."""
    form: list[float]
    """A moving average of games won, with one figure for each recent game, the oldest first."""


def statistics(games: Sequence[PastGame]) -> Statistics:
    """Work out the statistics of these games, which must be ordered newest first."""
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
    """Count the wins with each partner. A person is known by key, and shown as last named."""
    latest: dict[str, Partner] = {}
    rows = []
    for game in finished:
        for partner in game.partners:
            partner_id = partner.key or partner.name
            latest.setdefault(partner_id, partner)
            rows.append((partner_id, game.outcome == "won", 1))
    tallies = []
    for partner_id, won in _totals(rows).items():
        partner = latest[partner_id]
        tallies.append(PartnerTally(partner.name, bot=not partner.key, won=won))
    return sorted(tallies, key=lambda tally: -tally.won.of)


def _totals(rows: Iterable[tuple[_T, int, int]]) -> dict[_T, CountOutOf]:
    """Add up rows of (label, successes, chances) by their labels."""
    totals: dict[_T, CountOutOf] = {}
    for label, count, of in rows:
        before = totals.get(label, CountOutOf(0, 0))
        totals[label] = CountOutOf(before.count + count, before.of + of)
    return totals
