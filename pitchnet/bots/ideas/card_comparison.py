"""Facts about two cards that a seat might play, from which the hints' ideas about card play follow.

Some facts come from the position. The others come from the two cards' rollouts, which are imagined
endings of the hand.
"""

from typing import Final

from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.card_reading import CardReading
from pitchnet.bots.ideas.idea import NOTICEABLE
from pitchnet.cards import Card
from pitchnet.engine import View, trumps_for

CLEAR_GAP: Final = 0.1
"""A difference between two chances of taking a trick that can decide a play."""
_LATER_WINNER: Final = 0.1
"""A card is worth keeping if it takes a later trick this often."""
_NOTICEABLE_POINTS: Final = 0.04
"""The least gain in the points of one trick that is worth a word."""


class CardComparison:
    """Two legal cards, of which `better_card` did better in the rollouts than `worse_card`.

    `better` and `worse` are the averages of those rollouts, one for each card.
    """

    def __init__(
        self,
        view: View,
        better_card: Card,
        worse_card: Card,
        better: WeighedMove,
        worse: WeighedMove,
    ) -> None:
        self.view = view
        self.better_card = better_card
        self.worse_card = worse_card
        self.better = better
        self.worse = worse
        self.trumps = trumps_for(view.rules, view.hand.trump or better_card.suit)
        self.reading = CardReading(view, self.trumps)
        self.trick_cards = [played for _, played in view.hand.trick]
        self.leading = not self.trick_cards
        """Whether this seat leads to the trick."""

    def wins_so_far(self, card: Card) -> bool:
        """Check whether this card would beat all those already in the trick."""
        return self.reading.wins_so_far(card)

    @property
    def best_so_far(self) -> Card:
        """The card that is winning the trick. There must be one."""
        trick = self.view.hand.trick
        return dict(trick)[self.view.hand.taker(trick)]

    @property
    def partner_is_winning(self) -> bool:
        """Whether a partner's card is the best in the trick so far."""
        hand = self.view.hand
        return not self.leading and hand.taker(hand.trick) in self._allies

    @property
    def opponent_is_winning(self) -> bool:
        """Whether the best card in the trick so far is from a seat not known to be a partner."""
        return not self.leading and not self.partner_is_winning

    @property
    def partner_to_play(self) -> bool:
        """Whether someone in this seat's camp, known or not, may yet play to the trick."""
        if self.reading.called_to_come is None or self.view.partners:
            return bool(set(self.reading.others_to_play) & set(self._allies))
        holds_it = self.reading.called_to_come in self.view.cards
        return bool(self.reading.others_to_play) and not holds_it

    @property
    def _allies(self) -> list[int]:
        """The partners or, until the called card falls, the seats shown to be in this camp."""
        view = self.view
        if view.hand.camps_known or view.hand.called in view.cards:
            return view.partners
        return [seat for seat, _ in view.hand.trick if self.reading.is_ours(seat)]

    @property
    def wins_more_often(self) -> bool:
        """Whether the better card clearly brings this trick to the camp more often."""
        return self.better.our_trick - self.worse.our_trick >= CLEAR_GAP

    @property
    def gains_now(self) -> bool:
        """Whether the better card gets noticeably more points from this trick than the worse."""
        return self.better.trick_points - self.worse.trick_points >= _NOTICEABLE_POINTS

    @property
    def gains_later(self) -> bool:
        """Whether most of what the better card gains comes after this trick."""
        return (
            2 * (self.better.trick_points - self.worse.trick_points)
            < self.better.worth - self.worse.worth
        )

    @property
    def keeps_a_winner(self) -> bool:
        """Whether the gain comes later, and the worse card often takes a trick if it is kept."""
        kept = self.better.winners.get(self.worse_card, 0)
        spent = self.worse.winners.get(self.better_card, 0)
        spares_a_trump = self.worse_card in self.trumps and self.better_card not in self.trumps
        is_stronger = spares_a_trump or kept - spent >= NOTICEABLE
        return self.gains_later and kept >= _LATER_WINNER and is_stronger
