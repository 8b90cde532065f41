"""What can be told of two cards that might be played, from the position and from the rollouts."""

from typing import Final

from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas.idea import NOTICEABLE
from pitchnet.bots.reading import Reading
from pitchnet.cards import Card
from pitchnet.engine import View, trumps_for

CLEAR: Final = 0.1
"""A difference between two chances of taking a trick that can decide a play."""
_LATER_WINNER: Final = 0.1
"""A card is worth keeping if it takes a later trick this often."""
_SOME_HAUL: Final = 0.04


class TwoCards:
    """`card` did better in the rollouts than `other`. `better` and `worse` are their figures."""

    def __init__(
        self, view: View, card: Card, other: Card, better: WeighedMove, worse: WeighedMove
    ) -> None:
        self.view = view
        self.card = card
        self.other = other
        self.better = better
        self.worse = worse
        self.trumps = trumps_for(view.rules, view.hand.trump or card.suit)
        self.reading = Reading(view, self.trumps)
        self.table = [played for _, played in view.hand.trick]
        self.leading = not self.table

    def heads(self, card: Card) -> bool:
        """Whether this card would be the best in the trick so far."""
        return self.reading.wins_so_far(card)

    @property
    def best_so_far(self) -> Card:
        """The card that heads the trick. Ask only when one has been played."""
        trick = self.view.hand.trick
        return dict(trick)[self.view.hand.taker(trick)]

    @property
    def partner_heads(self) -> bool:
        hand = self.view.hand
        return not self.leading and hand.taker(hand.trick) in self._allies

    @property
    def opponent_heads(self) -> bool:
        return not self.leading and not self.partner_heads

    @property
    def partner_to_play(self) -> bool:
        """Whether someone in this seat's camp, known or not, may yet play to the trick."""
        if self.reading.called_to_come is None or self.view.partners:
            return bool(set(self.reading.others_to_play) & set(self._allies))
        holds_it = self.reading.called_to_come in self.view.cards
        return bool(self.reading.others_to_play) and not holds_it

    @property
    def _allies(self) -> list[int]:
        """The partners, with those who have played to the first trick and so shown their camp."""
        view = self.view
        if view.hand.camps_known or view.hand.called in view.cards:
            return view.partners
        return [seat for seat, _ in view.hand.trick if self.reading.is_ours(seat)]

    @property
    def wins_more_often(self) -> bool:
        """Whether the better card clearly brings this trick to the camp more often."""
        return self.better.our_trick - self.worse.our_trick >= CLEAR

    @property
    def gains_now(self) -> bool:
        """Whether the better card gains points in this very trick."""
        return self.better.haul - self.worse.haul >= _SOME_HAUL

    @property
    def gains_later(self) -> bool:
        """Whether most of what the better card gains comes after this trick."""
        return 2 * (self.better.haul - self.worse.haul) < self.better.worth - self.worse.worth

    @property
    def keeps_a_winner(self) -> bool:
        """Whether the gain comes later, and the other card, if it is kept, often takes a trick."""
        kept = self.better.winners.get(self.other, 0)
        spent = self.worse.winners.get(self.card, 0)
        spares_a_trump = self.other in self.trumps and self.card not in self.trumps
        is_stronger = spares_a_trump or kept - spent >= NOTICEABLE
        return self.gains_later and kept >= _LATER_WINNER and is_stronger
