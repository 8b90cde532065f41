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
    hands_played: int = 0
    """How many hands have been scored. Those thrown in do not count."""

    @classmethod
    def start(
        cls, rules: Rules, dealer: int, scores: tuple[int, ...] | None = None, hands_played: int = 0
    ) -> "Game":
        return cls(rules, dealer, scores or (0,) * rules.sides, hands_played=hands_played)

    def after(self, hand: Hand) -> "Game":
        """The game once this finished hand is scored. A hand thrown in is dealt again."""
        result = score_hand(hand, self.scores, self.hands_played)
        dealer, played = self.dealer, self.hands_played
        if hand.auction.bidder is not None:
            dealer, played = self.rules.left_of(dealer), played + 1
        results = (*self.results, result)
        return Game(self.rules, dealer, result.scores, results, result.winner, played)
