"""The state of a game between its hands: the score, the next dealer and the results so far."""

from msgspec import Struct

from pitchnet.engine.hand import Hand
from pitchnet.engine.scoring import HandResult, score_hand
from pitchnet.rules import Rules


class Game(Struct, frozen=True):
    """A game between two hands. It is immutable: `after` returns the next state."""

    rules: Rules
    dealer: int
    """The seat that deals the next hand."""
    scores: tuple[int, ...]
    """The score of each side."""
    results: tuple[HandResult, ...] = ()
    """The result of every finished hand, including those that were thrown in."""
    winner: int | None = None
    """The side that has won, or None while the game goes on."""
    hands_played: int = 0
    """How many hands have been scored. Those thrown in do not count."""

    @classmethod
    def start(
        cls, rules: Rules, dealer: int, scores: tuple[int, ...] | None = None, hands_played: int = 0
    ) -> "Game":
        """Return a new game, or with `scores` and `hands_played` one that is joined midway."""
        return cls(rules, dealer, scores or (0,) * rules.sides, hands_played=hands_played)

    def after(self, hand: Hand) -> "Game":
        """Return the game after this finished hand is scored.

        The deal moves left, unless the hand was thrown in with no bid.
        """
        result = score_hand(hand, self.scores, self.hands_played)
        dealer = self.dealer
        hands_played = self.hands_played
        if hand.auction.bidder is not None:
            dealer = self.rules.left_of(dealer)
            hands_played += 1
        results = (*self.results, result)
        return Game(self.rules, dealer, result.scores, results, result.winner, hands_played)
