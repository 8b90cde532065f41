"""A hand with every card known: for replays, the audit and a bot's rollouts."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from pitchnet.actions import Action, Discard, Play
from pitchnet.cards import Card
from pitchnet.engine.hand import Hand
from pitchnet.engine.legal import Cards, check_cards
from pitchnet.engine.view import View
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules

T = TypeVar("T")
_PACKET = 3


class Layout(Struct, Generic[T], frozen=True):
    """Where things lie: cards, or in a masked deal the deck positions that stand for them."""

    held: tuple[tuple[T, ...], ...]
    stock: tuple[T, ...]

    def without(self, seat: int, gone: Sequence[T]) -> "Layout[T]":
        held = list(self.held)
        held[seat] = tuple([item for item in held[seat] if item not in gone])
        return Layout(tuple(held), self.stock)

    def after_discard(self, hand: Hand, thrown: Sequence[T]) -> "Layout[T]":
        """The seat on turn in `hand` discards, and whatever is then due is drawn."""
        return self.without(hand.turn, thrown).after_draws(hand.draws(len(thrown)))

    def after_draws(self, draws: Sequence[tuple[int, int]]) -> "Layout[T]":
        """Each (seat, count) in turn takes cards from the top of the stock."""
        held, stock = list(self.held), self.stock
        for seat, count in draws:
            if count > len(stock):
                raise IllegalActionError(f"The stock has {len(stock)} cards, not the {count} due.")
            held[seat] += stock[:count]
            stock = stock[count:]
        return Layout(tuple(held), stock)


def deal_out(rules: Rules, dealer: int, deck: Sequence[T]) -> Layout[T]:
    """Deal three at a time from the dealer's left."""
    held: list[tuple[T, ...]] = [()] * rules.players
    top = 0
    for dealt in range(0, rules.deal, _PACKET):
        count = min(_PACKET, rules.deal - dealt)
        for seat in rules.clockwise_from(rules.left_of(dealer)):
            held[seat] += tuple(deck[top : top + count])
            top += count
    return Layout(tuple(held), tuple(deck[top:]))


def cards_after(layout: Layout[Card], hand: Hand, action: Action) -> Layout[Card]:
    """Where the cards lie once the seat on turn in `hand` has taken a legal action."""
    if isinstance(action, Play):
        return layout.without(hand.turn, (action.card,))
    if isinstance(action, Discard):
        return layout.after_discard(hand, action.cards)
    return layout.after_draws(hand.draws_after(action))


class OpenHand(Struct, frozen=True):
    hand: Hand
    layout: Layout[Card]
    discarded: tuple[Cards, ...]

    @classmethod
    def start(cls, rules: Rules, dealer: int, layout: Layout[Card]) -> "OpenHand":
        return cls(Hand.start(rules, dealer), layout, ((),) * rules.players)

    def view(self, seat: int, scores: tuple[int, ...], hands_played: int = 0) -> View:
        cards, discarded = self.layout.held[seat], self.discarded[seat]
        return View(self.hand, seat, scores, cards, discarded, hands_played)

    def after(self, action: Action) -> "OpenHand":
        """The hand once the seat on turn has done this. Raises `IllegalActionError`."""
        seat, layout, discarded = self.hand.turn, self.layout, self.discarded
        check_cards(self.hand, layout.held[seat], action)
        hand = self.hand.after(action)
        if isinstance(action, Discard):
            discarded = (*discarded[:seat], action.cards, *discarded[seat + 1 :])
        return OpenHand(hand, cards_after(layout, self.hand, action), discarded)


class Transcript(Struct, frozen=True):
    """One hand with all cards face up: the deal, and every action in turn order."""

    dealer: int
    layout: Layout[Card]
    actions: tuple[Action, ...]
