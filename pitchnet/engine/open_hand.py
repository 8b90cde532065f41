"""Dealing, and playing a hand in which every seat's cards are known.

Replays, the audit of a finished hand and the bots' simulations use this. A live table knows only
the public `Hand` and its own cards.
"""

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
_CARDS_AT_A_TIME = 3


class Layout(Struct, Generic[T], frozen=True):
    """Where the unplayed cards are: `held` by each seat, or in the `stock`, top card first.

    The items are cards or, while the deck is encrypted, the deck positions that stand for them.
    """

    held: tuple[tuple[T, ...], ...]
    stock: tuple[T, ...]

    def without(self, seat: int, gone: Sequence[T]) -> "Layout[T]":
        """Return the layout with the items in `gone` taken out of this seat's hand."""
        held = list(self.held)
        held[seat] = tuple([item for item in held[seat] if item not in gone])
        return Layout(tuple(held), self.stock)

    def after_discard(self, hand: Hand, thrown: Sequence[T]) -> "Layout[T]":
        """Return the layout after the seat on turn discards `thrown` and any draws are made."""
        return self.without(hand.turn, thrown).after_draws(hand.draws(len(thrown)))

    def after_draws(self, draws: Sequence[tuple[int, int]]) -> "Layout[T]":
        """Return the layout after each (seat, count) in turn draws from the top of the stock."""
        held = list(self.held)
        stock = self.stock
        for seat, count in draws:
            if count > len(stock):
                raise IllegalActionError(f"The stock has {len(stock)} cards, not the {count} due.")
            held[seat] += stock[:count]
            stock = stock[count:]
        return Layout(tuple(held), stock)


def deal_out(rules: Rules, dealer: int, deck: Sequence[T]) -> Layout[T]:
    """Deal a shuffled deck, three cards at a time from the dealer's left. The rest is the stock."""
    held: list[tuple[T, ...]] = [()] * rules.players
    top = 0
    for dealt in range(0, rules.deal, _CARDS_AT_A_TIME):
        count = min(_CARDS_AT_A_TIME, rules.deal - dealt)
        for seat in rules.clockwise_from(rules.left_of(dealer)):
            held[seat] += tuple(deck[top : top + count])
            top += count
    return Layout(tuple(held), tuple(deck[top:]))


def cards_after(layout: Layout[Card], hand: Hand, action: Action) -> Layout[Card]:
    """Return the layout after the seat on turn in `hand` takes a legal action."""
    if isinstance(action, Play):
        return layout.without(hand.turn, (action.card,))
    if isinstance(action, Discard):
        return layout.after_discard(hand, action.cards)
    return layout.after_draws(hand.draws_after(action))


class OpenHand(Struct, frozen=True):
    """The public `hand` together with every seat's cards. `after` returns the next state."""

    hand: Hand
    layout: Layout[Card]
    discarded: tuple[Cards, ...]
    """The cards that each seat has discarded."""

    @classmethod
    def start(cls, rules: Rules, dealer: int, layout: Layout[Card]) -> "OpenHand":
        """Return a hand that has just been dealt as `layout`."""
        return cls(Hand.start(rules, dealer), layout, ((),) * rules.players)

    def view(self, seat: int, scores: tuple[int, ...], hands_played: int = 0) -> View:
        """Return only what this seat may know, in a game that stands at these scores."""
        cards = self.layout.held[seat]
        discarded = self.discarded[seat]
        return View(self.hand, seat, scores, cards, discarded, hands_played)

    def after(self, action: Action) -> "OpenHand":
        """Return the state after the seat on turn acts, or raise `IllegalActionError`."""
        seat = self.hand.turn
        check_cards(self.hand, self.layout.held[seat], action)
        hand = self.hand.after(action)
        discarded = self.discarded
        if isinstance(action, Discard):
            discarded = (*discarded[:seat], action.cards, *discarded[seat + 1 :])
        return OpenHand(hand, cards_after(self.layout, self.hand, action), discarded)


class Transcript(Struct, frozen=True):
    """All that is needed to replay one hand: the cards as dealt, and every action in order."""

    dealer: int
    layout: Layout[Card]
    actions: tuple[Action, ...]
