"""The options that make up a set of rules. A `Rules` that exists is one that can be played."""

from collections.abc import Iterator
from functools import cached_property
from types import MappingProxyType
from typing import Final, Literal

from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.cards import HIGH_JOKER, LOW_JOKER, RANKS, Card
from pitchnet.errors import RulesError
from pitchnet.features import Growing

KEPT_CARDS: Final = 6
"""What a `discard` or `refill` exchange leaves in each hand."""
MAX_TARGET: Final = 10_000


class Point(Struct, frozen=True):
    """What a point is worth, and the card that carries it if it is always the same one."""

    worth: int
    rank: str = ""
    off: bool = False
    joker: Card | None = None


POINTS: Final = {
    "high": Point(1),
    "low": Point(1),
    "jack": Point(1, "J"),
    "game": Point(1),
    "off_jack": Point(1, "J", off=True),
    "high_joker": Point(1, joker=HIGH_JOKER),
    "low_joker": Point(1, joker=LOW_JOKER),
    "ten": Point(1, "T"),
    "three": Point(3, "3"),
    "five": Point(5, "5"),
    "off_ace": Point(1, "A", off=True),
    "off_three": Point(3, "3", off=True),
    "off_five": Point(5, "5", off=True),
}

_RELEASED: Final = """
    players teams ranks deal min_bid steal smudge moon set_bonus target
    points points=high points=low points=jack points=game points=off_jack points=high_joker
    points=low_joker points=ten points=three points=five points=off_ace points=off_three
    points=off_five low low=taken low=held game_tie game_tie=nobody game_tie=bidder
    auction auction=once auction=open all_pass all_pass=stick all_pass=redeal
    trump trump=lead trump=named first_lead first_lead=trump first_lead=any
    exchange exchange=none exchange=draw exchange=discard exchange=refill
    follow follow=suit-or-trump follow=suit follow=suit-then-trump follow=trumps-only
    win win=bidder-first win=made-bid
"""


class Rules(Growing, frozen=True, forbid_unknown_fields=True, cache_hash=True, dict=True):
    """Every option, with the values of the `family` preset as defaults. New options go last."""

    released = frozenset(_RELEASED.split())
    lists = MappingProxyType({"points": POINTS})

    players: int = 4
    teams: bool = True
    ranks: str = RANKS
    deal: int = 6
    points: tuple[str, ...] = ("high", "low", "jack", "game")
    low: Literal["taken", "held"] = "taken"
    game_tie: Literal["nobody", "bidder"] = "nobody"
    min_bid: int = 2
    auction: Literal["once", "open"] = "once"
    steal: bool = False
    all_pass: Literal["stick", "redeal"] = "stick"
    smudge: bool = False
    moon: bool = False
    trump: Literal["lead", "named"] = "lead"
    first_lead: Literal["trump", "any"] = "trump"
    exchange: Literal["none", "draw", "discard", "refill"] = "none"
    follow: Literal["suit-or-trump", "suit", "suit-then-trump", "trumps-only"] = "suit-or-trump"
    set_bonus: bool = False
    target: int = 12
    win: Literal["bidder-first", "made-bid"] = "bidder-first"

    def __post_init__(self) -> None:
        for check in (_bad_values, _clashes, _shortages):
            for reason in check(self):
                raise RulesError(reason)

    @property
    def sides(self) -> int:
        return self.players // 2 if self.teams else self.players

    def side_of(self, seat: int) -> int:
        return seat % self.sides

    def left_of(self, seat: int) -> int:
        return (seat + 1) % self.players

    def clockwise_from(self, seat: int) -> list[int]:
        return [(seat + step) % self.players for step in range(self.players)]

    def sides_from(self, seat: int) -> list[int]:
        """Every side once, clockwise, beginning with this seat's."""
        return [self.side_of(seat + step) for step in range(self.sides)]

    @cached_property
    def total_points(self) -> int:
        return sum(POINTS[name].worth for name in self.points)

    @cached_property
    def bids(self) -> tuple[int, ...]:
        """Every bid, lowest first."""
        numbers = range(self.min_bid, self.total_points + self.smudge + 1)
        return (*numbers, MOON) if self.moon else tuple(numbers)

    @property
    def jokers(self) -> tuple[Card, ...]:
        listed = (POINTS[name].joker for name in self.points)
        return tuple(sorted(joker for joker in listed if joker is not None))

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        """The cards in use, in their public order."""
        plain = (card for card in map(Card, range(52)) if card.rank in self.ranks)
        return (*plain, *self.jokers)

    def in_deck(self, card: Card) -> bool:
        return card.rank in self.ranks if card.rank else card in self.jokers


def _bad_values(rules: Rules) -> Iterator[str]:
    if not 2 <= rules.players <= 6:
        yield "players must be from 2 to 6."
    if not rules.ranks or sum(rank in rules.ranks for rank in RANKS) != len(rules.ranks):
        yield f"ranks must be some of {RANKS}, each once."
    if not 1 <= rules.deal <= 27:
        yield "deal must be from 1 to 27 cards."
    if not rules.points or len(POINTS.keys() & rules.points) != len(rules.points):
        yield f"points must be some of {', '.join(POINTS)}, each once."
    if rules.min_bid < 1:
        yield "min_bid must be 1 or more."
    if not 1 <= rules.target <= MAX_TARGET:
        yield f"target must be from 1 to {MAX_TARGET}."


def _clashes(rules: Rules) -> Iterator[str]:
    if rules.teams and rules.players not in (4, 6):
        yield f"teams need 4 or 6 players, not {rules.players}. Set teams = false."
    if rules.steal and rules.auction != "once":
        yield 'steal works only with auction = "once".'
    if rules.moon and rules.smudge:
        yield "moon and smudge cannot both be played: each is the top bid."
    if rules.moon and rules.sides != 2:
        yield f"moon needs exactly two sides, and these rules have {rules.sides}."
    if rules.trump != "named":
        if rules.jokers:
            yield 'A joker needs trump = "named", since it has no suit to lead.'
        if rules.exchange != "none":
            yield f'exchange = "{rules.exchange}" needs trump = "named".'
        if rules.follow == "trumps-only":
            yield 'follow = "trumps-only" needs trump = "named".'
    if rules.min_bid > (highest := rules.total_points + rules.smudge):
        yield f"min_bid is above the highest bid, which is {highest}."


def _shortages(rules: Rules) -> Iterator[str]:
    for name in rules.points:
        if (rank := POINTS[name].rank) not in rules.ranks:
            yield f"The point {name} needs the rank {rank}, which is not in ranks."
    if rules.exchange in ("discard", "refill") and rules.deal < KEPT_CARDS:
        yield f'exchange = "{rules.exchange}" needs a deal of {KEPT_CARDS} or more.'
    size, dealt = len(rules.deck), rules.players * rules.deal
    if dealt > size:
        yield f"A deck of {size} cards cannot deal {rules.deal} to each of {rules.players} players."
    needed = {"draw": dealt, "refill": KEPT_CARDS * (rules.players - 1)}.get(rules.exchange, 0)
    if size - dealt < needed:
        yield (
            f'The stock could run short: exchange = "{rules.exchange}" needs {needed} cards '
            f"after the deal, which leaves {size - dealt}."
        )
