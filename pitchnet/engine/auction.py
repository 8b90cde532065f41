"""The bidding of one hand: whose turn it is, what may be bid, and who has bid highest."""

from msgspec import Struct

from pitchnet.actions import Bid, Pass
from pitchnet.rules import Rules


class Auction(Struct, frozen=True):
    """The state of the bidding. It is immutable: `after` returns the next state."""

    dealer: int
    turn: int | None
    """The seat that speaks next, or None once the auction is over."""
    high: int | None = None
    """The highest bid so far, or None if nobody has bid."""
    bidder: int | None = None
    """The seat that made the highest bid."""
    passed: frozenset[int] = frozenset()
    """The seats that have passed."""

    def legal(self, rules: Rules) -> tuple[Pass | Bid, ...]:
        """Return what the seat on turn may say: a pass if allowed, then its bids, lowest first."""
        if self.high is None:
            lowest = 0
        elif self._may_steal(rules):
            lowest = self.high
        else:
            lowest = self.high + 1
        bids = tuple(Bid(value) for value in rules.bids if value >= lowest)
        return bids if self.is_stuck(rules) else (Pass(), *bids)

    def is_stuck(self, rules: Rules) -> bool:
        """Return whether the dealer is on turn and must bid, because everyone else has passed."""
        return self.turn == self.dealer and self.high is None and rules.all_pass == "stick"

    def _may_steal(self, rules: Rules) -> bool:
        """Return whether the seat on turn may win the auction by equalling the high bid."""
        return rules.steal and self.turn == self.dealer

    def after(self, rules: Rules, seat: int, bid: Pass | Bid) -> "Auction":
        """Return the auction after `seat` bids or passes. The caller checks that this is legal."""
        high = self.high
        bidder = self.bidder
        passed = self.passed
        if isinstance(bid, Bid):
            high = bid.value
            bidder = seat
        else:
            passed |= {seat}
        if rules.auction == "once":
            turn = None if seat == self.dealer else rules.left_of(seat)
        elif high == rules.bids[-1]:
            turn = None
        else:
            others = rules.clockwise_from(seat)[1:]
            still_in = (other for other in others if other not in passed and other != bidder)
            turn = next(still_in, None)
        return Auction(self.dealer, turn, high, bidder, passed)
