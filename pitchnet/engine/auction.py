"""The bidding."""

from msgspec import Struct

from pitchnet.actions import Bid, Pass
from pitchnet.rules import Rules


class Auction(Struct, frozen=True):
    dealer: int
    turn: int | None
    """Who speaks next; None once the auction is over."""
    high: int | None = None
    bidder: int | None = None
    passed: frozenset[int] = frozenset()

    def legal(self, rules: Rules) -> tuple[Pass | Bid, ...]:
        lowest = 0 if self.high is None else self.high + (not self._may_steal(rules))
        bids = tuple(Bid(value) for value in rules.bids if value >= lowest)
        return bids if self.is_stuck(rules) else (Pass(), *bids)

    def is_stuck(self, rules: Rules) -> bool:
        """The dealer must bid when everyone else has passed."""
        return self.turn == self.dealer and self.high is None and rules.all_pass == "stick"

    def _may_steal(self, rules: Rules) -> bool:
        return rules.steal and self.turn == self.dealer

    def after(self, rules: Rules, seat: int, bid: Pass | Bid) -> "Auction":
        high, bidder, passed = self.high, self.bidder, self.passed
        if isinstance(bid, Bid):
            high, bidder = bid.value, seat
        else:
            passed |= {seat}
        if rules.auction == "once":
            turn = None if seat == self.dealer else rules.left_of(seat)
        elif high == rules.bids[-1]:
            turn = None
        else:
            others = rules.clockwise_from(seat)[1:]
            turn = next((s for s in others if s not in passed and s != bidder), None)
        return Auction(self.dealer, turn, high, bidder, passed)
