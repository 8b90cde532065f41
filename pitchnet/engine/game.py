"""A game between hands: the score, the dealer and what has been played."""

from msgspec import Struct

from pitchnet.engine.hand import Hand
from pitchnet.engine.scoring import HandResult, score_hand
from pitchnet.rules import Rules


class Game(Struct, frozen=True):
    rules: Rules
    dealer: int
    """Who deals the next hand."""
    scores: tuple[int, ...]
    results: tuple[HandResult, ...] = ()
    winner: int | None = None

    @classmethod
    def start(cls, rules: Rules, dealer: int, scores: tuple[int, ...] | None = None) -> "Game":
        return cls(rules, dealer, scores or (0,) * rules.sides)

    def after(self, hand: Hand) -> "Game":
        """The game once this finished hand is scored. A hand thrown in is dealt again."""
        result = score_hand(hand, self.scores)
        thrown_in = hand.auction.bidder is None
        dealer = self.dealer if thrown_in else self.rules.left_of(self.dealer)
        return Game(self.rules, dealer, result.scores, (*self.results, result), result.winner)
