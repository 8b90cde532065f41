"""Which cards are trumps under a set of rules, how they rank, and which card takes a trick."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from pitchnet.cards import HIGH_JOKER, LOW_JOKER, RANKS, SAME_COLOUR, Card, parse_card
from pitchnet.rules import POINTS, Rules


class Trumps:
    """The trumps of a hand: one suit, and any jokers and off cards that the rules add to it.

    An off card, such as the off-jack, is of the other suit of the same colour. A plain card is any
    card that is not a trump. `card in trumps` says whether a card is one. Use `trumps_for` to get
    an instance.
    """

    def __init__(self, rules: Rules, suit: str) -> None:
        self.suit = suit
        self.point_cards: dict[str, Card] = {}
        """The card of each point in play that always lies on one card, such as `jack`."""
        for name in rules.points:
            point = POINTS[name]
            if point.joker is not None:
                self.point_cards[name] = point.joker
            elif point.rank:
                printed = SAME_COLOUR[suit] if point.off else suit
                self.point_cards[name] = parse_card(point.rank + printed)
        self.order: tuple[Card, ...] = tuple(
            card
            for card in _ranking(suit, rules)
            if (card.suit == suit and card.rank in rules.ranks) or card in self.point_cards.values()
        )
        """Every trump in the deck, lowest first."""
        self._power = {card: power for power, card in enumerate(self.order, start=len(RANKS))}
        self.lows = tuple(card for card in self.order if card.rank or rules.jokers != "lowest")
        """The trumps that can be Low, lowest first."""
        self._first_joker_wins = rules.jokers == "first-played"
        sure_ranks = {"high": "A", "low": "2"}
        self.precious = frozenset(self.point_cards.values()) | {
            parse_card(rank + suit) for name, rank in sure_ranks.items() if name in rules.points
        }
        """The trumps that carry a point, counting the ace for High and the two for Low.

        Where the rules limit discards, these are discarded last.
        """

    def __contains__(self, card: Card) -> bool:
        return card in self._power

    def among(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """Return the trumps among these cards, in the order given."""
        return tuple(filter(self._power.__contains__, cards))

    def suit_of(self, card: Card) -> str:
        """Return the suit that a card has in play, which is the trump suit for every trump."""
        return self.suit if card in self._power else card.suit

    def power(self, card: Card) -> int:
        """Return a card's strength: it orders one suit, and puts trumps above plain cards."""
        return self._power.get(card, card % len(RANKS))

    def beats(self, card: Card, earlier: Card) -> bool:
        """Return whether `card` beats `earlier`, the card that is winning the trick so far."""
        if self._first_joker_wins and (card, earlier) == (HIGH_JOKER, LOW_JOKER):
            return False
        can_win = card in self._power or card.suit == earlier.suit
        return can_win and self.power(card) > self.power(earlier)

    def best(self, cards: Iterable[Card], led: str) -> Card:
        """Return the card that takes a trick, given its cards in order and the suit led."""
        best, *later = (card for card in cards if card in self._power or card.suit == led)
        for card in later:
            if self.beats(card, best):
                best = card
        return best

    def low_among(self, cards: Collection[Card]) -> Card | None:
        """Return the card among these that would score Low, or None if none can."""
        return next((card for card in self.lows if card in cards), None)


def _ranking(suit: str, rules: Rules) -> Iterable[Card]:
    """Yield every card that could be a trump with this suit, lowest first."""
    above_the_jokers = "2" if rules.jokers == "lowest" else "J"
    for rank in RANKS:
        if rank == above_the_jokers:
            yield from (LOW_JOKER, HIGH_JOKER)
        yield parse_card(rank + SAME_COLOUR[suit])
        yield parse_card(rank + suit)


@lru_cache(maxsize=256)
def trumps_for(rules: Rules, suit: str) -> Trumps:
    """Return the `Trumps` for these rules when `suit` is trump. The result is cached and shared."""
    return Trumps(rules, suit)
