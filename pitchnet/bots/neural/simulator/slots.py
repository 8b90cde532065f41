# mypy: warn-return-any=False
"""Maps cards to the simulator's slots, and ranks the slots, under one set of rules.

A slot is the bit that a card has in a mask once trump is known: three lanes of 13 bits for the
plain suits, and then a lane of 19 for the trumps. `bits` gives the layout in full.
"""

from functools import lru_cache
from typing import Final

import numpy as np

from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import (
    FIRST_TRUMP,
    PLAIN_WIDTH,
    SLOT_COUNT,
    TRUMP_RANKS,
    TRUMP_WIDTH,
    TRUMPS,
    mask_of,
)
from pitchnet.cards import HIGH_JOKER, RANKS, SAME_COLOUR, SUITS, Card
from pitchnet.engine import trumps_for
from pitchnet.rules import POINTS, Rules

_OFF_RANKS: Final = {"3": "c", "5": "e", "J": "j", "A": "a"}
"""The letter in `TRUMP_RANKS` of each card of the other suit that can become a trump."""
_OCTETS: Final = 7
"""The bytes in a mask by card number."""


class Slots:
    """Look-up tables for one deck: each card's slot under each trump suit, and its rank and worth.

    The methods take and return arrays of masks by slot, and treat each element separately.
    """

    def __init__(self, rules: Rules) -> None:
        self.of_card = [_slots_under(rules, suit) for suit in SUITS]
        """`of_card[suit][card]` is the card's slot when the suit of that number is trumps."""
        self.card_at = [{slot: card for card, slot in slots.items()} for slots in self.of_card]
        """`card_at[suit][slot]` is the inverse of `of_card`."""
        self.deck = mask_of(self.card_at[0])
        """The mask of the slots in use."""

        # Slots rank and score alike whatever is trumps, so any one suit serves for the rest.
        trumps = trumps_for(rules, SUITS[0])
        slot_of = self.of_card[0]
        self.precious = mask_of(slot_of[card] for card in trumps.precious if card in slot_of)
        """The mask of the point trumps, which go last where discards are limited."""
        worths = [0] * TRUMP_WIDTH
        for name, card in trumps.point_cards.items():
            worths[slot_of[card] - FIRST_TRUMP] = POINTS[name].worth
        self._worth = bits.subset_sums(worths)
        self.by_worth = [
            mask_of(FIRST_TRUMP + rank for rank, worth in enumerate(worths) if worth == value)
            for value in sorted(set(worths) - {0})
        ]
        """Masks of the point cards, in groups of equal worth, the cheapest first."""
        self._lowest_jokers = mask_of(
            slot_of[card] for card in trumps.order if card not in trumps.lows
        )
        """The mask of the jokers if they rank below every other trump, or else 0."""

        beating = [0] * SLOT_COUNT
        for card, slot in slot_of.items():
            winners = [other for other in rules.deck if trumps.beats(other, card)]
            beating[slot] = mask_of(slot_of[winner] for winner in winners)
        self._beating = np.array([0, *beating], np.int64)
        self._by_octet = _octet_tables(self.of_card)

    def from_cards(self, cards: Ints, suit: Ints) -> Ints:
        """Convert masks by card number to masks by slot, given the number of the trump suit."""
        table_start = suit << 8
        slots: Ints = self._by_octet[0].take(table_start | (cards & 255))
        for octet in range(1, _OCTETS):
            slots |= self._by_octet[octet].take(table_start | ((cards >> (8 * octet)) & 255))
        return slots

    def beating(self, card: Ints) -> Ints:
        """Return the slots that beat this card when it is winning a trick, or 0 for no card."""
        return self._beating.take(bits.index_from_one(card))

    def high(self, cards: Ints) -> Ints:
        """Return the highest trump among these cards, or 0."""
        trumps = cards & TRUMPS
        others = trumps & ~self._lowest_jokers
        return bits.highest(np.where(others != 0, others, trumps))

    def low(self, cards: Ints) -> Ints:
        """Return the card among these that would be Low, or 0."""
        return bits.lowest(cards & (TRUMPS & ~self._lowest_jokers))

    def worth(self, cards: Ints) -> Ints:
        """Add up the points that these cards always carry: all but High, Low and Game."""
        return self._worth.take(cards >> FIRST_TRUMP).astype(np.int64)


@lru_cache(maxsize=16)
def slots_for(rules: Rules) -> Slots:
    """Return the tables for these rules, which are built once and then shared."""
    return Slots(rules)


def _slots_under(rules: Rules, suit: str) -> dict[Card, int]:
    """Return the slot of each card in the deck when this suit is trumps."""
    trumps = trumps_for(rules, suit)
    other_colour = [other for other in SUITS if other not in (suit, SAME_COLOUR[suit])]
    plain_suits = [SAME_COLOUR[suit], *other_colour]

    def slot(card: Card) -> int:
        if card not in trumps:
            return PLAIN_WIDTH * plain_suits.index(card.suit) + RANKS.index(card.rank)
        if not card.suit:
            return FIRST_TRUMP + TRUMP_RANKS.index(">" if card == HIGH_JOKER else "<")
        rank = card.rank if card.suit == suit else _OFF_RANKS[card.rank]
        return FIRST_TRUMP + TRUMP_RANKS.index(rank)

    return {card: slot(card) for card in rules.deck}


def _octet_tables(of_card: list[dict[Card, int]]) -> Ints:
    """Build the tables that convert a mask by card number, one byte at a time.

    Entry `[n, 256 * suit + byte]` holds the slots of the cards that are set in byte n.
    """
    tables = []
    for octet in range(_OCTETS):
        cards = [Card(8 * octet + bit) for bit in range(8)]
        for slot_of in of_card:
            masks = [1 << slot_of[card] if card in slot_of else 0 for card in cards]
            tables.append(bits.subset_sums(masks, np.int64))
    return np.stack(tables).reshape(_OCTETS, -1)
