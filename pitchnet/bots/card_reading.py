"""Card reading: what a careful player can deduce from one seat's view, once trump is known.

The `easy` level, the check for blunders and the hints' ideas all reason from these facts.
"""

from functools import cached_property
from typing import Final, Literal

from pitchnet.cards import RANKS, Card
from pitchnet.engine import Cards, Trumps, View
from pitchnet.rules import POINTS

PIPS_PER_POINT: Final = 16
"""About how many pips swing the point for Game."""


def unseen_cards(view: View) -> list[Card]:
    """List the cards that this seat does not hold, did not discard and has not seen played."""
    seen = {*view.cards, *view.discarded, *view.hand.played}
    return [card for card in view.rules.deck if card not in seen]


def point_worth(trumps: Trumps, card: Card) -> int:
    """Return the points that this card always carries, which leaves out High, Low and Game."""
    names = [name for name, point_card in trumps.point_cards.items() if point_card == card]
    return sum(POINTS[name].worth for name in names)


class CardReading:
    """One seat's deductions: which trumps are still out, who has none, and what a card may do.

    `trumps` is given apart from the view, since a first lead may have yet to make its suit trumps.
    """

    def __init__(self, view: View, trumps: Trumps) -> None:
        self.view = view
        self.hand = view.hand
        self.rules = view.rules
        self.trumps = trumps

    @cached_property
    def unseen_trumps(self) -> Cards:
        """The trumps that this seat has not seen, lowest first."""
        seen = {*self.view.cards, *self.view.discarded, *self.hand.played}
        return tuple(card for card in self.trumps.order if card not in seen)

    @cached_property
    def low_so_far(self) -> Card | None:
        """The card that is Low among those that this seat knows to be in play."""
        return self.trumps.low_among({*self.hand.played, *self.view.cards})

    @cached_property
    def without_trumps(self) -> set[int]:
        """The seats that have shown that they hold no trump."""
        seats = set(self.hand.out)
        for plays in (*(trick.plays for trick in self.hand.tricks), self.hand.trick):
            if plays and plays[0][1] in self.trumps:
                seats.update(seat for seat, card in plays if card not in self.trumps)
        return seats

    def without_suit(self, suit: str) -> set[int]:
        """Return the seats that have thrown another plain suit when this plain suit was led."""
        suit_of = self.trumps.suit_of
        return {
            seat
            for trick in self.hand.tricks
            if suit_of(trick.plays[0][1]) == suit
            for seat, card in trick.plays
            if suit_of(card) not in (suit, self.trumps.suit)
        }

    @cached_property
    def others_to_play(self) -> list[int]:
        """The other seats that have yet to play to this trick, in order."""
        done = self.hand.out.union(seat for seat, _ in self.hand.trick)
        others = self.rules.clockwise_from(self.view.seat)[1:]
        return [seat for seat in others if seat not in done and self.hand.counts[seat]]

    @cached_property
    def opponents_to_play(self) -> list[int]:
        """The seats still to play that may be opponents, for all that this seat knows."""
        return [seat for seat in self.others_to_play if seat not in self.view.partners]

    @cached_property
    def opponents_may_trump(self) -> bool:
        """Whether an opponent who is still to play may hold a trump."""
        seats = set(self.opponents_to_play) - self.without_trumps
        return bool(seats and self.unseen_trumps)

    @property
    def called_to_come(self) -> Card | None:
        """The called card, while some other seat may yet have to play it."""
        return None if self.hand.camps_known else self.hand.called

    def is_ours(self, seat: int) -> bool:
        """Check whether a seat that has bid, or played to this trick, is in this seat's camp."""
        return self.hand.camp_of(seat) == self.hand.camp_of(self.view.seat)

    def is_lowest(self, card: Card) -> bool:
        """Check whether taking this card wins Low, unless a lower trump turns up."""
        return "low" in self.rules.points and self.rules.low == "taken" and card == self.low_so_far

    def may_be_low(self, card: Card) -> bool:
        """Check whether this card is the lowest trump so far, with few unseen ones below it."""
        return self.is_lowest(card) and self._unseen_below(card) <= 4

    def is_top(self, card: Card) -> bool:
        """Check whether this is a trump that no unseen card can beat once it is played."""
        return card in self.trumps and not self.unseen_above(card)

    def _unseen_below(self, card: Card) -> int:
        """Count the unseen trumps that would take Low away from this one."""
        lows = self.trumps.lows
        return sum(other in self.unseen_trumps for other in lows[: lows.index(card)])

    def unseen_above(self, card: Card) -> int:
        """Count the unseen trumps that could beat this card once it is played."""
        return sum(self.trumps.beats(other, card) for other in self.unseen_trumps)

    def stake(self, card: Card) -> float:
        """Estimate the points that go to whoever takes this card, with a share of Low and Game."""
        stake = card.pips / PIPS_PER_POINT if "game" in self.rules.points else 0.0
        if card in self.trumps:
            stake += point_worth(self.trumps, card)
            if self.may_be_low(card):
                stake += 0.75 ** self._unseen_below(card)
        return stake

    def wins_so_far(self, card: Card) -> bool:
        """Check whether this card would beat all those already in the trick."""
        return self.best_with(card)[1] == card

    def best_with(self, card: Card) -> tuple[int, Card]:
        """Return the seat and the card that are winning the trick once this card is added."""
        seats = {played: seat for seat, played in (*self.hand.trick, (self.view.seat, card))}
        best = self.trumps.best(seats, self.hand.led or self.trumps.suit_of(card))
        return seats[best], best

    def sure_taker(self, card: Card) -> Literal["ours", "theirs"] | None:
        """Return which camp takes the trick if this card is played, or None if that is open."""
        if not self.hand.camps_known:
            return None
        seat, best = self.best_with(card)
        ours = self.is_ours(seat)
        rivals = [other for other in self.others_to_play if self.is_ours(other) != ours]
        if rivals and not self.is_top(best):
            return None
        return "ours" if ours else "theirs"

    def chance_unbeaten(self, card: Card) -> float:
        """Estimate the chance that no opponent still to play beats this card."""
        called = self.called_to_come
        if called is not None and self.trumps.beats(called, card):
            return 0.05
        chance = 1.0
        for seat in self.opponents_to_play:
            may_trump = seat not in self.without_trumps
            holds_given_trump = min(0.6, self.hand.counts[seat] * self._trump_density)
            lacks_given_trump = 1 - holds_given_trump if may_trump else 1.0
            if card in self.trumps:
                chance *= lacks_given_trump ** self.unseen_above(card)
            else:
                has_a_trump = 1 - lacks_given_trump ** len(self.unseen_trumps)
                would_trump = 0.5 if self.rules.follow == "suit-or-trump" else 0.3
                chance *= 1 - would_trump * has_a_trump
                ranks_above = len(RANKS) - 1 - self.trumps.power(card)
                chance *= 0.88**ranks_above
        return chance

    @cached_property
    def _trump_density(self) -> float:
        """The chance that one card in another hand is one given unseen trump."""
        held = sum(self.hand.counts) - len(self.view.cards)
        return 1 / max(1, held + self.hand.stock)
