"""Which cards are trumps, and how they rank."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from pitchnet.cards import HIGH_JOKER, LOW_JOKER, RANKS, SAME_COLOUR, Card, parse_card
from pitchnet.rules import POINTS, Rules


class Trumps:
    """The trump suit, with the jokers and off cards that the rules add to it."""

    def __init__(self, rules: Rules, suit: str) -> None:
        self.suit = suit
        self.point_cards: dict[str, Card] = {}
        """The listed points that one fixed card carries, by name."""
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
        extremes = {"high": "A", "low": "2"}
        self.precious = frozenset(self.point_cards.values()) | {
            parse_card(rank + suit) for name, rank in extremes.items() if name in rules.points
        }
        """The point trumps, which go last where discards are limited."""

    def __contains__(self, card: Card) -> bool:
        return card in self._power

    def among(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        return tuple(filter(self._power.__contains__, cards))

    def suit_of(self, card: Card) -> str:
        return self.suit if card in self._power else card.suit

    def power(self, card: Card) -> int:
        """Orders the cards of one suit, and puts every trump above every plain card."""
        return self._power.get(card, card % len(RANKS))

    def beats(self, card: Card, earlier: Card) -> bool:
        """Whether this card beats an earlier one that heads the trick."""
        if self._first_joker_wins and (card, earlier) == (HIGH_JOKER, LOW_JOKER):
            return False
        follows = card in self._power or card.suit == earlier.suit
        return follows and self.power(card) > self.power(earlier)

    def best(self, cards: Iterable[Card], led: str) -> Card:
        """The card that takes a trick in which `led` was led. The cards are in order of play."""
        best, *later = (card for card in cards if card in self._power or card.suit == led)
        for card in later:
            if self.beats(card, best):
                best = card
        return best

    def low_among(self, cards: Collection[Card]) -> Card | None:
        """The one of these cards that would be Low, if any can be."""
        return next((card for card in self.lows if card in cards), None)


def _ranking(suit: str, rules: Rules) -> Iterable[Card]:
    above_the_jokers = "2" if rules.jokers == "lowest" else "J"
    for rank in RANKS:
        if rank == above_the_jokers:
            yield from (LOW_JOKER, HIGH_JOKER)
        yield parse_card(rank + SAME_COLOUR[suit])
        yield parse_card(rank + suit)


@lru_cache(maxsize=256)
def trumps_for(rules: Rules, suit: str) -> Trumps:
    return Trumps(rules, suit)
