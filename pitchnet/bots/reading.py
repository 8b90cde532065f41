"""What a careful player can tell from one seat's view, once trump is known."""

from functools import cached_property
from typing import Literal

from pitchnet.cards import Card
from pitchnet.engine import Cards, Trumps, View
from pitchnet.rules import POINTS

PIPS_A_POINT = 16
"""About how many pips swing the point for Game."""


def unseen_cards(view: View) -> list[Card]:
    seen = {*view.cards, *view.discarded, *view.hand.played}
    return [card for card in view.rules.deck if card not in seen]


def point_worth(trumps: Trumps, card: Card) -> int:
    """The points that this card always carries."""
    return sum(POINTS[name].worth for name, its in trumps.point_cards.items() if its == card)


class Reading:
    """Which trumps are still out, who has none, and what each card is likely to do."""

    def __init__(self, view: View, trumps: Trumps) -> None:
        self.view, self.hand, self.rules, self.trumps = view, view.hand, view.rules, trumps

    @cached_property
    def unseen_trumps(self) -> Cards:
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
        """The seats that have thrown another plain suit when this plain suit was led."""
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
        done = self.hand.out.union(seat for seat, _ in self.hand.trick)
        others = self.rules.clockwise_from(self.view.seat)[1:]
        return [seat for seat in others if seat not in done and self.hand.counts[seat]]

    @cached_property
    def opponents_to_play(self) -> list[int]:
        """Those still to play who may be opponents, for all that this seat knows."""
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
        """Whether a seat that has bid, or played to this trick, is in this seat's camp."""
        return self.hand.camp_of(seat) == self.hand.camp_of(self.view.seat)

    def is_lowest(self, card: Card) -> bool:
        """Whether whoever takes this card takes Low, unless a lower trump turns up."""
        return "low" in self.rules.points and self.rules.low == "taken" and card == self.low_so_far

    def may_be_low(self, card: Card) -> bool:
        """Whether whoever takes this card may well take Low with it."""
        return self.is_lowest(card) and self._unseen_below(card) <= 4

    def is_top(self, card: Card) -> bool:
        """Whether this is a trump that no unseen card can beat once it is played."""
        return card in self.trumps and not self.unseen_above(card)

    def _unseen_below(self, card: Card) -> int:
        """How many unseen trumps would take Low away from this one."""
        lows = self.trumps.lows
        return sum(other in self.unseen_trumps for other in lows[: lows.index(card)])

    def unseen_above(self, card: Card) -> int:
        """How many unseen trumps could beat this card once it is played."""
        return sum(self.trumps.beats(other, card) for other in self.unseen_trumps)

    def stake(self, card: Card) -> float:
        """About how many points go to whoever takes this card."""
        stake = card.pips / PIPS_A_POINT if "game" in self.rules.points else 0.0
        if card in self.trumps:
            stake += point_worth(self.trumps, card)
            if self.may_be_low(card):
                stake += 0.75 ** self._unseen_below(card)
        return stake

    def wins_so_far(self, card: Card) -> bool:
        return self.best_with(card)[1] == card

    def best_with(self, card: Card) -> tuple[int, Card]:
        """The seat and the card that head the trick once this card is added."""
        seats = {played: seat for seat, played in (*self.hand.trick, (self.view.seat, card))}
        best = self.trumps.best(seats, self.hand.led or self.trumps.suit_of(card))
        return seats[best], best

    def sure_taker(self, card: Card) -> Literal["ours", "theirs"] | None:
        """Which camp takes the trick if this card is played, or None if that is still open."""
        if not self.hand.camps_known:
            return None
        seat, best = self.best_with(card)
        ours = self.is_ours(seat)
        rivals = [other for other in self.others_to_play if self.is_ours(other) != ours]
        if rivals and not self.is_top(best):
            return None
        return "ours" if ours else "theirs"

    def holds_up(self, card: Card) -> float:
        """A rough chance that no opponent still to play beats this card."""
        called = self.called_to_come
        if called is not None and self.trumps.beats(called, card):
            return 0.05
        chance = 1.0
        for seat in self.opponents_to_play:
            may_trump = seat not in self.without_trumps
            share = min(0.6, self.hand.counts[seat] * self._trump_density)
            if card in self.trumps:
                chance *= (1 - share * may_trump) ** self.unseen_above(card)
            else:
                ruff = 0.5 if self.rules.follow == "suit-or-trump" else 0.3
                chance *= 1 - ruff * may_trump * (1 - (1 - share) ** len(self.unseen_trumps))
                chance *= 0.88 ** (12 - self.trumps.power(card))
        return chance

    @cached_property
    def _trump_density(self) -> float:
        """The chance that one card in another hand is one given unseen trump."""
        held = sum(self.hand.counts) - len(self.view.cards)
        return 1 / max(1, held + self.hand.stock)
